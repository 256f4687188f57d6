"""Making a counterexample what a person would write: small, sparse and in simple fractions."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from lticheck.control.staircase_form import staircase
from lticheck.control.system import System
from lticheck.search.climbing import Climber
from lticheck.search.explore import Explorer
from lticheck.search.genes import Genome
from lticheck.search.ledger import Budget, Found, Ledger, Spent
from lticheck.search.matrix_moves import snapped_grid
from lticheck.search.moves import (
    Mover,
    grid_at,
    in_basis,
    map_grids,
    places,
    rescaled_state,
    shape_of,
    smaller_shapes,
    with_entry,
    with_gene,
    with_grid,
)
from lticheck.search.primitives import simplest_integer
from lticheck.search.steering import Compass
from lticheck.search.trials import Crash, Status, Subject, Trial
from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import ONE, ZERO, floats, simplest_between

_MOST_SECONDS = 15.0
_SMALLER_SEARCH = 1500
_ANNEALING = 1200
_SIMPLE = [*FRACTIONS[:4], fmpq(1, 8), fmpq(1, 16), fmpq(4), *FRACTIONS[4:]]


def entry_count(genome: Genome) -> int:
    return sum(math.prod(shape) for shape in shape_of(genome))


def _entry_cost(x: fmpq) -> float:
    """Roughly its length when written, with long ones much the worse."""
    if not x:
        return 0.0
    bits = math.log2(int(abs(x.p) * x.q))
    return 2 + bits + (20 if max(abs(x.p), x.q) > 16 else 0) + (0.1 if x < 0 else 0)


def complexity(genome: Genome) -> tuple[int, float]:
    cost = sum(_entry_cost(x) for place in places(genome) for x in grid_at(genome, place).flat)
    for gene in genome:
        if gene.kind == "integer":
            cost += 0.5 + 2 * math.log2(1 + abs(gene.value - simplest_integer(*gene.domain)))
        elif not gene.has_grids:
            cost += 0.5 + bool(gene.value)
    return entry_count(genome), cost


class Shrinker:
    """Every candidate is replayed through the claim's strategies and certified again."""

    def __init__(self, subject: Subject, random: Random, counterexample: Trial) -> None:
        self.subject, self.random = subject, random
        self.best, self._cost = counterexample, complexity(counterexample.genome)
        self._deadline = time.perf_counter() + _MOST_SECONDS

    def run(self) -> Trial:
        with suppress(Spent):
            self._simplify()
            while self._search_smaller():
                self._simplify()
            if self._cost[1] > 3 * self._cost[0] ** 0.5 + 6:
                self._from_more_room()
            self._anneal()
        return self.best

    def _offer(self, genome: Genome, *, slack: float = -1e-9) -> bool:
        if time.perf_counter() > self._deadline:
            raise Spent

        def simpler(drawn: Genome) -> bool:
            return complexity(drawn) <= (self._cost[0], self._cost[1] + slack)

        with suppress(Crash):
            trial = self.subject.run(genome, self.random, patient=False, admit=simpler)
            if trial.status is Status.VIOLATED:
                self._adopt(trial)
                return True
        return False

    def _adopt(self, trial: Trial) -> None:
        self.best, self._cost = trial, complexity(trial.genome)

    def _first_of(self, genomes: Iterable[Genome]) -> bool:
        return any(self._offer(genome) for genome in genomes)

    def _simplify(self) -> None:
        passes = smaller_shapes, _simpler_choices, self._plainer_bases, _rounded, _rescaled
        while any([self._exhaust(candidates) for candidates in passes] + [self._simplify_entries()]):
            pass

    def _exhaust(self, candidates: Callable[[Genome], Iterable[Genome]]) -> bool:
        before = self.best
        while self._first_of(candidates(self.best.genome)):
            pass
        return self.best is not before

    def _simplify_entries(self) -> bool:
        before = self.best
        for place in places(before.genome):
            for index in range(grid_at(before.genome, place).size):
                if shape_of(genome := self.best.genome) == shape_of(before.genome) and place in places(genome):
                    x = grid_at(genome, place).flat[index]
                    self._first_of(with_entry(genome, place, index, y) for y in _simpler_numbers(x))
        return self.best is not before

    def _plainer_bases(self, genome: Genome) -> Iterator[Genome]:
        """Most claims do not depend on the orthonormal basis, and some bases are full of zeros."""
        from scipy.linalg import schur

        bases = [staircase(g.member.A, g.member.H).U.floats() for g in genome if isinstance(g.member, System)]
        for place in places(genome):
            if len(F := floats(grid_at(genome, place))) > 1:
                bases += [np.linalg.svd(F)[0], *([schur(F)[1]] if F.shape[0] == F.shape[1] else [])]
        for U in bases:
            turned = in_basis(genome, U.T, U)
            yield from (turned, *_rounded(turned))

    def _ledger(self, attempts: int, **options: Any) -> Ledger:
        return Ledger(self.subject, self.random, Budget(attempts, self._deadline - time.perf_counter()), **options)

    def _search_smaller(self) -> bool:
        """Dropping a state often leaves only a near miss, so search again among the smaller examples."""
        size = self._cost[0]
        if size <= len(shape_of(self.best.genome)):
            return False
        ledger = self._ledger(_SMALLER_SEARCH, admit=lambda genome: entry_count(genome) < size)
        try:
            explorer = Explorer(ledger)
            for genome in smaller_shapes(self.best.genome):
                explorer.keep(ledger.attempt(genome))
            explorer.run()
        except Found as found:
            self._adopt(found.trial)
            return True
        except (Spent, Crash):
            return False

    def _from_more_room(self) -> None:
        """A first counterexample barely fails. One that fails by more survives coarser rounding."""
        kept, size = self.best, self._cost[0]
        ledger = self._ledger(600, stop_on_violation=False, admit=lambda genome: entry_count(genome) <= size)
        climber = Climber(ledger, Compass(), kept)
        with suppress(Spent, Crash):
            climber.optimise(effort=15)
            climber.wander(Mover(self.random, keep_shape=True), patience=80)
        if climber.best.status is Status.VIOLATED:
            try:
                self._adopt(climber.best)
                self._simplify()
            finally:
                self._adopt(min(kept, self.best, key=lambda trial: complexity(trial.genome)))

    def _anneal(self) -> None:
        """Changes two or three entries at once, and tolerates a slightly longer example on the way."""
        kept, random = self.best, self.random
        try:
            for step in range(min(_ANNEALING, 60 * self._cost[0])):
                genome = self.best.genome
                for _ in range(random.choice([1, 2, 2, 3])):
                    place = random.choice(places(genome))
                    x = random.choice([ZERO, ONE, random.choice(_SIMPLE)]) * random.choice([1, 1, -1])
                    genome = with_entry(genome, place, random.randrange(grid_at(genome, place).size), x)
                if self._offer(genome, slack=2.5) and step % 4 == 0:
                    self._simplify_entries()
                kept = min(kept, self.best, key=lambda trial: complexity(trial.genome))
        finally:
            self._adopt(kept)
        self._simplify()


def _simpler_numbers(x: fmpq) -> list[fmpq]:
    near = [
        simplest_between(x - abs(x) * width, x + abs(x) * width)
        for width in (fmpq(1, 4**k) for k in (1, 2, 4, 7, 12, 20))
    ]
    decade = [fmpq(10) ** k for k in _decades(abs(x))] if x else []
    sign = -1 if x < 0 else 1
    candidates = {ZERO, abs(x), ONE, *near, *(sign * y for y in (*_SIMPLE[:7], *decade))}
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


def _rounded(genome: Genome) -> Iterator[Genome]:
    for tolerance in (0.3, 0.1, 1e-2, 1e-3, 1e-5, 1e-8, 1e-12):
        for relative in (False, True):
            yield map_grids(genome, lambda X, _, t=tolerance, r=relative: snapped_grid(X, t, relative=r))  # type: ignore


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
