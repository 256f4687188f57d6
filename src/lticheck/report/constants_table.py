"""The table of best constants: a row for each claim that `sharp_constant` declared."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from lticheck.claims import wording
from lticheck.claims.results import Result, SharpConstant, Verdict
from lticheck.report.console import console, plain
from lticheck.report.overview import Status

ABOUT_CONSTANTS = (
    "In each inequality, one constant is replaced by a letter. The status is that of the inequality with the best "
    "value. With a slightly better value it fails at the example, which is certified. So where it is proved, the "
    "sharp constant lies between those two values."
)
_STATUS = {Verdict.PASSED: Status.TESTED, Verdict.CONDITIONAL: Status.GIVEN, Verdict.REFUTED: Status.FALSE}


@dataclass(frozen=True)
class ConstantRow:
    id: str
    where: str
    constant: SharpConstant
    status: Status
    inequality: str
    """From the formula, or else the claim's own words."""
    example: str
    """Or why there is none."""


def constant_rows(items: Mapping[str, Any], results: Mapping[str, Result]) -> list[ConstantRow]:
    return [_row(items[id], result, result.constant) for id, result in results.items() if result.constant]


def _row(item: Any, result: Result, constant: SharpConstant) -> ConstantRow:
    status = _STATUS.get(result.verdict) or (Status.GIVEN if result.given else Status(result.verdict))
    inequality = ", where ".join(line.maths for line in constant.inequality) or item.statement
    example = wording.sharpness(constant) or result.message or "a certified counterexample"
    return ConstantRow(result.id, item.details.where, constant, status, inequality, example)


def print_table(rows: list[ConstantRow]) -> None:
    """The figures in columns, and under each row what they refer to."""
    if not rows:
        return
    terminal, cells = console(), [["result", "claim", "as printed", "best", "status"]]
    for row in rows:
        printed = row.constant.printed.maths if row.constant.printed else "none"
        cells.append([plain(text) for text in (row.where, row.id, printed, row.constant.best.maths, row.status)])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    head, *lines = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
    terminal.print(Text(head), style="bold", soft_wrap=True)
    for line, row in zip(lines, rows, strict=True):
        terminal.print(Text(line), style="bold", soft_wrap=True)
        terminal.print(Text(textwrap.indent(plain(f"{row.inequality}\n{row.example}"), "    ")), soft_wrap=True)
    terminal.print(Text(f"\n{ABOUT_CONSTANTS}\n"))
