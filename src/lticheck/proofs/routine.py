"""Closing one line of a proof: by the algebra of numbers, by the automatic prover, or by both."""

from collections.abc import Sequence
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel
from lticheck.proofs.automatic.budget import allowance, in_all
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, MatrixTerm
from lticheck.terms.tree import Node, conjuncts, subtrees

WORK = 4_000_000
"""For all attempts of the prover at one comparison of a line. `automatic/budget.py` gives the unit."""
WORK_AFTER_ALGEBRA = 2_000_000


def about_matrices(item: Node) -> bool:
    """Whether it holds a matrix of which only laws are known, so that entries lead nowhere."""
    return any(isinstance(x, MatrixTerm) for x in item.free)


def _is_about_norms(statement: Formula) -> bool:
    """Whether it only adds and multiplies norms, which the algebra of numbers could not relate."""
    ops = {part.op for part in subtrees(statement)}
    return statement.op == "<=" and statement.args[0].op == "norm" and ops.isdisjoint({"**", "sum", "/"})


def among(scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem | None:
    """A reason that is the statement as it stands."""
    flat = {part for assumption in scope for part in conjuncts(assumption)}
    return next((x for x in reasons if x.statement is statement and flat.issuperset(x.assumptions)), None)


def routine(scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem], work: float = WORK) -> Theorem:
    """The statement, under some of the scope's assumptions."""
    if ready := among(scope, statement, reasons):
        return ready
    by_cases = sum(reason.statement is statement for reason in reasons) > 1
    if (
        about_matrices(statement)
        and not by_cases
        and not any(part.op in ("element", "entry") for part in subtrees(statement))
    ):
        return _with_prover(scope, statement, reasons, work)
    if statement.op == "matrix_equal" and statement.args[1] is statement.args[0].T:
        return _with_prover(scope, statement, reasons, work)  # Symmetry seldom needs the entries.
    try:
        return kernel.deduce(scope, statement, reasons)
    except Unproved:
        with allowance(WORK_AFTER_ALGEBRA):
            return _with_prover(scope, statement, reasons, min(work, WORK_AFTER_ALGEBRA))
        raise


def _with_prover(scope: Sequence[Formula], statement: Any, reasons: Sequence[Theorem], work: float) -> Theorem:
    from lticheck.proofs.automatic.knowledge import Effort
    from lticheck.proofs.automatic.prover import Prover

    if statement.op == "implies":
        conclusion = routine([*scope, statement.args[0]], statement.args[1], reasons, work)
        return kernel.discharge(conclusion, statement.args[:1])
    prover, shown = Prover(scope, reasons), []

    def within(goal: Formula, effort: Effort) -> Theorem | None:
        with allowance(work):
            return prover.prove(goal, effort)
        return None

    def by_any_method(part: Formula) -> Theorem | None:
        found = within(part, Effort.PRODUCTS)
        if not found and _is_about_norms(part):
            found = within(part, Effort.ALL)
        if not found and part.op not in ("psd_leq", "matrix_equal") and about_matrices(part):
            with allowance(work):
                lemmas = prover.about_numbers([part, *(reason.statement for reason in reasons)])
                found = kernel.deduce(scope, part, [*reasons, *(x for x in lemmas if not x.facts)])
        return found or within(part, Effort.ALL)

    for part in conjuncts(statement):
        if part.op == "implies":
            shown.append(_with_prover(scope, part, reasons, work))
            continue
        with in_all(work):
            found = by_any_method(part)
        shown.append(found or _by_algebra(scope, part, reasons))
    return kernel.cut(kernel.assume(statement), shown)


def _by_algebra(scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    try:
        return kernel.deduce(scope, statement, reasons)
    except Unproved:
        if about_matrices(statement):  # Its doubts would mislead: it does not know that det(P) > 0 for a definite P.
            raise Unproved(f"could not show {statement}") from None
        raise
