"""An analysis in words: titled sections of labelled lines, which the terminal and the notebook both show."""

import math
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from itertools import groupby

import numpy as np

from lticheck.analysis.facts import Facts, rounded, shortened
from lticheck.claims.wording import counted

Lines = Iterator[tuple[str, str]]
_VERDICTS = {True: "holds:", False: "fails: it requires that", None: "undecided: it requires that"}


def sections(facts: Facts) -> dict[str, list[tuple[str, str]]]:
    found = {
        "Plant": _plant(facts),
        "Structure (exact)": _structure(facts),
        "Distance to uncontrollability": _distance(facts),
        "Gramian": _gramians(facts),
        "The paper's assumptions": _conditions(facts),
        "The repaired bounds": _estimates(facts),
        "Samples needed to learn A": _samples(facts),
        "Not finished": _unfinished(facts),
    }
    return {title: listed for title, lines in found.items() if (listed := list(lines))}


def _about(value: complex) -> str:
    if not value.imag:
        return f"{value.real:.6g}"
    sign = "+" if value.imag > 0 else "-"
    return f"{value.real:.6g} {sign} {abs(value.imag):.6g}i"


def _direction(u: np.ndarray) -> str:
    """Its largest entries, by state, counted from 1."""
    largest = [i for i in np.argsort(-abs(u), kind="stable") if abs(u[i]) > 1e-3]
    return shortened([f"x{i + 1}: {abs(u[i]) if np.iscomplexobj(u) else u[i]:.3f}" for i in largest])


def _plant(facts: Facts) -> Lines:
    if facts.source:
        yield "file", facts.source
    inputs = " ".join(facts.variables[role] for role in "HB" if role in facts.variables)
    if " " in inputs:
        inputs = f"[{inputs}]"
    yield "pair", f"({facts.variables['A']}, {inputs}): {counted(facts.n, 'state')}, {counted(facts.inputs, 'input')}"
    yield "time", f"sampled every {float(facts.sample_time):.12g}" if facts.sample_time else facts.time
    yield from (("assumed", text) for text in facts.assumed)


def _structure(facts: Facts) -> Lines:
    if facts.rank is not None:
        yield "rank", f"{facts.rank} of {facts.n}: {'controllable' if facts.controllable else 'not controllable'}"
    if facts.blocks is not None:
        runs = [(size, len(list(run))) for size, run in groupby(facts.blocks)]
        words = (f"{size} ({count} times)" if count > 3 else ", ".join([str(size)] * count) for size, count in runs)
        yield "blocks", ", ".join(words) or "none"
        yield "index κ", str(facts.index or "none")
    if facts.couplings and facts.least_coupling:
        yield "couplings", "about " + shortened([rounded(c.upper, ROUND_HALF_EVEN, 5) for c in facts.couplings])
        uppers = [coupling.upper for coupling in facts.couplings]
        weakest = uppers.index(min(uppers))
        yield "least coupling c", f"{facts.least_coupling.text()}, into block {weakest + 1}"
    if facts.stabilizable is not None:
        yield "stabilisable", "yes" if facts.stabilizable else "no: a mode that no input reaches does not decay"
    if (seen := facts.observable_rank) is not None:
        verdict = "observable" if seen == facts.n else "not observable"
        yield "observable rank", f"{seen} of {facts.n} from {facts.variables['C']}: {verdict}"
    if facts.detectable is not None:
        yield "detectable", "yes" if facts.detectable else "no: a mode that no output shows does not decay"


def _distance(facts: Facts) -> Lines:
    if facts.controllable is False:
        yield "distance d", "exactly 0: the nearest uncontrollable system is the plant itself"
    elif facts.distance:
        yield "distance d", facts.distance.text()
    if facts.hidden_modes:
        yield "hidden modes", f"about {shortened(list(map(_about, facts.hidden_modes)))} (least stable first)"
    if facts.nearest:
        yield "weakest mode", f"s = {_about(facts.nearest.mode)}"
        yield "nearest system", f"a change of norm at most {rounded(facts.nearest.size, ROUND_CEILING)} hides this mode"
        yield "along", _direction(facts.nearest.direction)
    if facts.rounding_level and facts.distance:
        level = f"{rounded(facts.rounding_level.upper, ROUND_CEILING, 2)} (2⁻⁵³ times the norm of the pair). "
        verdicts = {
            True: "d is below the rounding level of the data: to double precision, the plant is uncontrollable.",
            False: "d is above it.",
            None: "d may be below it.",
        }
        yield "rounding level", level + verdicts[facts.below_rounding_level]


def _gramians(facts: Facts) -> Lines:
    for gramian in facts.gramians:
        yield f"σ_min(Γ_{gramian.horizon})", gramian.sigma_min.text()
        if gramian.hardest_direction is not None:
            yield "hardest direction", _direction(gramian.hardest_direction)


def _conditions(facts: Facts) -> Lines:
    if facts.time == "continuous":
        yield "not applied", "The Gramian and the paper's results are for discrete time. Add --sample-time T for them."
    for condition in facts.conditions:
        yield condition.name, f"{_VERDICTS[condition.holds]} {condition.statement}. {condition.detail}".rstrip()


def _estimates(facts: Facts) -> Lines:
    for estimate in facts.estimates:
        true = f"{estimate.quantity} = {estimate.true_value.text(6)}" if estimate.true_value else estimate.quantity
        bound = f"; the bound is {estimate.bound.text(6)}" if estimate.bound else "; no bound"
        yield estimate.name, f"{true}{bound}. {estimate.detail}".rstrip()


def _samples(facts: Facts) -> Lines:
    if (samples := facts.samples) is None or (samples.at_least is None and samples.simulated is None):
        return
    yield "target", f"an error below {samples.epsilon:g}, with probability {1 - samples.delta:.10g}"
    if (count := samples.at_least) is not None:
        shown = f"{count:,}" if count < 10**12 or count == math.inf else rounded(Decimal(count), ROUND_FLOOR, 4)
        needs = "no number of samples is enough" if count == math.inf else f"at least {shown}"
        yield "any algorithm", f"{needs}, on this plant or on one {2 * samples.epsilon:g} away (certified)"
    if samples.simulated is not None:
        yield "least squares", f"{samples.simulated} (simulated)"


def _unfinished(facts: Facts) -> Lines:
    for part, reason in facts.unfinished.items():
        yield part, f"after {facts.seconds[part]:.1f} s: {reason}"
    if any("time ran out" in reason for reason in facts.unfinished.values()):
        yield "", "Allow more seconds for each part with --time."
