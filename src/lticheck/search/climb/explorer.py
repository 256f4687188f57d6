"""The exact search: many short climbs from fresh examples, and longer ones from the best of each kind."""

import math
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn

from lticheck.search.certify.trials import Trial
from lticheck.search.climb.climber import Climber, TooDear
from lticheck.search.climb.edits import Editor
from lticheck.search.climb.margins import RATIO, Gauge
from lticheck.search.climb.small_cases import try_simple_numbers, try_small_cases
from lticheck.search.climb.steering import INFEASIBLE, LEVEL, WORST, Objective, structure
from lticheck.search.climb.table import Table
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import entry_count, is_horizon, shape_of
from lticheck.search.draw.transforms import generic, smaller_shapes, with_extra_state
from lticheck.search.ledger import Ledger

_OPENING_SHARE = 0.1
_MOST_OPENING = 400
_MOST_NICHES = 300
_STARTS = Table(
    "start",
    ("one of the best so far", 6, "elite"),
    ("fresh", 4, "fresh"),
    ("fresh, at far horizons", 3, "far"),
    ("Gaussian", 3, "generic"),
)


class Explorer:
    """Runs until the ledger raises Spent or Found."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.random = ledger, ledger.random
        self._for_constant = not ledger.stop_on_violation
        self._judge = Objective(RATIO)
        self._elites: dict[Any, tuple[float, Trial]] = {}
        self._shared: dict[int, float] = {}
        self._leads: list[int | None] = []
        self._small_cases = try_small_cases(ledger)
        self._simple_numbers = try_simple_numbers(ledger)

    def run(self) -> NoReturn:
        most = _MOST_OPENING / 20 if self.ledger.subject.pinned else _MOST_OPENING  # A ladder has many short searches.
        for turn in range(int(min(most, self.ledger.budget.attempts * _OPENING_SHARE))):
            self.keep(next(self._simple_numbers) if turn % 3 == 0 else self.ledger.attempt())
        while True:
            before = self.ledger.attempts
            self._climb()
            if self._for_constant:
                self._share_between_dimensions()
            for _ in islice(self._small_cases, 1 + (self.ledger.attempts - before) // 12):
                pass
            self.keep(next(self._simple_numbers))

    def keep(self, trial: Trial) -> None:
        """The best example of each shape, and apart from it the best that is not yet an equality."""
        score = self._judge(trial)
        if score > WORST:
            integers = tuple(
                min(abs(gene.value), 4) + (gene.value > 99) for gene in trial.genome if gene.kind == "integer"
            )
            niche = structure(trial), shape_of(trial.genome)[:4], integers[:2], abs(score) < 1e4 * LEVEL
            if score > self._elites.get(niche, (WORST,))[0] and (
                niche in self._elites or len(self._elites) < _MOST_NICHES
            ):
                self._elites[niche] = score, trial

    def _from_elites(self) -> Trial:
        random = self.random
        if self._leads:
            return self.ledger.best_ratios[self._leads.pop()][1]
        if self._for_constant and self.ledger.best_ratios and random.choice([False, True, True]):
            return random.choice(list(self.ledger.best_ratios.values()))[1]
        elites = random.choices(list(self._elites.values()), k=random.choice([1, 2, 4, 8]))
        return max(elites, key=lambda elite: -1.0 if abs(elite[0]) < LEVEL else elite[0])[1]

    def _share_between_dimensions(self) -> None:
        """The extreme examples of neighbouring dimensions are usually alike."""
        records = self.ledger.best_ratios
        for n in sorted(filter(None, records)):
            value, best = records[n]
            if value > self._shared.get(n, -math.inf) + 1e-3:
                self._shared[n] = value
                larger = [with_extra_state(self.random, best.genome, n) for _ in range(6)]
                before = dict(records)
                for genome in (*larger, *islice(smaller_shapes(best.genome), 12)):
                    self.ledger.attempt(genome)
                self._leads += [m for m in before if records[m][0] > before[m][0] + 0.01]

    def _from_fresh(self, objective: Objective, pinned: Genome) -> Trial:
        fresh = [self.ledger.attempt(pinned) for _ in range(self.random.choice([2, 6, 20, 60]))]
        # The smallest dimensions score best by chance, and would start every climb.
        if depth := self.random.choice([0, 0, 1, 2, 5]):
            chosen = self.random.choice(list(dict.fromkeys(structure(trial)[:depth] for trial in fresh)))
            fresh = [trial for trial in fresh if structure(trial)[:depth] == chosen]
        return _best_on_a_slope(fresh, objective)

    def _far_horizons(self) -> Genome:
        """A wrong exponent shows only far out, and a climb that may shorten the horizon would slide back to k = 1."""
        genome = self.ledger.attempt().genome
        owners = Counter(gene.owner for gene in genome)
        horizons = [gene for gene in genome if is_horizon(gene) and owners[gene.owner] == 1]
        return tuple(gene.edited(gene.domain[1] or 10 ** self.random.randint(2, 6)) for gene in horizons)

    def _from_generic(self, objective: Objective) -> Trial:
        """Thin sets are often saddles or flats, where an optimiser sees no slope. Gaussian entries are not."""
        shape = self.ledger.attempt().genome
        return _best_on_a_slope([self.ledger.attempt(generic(self.random, shape)) for _ in range(10)], objective)

    def _climb(self) -> None:
        random = self.random
        start = _STARTS.pick(random, lambda start: start == "elite" or not self._leads)
        gauge = RATIO if self._for_constant else random.choice([RATIO, Gauge(), Gauge(term=random.random())])
        objective = Objective(gauge, random.choice([None, random.random()]))
        horizons = self._far_horizons() if start == "far" else ()
        if start == "elite" and self._elites:
            trial = self._from_elites()
        else:
            trial = self._from_generic(objective) if start == "generic" else self._from_fresh(objective, horizons)
        if not trial.genome:
            return
        keep_shape = random.random() < (0.7 if self._for_constant or start == "generic" else 0.5)
        # A best constant needs its digits, however far it is from 1.
        resolution = random.choice([1e-5 if start == "elite" else 0.05, 0.05]) if self._for_constant else math.inf
        climber = Climber(self.ledger, objective, trial, keep_structure=keep_shape, resolution=resolution)
        with suppress(TooDear):
            self._ascend(climber, Editor(random, keep_shape=keep_shape, keep_horizons=bool(horizons)))
            climber.snap()
        self.keep(climber.best)
        if not self.ledger.screened:
            self.ledger.meter.note_peak(self._judge(climber.best))

    def _ascend(self, climber: Climber, editor: Editor) -> None:
        """An optimiser costs ten times as much as edits. It pays near the top, and on the way into the premises."""
        random = self.random
        for _ in range(6):
            mark = climber.score
            climber.wander(editor, patience=random.choice([15, 40]) + 2 * min(entry_count(climber.best.genome), 30))
            if not climber.level and (not INFEASIBLE < climber.score < -0.1 or random.random() < 0.4):
                climber.optimise(steps=random.choice([10, 20, 40]))
            if climber.level or not climber.gained(mark, 0.3):
                return


def _best_on_a_slope(trials: list[Trial], objective: Objective) -> Trial:
    sloped = [(score, i) for i, trial in enumerate(trials) if abs(score := objective(trial)) > LEVEL]
    return trials[max(sloped)[1] if sloped else 0]
