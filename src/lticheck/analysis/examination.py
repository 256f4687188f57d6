"""Running the parts of an analysis in turn, each within its time."""

import math
import numbers
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from lticheck.analysis import parts, stability, theory
from lticheck.analysis.facts import Facts, Samples
from lticheck.analysis.model import Model
from lticheck.analysis.plant import ROLES, Choices, Plant, paths_of, read_plant
from lticheck.analysis.worker import Stopped, Task, Worker
from lticheck.claims.papers import path_of
from lticheck.errors import InputError, Undecided
from lticheck.exact.node import TooWide
from lticheck.exact.rationals import fraction, rational

_LEAST_SECONDS_TO_READ = 60.0
_LEAST_SECONDS_TO_COMPILE = 120.0
_OVERRUN_SECONDS = 5.0
"""The distance and the simulation end by themselves. They are stopped only this long after their time."""


@dataclass(frozen=True, kw_only=True)
class Options(Choices):
    rtol: float = 1e-6
    seconds: float = 25.0
    """The time for each part. With `math.inf`, no second process is started."""
    epsilon: float = 0.1
    delta: float = 0.05
    simulate: bool = False
    paper: Path | None = None
    """The folder whose `plants.py` gives the conditions and the estimates, in place of the bundled paper's."""

    def __post_init__(self) -> None:
        ranges = {"rtol": (1e-10, 1), "seconds": (0, None), "epsilon": (0, math.inf), "delta": (0, 0.5)}
        for name, (low, high) in ranges.items():
            value = getattr(self, name)
            if not (isinstance(value, numbers.Real) and low < float(value) and (high is None or value < high)):
                below = f" and below {high}" if high and high < math.inf else ""
                raise InputError(f"{name} must be a number above {low}{below}, not {value!r}")
        if any(role not in ROLES or not isinstance(name, str) for role, name in (self.names or {}).items()):
            raise InputError(f"names must map some of {ROLES} to variables' names, not {self.names!r}")
        if self.paper is not None:
            if not isinstance(self.paper, str | os.PathLike):
                raise InputError(f"paper must be the path of a folder, not {self.paper!r}")
            object.__setattr__(self, "paper", path_of(Path(self.paper), "plants").parent)
        if (step := self.sample_time) is not None:
            step = fraction(rational(str(step) if isinstance(step, float) else step))  # 0.1 means a tenth.
            if not Fraction(1, 10**100) <= step <= 10**100:
                raise InputError(f"the sample time must be positive (1e-100 to 1e100), not {self.sample_time}")
            object.__setattr__(self, "sample_time", step)


def examine(source: Any, options: Options, announce: Callable[[str], None]) -> Facts:
    """`announce` is told the name of each part as it starts."""
    with closing(Worker()) as worker:
        announce("reading")
        plant = _read(source, options, worker)
        facts, model = _as_read(source, plant, options), Model(plant)
        for name, task, seconds in _parts(facts, options):
            announce(name)
            started = time.monotonic()
            try:
                for found in worker.run(task, model, seconds):
                    vars(facts).update(found)
            except (Stopped, Undecided, TooWide, InputError) as reason:
                if name == "model" and isinstance(reason, InputError):
                    raise
                facts.unfinished[name] = str(reason) or "no precision was enough"
            facts.seconds[name] = time.monotonic() - started
    return facts


def _read(source: Any, options: Options, worker: Worker) -> Plant:
    """A file is read in the worker, where a damaged one can neither hang nor crash the caller."""
    if not paths_of(source):
        return read_plant(source, options)
    try:
        (plant,) = worker.run(_read_file, (source, options), max(options.seconds, _LEAST_SECONDS_TO_READ))
    except Stopped as reason:
        raise InputError(f"{source}: reading stopped, as {reason}. If the file is damaged, save it again") from None
    return plant  # type: ignore[no-any-return]


def _read_file(request: tuple[Any, Choices]) -> Iterator[Plant]:
    yield read_plant(*request)


def _as_read(source: Any, plant: Plant, options: Options) -> Facts:
    assumed, roles = list(plant.assumed), plant.matrices
    if "E" in roles:
        assumed.append(f"{plant.names['E']} is the E of a descriptor system. A and the inputs are multiplied by E⁻¹.")
    if plant.sample_time:
        assumed.append("Every input is held constant over each sample (zero-order hold).")
    if (plant.discrete or plant.sample_time) and "H" not in roles:
        assumed.append("There is no noise matrix H. For the sample counts, unit white noise enters through B.")
    return Facts(
        source=", ".join(paths_of(source)),
        n=len(roles["A"]),
        inputs=sum(roles[role].shape[1] for role in "HB" if role in roles),
        variables=plant.names,
        time="discrete" if plant.discrete else "sampled" if plant.sample_time else "continuous",
        sample_time=plant.sample_time,
        rtol=options.rtol,
        assumed=assumed,
    )


def _parts(facts: Facts, options: Options) -> Iterator[tuple[str, Task, float]]:
    """Reads `facts` between the parts, since what one finds decides which others are needed."""
    seconds = options.seconds
    yield "model", parts.pair, max(seconds, _LEAST_SECONDS_TO_READ)
    if facts.A is None:
        return
    yield "structure", parts.structure, seconds
    if facts.blocks is not None:
        yield "couplings", parts.couplings, seconds
    if facts.controllable is not False:
        yield "solver set-up", parts.prepare_solver, max(seconds, _LEAST_SECONDS_TO_COMPILE)
        yield "distance", partial(parts.distance, rtol=options.rtol, seconds=seconds), seconds + _OVERRUN_SECONDS
        yield "rounding level", parts.rounding_level, seconds
    if not facts.controllable:
        yield "stabilisability", stability.stabilizability, seconds
    if "C" in facts.variables:
        yield "observability", stability.observability, seconds
    if facts.time == "continuous":
        return
    if facts.controllable or facts.couplings is not None:
        yield "Gramian", partial(parts.gramians, horizons=sorted({facts.index or facts.n, facts.n})), seconds
    of_the_paper = partial(theory.apply, facts=facts, paper=options.paper)
    yield "assumptions", partial(of_the_paper, function="conditions"), seconds
    if facts.controllable:
        yield "repaired bounds", partial(of_the_paper, function="estimates"), seconds
    endless = facts.controllable is False  # No data show how A acts on a direction that is never excited.
    facts.samples = Samples(float(options.epsilon), float(options.delta), math.inf if endless else None)
    if not endless:
        yield "sample bound", partial(parts.sample_bound, samples=facts.samples), seconds
    if options.simulate:
        simulation = partial(parts.simulation, samples=facts.samples, seconds=seconds)
        yield "simulation", simulation, seconds + _OVERRUN_SECONDS
