"""Best constants, for the terminal and as JSON."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from lticheck.claims.wording import rounded_down
from lticheck.files import write_whole
from lticheck.report.console import console, plain
from lticheck.report.constants_table import ConstantRow
from lticheck.report.json_files import json_text
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.constants import BestConstant, Part
from lticheck.search.slack import curves

_DIGITS = 8
_LONGEST_FORMULA = 44
_NONE_FOUND = (
    "No example met its conditions with two sides to compare. A ratio of matrices needs a definite larger side."
)
_CAUTION = (
    "A ratio is the side claimed to be smaller over the other. Each figure is a certified lower bound on its\n"
    "supremum: a longer search may find more.\n"
    "Above 1, the claim is false. An upper end comes from a proof. Closed forms and trends are guesses."
)


def _figure(ratio: float) -> str:
    return rounded_down(ratio, 17 if 1 < ratio < 1 + 10.0 ** (1 - _DIGITS) else _DIGITS)  # Never 1 for a false claim.


def _measure(part: Part) -> str:
    if part.beyond_any_factor:
        return "no factor mends it"
    if part.tightness is None:
        return "none found" if part.is_testable else "not testable"
    ratio = part.tightness.ratio
    return f"gap {rounded_down(part.tightness.gap or 0.0, _DIGITS)}" if ratio is None else _figure(ratio)


def print_constants(constants: list[BestConstant], *, in_full: bool) -> None:
    terminal = console()
    table = Table("claim", "ratio at least", "at most", "guess", "at n", "trend (guess)", box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for found in constants:
        if not found.parts:
            table.add_row(plain(found.id), "error" if found.error else "no inequality")
        for name, part in labelled(found):
            for row in _rows(name, part, found):
                table.add_row(*row)
            if part.is_mixed:
                table.add_row(Text("the tightest of several inequalities", "dim"))
            elif _needs_its_formula(part, found):
                table.add_row(Text(textwrap.shorten(plain(part.maths), _LONGEST_FORMULA, placeholder=" …"), "dim"))
    terminal.print(table)
    for found in constants:
        sections = [(name, _details(part, found, in_full)) for name, part in labelled(found)]
        for name, lines in [(found.id, [found.error])] if found.error else sections:
            if lines:
                terminal.print("\n" + plain(name), style="bold")
                terminal.print(textwrap.indent(plain("\n".join(lines)), "  "), soft_wrap=True)
    terminal.print("\n" + _CAUTION, soft_wrap=True)


def _needs_its_formula(part: Part, found: BestConstant) -> bool:
    """Without it, a side condition could pass for the bound."""
    return len(found.parts) > 1 or part.is_conditional


def labelled(found: BestConstant) -> list[tuple[str, Part]]:
    several = len(found.parts) > 1
    return [(f"{found.id}, part {k}" if several else found.id, part) for k, part in enumerate(found.parts, 1)]


def _rows(name: str, part: Part, found: BestConstant) -> list[list[Any]]:
    witness = part.beyond_any_factor or (part.tightness and part.tightness.witness)
    upper = "1" if _has_upper_end(part, found) else ""
    row = [Text(plain(name)), _measure(part), upper, part.guess, str((witness and witness.n) or ""), part.trend]
    if (larger := part.beyond_one_state) is None or larger.ratio is None:
        return [row]
    from_two = [_figure(larger.ratio), upper, closed_form(larger.ratio), str(larger.witness.n), part.trend]
    return [[Text(plain(f"{name}, n ≥ 2")), *from_two], [Text(plain(f"{name}, n = 1")), *row[1:-1]]]


def _has_upper_end(part: Part, found: BestConstant) -> bool:
    return found.verdict == "proved" and bool(part.ratio) and not part.beyond_any_factor


def _details(part: Part, found: BestConstant, in_full: bool) -> list[str]:
    if not (in_full or part.cells):
        return []
    lines = [part.maths] if _needs_its_formula(part, found) else []
    if part.beyond_any_factor:
        reason = "The claim is false, and no factor mends it: the side that should be larger is not positive at"
        return [*lines, reason, textwrap.indent(part.beyond_any_factor.python, "  ")]
    if part.tightness is None:
        return [*lines, _NONE_FOUND if part.is_testable else "No example can decide it, so it has no ratio."]
    by_n = [f"n = {n}: {rounded_down(ratio, _DIGITS)}" for n, ratio in part.tightness.by_n.items()]
    lines += [*_grid(part), *_trends(part)] if part.cells else by_n
    shown = part.beyond_one_state or part.tightness
    if part.is_mixed:
        reached = f" Here {said.maths}." if (said := shown.witness.comparison) else ""
        lines.append(f"This is the tightest of several inequalities, and may be a side condition.{reached}")
    elif shown.ratio is not None and len(found.parts) == 1:
        scope = " for n ≥ 2" if part.beyond_one_state else ""
        ratio = _figure(shown.ratio)
        if _has_upper_end(part, found):
            lines.append(f"The claim is proved, so{scope} the best factor on its larger side lies in [{ratio}, 1].")
        else:
            lines.append(f"To hold{scope}, its larger side must be at least {ratio} times what it is.")
    if found.verdict == "refuted" and all((other.ratio or 0) <= 1 for other in found.parts):
        lines.append("The claim is false, though no ratio above 1 was found; `lticheck check` gives a counterexample.")
    return [*lines, "Reached by", textwrap.indent(shown.witness.python, "  ")]


def held_at(found: Part, axis: int, others: tuple[int, ...]) -> str:
    names = (name for name in found.by if name != found.by[axis])
    return ", ".join(f"{name} = {value:,}" for name, value in zip(names, others, strict=True))


def _grid(found: Part) -> list[str]:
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


def _trends(found: Part) -> list[str]:
    """Along each integer, with the others at their least, middle and greatest."""
    lines = []
    for axis, name in enumerate(found.by):
        guesses = [(others, text) for others, line in curves(found.cells, axis).items() if (text := trend(line, name))]
        for place, (others, text) in enumerate(guesses):
            if place in (0, len(guesses) // 2, len(guesses) - 1):
                lines.append(f"Guess at {held_at(found, axis, others)}: {text}" if others else f"Guess: {text}")
    return lines


def write_constants(path: Path, constants: list[BestConstant], table: list[ConstantRow], seed: int) -> None:
    rows = [{"id": row.id, "status": row.status, **asdict(row.constant)} for row in table]
    write_whole(path, json_text(seed=seed, table=rows, claims=[_entry(found) for found in constants]))


def _entry(found: BestConstant) -> dict[str, Any]:
    whole = {name: getattr(found, name) for name in ("id", "examples", "screened", "error", "verdict", "upper")}
    parts = [{"formula": part.formula, "of_several": part.is_mixed} | _figures(part) for part in found.parts]
    return whole | _figures(found.tightest) | {"coverage": found.coverage, "parts": parts}


def _figures(part: Part) -> dict[str, Any]:
    entry, larger = asdict(part), part.beyond_one_state
    tightness = entry["tightness"] or {"witness": None, "ratio": None, "gap": None, "by_n": {}}
    return {
        **{name: tightness[name] for name in ("ratio", "gap", "by_n", "witness")},
        **{name: entry[name] for name in ("guess", "trend", "beyond_any_factor", "by")},
        "ratio_beyond_one_state": larger and larger.ratio,
        "cells": [{"at": dict(zip(part.by, at, strict=True)), "ratio": ratio} for at, ratio in part.cells],
    }
