"""The lemmas and axioms that speak of the same functions as a statement."""

import math
import pkgutil
from collections import Counter
from functools import cache
from importlib import import_module
from typing import Any

from lticheck.proofs import library, textbook
from lticheck.proofs.facts import Axiom
from lticheck.proofs.translation import to_checker
from lticheck.terms.syntax import Formula
from lticheck.verifier.proofs.terms import Term, subterms

SHOWN = 3
_GRAMMAR = {"variable", "number", "bound", "lambda", "and", "or", "implies", "<=", "<", "==", "!=", "+", "-", "*"}
Feature = tuple[str, ...]


def nearest_lemmas(statement: Formula) -> list[str]:
    """Each as it is cited, with what it says. A function counts for more the fewer lemmas speak of it."""
    wanted, known = _features(to_checker(statement)), _citable()
    uses = Counter(feature for features in known.values() for feature in features)

    def weight(features: set[Feature]) -> float:
        return sum(math.log(len(known) / uses.get(feature, 1)) for feature in features)

    overlap = {text: weight(wanted & its) / weight(wanted | its) for text, its in known.items() if wanted & its}
    return sorted(overlap, key=lambda text: -overlap[text])[:SHOWN]


@cache
def _citable() -> dict[str, set[Feature]]:
    named: dict[Any, str] = {lemma: f"library.{lemma.name}" for lemma in library.lemmas()}
    for module in pkgutil.iter_modules(textbook.__path__):
        for name, value in vars(import_module(f"{textbook.__name__}.{module.name}")).items():
            if isinstance(value, Axiom):
                named.setdefault(value, f"textbook.{module.name}.{name}")
    return {
        f"{name}({', '.join(fact.sorts)}): {' '.join(fact.law.entry['holds'].split())}": _features(
            _conclusion(fact.law.statement)
        )
        for fact, name in named.items()
    }


def _conclusion(statement: Term) -> Term:
    return _conclusion(statement.args[1]) if statement.op == "implies" else statement


def _features(statement: Term) -> set[Feature]:
    """Its functions, and which of them is applied to which."""
    parts = [x for x in subterms(statement) if _is_telling(x)]
    nested = {(x.op, y.op) for x in parts for y in x.args if type(y) is Term and _is_telling(y)}
    return {(x.op,) for x in parts} | nested


def _is_telling(term: Term) -> bool:
    """Where there are matrices, a square or a half says nothing about the subject."""
    is_incidental = term.op in ("**", "/") and term.args[1].op == "number" and any(x.shape for x in term.free)
    return term.op not in _GRAMMAR and not is_incidental
