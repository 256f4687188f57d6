"""Finding witnesses. The lazy values propose them, and the verifier's own tests accept or reject each."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import arb

from lticheck import verifier
from lticheck.certificates.recording import Record, matrix_text, number_text
from lticheck.errors import Undecided
from lticheck.exact.node import Node, TooWide
from lticheck.exact.precision import LADDER, LAST, SECOND, working_precision
from lticheck.exact.rationals import decimal_bounds
from lticheck.verifier import Graph, Refused, Unproved

_WIDENINGS = (*range(0, 24, 2), 30, 40, 80, 160, 320, 640)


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
            for i in [i for i in known if self.live[i].rough and i >= len(self.inputs)]:
                del known[i]

    def restart_work(self, work: int) -> None:
        """A wrong guess costs the verifier nothing later, so only the clock limits guessing."""
        verifier.require(time.process_time() < self._deadline, "out of time", Refused)
        verifier.budget.work = work

    def compute(self, i: int) -> Any:
        if i in self.assumed:
            return self.assumed[i]
        if "w" not in verifier.OPERATIONS[self.nodes[i][0]][0]:
            return super().compute(i)
        if i not in self._failures:
            work = verifier.budget.work
            for witness in _proposals(self.live[i], self.operands(i)):
                self.restart_work(work)
                self.witnesses[str(i)] = witness
                try:
                    return super().compute(i)
                except Unproved as failure:
                    self._failures[i] = failure
                except Refused:
                    if witness is not None or verifier.budget.work > verifier.MOST_WORK:
                        raise
        raise self._failures.get(i, Unproved(f"no witness was found for {self.texts[i]}"))


def _proposals(node: Node, operands: list[Any]) -> Iterator[dict[str, Any] | None]:
    """The sharpest first. None is for the cases that need no witness."""
    name, exact = node.op.name, all(X.is_exact() for X in operands[:2])
    with suppress(Undecided, TooWide):
        if name == "infinite_gramian" and exact and (X := node.rational(verifier.budget.exact_bits)) is not None:
            yield {"solution": matrix_text(X)}
        yield None
        if name in ("infinite_gramian", "distance"):
            return
        if exact and (value := node.rational(verifier.budget.exact_bits)) is not None:
            yield dict.fromkeys(("lower", "upper"), number_text(_tested_quantity(name, value)))
        yield from _intervals(node)


def _tested_quantity(name: str, value: Any) -> Any:
    return -value * value if name == "norm" else value * value if name in ("sigma_min", "coupling") else value


def _intervals(node: Node) -> Iterator[dict[str, str]]:
    """Ever wider ones, since the verifier's own rounding may hide what a narrow one needs."""
    digits = verifier.budget.digits * 2 // 3
    bits = next((bits for bits in LADDER if bits >= max(SECOND, 4 * digits)), LAST)
    value = node.ball(bits)
    with working_precision(bits + 64):
        ball = _tested_quantity(node.op.name, value)
        margin = max(ball.rad(), (ball.abs_upper() / arb(10) ** digits).upper())
        if margin.is_zero():
            margin = (arb(10) ** -digits).upper()
        wider = [ball + arb(0, (margin * 2**k).upper()) for k in _WIDENINGS]
    for interval in wider:
        yield dict(zip(("lower", "upper"), decimal_bounds(interval, digits + 2), strict=True))
