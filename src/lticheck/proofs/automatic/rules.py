"""The library's lemmas and the axioms about norms, as the matcher reads them: one rule for each conclusion.

A lemma needs nothing but its statement. Two further fields can steer the matcher:

- `sees="inv(R + B' @ P @ B), A - B @ K"` lists terms. The lemma is taken in wherever all of them are in sight, even if
  it brings other terms with it. A `;` starts another such list.
- `unasked=False` keeps the lemma for proofs that cite it.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from lticheck.proofs import kernel, library
from lticheck.proofs.automatic.knowledge import compares_determinants, split
from lticheck.proofs.automatic.patterns import Values
from lticheck.proofs.automatic.words import is_function
from lticheck.proofs.facts import Stated
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.translation import from_checker
from lticheck.terms.binding import substitute
from lticheck.terms.syntax import Formula, MatrixTerm, node, scalar
from lticheck.terms.tree import Node, conjuncts, subtrees
from lticheck.verifier.proofs.axioms import SIGNATURES
from lticheck.verifier.proofs.parsing import parse

COMMON = {"norm", "trace", "eig_min", "eig_max", "inv", "sqrt", "maximum", "minimum", "**", "exp", "log"}
"""The functions that a lemma may bring with it. Any other says what a problem is about."""
_AXIOMS = (
    laws.least_bound,
    laws.symmetric_bound,
    laws.greatest_eigenvalue_bound,
    laws.greatest_singular_bound,
    laws.singular_weyl,
    laws.homogeneous,
    laws.semidefinite_spectrum,
)


def functions_in(*items: Node) -> list[Any]:
    """The largest first."""
    found = dict.fromkeys(x for item in items for x in subtrees(item) if is_function(x) and not x.loose)
    return sorted(found, key=lambda x: -x.depth)


def pieces(statement: Any, premises: tuple[Formula, ...] = ()) -> Iterator[tuple[tuple[Formula, ...], Formula]]:
    for part in conjuncts(statement):
        if part.op == "implies":
            yield from pieces(part.args[1], (*premises, *conjuncts(part.args[0])))
        else:
            yield premises, part


@dataclass(frozen=True, eq=False)
class Rule:
    source: Stated
    place: int
    """Among the lemma's conclusions."""
    premises: tuple[Formula, ...]
    conclusion: Formula

    def __repr__(self) -> str:
        return f"{self.source.id}[{self.place}]"

    @cached_property
    def functions(self) -> list[Any]:
        return functions_in(self.conclusion)

    @cached_property
    def all_functions(self) -> list[Any]:
        return [*self.functions, *functions_in(*self.conditions)]

    @cached_property
    def all_ops(self) -> list[str]:
        seen = functions_in(*(x for terms in self.sees for x in terms))
        return sorted({x.op for x in (*self.all_functions, *seen)})

    @cached_property
    def subjects(self) -> set[str]:
        """The functions of its conclusion that say what it is about."""
        return {x.op for x in self.functions} - COMMON

    @cached_property
    def compares_determinants(self) -> bool:
        return any(map(compares_determinants, (self.conclusion, *self.conditions)))

    @cached_property
    def fits_any_goal(self) -> bool:
        """Such a rule would lead astray at every step, so it is tried only for the first."""
        return not self.functions and all(x.op in COMMON for x in self.all_functions)

    @cached_property
    def relations_to_match(self) -> set[str]:
        """Those of the premises with a variable that no function in the conclusion gives a value."""
        named = frozenset().union(*(x.free for x in self.functions))
        return {x.op for x in self.conditions if not x.free <= named | self._sizes}

    @cached_property
    def bounds(self) -> list[tuple[Any, Any, bool]]:
        """Each term that the conclusion bounds, the bound, and whether that is an upper one."""
        if self.conclusion.op not in ("<=", "<", "==", "psd_leq"):
            return []
        left, right = self.conclusion.args
        found = [
            (*pair, is_upper)
            for x, y, is_upper in ((left, right, True), (right, left, False))
            for pair in _solved_for(x, y, is_upper)
        ]
        if self.conclusion.op == "==":  # It is not to bring in a variable, or only to transpose a norm's matrix.
            found = [x for x in found if x[1].free - self._sizes <= x[0].free and not _are_mirrored_norms(*x[:2])]
        return [x for x in found if functions_in(x[0]) and x[1].op not in ("variable", "number", "zeros")]

    @cached_property
    def variables(self) -> frozenset[Any]:
        """Without the sizes that only another conclusion needs."""
        return self.conclusion.free.union(*(x.free for x in self.conditions))

    @cached_property
    def conditions(self) -> list[Formula]:
        """The premises that say more than that a size is positive."""
        return [x for x in self.premises if not (x.op == "<=" and x.args[0] is scalar(1) and x.args[1] in self._sizes)]

    @cached_property
    def _sizes(self) -> set[Any]:
        return {from_checker(size) for X in self.source.law.parameters for size in X.shape}

    @cached_property
    def sees(self) -> list[list[Any]]:
        law = self.source.law
        lists = [text for text in law.entry.get("sees", law.entry.get("defines", "")).split(";") if text.strip()]
        return [[from_checker(parse(text, law.parameters)) for text in _listed(terms)] for terms in lists]

    def theorem(self, values: Values) -> Theorem:
        """At these values, with its premises as assumptions. A variable that has none does not matter."""
        sizes = dict.fromkeys(self._sizes, scalar(1)) | values
        operands = {
            x: values[x]
            if x in values
            else node("zeros", substitute(x.rows, sizes), substitute(x.columns, sizes))
            if isinstance(x, MatrixTerm)
            else scalar(1)
            for x in self.source.general.symbols.values()
        }
        return list(split(kernel.cite(self.source.theorem, operands, self.source)))[self.place]


