"""That a function's value is defined, and its sign."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel, library
from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.translation import from_checker
from lticheck.terms.binding import substitute
from lticheck.terms.syntax import Formula, MatrixTerm, node, scalar
from lticheck.terms.tree import conjuncts
from lticheck.verifier.proofs.axioms import SIGNATURES


def semidefinite(X: Any) -> Formula:
    return node("psd_leq", node("zeros", X.rows, X.rows), X)  # type: ignore[no-any-return]


def applied(known: Knowledge, effort: Effort, law: Any, *operands: Any) -> Theorem | None:
    return known.discharged(kernel.undischarge(law(*operands)), effort)


def covariance(known: Knowledge, X: Any) -> Theorem | None:
    return known.show(X == X.T, Effort.SUMS) and known.show(semidefinite(X), Effort.FEW_SQUARES)


def learn_conditions(known: Knowledge, item: Any, effort: Effort) -> bool:
    """Whether the value is shown to be defined."""
    if item.op == "/":
        divisor = item.args[1]
        wanted = [(divisor > 0) | (divisor != 0)]
    else:
        wanted = list(_needs(item))
    for condition in wanted:
        effort = max(effort, Effort.SQUARES if item.op == "inv" else Effort.FEW_SQUARES)
        if not (shown := known.prove(condition, effort)):
            return False
        for part in (condition, *(condition.args if condition.op == "or" else ())):
            if part in known.shown:
                known.learn(shown if part is condition else known.shown[part])
    for theorem in filter(None, _signs(known, item)):
        known.learn(theorem)
        known.settle()
    if wanted:
        known.settle()
    return True


def _needs(item: Any) -> Iterator[Formula]:
    has_a_matrix = any(isinstance(x, MatrixTerm) for x in item.args) and item.op not in ("element", "slice")
    if (has_a_matrix or item.op in ("sqrt", "log")) and item.op in SIGNATURES and SIGNATURES[item.op].needs:
        parameters, needs = _domain(item.op)
        values: dict[Any, Any] = {}
        for name, operand in zip(parameters, item.args, strict=True):
            sizes = {name.rows: operand.rows, name.columns: operand.columns} if isinstance(name, MatrixTerm) else {}
            values = sizes | values | {name: operand}
        yield from conjuncts(substitute(needs, values))


@cache
def _domain(op: str) -> tuple[list[Any], Formula]:
    signature = SIGNATURES[op]
    assert signature.needs
    return list(map(from_checker, signature.parameters)), from_checker(signature.needs)


def _signs(known: Knowledge, item: Any) -> Iterator[Theorem | None]:
    X = item.args[-1] if item.args else item
    if item.op == "inv" and (positive := covariance(known, X)):
        yield positive
        with suppress(Unproved):
            yield known.certified(semidefinite(item), item.T @ gap(positive.statement) @ item)
    elif item.op in ("/", "sqrt"):
        yield known.show(item > 0, Effort.PRODUCTS)
    elif item.op in ("spectral_radius", "spectral_abscissa") and X.op == "transpose" and library.usable():
        yield library.spectrum_of_transpose(X.args[0])
    elif item.op == "**":
        yield known.show(item.args[0] >= 0, Effort.PRODUCTS)
    elif item.op == "norm" and X.rows is scalar(1):
        yield laws.row_norm(X)
    elif item.op == "norm" and X.columns is scalar(1):
        yield from (laws.row_norm(X.T), laws.homogeneous(1, X))
