"""The largest ratio of a comparison's sides, in one case."""

import math
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

import numpy as np

from lticheck import watchdog
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.screen.runs import RatioClimb, Tactic
from lticheck.search.draw.genes import Genome
from lticheck.strategies.smooth import Style

_STYLES = (
    Style(),
    Style(triangular=True),
    Style(stretched=True),
    Style(stretched=True, triangular=True),
    Style(rank=0.3),
)
_STRICTNESS = 3.0, 30.0, math.inf


def ratio_climbs(case: Case, comparison: Any, random: Random, turn: int = 0) -> Iterator[RatioClimb]:
    """Without end, and each with another tactic."""
    for k in count(turn):
        yield RatioClimb(
            case, comparison, Tactic(_STYLES[k % 5], strictness=_STRICTNESS[k % 3], evolves=k % 4 == 3), random
        )


def largest_ratios(case: Case, comparison: Any, random: Random, seconds: float) -> list[tuple[float, Genome]]:
    """The best example of each climb, with its log(left / right) in floats; the largest first.

    `comparison` is the case's conclusion, or one of its parts. `seconds` counts estimated work, not time. Floats can
    be wrong, so a caller replays the examples with `Ledger.attempt`, and certifies the ratios itself.
    """
    found, left = [], seconds * 1e6
    with np.errstate(all="ignore"):
        for climb in ratio_climbs(case, comparison, random):
            for work in climb.run(lambda _: None):
                watchdog.step_ended()
                if (left := left - work.microseconds) < 0:
                    break
            if climb.best is not None:
                found.append((climb.best.score, climb.coordinates.genome_at(climb.best.point)))
            if left < 0:
                break
    return sorted(found, key=lambda pair: -pair[0])
