"""A matrix as text, a row a line, as spreadsheets, pandas, R, NumPy and MATLAB write it."""

import csv
import re

from lticheck.analysis.variables import LONGEST_SIDE
from lticheck.errors import InputError

SEMICOLON_ROWS = re.compile(rb"\d[;\t] *[-+\d][^\s;]*[\s;]*\n[^\n]*\d[;\t] *[-+\d]")
_COMMENT = re.compile(r"\s*(%|//|#(?![A-Z/0]+[!?]|N/A))")  # A spreadsheet's #N/A and #DIV/0! are no comments.
_NUMBER = re.compile(r"[-+\d.#]|\(\d|nan?$|inf", re.IGNORECASE)
_ONLY_DECIMAL_COMMAS = re.compile(r"([-+]?\d++(,\d+)?([eE][-+]?\d+)?|[\s;])++")
_COMMA_NOT_OF_THOUSANDS = re.compile(r"\b0,\d|,(\d{1,2}|\d{4,})(?!\d)")


class Table(list[list[str]]):
    empty_margins: tuple[int, ...] = ()
    """The columns of the file, from 1, that were left out. Each may be a stray comma, or an input that was lost."""


def table(text: str, commas_may_be_decimal: bool) -> Table:
    """The cells, less titles, headers, row labels and empty margins."""
    if text.count("\n") > 3 * LONGEST_SIDE or max(map(text.count, ",;.\t")) > 2 * LONGEST_SIDE**2:
        raise InputError(f"it is past the limit of {LONGEST_SIDE:,} rows or columns; reduce the model")
    lines = [line for line in text.replace("−", "-").splitlines() if line.strip(' \t,;"') and not _COMMENT.match(line)]
    body = "\n".join(line for line in lines if re.match(r"[\s;]*[-+\d]", line))
    delimiter = next((mark for mark in ";\t," if mark in "".join(lines[-1:]).strip()), " ")
    in_doubt = commas_may_be_decimal or re.search(r",0\d", body)
    if in_doubt and _ONLY_DECIMAL_COMMAS.fullmatch(body) and _COMMA_NOT_OF_THOUSANDS.search(body):
        if delimiter == "," and body.count(",") > body.count("\n"):
            raise InputError(f"{lines[-1][:40]!r} could be one number or two; write decimals with a point, as in 1.0")
        lines, delimiter = [line.replace(",", ".") for line in lines], delimiter.replace(",", ";")
    cells = map(str.split, lines) if delimiter == " " else csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, header = [[cell.strip(' \t\xa0"') for cell in row] for row in cells], []
    pandas_header = ["", *map(str, range(len(rows[-1]) - 1))] if rows and rows[-1][0] else None
    while rows and (not any(map(_NUMBER.match, rows[0])) or rows[0] == pandas_header):
        header = rows.pop(0)
    numbered = any(all(row[0] == str(i) for i, row in enumerate(rows, first)) for first in (0, 1))
    labelled = (numbered and header[:1] == [""]) or not any(_NUMBER.match(row[0]) for row in rows)
    if labelled and rows and all(re.fullmatch(r"-?[OolI][OolI\d.]*", row[0]) for row in rows):
        raise InputError(f"its first column, from {rows[0][0]!r} on, may be labels or mistyped digits; mend it")
    if not (used := {j for row in rows for j, cell in enumerate(row) if cell and (j or not labelled)}):
        raise InputError("it holds no numbers; save one matrix in it, a row a line")
    empty = [j for j in range(max(map(len, rows))) if not any(cell for row in rows for cell in row[j : j + 1])]
    named = {j for j, name in enumerate(header) if name}
    if lost := [j for j in empty if min(used) < j < max(used) or {j, *used} <= named]:
        raise InputError(f"its column {lost[0] + 1} is empty; fill it in, or remove it")
    found = Table([cell for j, cell in enumerate(row) if j in used] for row in rows)
    found.empty_margins = tuple(j + 1 for j in empty)
    return found
