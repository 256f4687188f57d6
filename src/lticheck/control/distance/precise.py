"""The cells that floats cannot decide, and upper bounds that floats cannot resolve."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flint import acb, arb, fmpq_mat

from lticheck.control.distance.balls import CORNERS, Pencil, RightInverse, Sample, powers_taken
from lticheck.control.distance.budget import SolverBudget
from lticheck.exact.precision import working_precision

# What each step costs in cells of the compiled kernel.
_SPLIT_WORK = 20
_SAMPLE_WORK = 160
_CELL_WORK = 320


@dataclass(slots=True)
class Cell:
    """A square on which sigma is at least `bound`. All three numbers are exact."""

    s: acb
    half: arb
    bound: arb

    def bits(self) -> int:
        """Enough to write its corners and those of its parts exactly."""
        return 64 + max(0, -_log2(self.half))

    def holds(self, other: "Cell") -> bool:
        offset, room = other.s - self.s, self.half - other.half
        return bool(abs(offset.real) <= room and abs(offset.imag) <= room)


def _log2(x: arb) -> int:
    """The least k with |x| < 2^k, for exact x other than 0."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


class PreciseSearch:
    """Branch and bound in ball arithmetic, for a controllable pair M = [A, H] with entries of at most 1."""

    def __init__(self, M: fmpq_mat) -> None:
        self._M = M
        self.best = Sample(acb(0), arb.pos_inf(), acb(0))
        self.open: deque[Cell] = deque()
        self._closed: list[Cell] = []
        self._basins: list[Cell] = []
        self._pencils: dict[tuple[int, int], Pencil] = {}
        self._polished = 0

    def offer(self, s: complex, upper: float) -> None:
        """Takes note of an upper bound that was proved in floats."""
        if upper < self.best.upper:
            self.best, self._polished = Sample(acb(s), arb(upper), acb(0)), 0

    def admit(self, cell: Cell) -> None:
        """Takes over a cell. One with a corner at 0 shrinks to the size of A, which may be too small for floats."""
        if abs(cell.s.real) == cell.half == cell.s.imag:
            n = self._M.nrows()
            size = arb(sum(abs(self._M[i, j]) for i in range(n) for j in range(n))).upper()
            if size > 0 and (factor := arb(2) ** (_log2(size) - _log2(cell.half))) < 1:
                cell = Cell(cell.s * factor, cell.half * factor, cell.bound)
        self.open.append(cell)

    def lower(self) -> arb:
        return min((cell.bound for cells in (self.open, self._closed) for cell in cells), default=arb.pos_inf())

    def reopen(self, rtol: float) -> None:
        level = self._level(rtol)
        self.open += [cell for cell in self._closed if not cell.bound >= level]
        self._closed = [cell for cell in self._closed if cell.bound >= level]

    def polish(self, rtol: float, budget: SolverBudget) -> None:
        """Makes the upper bound a local minimum, to well within `rtol`."""
        if self._polished < _digits(rtol):
            self._descend(self.best.s, self.best.upper.sqrt(), rtol, budget)
            self._polished = _digits(rtol)

    def settle_next(self, rtol: float, budget: SolverBudget, hand_back: Callable[[Cell], bool]) -> None:
        """Proves or splits one open cell. `hand_back` takes the parts that floats can try again."""
        cell = self.open.popleft()
        budget.spend(_SPLIT_WORK)
        if self._is_proved(cell, rtol, budget):
            self._closed.append(cell)
            return
        with working_precision(cell.bits()):
            half = cell.half / 2
            parts = [Cell(cell.s + corner * half, half, cell.bound) for corner in CORNERS]
        self.open += [part for part in parts if not hand_back(part)]

    def _is_proved(self, cell: Cell, rtol: float, budget: SolverBudget) -> bool:
        if self._is_covered(cell, rtol):
            return True
        with self._pencil(rtol, cell.half) as pencil:
            budget.spend(_CELL_WORK)
            if RightInverse(pencil, cell.s).proves(cell.half, self._level(rtol)):
                cell.bound = self._level(rtol)
                return True
        with self._pencil(rtol) as pencil:
            budget.spend(_SAMPLE_WORK)
            centre = pencil.sample(cell.s)
            promising = centre.upper < self.best.upper * (1 - arb(rtol) / 64) or self._is_new_ground(cell, centre, rtol)
        if promising:
            self._mark_basin(self._descend(cell.s, cell.half, rtol, budget), cell.half, rtol, budget)
        return self._is_covered(cell, rtol)

    def _is_new_ground(self, cell: Cell, centre: Sample, rtol: float) -> bool:
        """Whether the cell seems to hold a local minimum that has no basin yet."""
        level, reach = self._level(rtol), 4 * cell.half
        steep = centre.upper * centre.upper < 1.5 * cell.half * abs(centre.slope)
        return (steep or abs(self.best.s - cell.s) < reach) and not any(
            basin.bound >= level and abs(basin.s - cell.s) < reach for basin in self._basins
        )

    def _is_covered(self, cell: Cell, rtol: float) -> bool:
        with working_precision(cell.bits()):
            cell.bound = max([cell.bound] + [basin.bound for basin in self._basins if basin.holds(cell)])
        return bool(cell.bound >= self._level(rtol))

    def _level(self, rtol: float) -> arb:
        with working_precision(_digits(rtol) + 16):
            return (self.best.upper * (1 - arb(rtol))).upper()

    def _descend(self, s: acb, reach: arb, rtol: float, budget: SolverBudget) -> Sample:
        """Starts again with more bits for as long as the descent outruns the precision."""
        while True:
            start = self.best.upper
            with self._pencil(rtol) as pencil:
                found = pencil.sample(s)
                budget.spend(_SAMPLE_WORK)
                for found in pencil.descent(found, reach):  # noqa: B020
                    budget.spend(_SAMPLE_WORK)
                    if budget.is_late() or found.upper < start * start / 2**20:
                        break
                if found.upper < self.best.upper:
                    self.best = found
                if budget.is_late() or not found.upper < start / 2**10:
                    return found
                s, reach = found.s, found.upper.sqrt()

    def _mark_basin(self, minimum: Sample, scale: arb, rtol: float, budget: SolverBudget) -> None:
        """Proves a square about a local minimum. It is often vastly wider than sigma, and saves the way down."""
        budget.spend(_CELL_WORK)
        with self._pencil(rtol, scale * 2**16) as pencil:
            s = minimum.s if minimum.s.imag >= 0 else minimum.s.conjugate()
            inverse, level = RightInverse(pencil, s), self._level(rtol)
            room = (1 / level - 1 / minimum.upper) / 2
            low, high = _log2(level) + int(math.log2(rtol)), 1
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if inverse.tail_below(arb(2) ** middle, room) is not None else (low, middle)
            halves = (arb(2) ** (low - drop) for drop in (0, 1, 3, 6, 12, 24, 48))
            half = next((half for half in halves if inverse.proves(half, level)), arb(-1))
            self._basins.append(Cell(s, half, level))

    @contextmanager
    def _pencil(self, rtol: float, half: arb | None = None) -> Iterator[Pencil]:
        """Sets the precision. On a cell, each power of T may lose the digits of half / sigma."""
        n, digits = self._M.nrows(), _digits(rtol)
        lost = max(0, -_log2(self.best.upper)) + 2 * n.bit_length()
        bits = 16 + 2 * digits + 4 * lost
        if half is not None:
            bits += (powers_taken(n) - 1) * max(0, lost + _log2(half)) - lost
        bits = -64 * (-bits // 64)
        with working_precision(bits):
            if (bits, digits) not in self._pencils:
                self._pencils[bits, digits] = Pencil(self._M, digits)
            yield self._pencils[bits, digits]


def _digits(rtol: float) -> int:
    return max(36, 6 - int(math.log2(rtol)))
