"""Sharing the screen's work among a claim's cases, and among the ways to climb."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from random import Random
from typing import Any

import numpy as np

from lticheck import watchdog
from lticheck.errors import InputError, Undecided
from lticheck.search.certify.trials import Trial
from lticheck.search.climb.margins import RATIO, Gauge, parts
from lticheck.search.climb.screen.case import Case, branch_count, case_key
from lticheck.search.climb.screen.equations import EquationClimb
from lticheck.search.climb.screen.lattice import LatticeCase, has_many_choices, lattice_key
from lticheck.search.climb.screen.program import NotCompiled
from lticheck.search.climb.screen.ratios import ratio_climbs
from lticheck.search.climb.screen.runs import LEVEL, Climb, Peak, Tactic, Work
from lticheck.search.climb.screen.sweep import sweep
from lticheck.search.climb.screen.walks import LatticeClimb
from lticheck.search.climb.solving import Solver
from lticheck.search.climb.table import Table
from lticheck.search.draw.genes import Genome
from lticheck.search.draw.places import entry_count
from lticheck.search.draw.primitives import LARGEST_WANTED
from lticheck.search.ledger import ENOUGH_EXAMPLES, Ledger
from lticheck.strategies.smooth import Style
from lticheck.terms.syntax import node

_SETBACKS = NotCompiled, InputError, Undecided, RecursionError, ArithmeticError, LookupError, TypeError, ValueError
"""Floats only steer, so their failure costs a round of the screen, and never the claim."""
_MOST_REFUSALS = 4
"""After so many more cases that do not compile than cases that do, the screen gives its time back."""
_MOST_CASES = 400
_OPENING = 1, 1, 2, LARGEST_WANTED
"""The sizes of the first rounds."""
_EQUATIONS_SHARE = 0.1
"""A false equation fails almost everywhere, so it seldom needs a climb."""
_EMPTY_SWEPT = 0.1
"""How often an empty case is swept all the same. Sparse examples may have the low rank that a premise asks for."""
_LONGEST_PATH_SHARE = 0.3
_SOLUTIONS_A_ROUND = 8
_MOST_FAILED_WALKS = 2
_WALKS_FOLLOWED = 0.7
_SECOND = 1e6
_DRAWING = 1000.0
"""Microseconds to draw or trace an example, besides those for each step of its program."""
_CASES = Table(
    "screen: case", ("largest", 2, "largest"), ("large", 5, "large"), ("small", 1, "small"), ("nearest", 2, "nearest")
)
_SCALES = Table("screen: scales", ("plain", 5, False), ("stretched", 4, True))
_BASES = Table("screen: basis", ("any", 3, False), ("triangular", 2, True))
_RANKS = Table("screen: rank", ("full", 2, 1.0), ("lower", 1, 0.6), ("low", 1, 0.33))
_NEARNESS = Table("screen: matrices", ("apart", 6, 0.0), ("near", 1, 1e-3))
_GAUGES = Table(
    "screen: gauge",
    ("ratio", 4, RATIO),
    ("all terms", 2, Gauge()),
    ("one term", 1, Gauge(term=0)),
    ("apart", 3, Gauge(by_ratio=True, apart=True)),
)
_STRICTNESS = Table("screen: premises", ("lax", 3, 1.0), ("strict", 3, 4.0), ("first", 1, math.inf))
_PATIENCE = Table("screen: runs", ("hasty", 2, False), ("patient", 1, True))
_OPTIMISERS = Table("screen: optimiser", ("BFGS", 5, False), ("evolution", 1, True))


@dataclass
class _Standing:
    case: Case
    rounds: int = 0
    ended: int = 0
    levelled: int = 0
    """Runs, and those of them that ended at an equality."""
    microseconds: float = 0.0
    nearest: float = -math.inf
    """The best margin by ratio at which any other run ended."""
    peaks: dict[Any, Peak] = field(default_factory=dict)
    """For each way of seeing the case."""

    @property
    def merit(self) -> float:
        """Where many runs end at equalities, one that ends near zero has only stalled on its way there."""
        return self.nearest if 4 * self.levelled <= self.ended else -math.inf


class Screen:
    """Iterating runs it, a step at a time. It ends only if the claim cannot be compiled."""

    def __init__(self, ledger: Ledger, keep: Callable[[Trial], None], most_entries: float = math.inf) -> None:
        self._ledger, self._keep, self._most_entries = ledger, keep, most_entries
        self._random = Random(ledger.random.getrandbits(64))
        self._standings: dict[Any, _Standing] = {}
        self._opening = list(_OPENING)
        self._refusals = 0
        self._longest_path = Trial()
        """The proposal that took the most branches. A loop that runs long is reached one turn at a time."""
        self._failed_walks = 0
        self._next_case: Genome = ()
        self._microseconds = 0.0

    def __iter__(self) -> Iterator[Work]:
        while self._refusals < _MOST_REFUSALS:
            try:
                yield from self._round()
                self._refusals = max(self._refusals - 1, -10 * _MOST_REFUSALS)
            except _SETBACKS:
                self._refusals += 0 if self._opening else 1  # A claim may compile only from some size on.
                yield Work(0, _DRAWING if self._standings else 0)

    def _round(self) -> Iterator[Work]:
        goes_further = bool(self._longest_path.genome) and self._random.random() < _LONGEST_PATH_SHARE
        genome = self._longest_path.genome if goes_further else self._choose()
        if not (entry_count(genome) or self._ledger.stop_on_violation):
            raise NotCompiled("ratios are climbed only over continuous numbers")
        if entry_count(genome) > self._most_entries:
            yield Work(0, _DRAWING)
            return
        standing = self._standings.get(key := _key(genome))
        if standing is None or standing.case.branches:
            if entry_count(genome):
                case = Case(self._ledger.subject, genome, self._random, on_its_path=goes_further)
            else:
                case = LatticeCase(self._ledger.subject, genome, self._random)
            yield Work(0, case.traced * (_DRAWING + 5 * case.program.overhead))
            self._ledger.meter.attempt_work = case.exact_work
            standing = standing or _Standing(case)
            standing.case, standing.peaks = case, {}
            if len(self._standings) < _MOST_CASES:
                self._standings[key] = standing
        for work in self._refuting(standing) if self._ledger.stop_on_violation else self._measuring(standing):
            watchdog.step_ended()
            standing.microseconds += work.microseconds
            self._microseconds += work.microseconds
            yield work
        standing.rounds += 1

    def _refuting(self, standing: _Standing) -> Iterator[Work]:
        case, random = standing.case, self._random
        if self._is_due_for_sweep(standing):
            yield from sweep(case, random, self._propose)
        if case.is_empty:
            yield Work(0, _DRAWING)
        elif isinstance(case, LatticeCase):
            yield from self._climbing(standing, LatticeClimb)
        elif case.equations:
            yield from self._solving(EquationClimb(case, _goal(case.conclusion, random), self._tactic(case), random))
        else:
            yield from self._climbing(standing, Climb)

    def _is_due_for_sweep(self, standing: _Standing) -> bool:
        if isinstance(case := standing.case, LatticeCase):
            return False
        if case.is_empty:
            return self._random.random() <= _EMPTY_SWEPT
        return standing.rounds % (2 if case.equations else 8) == 0

    def _climbing(self, standing: _Standing, kind: type[Climb]) -> Iterator[Work]:
        goal, tactic = _goal(standing.case.conclusion, self._random), self._tactic(standing.case)
        view = goal, tactic.style, tactic.gauge, tactic.strictness
        climb = kind(standing.case, goal, tactic, self._random, standing.peaks.get(view))
        yield from climb.run(self._propose)
        standing.ended, standing.levelled = standing.ended + climb.ended, standing.levelled + climb.levelled
        if climb.peak is not None and climb.peak is not standing.peaks.get(view):
            standing.peaks[view] = climb.peak
            score, inside = climb.margins(climb.peak.point[None], RATIO)
            standing.nearest = max(standing.nearest, -float(np.hypot(score, np.minimum(inside, 0))[0]))
            self._ledger.meter.note_peak(standing.merit)
            self._propose(peak := climb.coordinates.genome_at(climb.peak.point))
            if kind is Climb and has_many_choices(peak) and self._failed_walks < _MOST_FAILED_WALKS:
                yield from self._choosing_again(peak)
        if self._ledger.decided < ENOUGH_EXAMPLES:
            for genome in climb.inside():
                self._propose(genome)

    def _choosing_again(self, peak: Genome) -> Iterator[Work]:
        """Where many whole numbers stand beside real ones, each kind is climbed in turn while the other is held."""
        try:
            case = LatticeCase(self._ledger.subject, peak, self._random)
        except NotCompiled:
            self._failed_walks += 1
            return
        yield Work(0, case.traced * (_DRAWING + 5 * case.program.overhead))
        climb = LatticeClimb(case, _goal(case.conclusion, self._random), self._tactic(case), self._random)
        yield from climb.run(self._propose)
        if climb.peak is not None and self._random.random() < _WALKS_FOLLOWED:
            self._next_case = case.genome_at(climb.peak.point)

    def _solving(self, climb: EquationClimb) -> Iterator[Work]:
        solver = Solver(self._ledger.subject, self._random)

        def propose_exactly(genome: Genome) -> None:
            for candidate in solver.candidates(genome):
                self._propose(candidate)

        yield from climb.run(propose_exactly)
        for _ in range(_SOLUTIONS_A_ROUND):
            if self._ledger.decided < ENOUGH_EXAMPLES:
                yield from climb.meet_premises(propose_exactly)
        yield Work(0, solver.traced * _DRAWING * climb.case.exact_work)

    def _measuring(self, standing: _Standing) -> Iterator[Work]:
        climb = next(ratio_climbs(standing.case, standing.case.conclusion, self._random, standing.rounds))
        yield from climb.run(self._propose)
        if climb.best is not None:
            self._propose(climb.coordinates.genome_at(climb.best.point))

    def _choose(self) -> Genome:
        """Small cases are soon finished. After them, many claims fail only at their largest sizes."""
        if self._opening:
            return self._drawn(self._opening.pop(0))
        if genome := self._next_case:
            self._next_case = ()
            return genome
        random, ranked = self._random, [s for s in self._standings.values() if -math.inf < s.merit < -LEVEL]
        origin = _CASES.pick(random, lambda origin: origin != "nearest" or bool(ranked))
        # Where some sizes and integers break a premise, the exact search knows others that do not.
        empty = sum(standing.case.is_empty for standing in self._standings.values()) / (len(self._standings) + 1)
        if self._ledger.admitted and random.random() < max(self._refusals / 2, empty):
            return min(random.choices(list(self._ledger.admitted.values()), k=3), key=entry_count)
        if self._refusals > 0 or not self._ledger.stop_on_violation or self._most_entries < math.inf:
            return self._drawn()
        if origin == "nearest":
            return max(random.choices(ranked, k=6), key=lambda s: s.merit * (1 + s.rounds) ** 0.5).case.genome
        if origin == "large":
            fresh = [self._drawn(random.choice([None, random.randint(3, 8)])) for _ in range(3)]
            known = [(s.case.genome, s) for s in self._standings.values() if not s.case.branches]
            return max([(genome, self._standings.get(_key(genome))) for genome in fresh] + known, key=_due)[0]
        return self._drawn(LARGEST_WANTED if origin == "largest" else random.choice([1, 2]))

    def _drawn(self, size: int | None = None) -> Genome:
        return self._ledger.subject.drawn(self._random, size)

    def _tactic(self, case: Case) -> Tactic:
        """Early rounds are narrow, so that many are soon tried."""
        random = self._random
        if self._opening:
            return Tactic(Style(stretched=len(self._opening) == 2), strictness=3.0, breadth=0.5)
        gauge = _GAUGES.pick(random, lambda gauge: bool(case.twins) or not gauge.apart)
        return Tactic(
            Style(_SCALES.pick(random), _BASES.pick(random), _RANKS.pick(random), _NEARNESS.pick(random)),
            gauge if gauge.term is None else Gauge(term=random.random()),
            _STRICTNESS.pick(random),
            _OPTIMISERS.pick(random),
            breadth=min(0.7 + self._microseconds / _SECOND, 3),
            patient=_PATIENCE.pick(random),
        )

    def _propose(self, genome: Genome) -> None:
        self._keep(trial := self._ledger.attempt(genome))
        if trial.decided and branch_count(trial) > branch_count(self._longest_path):
            self._longest_path = trial


def _goal(conclusion: Any, random: Random) -> Any:
    """The whole or a part, since a part that is always tight hides the others. A true equation is such a part."""
    goals = parts(conclusion, "and")
    if (inequalities := [goal for goal in goals if goal.op != "=="]) and random.random() > _EQUATIONS_SHARE:
        goals = inequalities
    return random.choice([reduce(partial(node, "and"), goals), random.choice(goals)])


def _key(genome: Genome) -> tuple[Any, ...]:
    return case_key(genome) if entry_count(genome) else lattice_key(genome)


def _due(case: tuple[Genome, _Standing | None]) -> float:
    """Work goes to a case by the square of its size."""
    genome, standing = case
    if standing and standing.case.is_empty:
        return 0
    return (entry_count(genome) + len(genome)) ** 2 / (_SECOND / 20 + (standing.microseconds if standing else 0))
