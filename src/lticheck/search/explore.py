"""The search: many short climbs from fresh examples, and longer ones from the best of each kind."""

from collections import Counter
from itertools import islice
from typing import Any, NoReturn

from lticheck.search.climbing import Climber
from lticheck.search.ledger import Ledger
from lticheck.search.moves import Mover, generic, shape_of
from lticheck.search.small_cases import try_small_cases
from lticheck.search.steering import LEVEL, WORST, Compass
from lticheck.search.trials import Trial

_OPENING_SHARE = 0.15
_MOST_OPENING = 600
_MOST_NICHES = 300


class Explorer:
    """Runs until the ledger raises Spent or Found."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.random = ledger, ledger.random
        self._for_constant = not ledger.stop_on_violation
        self._judge = Compass(by_ratio=self._for_constant)
        self._elites: dict[Any, tuple[float, Trial]] = {}
        self._endings: Counter[tuple[int | None, str]] = Counter()
        """Where climbs ended. One that reaches a well-known dead end is seldom worth optimising."""
        self._small_cases = try_small_cases(ledger)

    def run(self) -> NoReturn:
        for _ in range(int(min(_MOST_OPENING, self.ledger.budget.attempts * _OPENING_SHARE))):
            self.keep(self.ledger.attempt())
        while True:
            before = self.ledger.attempts
            self._climb()
            for _ in islice(self._small_cases, 1 + (self.ledger.attempts - before) // 12):
                pass

    def keep(self, trial: Trial) -> None:
        """The best example of each shape, and apart from it the best that is not yet an equality."""
        score = self._judge(trial)
        if score > WORST:
            integers = tuple(min(abs(gene.value), 4) for gene in trial.genome if gene.kind == "integer")
            niche = shape_of(trial.genome)[:4], integers[:2], abs(score) < 1e4 * LEVEL
            if score > self._elites.get(niche, (WORST,))[0] and (
                niche in self._elites or len(self._elites) < _MOST_NICHES
            ):
                self._elites[niche] = score, trial

    def _from_elites(self) -> Trial:
        random = self.random
        if self._for_constant and self.ledger.best_ratios and random.random() < 0.6:
            return random.choice(list(self.ledger.best_ratios.values()))[1]
        elites = random.choices(list(self._elites.values()), k=random.choice([1, 2, 4, 8]))
        return max(elites, key=lambda elite: -1.0 if abs(elite[0]) < LEVEL else elite[0])[1]

    def _from_fresh(self, compass: Compass) -> Trial:
        fresh = [self.ledger.attempt() for _ in range(self.random.choice([2, 6, 20, 60]))]
        if self.random.random() < 0.6:  # The smallest dimensions score best by chance, and would start every climb.
            n = self.random.choice(list(dict.fromkeys(trial.n for trial in fresh)))
            fresh = [trial for trial in fresh if trial.n == n]
        return _best_on_a_slope(fresh, compass)

    def _from_generic(self, compass: Compass) -> Trial:
        """Thin sets are often saddles or flats, where an optimiser sees no slope. Gaussian entries are not."""
        shape, triangular = self.ledger.attempt().genome, self.random.random() < 0.4
        return _best_on_a_slope(
            [self.ledger.attempt(generic(self.random, shape, triangular)) for _ in range(10)], compass
        )

    def _climb(self) -> None:
        random, origin = self.random, self.random.random()
        focus = random.randrange(840) if random.random() < 0.5 else None
        term = random.choice([None, None, 0, random.randrange(840)])
        compass = Compass(self._for_constant or (term is None and random.random() < 0.4), focus, term)
        smooth = origin > 0.7
        if self._elites and origin < 0.3:
            start = self._from_elites()
        else:
            start = self._from_generic(compass) if smooth else self._from_fresh(compass)
        if not start.genome:
            return
        keep_n = smooth or random.random() < (0.9 if self._for_constant else 0.55)
        climber = Climber(self.ledger, compass, start, shun_equality=random.random() < 0.7, keep_n=keep_n)
        mover = Mover(random, keep_shape=keep_n and random.random() < 0.7)
        for stage in range(5):
            mark = climber.score
            if stage or not smooth:
                climber.wander(mover, patience=12 + min(climber.size, 30))
            if not climber.level and random.random() * self._endings[_ending(climber)] < 1:
                climber.optimise(effort=random.choice([10, 20, 40]))
            if climber.level or (climber.score - mark < 0.3 * abs(mark) and (stage or not smooth)):
                break
        self._endings[_ending(climber)] += 1
        climber.snap()
        self.keep(climber.best)


def _best_on_a_slope(trials: list[Trial], compass: Compass) -> Trial:
    sloped = [(score, i) for i, trial in enumerate(trials) if abs(score := compass(trial)) > LEVEL]
    return trials[max(sloped)[1] if sloped else 0]


def _ending(climber: Climber) -> tuple[int | None, str]:
    return climber.best.n, f"{climber.score:.2e}"