def _solved_for(side: Any, other: Any, is_upper: bool) -> Iterator[tuple[Any, Any]]:
    """As a rule of thumb: signs are not looked at."""
    yield side, other
    if side.op == "abs" and is_upper:
        yield side.args[0], other
    elif side.op == "**" and side.args[1] is scalar(2) and is_function(side.args[0]):
        yield side.args[0], node("sqrt", other)
    elif side.op == "*" and other.op != "number":
        for x, y in (side.args, side.args[::-1]):
            yield from _solved_for(x, other / y, is_upper) if functions_in(x)[:1] and x.op not in ("+", "-") else ()


def _are_mirrored_norms(x: Any, y: Any) -> bool:
    return x.op == y.op and x.op.endswith("norm") and (x.args[0] is y.args[0].T or y.args[0] is x.args[0].T)


def _listed(text: str) -> Iterator[str]:
    depth, start = 0, 0
    for place, letter in enumerate(text + ","):
        depth += (letter == "(") - (letter == ")")
        if letter == "," and not depth:
            yield text[start:place]
            start = place + 1


@cache
def _rules_of(source: Stated) -> list[Rule]:
    return [Rule(source, place, *piece) for place, piece in enumerate(pieces(source.theorem.statement))]


def axiom_rules() -> list[Rule]:
    return [rule for source in _AXIOMS for rule in _rules_of(source)]


@cache
def _names_in(source: Stated) -> frozenset[str]:
    """The functions in its text that are not common. Reading them off spares parsing most lemmas."""
    names = set(re.findall(r"(\w+)\(", source.law.entry["holds"])) & SIGNATURES.keys()
    return frozenset(names - COMMON - {"eye", "zeros", "abs", "psd_leq", "det"})


def is_spoken_of(op: str) -> bool:
    return op in COMMON or op == "det" or any(op in _names_in(x) for x in library.lemmas())


def rules(in_sight: Collection[str]) -> list[Rule]:
    """Those that are about common functions alone, and determinants, or about one of these."""
    unasked = (x for x in library.usable() if x.law.entry.get("unasked", True))
    near = (x for x in unasked if not _names_in(x) or not _names_in(x).isdisjoint(in_sight))
    return axiom_rules() + [rule for x in near if "function" not in x.sorts.values() for rule in _rules_of(x)]
