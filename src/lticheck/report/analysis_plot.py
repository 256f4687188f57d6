"""σ_min([A - sI, G]) over the complex plane: around all the eigenvalues, and close to the weakest mode."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from lticheck.analysis.facts import Facts
from lticheck.errors import InputError

MOST_STATES = 500
_LARGEST_ENTRY = 1e300
_WORK = 2e9
"""Grid points times n² (n + inputs), for one panel: a few seconds."""


def landscape(facts: Facts) -> Figure:
    if facts.A is None or facts.G is None or facts.n > MOST_STATES:
        raise InputError(f"a plot takes a finished model of at most {MOST_STATES} states; this has {facts.n}")
    if max(abs(facts.A).max(), abs(facts.G).max()) > _LARGEST_ENTRY:
        raise InputError(f"a plot takes entries of at most {_LARGEST_ENTRY:g}; rescale the plant")
    pair, poles = (facts.A, facts.G), np.linalg.eigvals(facts.A)
    mode = _weakest_mode(facts)
    figure = Figure(figsize=(11 if mode is not None else 6.5, 4.8), layout="constrained")
    panels = figure.subplots(1, 1 if mode is None else 2, squeeze=False)[0]
    _draw(panels[0], pair, *_whole_window(poles if mode is None else np.append(poles, mode), facts))
    panels[0].set_title("All eigenvalues")
    if mode is not None:
        _draw(panels[1], pair, mode, _close_reach(mode, poles, facts) * (1 + 1j))
        panels[1].set_title("Close to the weakest mode")
    for axes in panels:
        _mark(axes, poles, mode, facts.time == "continuous")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    distance = f"; its minimum is d = {facts.distance.text(6)}" if facts.distance else ""
    figure.suptitle(f"σ(s), the least singular value of [A − sI, G]{distance}")
    return figure


def _weakest_mode(facts: Facts) -> complex | None:
    if facts.nearest:
        return facts.nearest.mode
    return facts.hidden_modes[0] if facts.hidden_modes else None


def _whole_window(points: np.ndarray, facts: Facts) -> tuple[complex, complex]:
    """The centre, and the half width and half height as one complex number."""
    left, right, top = points.real.min(), points.real.max(), abs(points.imag).max()
    if facts.time != "continuous":
        left, right, top = min(left, -1), max(right, 1), max(top, 1)
    size = max((right - left) / 2, top) or abs(right) or 1
    return complex((left + right) / 2), 1.15 * complex(max((right - left) / 2, size / 20), max(top, size / 20))


def _close_reach(mode: complex, poles: np.ndarray, facts: Facts) -> float:
    """Far enough to show a neighbouring eigenvalue, and the rise of σ."""
    least = max(2 * float(facts.distance.upper) if facts.distance else 0, 1e-4 * abs(mode))
    gaps = np.sort(abs(poles - mode))[1:]
    return float(1.5 * next(iter(gaps[gaps > least]), 0) or least or 1)


def _draw(axes: Axes, pair: tuple[np.ndarray, np.ndarray], centre: complex, reach: complex) -> None:
    A, G = pair
    n = len(A)
    side = int(np.clip(math.sqrt(_WORK / (n * n * (n + G.shape[1]))), 9, 101))
    if side % 2 == 0:  # So that the centre is a point of the grid.
        side += 1
    ticks = np.linspace(-1, 1, side)
    x, y = centre.real + reach.real * ticks, centre.imag + reach.imag * ticks
    values = [[np.linalg.svdvals(np.hstack([A - complex(a, b) * np.eye(n), G]))[-1] for a in x] for b in y]
    floor = max(np.max(values) * 1e-16, 1e-300)
    heights = np.log10(np.maximum(values, floor))
    # One deep point must not take all the colours.
    low, high = np.partition(heights.ravel(), 2)[2], heights.max()
    levels = MaxNLocator(20).tick_values(low, max(high, low + 1e-6))
    filled = axes.contourf(x, y, heights, levels=levels, cmap="viridis", extend="min")
    axes.figure.colorbar(filled, label="log₁₀ σ(s)")
    axes.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]), xlabel="Re s", ylabel="Im s")
    axes.locator_params(nbins=5)


def _mark(axes: Axes, poles: np.ndarray, mode: complex | None, continuous: bool) -> None:
    if continuous:
        axes.axvline(0, color="#777777", ls="--", lw=1, label="stability boundary")
    else:
        axes.add_patch(Circle((0, 0), 1, fill=False, color="#777777", ls="--", lw=1, label="stability boundary"))
    axes.plot(poles.real, poles.imag, "o", ms=4, mfc="white", mec="black", mew=0.6, label="eigenvalues of A")
    if mode is not None:
        axes.plot(mode.real, mode.imag, "*", ms=13, mfc="#D55E00", mec="white", mew=0.6, label="weakest mode")
