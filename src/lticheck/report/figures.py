"""Sample complexity against dimension, as an image, as CSV and as a table of fits."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple

import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from rich import box
from rich.table import Table

from lticheck.report.console import plain
from lticheck.statistics.growth import Growth
from lticheck.statistics.sweeps import Curve, Figure

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#7B3294", "#444444")
MARKERS = "os^Dv"


def image(figure: Figure, curves: Sequence[Curve], trials: int) -> bytes:
    """A PNG with a logarithmic N axis, on which exponential growth is a straight line."""
    canvas = matplotlib.figure.Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = canvas.add_subplot(title=figure.title, xlabel="dimension n", ylabel="samples N", yscale="log")
    for index, curve in enumerate(curves):
        _draw(axes, curve, COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title=f"{trials:,} trials, 95% bands", fontsize="small", title_fontsize="small")
    canvas.savefig(buffer := io.BytesIO(), format="png", dpi=150)
    return buffer.getvalue()


def _draw(axes: Axes, curve: Curve, colour: str, marker: str) -> None:
    n, results = list(curve.results), curve.results.values()
    label = curve.series.label + _trend(curve.growth)
    axes.plot(n, [r.samples or math.nan for r in results], marker=marker, ms=3.5, lw=1, color=colour, label=label)
    low, high = ([result.interval[end] for result in results] for end in (0, 1))
    axes.fill_between(n, low, high, color=colour, alpha=0.3, linewidth=0)
    for size, result in curve.results.items():
        if not result.reached:
            axes.plot(size, result.interval[0], marker=r"$\uparrow$", ms=10, color=colour)
            axes.annotate("not reached", (size, result.interval[0]), (-8, 0), textcoords="offset points", ha="right")


def _trend(growth: Growth | None) -> str:
    if growth is None or growth.better == "unclear":
        return ""
    law = f"{growth.base:.2f}^n" if growth.better == "exponential" else f"n^{{{growth.degree:.2f}}}"
    return f",  $N \\propto {law}$"


def points_csv(curves: Sequence[Curve]) -> str:
    rows = (
        (curve.series.label, curve.series.epsilon, n, result.samples, *result.interval, result.trials, result.reason)
        for curve in curves
        for n, result in curve.results.items()
    )
    return _csv("series epsilon n samples lower upper trials note", rows)


def _fits(curves: dict[str, list[Curve]]) -> list[tuple[str, Curve, Growth]]:
    return [(name, curve, growth) for name in curves for curve in curves[name] if (growth := curve.growth)]


def growth_csv(curves: dict[str, list[Curve]]) -> str:
    rows = (
        (name, curve.series.label, *(f"{value:.4g}" for value in astuple(growth)), growth.better)
        for name, curve, growth in _fits(curves)
    )
    return _csv("figure series base exponential_residual degree polynomial_residual better", rows)


def growth_table(curves: dict[str, list[Curve]]) -> Table:
    headings = "Figure", "Series", "n", "Last N", "Exponential", "Polynomial", "Better fit"
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False, caption="In brackets: the fit's residual in log N.")
    for name, curve, growth in _fits(curves):
        last = curve.results[max(curve.results)]
        table.add_row(
            name,
            plain(curve.series.label),
            f"{min(curve.results)}-{max(curve.results)}",
            f"{last.samples:,}" if last.reached else "not reached",
            f"{growth.base:.2f}^n ({growth.exponential_residual:.2f})",
            f"n^{growth.degree:.2f} ({growth.polynomial_residual:.2f})",
            growth.better,
        )
    return table


def _csv(header: str, rows: Iterable[Sequence]) -> str:
    csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows([header.split(), *rows])
    return buffer.getvalue()
