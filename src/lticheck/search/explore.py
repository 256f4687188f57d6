"""The search: many short climbs from fresh examples, and longer ones from the best of each kind."""

from itertools import islice
from typing import Any, NoReturn

from lticheck.search.climbing import Climber
from lticheck.search.ledger import Ledger
from lticheck.search.moves import Mover, shape_of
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

    def _start(self, compass: Compass) -> Trial:
        random = self.random
        if self._elites and random.random() < 0.35:
            if self._for_constant and self.ledger.best_ratios and random.random() < 0.6:
                return random.choice(list(self.ledger.best_ratios.values()))[1]
            return max(random.choices(list(self._elites.values()), k=random.choice([1, 2, 4])), key=lambda e: e[0])[1]
        fresh = [self.ledger.attempt() for _ in range(random.choice([2, 6, 20, 60]))]
        if random.random() < 0.6:  # The smallest dimensions score best by chance, and would start every climb.
            n = random.choice(list(dict.fromkeys(trial.n for trial in fresh)))
            fresh = [trial for trial in fresh if trial.n == n]
        sloped = [(score, i) for i, trial in enumerate(fresh) if abs(score := compass(trial)) > LEVEL]
        return fresh[max(sloped)[1] if sloped else 0]

    def _climb(self) -> None:
        random = self.random
        focus = random.randrange(840) if random.random() < 0.5 else None
        compass = Compass(by_ratio=self._for_constant or random.random() < 0.3, focus=focus)
        keep_n = random.random() < (0.9 if self._for_constant else 0.65)
        climber = Climber(
            self.ledger, compass, self._start(compass), shun_equality=random.random() < 0.7, keep_n=keep_n
        )
        if not climber.best.genome:
            return
        mover = Mover(random, keep_shape=keep_n and random.random() < 0.7)
        for _ in range(4):
            mark = climber.score
            climber.wander(mover, patience=12 + min(climber.size, 30))
            if not climber.level:
                climber.optimise(effort=random.choice([8, 20, 40]))
            if climber.level or climber.score - mark < 0.3 * abs(mark):
                break
        climber.snap()
        self.keep(climber.best)
