"""Shrinking a counterexample, with fresh searches where greedy steps stall."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random

import numpy as np

from lticheck.search.budget import Budget, Spent
from lticheck.search.certify.trials import Crash, Subject, Trial
from lticheck.search.climb.climber import Climber, TooDear
from lticheck.search.climb.edits import Editor
from lticheck.search.climb.explorer import Explorer
from lticheck.search.climb.margins import Gauge
from lticheck.search.climb.screen.schedule import Screen
from lticheck.search.climb.steering import Objective
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import entry_count, grid_at, places, with_entry
from lticheck.search.draw.transforms import smaller_shapes
from lticheck.search.ledger import Found, Ledger
from lticheck.search.shrink.simplifying import SETBACKS, SIMPLE, Simplifier, complexity, is_plain
from lticheck.strategies.grids import ONE, ZERO

_MOST_SECONDS = 3.0
_SMALLER_SEARCH = 600
_RESTARTS = 2
_ANNEALING = 20
_LARGEST_ANNEALED = 100


class Shrinker(Simplifier):
    def __init__(self, subject: Subject, random: Random, counterexample: Trial) -> None:
        super().__init__(
            subject,
            random,
            counterexample,
            keeps=lambda trial: trial.status is counterexample.status,
            seconds=_MOST_SECONDS,
        )

    def run(self) -> Trial:
        with suppress(*SETBACKS), np.errstate(all="ignore"):
            # Entry by entry is slow, so it waits until the example is as small as it will get.
            self._simplify(entries=False)
            while self._search(self._cost[0] - 1, _SMALLER_SEARCH, near=smaller_shapes(self.best.genome)):
                self._simplify(entries=False)
            self._simplify()
            self._from_more_room()
            if self._cost[0] <= _LARGEST_ANNEALED:
                self._anneal()
            for _ in range(_RESTARTS):
                self._restart()
        return self.best

    @contextmanager
    def _detour(self) -> Iterator[None]:
        """Whatever happens inside, the best example gets no worse."""
        kept = self.best
        try:
            yield
        finally:
            self._adopt(min(kept, self.best, key=lambda trial: complexity(trial.genome)))

    def _ledger(self, size: int, attempts: int, *, stop_on_violation: bool) -> Ledger:
        return Ledger(
            self.subject,
            self.random,
            Budget(attempts, self._deadline - time.perf_counter(), time.perf_counter),
            stop_on_violation=stop_on_violation,
            admit=lambda genome: entry_count(genome) <= size,
        )

    def _search(self, size: int, attempts: int, near: Iterable[Genome] = ()) -> bool:
        """Adopts any counterexample of at most so many entries. Dropping a state often leaves only a near miss."""
        ledger = self._ledger(size, attempts, stop_on_violation=True)
        try:
            explorer = Explorer(ledger)
            for genome in (*islice(near, 100), *[()] * 30):
                explorer.keep(ledger.attempt(genome))
            if not ledger.counts:
                return False  # The strategies allow no such size.
            ledger.screen = iter(Screen(ledger, explorer.keep, size))
            explorer.run()
        except Found as found:
            if alike := found.trial.status is self.best.status:
                self._adopt(found.trial)
            return alike
        except (Spent, Crash):
            return False

    def _from_more_room(self) -> None:
        """A first counterexample barely fails. One that fails by more survives coarser rounding."""
        if is_plain(self.best.genome):
            return
        climber = Climber(self._ledger(self._cost[0], 200, stop_on_violation=False), Objective(Gauge()), self.best)
        with suppress(Spent, Crash, TooDear):
            climber.wander(Editor(self.random, keep_shape=True), patience=60)
            climber.optimise(steps=15)
        if climber.best.status is self.best.status:
            with self._detour():
                self._adopt(climber.best)
                self._simplify()

    def _restart(self) -> None:
        """Some counterexamples are stuck in long fractions, while others of the same size are not."""
        with self._detour():
            if not is_plain(self.best.genome) and self._search(self._cost[0], _SMALLER_SEARCH):
                self._simplify()

    def _anneal(self) -> None:
        """Changes two or three entries at once, and tolerates a slightly longer example on the way."""
        random = self.random
        for _ in range(min(_ANNEALING, self._cost[0])):
            with self._detour():
                for _ in range(20):
                    genome = self.best.genome
                    for _ in range(random.choice([1, 2, 2, 3])):
                        place = random.choice(places(genome))
                        x = random.choice([ZERO, ONE, random.choice(SIMPLE)]) * random.choice([1, 1, -1])
                        genome = with_entry(genome, place, random.randrange(grid_at(genome, place).size), x)
                    if self._offer(genome, slack=2.5) and random.random() < 0.25:
                        self._simplify_entries()
        self._simplify()
