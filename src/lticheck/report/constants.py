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
from lticheck.search.constants import BestConstant

_DIGITS = 8
_CAUTION = (
    "Each ratio is a certified lower bound on the supremum of left / right: a longer search may find more.\n"
    "Above 1, the claim is false. Closed forms and trends are guesses."
)


def _measure(found: BestConstant) -> str:
    if found.error or found.tightness is None:
        return "error" if found.error else "no inequality"
    ratio, gap = found.tightness.ratio, found.tightness.gap
    return rounded_down(ratio, _DIGITS) if ratio is not None else f"gap {rounded_down(gap or 0.0, _DIGITS)}"


def print_constants(constants: list[BestConstant], *, in_full: bool) -> None:
    terminal = console()
    table = Table("claim", "ratio at least", "guess", "at n", "trend (guess)", box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for found in constants:
        n = found.tightness and found.tightness.witness.n
        table.add_row(plain(found.id), _measure(found), found.guess, str(n or ""), found.trend)
    terminal.print(table)
    for found in constants:
        if lines := [found.error] if found.error else _details(found) if in_full else []:
            terminal.print("\n" + plain(found.id), style="bold")
            terminal.print(textwrap.indent(plain("\n".join(lines)), "  "), soft_wrap=True)
    terminal.print("\n" + _CAUTION, soft_wrap=True)


def _details(found: BestConstant) -> list[str]:
    if found.tightness is None:
        return []
    lines = [f"n = {n}: {rounded_down(ratio, _DIGITS)}" for n, ratio in found.tightness.by_n.items()]
    if found.tightness.ratio is not None:
        lines.append(f"To hold, the right side must be at least {_measure(found)} times what it is.")
    return [*lines, "Reached by", textwrap.indent(found.tightness.witness.python, "  ")]


def write_constants(path: Path, constants: list[BestConstant], seed: int) -> None:
    write_whole(path, json_text(seed=seed, claims=[_entry(found) for found in constants]))


def _entry(found: BestConstant) -> dict[str, Any]:
    entry = asdict(found)
    tightness = entry.pop("tightness") or {"witness": None, "ratio": None, "gap": None, "by_n": {}}
    return entry | tightness
