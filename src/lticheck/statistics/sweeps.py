"""Sample complexity over families of systems, saved point by point so that a run can resume."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lticheck.errors import InputError
from lticheck.executors import WorkerLost, run_tasks
from lticheck.files import write_whole
from lticheck.quantities.system import System
from lticheck.simulation.complexity import SampleComplexity, search
from lticheck.simulation.criteria import MeanError
from lticheck.simulation.experiment import Experiment
from lticheck.simulation.options import RIDGE
from lticheck.statistics.growth import Growth, fit_growth


@dataclass(frozen=True)
class Point:
    experiment: Experiment
    epsilon: float


@dataclass(frozen=True)
class Series:
    label: str
    family: Callable[[int], System]
    dimensions: Sequence[int]
    epsilon: float
    input_std: float = 1.0

    def point(self, n: int, seed: int) -> Point:
        return Point(Experiment.of(self.family(n), seed, RIDGE, self.input_std), self.epsilon)


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    series: Sequence[Series]

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]*", self.name) or self.name == "growth":
            raise InputError(f"a figure's name is that of its files, such as figure-1; it cannot be {self.name!r}")


def chosen_figures(figures: object, numbers: Sequence[int]) -> list[Figure]:
    """Those with these numbers, counted from 1, or all."""
    if not isinstance(figures, list | tuple) or not figures or not all(isinstance(x, Figure) for x in figures):
        raise InputError("experiments.py must define FIGURES, a list of Figure")
    if len({figure.name for figure in figures}) < len(figures):
        raise InputError("two figures have the same name")
    if max(numbers, default=0) > len(figures):
        raise InputError(f"there is no figure {max(numbers)}; the last is figure {len(figures)}")
    return [figure for number, figure in enumerate(figures, 1) if not numbers or number in numbers]


@dataclass(frozen=True)
class Curve:
    """The points of a series that are finished, by dimension."""

    series: Series
    results: Mapping[int, SampleComplexity]

    @property
    def growth(self) -> Growth | None:
        return fit_growth({n: result.samples for n, result in self.results.items() if result.samples})


class Sweep:
    """The points of some figures. A saved point is reused only for the same system, options and version."""

    def __init__(self, figures: Sequence[Figure], path: Path, *, trials: int, seed: int) -> None:
        self.path, self.trials, self.seed = path, trials, seed
        self._version = version("lticheck")
        points = [series.point(n, seed) for figure in figures for series in figure.series for n in series.dimensions]
        self.points = {self._key(point): point for point in points}
        self.results = _load(path) if path.exists() else {}

    def _key(self, point: Point) -> str:
        run = point.experiment
        options = self._version, self.trials, point.epsilon, run.seed, run.ridge, run.input_std, run.regressors
        return hashlib.sha256(repr((options, run.exact.tolist())).encode()).hexdigest()[:20]

    @property
    def missing(self) -> list[str]:
        """Largest systems first, so that no long point is left to run alone at the end."""
        keys = [key for key in self.points if key not in self.results]
        return sorted(keys, key=lambda key: -self.points[key].experiment.n)

    def run(self, *, jobs: int | None = None, scheduler: str | None = None) -> Generator[None, None, None]:
        """Compute the missing points, yielding after each. One whose worker is lost stays missing."""
        tasks = [(key, self.points[key]) for key in self.missing]
        self._save()  # An unwritable folder should fail before the work, not after it.
        work = partial(_compute, self.trials)
        with closing(run_tasks(work, tasks, jobs=jobs, scheduler=scheduler)) as results:
            for (key, _), result in results:
                if not isinstance(result, WorkerLost):
                    self.results[key] = result
                    self._save()
                yield

    def curves(self, figure: Figure) -> list[Curve]:
        def finished(series: Series) -> dict[int, SampleComplexity]:
            keys = {n: self._key(series.point(n, self.seed)) for n in series.dimensions}
            return {n: self.results[key] for n, key in keys.items() if key in self.results}

        return [Curve(series, finished(series)) for series in figure.series]

    def _save(self) -> None:
        points = {key: _to_row(result) for key, result in sorted(self.results.items())}
        write_whole(self.path, json.dumps({"format": 1, "points": points}))


def _compute(trials: int, task: tuple[str, Point]) -> SampleComplexity:
    _, point = task
    return search(point.experiment, point.epsilon, MeanError(), trials)


def _to_row(result: SampleComplexity) -> list:
    low, high = result.interval
    return [result.samples, low, None if math.isinf(high) else high, result.trials, result.reason]


def _from_row(row: object) -> SampleComplexity:
    match row:
        case [int() | None as samples, int(low), int() | None as high, int(trials), str(reason)]:
            if 1 <= low <= (low if samples is None else samples) <= (math.inf if high is None else high):
                return SampleComplexity(samples, (low, high or math.inf), trials, reason)
    raise ValueError


def _load(path: Path) -> dict[str, SampleComplexity]:
    try:
        match json.loads(path.read_bytes()):
            case {"format": 1, "points": dict(points)}:
                return {key: _from_row(row) for key, row in points.items()}
    except (ValueError, RecursionError):
        pass
    raise InputError(f"{path} does not hold saved points; remove it, or choose another folder")
