"""Sharing the screen's time among a claim's sizes and discrete choices, and among the ways to climb."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from lticheck import watchdog
from lticheck.errors import InputError, Undecided
from lticheck.search.genes import Genome
from lticheck.search.ledger import ENOUGH_EXAMPLES, Ledger
from lticheck.search.moves import moved_choice
from lticheck.search.places import entry_count
from lticheck.search.screen.case import Case, discrete_choices
from lticheck.search.screen.margins import Gauge
from lticheck.search.screen.program import NotCompiled
from lticheck.search.screen.rounds import WORST, Round, Tactic, Work
from lticheck.search.table import Table
from lticheck.search.trials import Trial
from lticheck.strategies.smooth import Style

_SETBACKS = NotCompiled, InputError, Undecided, RecursionError, ArithmeticError, LookupError, TypeError, ValueError
"""Floats only steer, so their failure costs a round of the screen, and never the claim."""
_MOST_REFUSALS = 3
"""After so many more cases that do not compile than cases that do, the screen gives its time back."""
_MOST_CASES = 400
_A_TURN = 1e6
_BROAD = 8.0
_TRACING = 1500.0
"""Microseconds to draw and trace an example, besides those for each step of its program."""
_CASES = Table("screen: case", ("fresh", 4, "fresh"), ("best", 1, "best"), ("neighbour", 1, "neighbour"))
_STYLES = Table(
    "screen: map",
    ("plain", 5, Style()),
    ("stretched", 3, Style(stretched=True)),
    ("triangular", 2, Style(triangular=True)),
    ("stretched and triangular", 1, Style(stretched=True, triangular=True)),
    ("low rank", 2, Style(rank=0.5)),
)
_GAUGES = Table(
    "screen: gauge",
    ("ratio", 5, Gauge(by_ratio=True)),
    ("all terms", 2, Gauge()),
    ("one term", 2, Gauge(term=0)),
    ("apart", 12, Gauge(by_ratio=True, apart=True)),
)
_PREMISES = Table("screen: premises", ("first", 1, True), ("as margins", 1, False))
_PATIENCE = Table("screen: runs", ("hasty", 2, 0.08), ("patient", 1, 0.005))
_OFFSPRING = Table("screen: offspring", ("16", 3, 16), ("32", 3, 32), ("64", 2, 64), ("128", 1, 128))


@dataclass
class _Standing:
    case: Case
    merit: float = WORST
    rounds: int = 0
    microseconds: float = 0.0


class Screen:
    """Iterating runs it, a batch at a time. It ends only if the claim cannot be compiled."""

    def __init__(self, ledger: Ledger, keep: Callable[[Trial], None], most_entries: float = math.inf) -> None:
        self._ledger, self._keep, self._most_entries = ledger, keep, most_entries
        self._random = Random(ledger.random.getrandbits(64))
        self._for_constant = not ledger.stop_on_violation
        self._standings: dict[Any, _Standing] = {}
        self._refusals = 0
        self._ended: Counter[Gauge] = Counter()
        self._levelled: Counter[Gauge] = Counter()

    def __iter__(self) -> Iterator[Work]:
        while self._refusals < _MOST_REFUSALS:
            try:
                yield from self._round()
                self._refusals = max(self._refusals - 1, -10 * _MOST_REFUSALS)
            except _SETBACKS:
                self._refusals += 1
                yield Work(0, _TRACING if self._standings else 0)

    def _round(self) -> Iterator[Work]:
        genome = self._choose()
        if entry_count(genome) > self._most_entries:
            yield Work(0, _TRACING)
            return
        standing = self._standings.get(key := discrete_choices(genome))
        if standing is None or standing.case.branches:
            case = Case(self._ledger.subject, genome, self._random)
            yield Work(0, _TRACING + 20 * case.program.overhead)
            standing = standing or _Standing(case)
            standing.case = case
            if len(self._standings) < _MOST_CASES:
                self._standings[key] = standing
        case = standing.case
        if not self._for_constant and (case.has_equation or standing.rounds % 8 == 0):
            yield from _charged(standing, Round(case, self._tactic(case, Style()), self._random, self._propose).sweep())
        standing.rounds += 1
        if not case.has_equation or self._for_constant:
            tactic = self._tactic(case, _STYLES.pick(self._random))
            climb = Round(case, tactic, self._random, self._propose)
            yield from _charged(standing, climb.climb(past_failure=self._for_constant, hungry=self._is_hungry))
            standing.merit = max(standing.merit, WORST if climb.levelled else climb.merit)
            self._ended[kind := _kind(tactic.gauge)] += climb.ended
            self._levelled[kind] += climb.levelled

    def _choose(self) -> Genome:
        """A case that came near, a neighbour of one, or a new one. Many claims fail only at their largest sizes."""
        random, ranked = self._random, [s for s in self._standings.values() if s.merit > WORST]
        origin = _CASES.pick(random) if ranked else "fresh"
        if origin == "fresh" or self._for_constant:
            count = 1 if self._for_constant or self._refusals > 0 else random.choice([1, 4, 8, 8])
            return max((self._drawn(()) for _ in range(count)), key=self._due)
        genome = max(random.choices(ranked, k=4), key=lambda s: s.merit * (1 + s.rounds)).case.genome
        discrete = [g for g, gene in enumerate(genome) if not gene.has_grids]
        if origin == "neighbour" and discrete:
            return self._drawn(moved_choice(random, genome, random.choice(discrete)))
        return genome

    def _due(self, genome: Genome) -> float:
        """Time goes to a case by the cube of its size."""
        standing = self._standings.get(discrete_choices(genome))
        return (entry_count(genome) + len(genome)) ** 3 / (_A_TURN + (standing.microseconds if standing else 0))

    def _gauge(self, case: Case) -> Gauge:
        """One whose runs end at equalities is seldom taken again."""
        while True:
            gauge = _GAUGES.pick(self._random, lambda gauge: bool(case.twins) or not gauge.apart)
            if self._random.random() > 0.9 * self._levelled[_kind(gauge)] / (1 + self._ended[_kind(gauge)]):
                return gauge

    def _drawn(self, genes: Genome) -> Genome:
        return self._ledger.subject.run(genes, self._random, admit=lambda _: False).genome

    def _tactic(self, case: Case, style: Style) -> Tactic:
        random, gauge = self._random, self._gauge(case)
        if self._for_constant:
            return Tactic(style, Gauge(by_ratio=True), None, True, _OFFSPRING.pick(random))
        gauge = gauge if gauge.term is None else Gauge(term=random.randrange(840))
        focus = random.choice([None, random.randrange(840)])
        tactic = Tactic(style, gauge, focus, gauge.apart or _PREMISES.pick(random), _OFFSPRING.pick(random))
        is_long = sum(standing.microseconds for standing in self._standings.values()) > _A_TURN / 2
        return tactic._replace(breadth=_BROAD, least_gain=_PATIENCE.pick(random)) if is_long else tactic

    def _is_hungry(self) -> bool:
        return self._ledger.decided < ENOUGH_EXAMPLES

    def _propose(self, genome: Genome) -> None:
        self._keep(self._ledger.attempt(genome))


def _kind(gauge: Gauge) -> Gauge:
    """The ratio and the sum of all terms end at the same equalities."""
    return Gauge(term=gauge.term and 0, apart=gauge.apart)


def _charged(standing: _Standing, batches: Iterator[Work]) -> Iterator[Work]:
    for work in batches:
        watchdog.step_ended()
        standing.microseconds += work.microseconds
        yield work
