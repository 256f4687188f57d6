"""Greedy steps towards what a person would write: small, sparse and in simple fractions."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

import numpy as np
from flint import fmpq

from lticheck.errors import Undecided
from lticheck.quantities.staircase_form import staircase
from lticheck.quantities.system import System
from lticheck.search.budget import Spent
from lticheck.search.certify.trials import Crash, Subject, Trial
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import (
    entry_count,
    grid_at,
    map_grids,
    places,
    shape_of,
    with_entry,
    with_gene,
    with_grid,
)
from lticheck.search.draw.primitives import simplest_integer
from lticheck.search.draw.transforms import in_basis, in_schur_basis, rescaled_state, smaller_shapes, snapped
from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import ONE, ZERO, floats, simplest_between

SETBACKS = (Spent, Undecided, np.linalg.LinAlgError)
"""What ends the simplifying. The best example so far stands."""
SIMPLE = [*FRACTIONS[:4], fmpq(1, 8), fmpq(1, 16), fmpq(4), *FRACTIONS[4:]]


def _is_long(x: fmpq) -> bool:
    return bool(max(abs(x.p), x.q) > 16)


def is_plain(genome: Genome) -> bool:
    return not any(_is_long(x) for place in places(genome) for x in grid_at(genome, place).flat)


def _entry_cost(x: fmpq) -> float:
    """Roughly its length when written, with long ones much the worse."""
    if not x:
        return 0.0
    bits = math.log2(int(abs(x.p) * x.q))
    return 2 + bits + (20 if _is_long(x) else 0) + (0.1 if x < 0 else 0)


def complexity(genome: Genome) -> tuple[int, float]:
    cost = sum(_entry_cost(x) for place in places(genome) for x in grid_at(genome, place).flat)
    for gene in genome:
        if gene.kind == "integer":
            cost += 0.5 + 2 * math.log2(1 + abs(gene.value - simplest_integer(*gene.domain)))
        elif not gene.has_grids:
            cost += 0.5 + bool(gene.value)
    return entry_count(genome), cost


class Simplifier:
    """Every candidate is replayed through the claim's strategies, and adopted only if `keeps` accepts the result."""

    def __init__(
        self, subject: Subject, random: Random, start: Trial, *, keeps: Callable[[Trial], bool], seconds: float
    ) -> None:
        self.subject, self.random, self._keeps = subject, random, keeps
        self.best, self._cost = start, complexity(start.genome)
        self._deadline = time.perf_counter() + seconds

    def run(self) -> Trial:
        with suppress(*SETBACKS):
            self._simplify()
        return self.best

    def _offer(self, genome: Genome, *, slack: float = -1e-9) -> bool:
        if time.perf_counter() > self._deadline:
            raise Spent

        def simpler(drawn: Genome) -> bool:
            return complexity(drawn) <= (self._cost[0], self._cost[1] + slack)

        with suppress(Crash):
            trial = self.subject.run(genome, self.random, patient=False, admit=simpler)
            if self._keeps(trial):
                self._adopt(trial)
                return True
        return False

    def _adopt(self, trial: Trial) -> None:
        self.best, self._cost = trial, complexity(trial.genome)

    def _first_of(self, genomes: Iterable[Genome]) -> bool:
        return any(self._offer(genome) for genome in genomes)

    def _simplify(self, *, entries: bool = True) -> None:
        passes = smaller_shapes, _blanked, self._plainer_bases, _rounded, _rescaled
        while True:
            before = self._cost
            while self._first_of(_simpler_choices(self.best.genome)):
                pass
            for candidates in passes if entries else (smaller_shapes, _blanked, _rounded):
                self._exhaust(candidates)
            if entries:
                self._simplify_entries()
            if not self._gained_on(before):
                return

    def _exhaust(self, candidates: Callable[[Genome], Iterable[Genome]]) -> None:
        while True:
            before = self._cost
            if not (self._first_of(candidates(self.best.genome)) and self._gained_on(before)):
                return

    def _gained_on(self, before: tuple[int, float]) -> bool:
        """Long fractions can be shortened by a digit at a time for ever, which is not worth another round."""
        return self._cost < (before[0], 0.97 * before[1])

    def _simplify_entries(self) -> None:
        before = self.best
        for place in places(before.genome):
            for index in range(grid_at(before.genome, place).size):
                if shape_of(genome := self.best.genome) == shape_of(before.genome) and place in places(genome):
                    x = grid_at(genome, place).flat[index]
                    self._first_of(with_entry(genome, place, index, y) for y in _simpler_numbers(x))

    def _plainer_bases(self, genome: Genome) -> Iterator[Genome]:
        """Most claims do not depend on the orthonormal basis, and some bases are full of zeros."""
        bases = [staircase(g.member.A, g.member.H).U.floats() for g in genome if isinstance(g.member, System)]
        bases += [np.linalg.svd(floats(X))[0] for place in places(genome) if len(X := grid_at(genome, place)) > 1]
        for turned in (in_schur_basis(genome), *(in_basis(genome, U.T, U) for U in bases)):
            yield from (turned, *_rounded(turned))


