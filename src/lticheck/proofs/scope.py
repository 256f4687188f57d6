"""For which sizes and integers an automatic proof holds, in words. It may hold beyond what the strategies draw."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from lticheck.proofs import kernel
from lticheck.proofs.translation import to_checker
from lticheck.reading.statement import Statement
from lticheck.terms.language import all_of
from lticheck.terms.printing import SHAPE, size_name
from lticheck.terms.syntax import Formula, MatrixTerm, Term, scalar, simplified, sizes_of, sort_of
from lticheck.terms.tree import conjuncts
from lticheck.verifier.proofs.domains import obligations
from lticheck.verifier.proofs.writing import RULES

WITHIN_PREMISES = "all values that meet the premises"


class Scope:
    """`used` holds the assumptions of the proof, and of the steps which show that the claim is defined."""

    def __init__(self, statement: Statement, used: Iterable[Formula]) -> None:
        self._statement = statement
        whole = all_of(*statement.assumptions, statement.conclusion)
        self._matrices = [x for x in whole.free if isinstance(x, MatrixTerm)]
        self._integers = {x for x in whole.free if sort_of(x) == "integer"}
        self._ranges = {part for promise in statement.ranges for part in conjuncts(promise)}
        self._used = set(map(to_checker, used))

    def sentence(self, method: str) -> str:
        limits = self._limits()
        free = sizes_of(self._matrices).difference(*(limit.free for limit in limits))
        parts = [*map(str, limits), *self._every(free)]
        if any(isinstance(size, int) for X in self._matrices for size in X.shape):
            parts.append("the fixed sizes stated")
        scope = ", ".join(parts) or (WITHIN_PREMISES if self._statement.assumptions else "all values")
        return self._as_in_the_report(f"proved automatically{f', {method},' if method else ''} for {scope}")

    def _limits(self) -> list[Formula]:
        """The conditions on integers that are needed, without those that the others imply."""
        sizes = [size for X in self._matrices for size in (X.rows, X.columns)]
        # A size is at least 1. A variable inside one, as n is in n + 1, need not be.
        unsaid = [size >= 1 for size in dict.fromkeys(sizes) if size.op == "variable"]
        limits = [x for x in dict.fromkeys(map(_solved, self._needed())) if x not in unsaid]
        for limit in sorted(limits, key=lambda x: -x.depth):
            others = [x for x in (*limits, *unsaid) if x is not limit and not x.free.isdisjoint(limit.free)]
            if others and kernel.follows(others, limit):
                limits.remove(limit)
        return limits

    def _needed(self) -> list[Formula]:
        """The checker asks no step for a condition of a domain that is itself a premise, so those are looked up."""
        premises = self._statement.assumptions
        limits = [x for x in premises if self._limits_an_integer(x)]
        rest = [to_checker(x) for x in (*premises, self._statement.conclusion) if x not in limits]
        needed = self._used.union(found.condition for found in obligations([], rest, RULES.algebra))
        for limit in reversed(limits):  # A limit such as x / k <= 1 has a domain of its own.
            if (term := to_checker(limit)) in needed:
                needed.update(found.condition for found in obligations([], [term], RULES.algebra))
        return [x for x in limits if to_checker(x) in needed]

    def _limits_an_integer(self, premise: Formula) -> bool:
        sorts = set(map(sort_of, premise.free))
        if "matrix" not in sorts:
            return "integer" in sorts
        # As in st.integers(0, rank(A)).
        return premise in self._ranges and premise.op == "<=" and any(x in self._integers for x in premise.args)

    def _every(self, free: set[Term]) -> list[str]:
        """A size that has no name of its own goes by its matrix, unless the matrix's other size is limited."""
        limited = set(map(_owner, self._integers - free))
        unnamed = {x for x in free if _owner(x) and _owner(x) not in limited}
        named = sorted(f"every {x}" for x in free - unnamed)
        return [*named, f"every size of {' and '.join(sorted(set(map(_owner, unnamed))))}"] if unnamed else named

    def _as_in_the_report(self, text: str) -> str:
        """A.shape[0] is n_A, and S.n is n unless another integer is called so."""
        short = {str(x): _short(str(x)) for x in self._integers}
        uses = Counter(short.values())
        for name, label in short.items():
            if uses[label] == 1:
                text = re.sub(rf"(?<![\w.]){re.escape(name)}(?!\w)", label, text)
        return text


def _owner(size: Term) -> str:
    """The matrix after which it is named, if any."""
    found = SHAPE.fullmatch(size.args[0])
    return found[1] if found else ""


def _short(name: str) -> str:
    return size_name(name) if SHAPE.fullmatch(name) else name.rpartition(".")[2]


def _solved(limit: Any) -> Any:
    """n + 1 >= 1 becomes n >= 0."""
    if limit.op == "<=" and limit.args[0].op == "number" and limit.args[1].op in ("+", "-"):
        low, side = limit.args[0].args[0], simplified(limit.args[1])
        if side.op in ("+", "-") and side.args[1].op == "number":
            offset = side.args[1].args[0]
            return side.args[0] >= scalar(low - offset if side.op == "+" else low + offset)
    return limit
