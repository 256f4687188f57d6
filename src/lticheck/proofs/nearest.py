"""The lemmas and axioms that speak of the same functions as a statement."""

import math
import pkgutil
from collections import Counter
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from lticheck.proofs import library, textbook
from lticheck.proofs.facts import Axiom
from lticheck.proofs.translation import to_checker
from lticheck.terms.syntax import Formula
from lticheck.verifier.proofs.terms import Term, subterms

SHOWN = 3
USUAL_LENGTH = 100
"""Of a lemma's text, in characters."""
OFF_THE_SUBJECT = 1 / 10
_GRAMMAR = {"variable", "number", "bound", "lambda", "and", "or", "implies", "<=", "<", "==", "!=", "+", "-", "*"}
Feature = tuple[str, ...]


class _Citable(NamedTuple):
    text: str
    features: set[Feature]
    concluded: set[Feature]
    """The features of its conclusion."""
    subjects: set[str]


def nearest_lemmas(statement: Formula) -> list[str]:
    """Each as it is cited, with what it says.

    A function counts for more the fewer lemmas speak of it. A lemma counts for less if it is long, if it needs
    functions that the statement does not have, or if it concludes nothing about the statement's outermost functions.
    """
    term, known = to_checker(statement), _citable()
    wanted, subjects = _features(term), _subjects(term)
    uses = Counter(feature for lemma in known for feature in lemma.features)

    def weight(features: set[Feature]) -> float:
        return math.fsum(math.log(len(known) / uses.get(feature, 1)) for feature in features)

    def nearness(lemma: _Citable) -> float:
        overlap = weight(wanted & lemma.concluded) / weight(wanted | lemma.features)
        return (
            overlap * (OFF_THE_SUBJECT if subjects.isdisjoint(lemma.subjects) else 1) / (USUAL_LENGTH + len(lemma.text))
        )

    related = [lemma for lemma in known if wanted & lemma.concluded]
    return [lemma.text for lemma in sorted(related, key=nearness, reverse=True)[:SHOWN]]


@cache
def _citable() -> list[_Citable]:
    named: dict[Any, str] = {lemma: f"library.{lemma.name}" for lemma in library.lemmas()}
    for module in pkgutil.iter_modules(textbook.__path__):
        for name, value in vars(import_module(f"{textbook.__name__}.{module.name}")).items():
            if isinstance(value, Axiom):
                named.setdefault(value, f"textbook.{module.name}.{name}")
    found = []
    for fact, name in named.items():
        text, conclusion = f"{name}({', '.join(fact.sorts)}): {fact.holds}", _conclusion(fact.law.statement)
        found.append(_Citable(text, _features(fact.law.statement), _features(conclusion), _subjects(conclusion)))
    return found


def _subjects(term: Term) -> set[str]:
    """The outermost functions."""
    if _is_telling(term):
        return {term.op}
    return {op for x in term.args if type(x) is Term for op in _subjects(x)}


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
