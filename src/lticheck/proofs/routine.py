"""Closing one line of a proof: by the algebra of numbers, by the automatic prover, or by both."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, MatrixTerm
from lticheck.terms.tree import RELATIONS, Node, conjuncts, subtrees


def about_matrices(item: Node) -> bool:
    """Whether it holds a matrix of which only laws are known, so that entries lead nowhere."""
    return any(isinstance(x, MatrixTerm) for x in item.free)


def routine(scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """The statement, under some of the scope's assumptions."""
    flat = {part for assumption in scope for part in conjuncts(assumption)}
    for reason in reasons:
        if reason.statement is statement and flat.issuperset(reason.assumptions):
            return reason
    if about_matrices(statement) and not any(part.op in ("element", "entry") for part in subtrees(statement)):
        return _with_prover(scope, statement, reasons)
    try:
        return kernel.deduce(scope, statement, reasons)
    except Unproved:
        with suppress(Unproved):
            return _with_prover(scope, statement, reasons)
        raise


def _with_prover(scope: Sequence[Formula], statement: Any, reasons: Sequence[Theorem]) -> Theorem:
    from lticheck.proofs.automatic.knowledge import Effort
    from lticheck.proofs.automatic.prover import Prover

    if statement.op == "implies":
        return kernel.discharge(routine([*scope, statement.args[0]], statement.args[1], reasons), statement.args[:1])
    prover, shown = Prover(scope, reasons), []
    for part in conjuncts(statement):
        if part.op == "implies":
            found = _with_prover(scope, part, reasons)
        elif not (found := prover.prove(part, Effort.PRODUCTS)) and part.op in (*RELATIONS, "forall", "or"):
            with suppress(Unproved):
                lemmas = prover.about_numbers([part, *(reason.statement for reason in reasons)])
                found = kernel.deduce(scope, part, [*reasons, *(x for x in lemmas if not x.facts)])
        shown.append(found or prover.prove(part) or kernel.deduce(scope, part, reasons))
    return kernel.cut(kernel.assume(statement), shown)
