"""Finding witnesses. The lazy values propose them, and the verifier's own tests accept or reject each."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import arb, arb_mat

from lticheck.certificates.recording import Record, matrix_text, number_text
from lticheck.control.approximation import positive_floor, size, symmetric_midpoint
from lticheck.errors import Undecided
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import LazyValue, TooWide
from lticheck.exact.precision import LADDER, LAST, SECOND, working_precision
from lticheck.exact.rationals import decimal_bounds
from lticheck.quantities.spectra import OrderedRoot
from lticheck.quantities.system_norms import PeakGain
from lticheck.verifier import Refused, Unproved
from lticheck.verifier.counterexamples import Graph
from lticheck.verifier.limits import budget, require
from lticheck.verifier.matrices import Matrix
from lticheck.verifier.operations import OPERATIONS

_WIDENINGS = (*range(0, 24, 2), 30, 40, 80, 160, 320, 640)
_FEW_WIDENINGS = (0, 25, 50, 100, 200, 400, 800)
_SQUARED = ("sigma_min", "coupling", "singular_value", "transient")


class Searcher(Graph):
    """A graph that fills in its witnesses as it is evaluated. Distances take the bounds in `assumed` on trust."""

    def __init__(self, record: Record, data: dict[str, Any], deadline: float) -> None:
        super().__init__(data)
        self._deadline = deadline
        self.live = record.live
        self.assumed: dict[int, Any] = {}
        self._failures: dict[int, Unproved] = {}

    def forget_distances(self) -> None:
        for known in (self.values, self._failures):
            for i in [i for i in known if self.live[i].has_distance and i >= len(self.inputs)]:
                del known[i]

    def restart_work(self, work: int) -> None:
        """A wrong guess costs the verifier nothing later, so only the clock limits guessing."""
        require(time.process_time() < self._deadline, "out of time", Refused)
        budget.work = work

    def compute(self, i: int) -> Any:
        if i in self.assumed:
            return self.assumed[i]
        if "w" not in OPERATIONS[self.nodes[i][0]][0]:
            return super().compute(i)
        if i not in self._failures:
            work = budget.work
            for witness in _proposals(self.live[i], self.operands(i)):
                self.restart_work(work)
                self.witnesses[str(i)] = witness
                try:
                    return super().compute(i)
                except Unproved as failure:
                    self._failures[i] = failure
                except Refused:
                    if witness is not None or budget.work > budget.most:
                        raise
        raise self._failures.get(i, Unproved(f"no witness was found for {self.texts[i]}"))


def _proposals(node: LazyValue, operands: list[Any]) -> Iterator[dict[str, Any] | None]:
    """The sharpest first. None is for the cases that need no witness."""
    name, exact = node.op.name, all(X.is_exact() for X in operands if isinstance(X, Matrix))
    with suppress(Undecided, TooWide):
        if name == "infinite_gramian" and exact and (X := node.rational(budget.exact_bits)) is not None:
            yield {"solution": matrix_text(X)}
        yield None
        if name in ("infinite_gramian", "distance"):
            return
        if node.shape or isinstance(node, PeakGain):
            yield from _peaks(node, exact) if isinstance(node, PeakGain) else _solutions(node, exact)
            return
        if exact and (value := node.rational(budget.exact_bits)) is not None:
            yield dict.fromkeys(("lower", "upper"), number_text(_tested_quantity(name, value)))
        yield from _intervals(node)


def _tested_quantity(name: str, value: Any) -> Any:
    return -value * value if name == "norm" else value * value if name.endswith(_SQUARED) else value


def _precision() -> tuple[int, int]:
    """A witness's digits, and the bits that give them."""
    digits = budget.digits * 2 // 3
    return digits, next((bits for bits in LADDER if bits >= max(SECOND, 4 * digits)), LAST)


def _solutions(node: LazyValue, exact: bool) -> Iterator[dict[str, Any]]:
    """For a Riccati equation or a square root."""
    if exact and (X := node.rational()) is not None:
        yield {"solution": matrix_text(X), "exact": True, "floor": "0"}
    digits, bits = budget.digits, _precision()[1]
    for ball in _balls(node, bits):
        with working_precision(2 * bits):
            near, floor = symmetric_midpoint(ball), "0"
            if node.op.name == "sqrtm":
                lift = size(near) / arb(10) ** (digits - 3) + size(ball - near)  # Keeps it definite once it is rounded.
                near = symmetric_midpoint(near + identity(arb_mat, near.nrows()) * lift)
                floor = decimal_bounds(positive_floor(near) / 2)[0]
        rows = [[decimal_bounds(x, digits)[0] for x in row] for row in near.tolist()]
        yield {"solution": rows, "exact": False, "floor": floor}


def _balls(node: LazyValue, bits: int) -> Iterator[Any]:
    """An ill-conditioned value may need the next precision."""
    for tried in [rung for rung in LADDER if rung >= bits][:2]:
        with suppress(TooWide):
            yield node.ball(tried)


def _peaks(node: PeakGain, exact: bool) -> Iterator[dict[str, str]]:
    if exact and (value := node.rational()) is not None:
        for end in ("0", "infinity"):
            yield dict.fromkeys(("lower", "upper"), number_text(value)) | {"frequency": end}
    for interval in _intervals(node):
        at = node.peak_frequency(_precision()[1])
        yield interval | {"frequency": "infinity" if at is None else decimal_bounds(at, budget.digits)[0]}


def _intervals(node: LazyValue) -> Iterator[dict[str, str]]:
    """Ever wider ones, since the verifier's own rounding may hide what a narrow one needs."""
    digits, bits = _precision()
    # A multiple root needs a far wider interval, and each attempt at a whole polynomial is dear.
    by_polynomial = isinstance(node, OrderedRoot | PeakGain) or node.op.name == "spectral_abscissa"
    widenings = _FEW_WIDENINGS if by_polynomial and not (node.has_float or node.has_distance) else _WIDENINGS
    value = node.ball(bits)
    with working_precision(bits + 64):
        ball = _tested_quantity(node.op.name, value)
        margin = max(ball.rad(), (ball.abs_upper() / arb(10) ** digits).upper())
        if margin.is_zero():
            margin = (arb(10) ** -digits).upper()
        wider = [ball + arb(0, (margin * 2**k).upper()) for k in widenings]
    for interval in wider:
        yield dict(zip(("lower", "upper"), decimal_bounds(interval, digits + 2), strict=True))
