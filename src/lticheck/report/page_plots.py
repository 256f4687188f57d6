"""The report's plots, as SVG."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lticheck.claims.results import Result

_INK, _LIMIT = "#1f5fa8", "#b3261e"
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "lticheck", "font.size": 9, "text.parse_math": False}


def tightness_plots(results: Iterable[Result]) -> dict[str, str]:
    """For each claim with ratios at several n, those ratios below the line at 1."""
    curves = {result.id: _curve(result) for result in results if not result.id.startswith("fact:")}
    with matplotlib.rc_context(_STYLE):
        axes = _axes(2.6, 1.7, left=0.2, bottom=0.23)  # Axes are slow to build, so one serves all.
        axes.set_xlabel("n", labelpad=1)
        axes.axhline(0, color=_LIMIT, linewidth=0.8, linestyle="--")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        return {id: _tightness(axes, curve) for id, curve in curves.items() if len(curve) > 1}


def _curve(result: Result) -> dict[int, float]:
    by_n = result.tightness.by_n if result.tightness else {}
    return {n: math.log10(ratio) for n, ratio in by_n.items() if ratio > 0}


def _tightness(axes: Axes, curve: Mapping[int, float]) -> str:
    (line,) = axes.plot(list(curve), list(curve.values()), color=_INK, marker="o", markersize=3.5, linewidth=1.2)
    decades = max(1, -math.floor(min(curve.values())))
    powers = range(0, -decades - 1, -math.ceil(decades / 4))
    ticks: dict[float, str] = {power: f"{10.0**power:g}" if power > -3 else f"1e{power}" for power in powers}
    ticks |= {math.log10(0.5): "0.5", math.log10(0.2): "0.2"} if decades == 1 else {}
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set(xlim=(min(curve) - 0.3, max(curve) + 0.3), ylim=(-1.06 * decades, 0.08 * decades))
    svg = _svg(axes)
    line.remove()
    return svg


def coverage_shares(results: Iterable[Result]) -> tuple[int, dict[str, float]]:
    """How many examples with a matrix were inspected, and the share of them in each region, largest first."""
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(result.coverage if len(result.coverage) > 1 else {})
    inspected = counts.pop("inspected", 0)
    return inspected, {region: count / inspected for region, count in counts.most_common()}


def coverage_plot(shares: Mapping[str, float]) -> str:
    """Each label stands above its bar, so that the plot stays legible on a phone."""
    with matplotlib.rc_context(_STYLE):
        height = 0.34 * len(shares) + 0.3
        axes = _axes(4.2, height, left=0.04, bottom=0.26 / height)
        axes.barh(range(len(shares)), list(shares.values()), height=0.3, color=_INK)
        for row, (region, share) in enumerate(shares.items()):
            axes.annotate(f"{region}: {share:.1%}", (0, row), (4, 6), textcoords="offset points")
        axes.set(yticks=[], ylim=(len(shares) - 0.6, -0.7))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return _svg(axes)


def _axes(width: float, height: float, *, left: float, bottom: float) -> Axes:
    axes = Figure(figsize=(width, height)).add_axes((left, bottom, 0.96 - left, 0.98 - bottom))
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _svg(axes: Axes) -> str:
    figure: Any = axes.figure
    figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
