"""How the best ratio moves with each integer: a row of panels for each claim."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lticheck.errors import InputError
from lticheck.report.constants import held_at, labelled
from lticheck.search.constants import BestConstant, Part
from lticheck.search.slack import curves

_MOST_CLAIMS = 40
_LONGEST_LINEAR = 30
"""An axis is logarithmic if its values span a larger factor."""


def slack_figure(constants: list[BestConstant]) -> Figure:
    parts = (pair for found in constants for pair in labelled(found))
    shown = {name: part for name, part in parts if part.cells and not part.beyond_any_factor}
    if not 0 < len(shown) <= _MOST_CLAIMS:
        raise InputError(f"a plot takes 1 to {_MOST_CLAIMS} inequalities with a ratio by those, not {len(shown)}")
    columns = max(len(found.by) for found in shown.values())
    figure = Figure(figsize=(6 * columns, 0.4 + 3.2 * len(shown)), layout="constrained")
    for (name, found), row in zip(shown.items(), figure.subplots(len(shown), columns, squeeze=False), strict=True):
        for axis, axes in enumerate(row):
            if axis < len(found.by):
                _draw(axes, name, found, axis)
            else:
                axes.set_axis_off()
    figure.suptitle("Largest certified ratio of the sides. Below the dashed line is slack.")
    return figure


def _draw(axes: Axes, name: str, found: Part, axis: int) -> None:
    lines = curves(found.cells, axis)
    for colour, (others, line) in zip(
        colormaps["viridis"](np.linspace(0, 0.85, len(lines))), lines.items(), strict=True
    ):
        axes.plot(list(line), list(line.values()), "o-", color=colour, markersize=4, label=held_at(found, axis, others))
    values = [cell.at[axis] for cell in found.cells]
    if min(values) > 0 and max(values) > _LONGEST_LINEAR * min(values):
        axes.set_xscale("log")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.axhline(1, color="grey", linestyle="--", linewidth=1)
    ratios = [1.0, *(cell.ratio for cell in found.cells)]
    if max(ratios) > _LONGEST_LINEAR * min(ratios):
        axes.set_yscale("log")
    else:  # From 0, or the search's last digits would look like a trend.
        axes.set_ylim(0, 1.1 * max(ratios))
    axes.set(xlabel=found.by[axis], ylabel="smaller side / larger side")
    axes.set_title(name, parse_math=False)
    axes.grid(alpha=0.25)
    if len(found.by) > 1:
        axes.legend(
            fontsize="small", frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), ncols=1 + len(lines) // 14
        )
