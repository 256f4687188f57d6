"""The search: many short climbs from fresh examples, and longer ones from the best of each kind."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from lticheck.search.climbing import Climber, TooDear
from lticheck.search.genes import Genome
from lticheck.search.ledger import Ledger
from lticheck.search.moves import Mover
from lticheck.search.places import is_horizon, shape_of
from lticheck.search.small_cases import try_small_cases
from lticheck.search.steering import INFEASIBLE, LEVEL, WORST, Objective, structure
from lticheck.search.table import Table
from lticheck.search.transforms import generic, smaller_shapes, with_extra_state
from lticheck.search.trials import Trial

_OPENING_SHARE = 0.15
_MOST_OPENING = 600
_MOST_NICHES = 300


class _Start(NamedTuple):
    source: str
    far: bool = False
    triangular: bool = False
    near: bool = False
    stripped: bool = False


_STARTS = Table(
    "start",
    ("one of the best so far", 30, _Start("elite")),
    ("fresh", 20, _Start("fresh")),
    ("fresh, at far horizons", 15, _Start("fresh", far=True)),
    ("Gaussian", 10, _Start("generic")),
    ("Gaussian and triangular", 10, _Start("generic", triangular=True)),
    ("Gaussian, near each other", 5, _Start("generic", near=True)),
    ("Gaussian, then stripped", 10, _Start("generic", stripped=True)),
)
_OBJECTIVES = Table(
    "objective",
    ("ratio", 4, Objective(by_ratio=True)),
    ("balance", 6, Objective()),
    ("last term", 5, Objective(term=0)),
    ("any term", 5, Objective(term=1)),
)
_HOLDS = Table("hold", ("nothing", 9, "nothing"), ("ranks", 3, "ranks"), ("ranks and sizes", 8, "shape"))
_EQUALITIES = Table("equalities", ("shunned", 7, True), ("allowed", 3, False))


class Explorer:
    """Runs until the ledger raises Spent or Found."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.random = ledger, ledger.random
        self._for_constant = not ledger.stop_on_violation
        self._judge = Objective(by_ratio=self._for_constant)
        self._elites: dict[Any, tuple[float, Trial]] = {}
        self._endings: Counter[tuple[int | None, str]] = Counter()
        """Where climbs ended. One that reaches a well-known dead end is seldom worth optimising."""
        self._wandering, self._optimising = _Payoff(), _Payoff()
        self._shared: dict[int, float] = {}
        self._leads: list[int | None] = []
        self._small_cases = try_small_cases(ledger)

    def run(self) -> NoReturn:
        most = _MOST_OPENING / 20 if self.ledger.subject.pinned else _MOST_OPENING  # A ladder has many short searches.
        for _ in range(int(min(most, self.ledger.budget.attempts * _OPENING_SHARE))):
            self.keep(self.ledger.attempt())
        while True:
            before = self.ledger.attempts
            self._climb()
            if self._for_constant:
                self._share_between_dimensions()
            for _ in islice(self._small_cases, 1 + (self.ledger.attempts - before) // 12):
                pass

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

    def _from_generic(self, objective: Objective, start: _Start) -> Trial:
        """Thin sets are often saddles or flats, where an optimiser sees no slope. Gaussian entries are not."""
        shape = self.ledger.attempt().genome
        genomes = (generic(self.random, shape, triangular=start.triangular, near=start.near) for _ in range(10))
        return _best_on_a_slope(list(map(self.ledger.attempt, genomes)), objective)

    def _climb(self) -> None:
        random = self.random
        start = _STARTS.pick(random, lambda start: start.source == "elite" or not self._leads)
        objective, hold = _OBJECTIVES.pick(random), _HOLDS.pick(random)
        term = objective.term and random.randrange(840)
        objective = Objective(
            objective.by_ratio or self._for_constant, random.choice([None, random.randrange(840)]), term
        )
        pinned = self._far_horizons() if start.far else ()
        if start.source == "generic":
            trial = self._from_generic(objective, start)
        else:
            trial = (
                self._from_elites() if start.source == "elite" and self._elites else self._from_fresh(objective, pinned)
            )
        if not trial.genome:
            return
        hold = random.choice([hold, "shape"]) if start.source == "generic" or self._for_constant else hold
        # A best constant needs its digits, however far it is from 1.
        resolution = (
            random.choice([1e-5 if start.source == "elite" else 0.05, 0.05]) if self._for_constant else math.inf
        )
        keep_structure, shun = hold != "nothing" or start.source == "generic", _EQUALITIES.pick(random)
        climber = Climber(
            self.ledger, objective, trial, shun_equality=shun, keep_structure=keep_structure, resolution=resolution
        )
        mover = Mover(random, keep_shape=hold == "shape", keep_horizons=bool(pinned))
        with suppress(TooDear):
            if start.stripped:
                climber.strip()
            self._ascend(climber, mover, wander_first=start.source != "generic" or start.stripped)
            climber.snap()
        self._endings[_ending(climber)] += 1
        self.keep(climber.best)

    def _ascend(self, climber: Climber, mover: Mover, *, wander_first: bool) -> None:
        random = self.random
        for stage in range(6):
            mark, wanders = climber.score, stage > 0 or wander_first
            if wanders:
                with self._wandering.measuring(climber):
                    climber.wander(mover, patience=random.choice([15, 40]) + 2 * min(climber.size, 30))
            if not climber.level and random.random() * max(1, self._endings[_ending(climber)]) < self._promise(climber):
                with self._optimising.measuring(climber):
                    climber.optimise(effort=random.choice([10, 20, 40]))
            if climber.level or (wanders and not climber.gained(mark, 0.3)):
                return

    def _promise(self, climber: Climber) -> float:
        """The chance of optimising: it costs ten times a wander, and pays near the top or on smooth claims."""
        if climber.score > -0.1 or climber.score <= INFEASIBLE:
            return 1.0
        return max(0.2, 4 * self._optimising.rate / self._wandering.rate)


class _Payoff:
    """How fast one method has closed the distance to equality on this claim."""

    def __init__(self) -> None:
        self._gain, self._attempts = 0.5, 200

    @property
    def rate(self) -> float:
        return self._gain / self._attempts

    @contextmanager
    def measuring(self, climber: Climber) -> Iterator[None]:
        before, attempts = climber.score, climber.ledger.attempts
        yield
        self._attempts += climber.ledger.attempts - attempts
        self._gain += min(1.0, max(0.0, climber.score - before) / max(abs(before), LEVEL))


def _best_on_a_slope(trials: list[Trial], objective: Objective) -> Trial:
    sloped = [(score, i) for i, trial in enumerate(trials) if abs(score := objective(trial)) > LEVEL]
    return trials[max(sloped)[1] if sloped else 0]


def _ending(climber: Climber) -> tuple[int | None, str]:
    return climber.best.n, f"{climber.score:.2e}"
