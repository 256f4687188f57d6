"""Best constants, for the terminal and as JSON."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.table import Table

from lticheck.claims.wording import rounded_down
from lticheck.files import write_whole
from lticheck.report.console import console, plain
from lticheck.report.json_files import json_text
from lticheck.search.closed_forms import trend
from lticheck.search.constants import BestConstant
from lticheck.search.slack import curves

_DIGITS = 8
_CAUTION = (
    "Each ratio is a certified lower bound on the supremum of left / right: a longer search may find more.\n"
    "Above 1, the claim is false. An upper end comes from a proof. Closed forms and trends are guesses."
)


def _measure(found: BestConstant) -> str:
    if found.beyond_any_factor:
        return "no factor mends it"
    if found.error or found.tightness is None:
        return "error" if found.error else "no inequality"
    ratio, gap = found.tightness.ratio, found.tightness.gap
    if ratio is None:
        return f"gap {rounded_down(gap or 0.0, _DIGITS)}"
    return rounded_down(ratio, 17 if 1 < ratio < 1 + 10.0 ** (1 - _DIGITS) else _DIGITS)  # Never 1 for a false claim.


def print_constants(constants: list[BestConstant], *, in_full: bool) -> None:
    terminal = console()
    table = Table("claim", "ratio at least", "at most", "guess", "at n", "trend (guess)", box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for found in constants:
        witness = found.beyond_any_factor or (found.tightness and found.tightness.witness)
        upper = f"{found.upper:g}" if found.upper else ""
        table.add_row(
            plain(found.id), _measure(found), upper, found.guess, str((witness and witness.n) or ""), found.trend
        )
    terminal.print(table)
    for found in constants:
        if lines := [found.error] if found.error else _details(found) if in_full or found.cells else []:
            terminal.print("\n" + plain(found.id), style="bold")
            terminal.print(textwrap.indent(plain("\n".join(lines)), "  "), soft_wrap=True)
    terminal.print("\n" + _CAUTION, soft_wrap=True)


def _details(found: BestConstant) -> list[str]:
    if found.beyond_any_factor:
        reason = "The claim is false, and no factor mends it: the right side is not positive at"
        return [reason, textwrap.indent(found.beyond_any_factor.python, "  ")]
    if found.tightness is None:
        return []
    lines = [f"n = {n}: {rounded_down(ratio, _DIGITS)}" for n, ratio in found.tightness.by_n.items()]
    lines = [*_grid(found), *_trends(found)] if found.cells else lines
    if found.upper:
        lines.append(
            f"The claim is proved, so the best factor on its right side lies in [{_measure(found)}, {found.upper:g}]."
        )
    elif (ratio := found.tightness.ratio) is not None and ratio <= 1 and found.verdict == "refuted":
        lines.append("The claim is false, though no ratio above 1 was found; `lticheck check` gives a counterexample.")
    elif ratio is not None:
        lines.append(f"To hold, the right side must be at least {_measure(found)} times what it is.")
    return [*lines, "Reached by", textwrap.indent(found.tightness.witness.python, "  ")]


def held_at(found: BestConstant, axis: int, others: tuple[int, ...]) -> str:
    names = (name for name in found.by if name != found.by[axis])
    return ", ".join(f"{name} = {value:,}" for name, value in zip(names, others, strict=True))


def _grid(found: BestConstant) -> list[str]:
    """A row for each value of the last integer, or with several, a column."""
    last = len(found.by) - 1
    if not last:
        return [f"{found.by[0]} = {at[0]:,}: {rounded_down(ratio, _DIGITS)}" for at, ratio in found.cells]
    values = sorted({cell.at[last] for cell in found.cells})
    rows = [[f"{found.by[last]} =", *(f"{value:,}" for value in values)]]
    for others, line in curves(found.cells, last).items():
        rows.append([held_at(found, last, others), *(rounded_down(line[k], 3) if k in line else "-" for k in values)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in rows]


def _trends(found: BestConstant) -> list[str]:
    """Along each integer, with the others at their least, middle and greatest."""
    lines = []
    for axis, name in enumerate(found.by):
        guesses = [(others, text) for others, line in curves(found.cells, axis).items() if (text := trend(line, name))]
        for others, text in dict(guesses[:1] + guesses[len(guesses) // 2 :][:1] + guesses[-1:]).items():
            lines.append(f"Guess{' at ' * bool(others)}{held_at(found, axis, others)}: {text}")
    return lines


def write_constants(path: Path, constants: list[BestConstant], seed: int) -> None:
    write_whole(path, json_text(seed=seed, claims=[_entry(found) for found in constants]))


def _entry(found: BestConstant) -> dict[str, Any]:
    entry = asdict(found)
    tightness = entry.pop("tightness") or {"witness": None, "ratio": None, "gap": None, "by_n": {}}
    cells = [{"at": dict(zip(found.by, at, strict=True)), "ratio": ratio} for at, ratio in found.cells]
    return entry | tightness | {"cells": cells}
