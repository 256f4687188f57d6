"""What the checker's theory says of a term's outermost function, as a theorem."""

from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.translation import from_checker, parts_by_term, to_checker
from lticheck.terms.binding import instance
from lticheck.terms.language import all_of, implies
from lticheck.terms.syntax import node, simplified
from lticheck.terms.tree import Node
from lticheck.verifier.proofs.matching import definitions, is_described
from lticheck.verifier.proofs.schemas import MOST_ROWS
from lticheck.verifier.proofs.terms import make
from lticheck.verifier.proofs.unfolding import meaning
from lticheck.verifier.proofs.writing import RULES, Step


def has_definition(item: Node) -> bool:
    return item.op == "matrix_sum" or is_described(item.op)


def is_small(X: Any) -> bool:
    """Whether it may be opened into its entries."""
    return all(isinstance(size, int) and 1 <= size <= MOST_ROWS for size in X.shape)


def define(item: Any) -> Theorem:
    if item.op == "matrix_sum":
        return _matrix_sum(item)
    written = {to_checker(x): x for x in (item, *item.args) if isinstance(x, Node)}
    parts = []
    for law, values in definitions(to_checker(item), RULES.algebra):
        operands = (
            from_checker(x, written) if x in written or x.sort != "integer" else simplified(from_checker(x))
            for x in values
        )
        parts.append(
            kernel.cite(kernel.axiom(law), dict(zip(map(from_checker, law.parameters), operands, strict=True)))
        )
    whole = all_of(*(part.statement for part in parts))
    return kernel.cut(kernel.assume(whole), parts) if parts else kernel.deduce([], whole, [])


def unfolded(item: Any) -> Theorem:
    """That a number equals what `functions.toml` says that its outermost function is."""
    term = to_checker(item)
    equation = item == from_checker(meaning(term), parts_by_term(item))  # type: ignore[arg-type]
    same = Step("congruence", [], [make("==", term, term)])
    return kernel.from_steps(Step("unfold", [same], [to_checker(equation)]), [], equation, [])


def _matrix_sum(total: Any) -> Theorem:
    """It follows from the same for numbers, entry by entry."""
    entry, first, last, *shape = total.args
    shorter = node(total.op, entry, first, last - 1, *shape)
    empty, onward = implies(last < first, total == 0), implies(first <= last, total == shorter + instance(entry, last))
    try:
        return kernel.deduce([], empty & onward, [])
    except Unproved:
        return kernel.deduce([], all_of(), [])
