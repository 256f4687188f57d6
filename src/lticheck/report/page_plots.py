"""The report's plots, as SVG."""

import io
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lticheck.claims.results import Result

_INK = "#1f5fa8"
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "lticheck", "font.size": 9, "text.parse_math": False}


def coverage_shares(results: Iterable[Result]) -> tuple[int, dict[str, float]]:
    """How many examples with a matrix were inspected, and the share of them in each region, largest first."""
    counts: Counter[str] = Counter()
    for result in results:
        if result.coverage.keys() - {"inspected"}:
            counts.update(result.coverage)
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