def _simpler_numbers(x: fmpq) -> list[fmpq]:
    if not x:
        return []
    near = [
        simplest_between(x - abs(x) * width, x + abs(x) * width)
        for width in (fmpq(1, 4**k) for k in (1, 2, 4, 7, 12, 20))
    ]
    decade = [fmpq(10) ** k for k in _decades(abs(x))]
    sign = -1 if x < 0 else 1
    candidates = {ZERO, abs(x), ONE, *near, *(sign * y for y in (*SIMPLE[:7], *decade))}
    return sorted((y for y in candidates if _entry_cost(y) < _entry_cost(x)), key=_entry_cost)


def _decades(size: fmpq) -> set[int]:
    k = round(math.log10(int(size.p)) - math.log10(int(size.q)))
    return {k // 2, k * 3 // 4, k - 1, k, k + 1}


def _simpler_choices(genome: Genome) -> Iterator[Genome]:
    for g, gene in enumerate(genome):
        if gene.kind == "boolean" and gene.value:
            yield with_gene(genome, g, False)
            yield (*genome[:g], *genome[g + 2 :])  # A list's "one more" and the element that it announced.
        if gene.kind == "integer":
            origin = simplest_integer(*gene.domain)
            distance = gene.value - origin
            steps = [0, 1, 2, *(distance - int(distance / 2**k) for k in range(1, abs(distance).bit_length() + 1))]
            yield from (with_gene(genome, g, origin + s) for s in dict.fromkeys(steps) if abs(s) < abs(distance))


def _blanked(genome: Genome) -> Iterator[Genome]:
    """Zeros for half of a matrix's entries, then for a quarter, and so on: one at a time is slow for a large one."""
    for place in places(genome):
        filled = np.flatnonzero(grid_at(genome, place))
        for parts in (2**k for k in range(1, (len(filled) // 4).bit_length())):
            yield from (with_entry(genome, place, part, ZERO) for part in np.array_split(filled, parts))


def _rounded(genome: Genome) -> Iterator[Genome]:
    for tolerance in (0.3, 0.1, 1e-2, 1e-3, 1e-5, 1e-8, 1e-12):
        for relative in (False, True):
            yield snapped(genome, tolerance, relative=relative)


def _rescaled(genome: Genome) -> Iterator[Genome]:
    """Scalings that make some entry 1: of everything, of one matrix, or of one state."""
    for place in places(genome):
        X = grid_at(genome, place)
        for x in sorted({abs(x) for x in X.flat} - {ZERO, ONE}, reverse=True)[:3]:
            scaled = map_grids(genome, lambda Y, _, x=x: Y / x)  # type: ignore[misc]
            yield from (scaled, *islice(_rounded(scaled), 0, 6), with_grid(genome, place, X / x))
        for (i, j), x in np.ndenumerate(X):
            if i != j and x and _entry_cost(x) > 4 and X.size <= 16:
                yield rescaled_state(genome, len(X), i, 1 / abs(x))
