"""Shrinking a counterexample, with fresh searches where greedy steps stall."""

import time
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from lticheck.search.climbing import Climber, TooDear
from lticheck.search.explore import Explorer
from lticheck.search.ledger import Budget, Found, Ledger, Spent
from lticheck.search.moves import Mover
from lticheck.search.places import (
    grid_at,
    places,
    shape_of,
    with_entry,
)
from lticheck.search.simplifying import SIMPLE, Simplifier, complexity, entry_count
from lticheck.search.steering import Compass
from lticheck.search.transforms import (
    smaller_shapes,
)
from lticheck.search.trials import Crash, Status, Subject, Trial
from lticheck.strategies.grids import ONE, ZERO

_MOST_SECONDS = 8.0
_SMALLER_SEARCH = 1000
_ANNEALING = 1200
_LARGEST_ANNEALED = 100


class Shrinker(Simplifier):
    def __init__(self, subject: Subject, random: Random, counterexample: Trial) -> None:
        super().__init__(
            subject, random, counterexample, keeps=lambda trial: trial.status is Status.VIOLATED, seconds=_MOST_SECONDS
        )

    def run(self) -> Trial:
        with suppress(Spent):
            self._simplify()
            while self._search_smaller():
                self._simplify()
            if self._cost[1] > 3 * self._cost[0] ** 0.5 + 6:
                self._from_more_room()
            if self._cost[0] <= _LARGEST_ANNEALED:
                self._anneal()
        return self.best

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
            for genome in (*islice(smaller_shapes(self.best.genome), 100), *[()] * 30):
                explorer.keep(ledger.attempt(genome))
            if not ledger.counts:
                return False  # The strategies fix the sizes.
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
        with suppress(Spent, Crash, TooDear):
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
                    x = random.choice([ZERO, ONE, random.choice(SIMPLE)]) * random.choice([1, 1, -1])
                    genome = with_entry(genome, place, random.randrange(grid_at(genome, place).size), x)
                if self._offer(genome, slack=2.5) and step % 4 == 0:
                    self._simplify_entries()
                kept = min(kept, self.best, key=lambda trial: complexity(trial.genome))
        finally:
            self._adopt(kept)
        self._simplify()
