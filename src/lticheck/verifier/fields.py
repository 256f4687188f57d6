"""Reading a certificate's fields and numbers, and quoting its text."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .limits import Refused, budget, require
from .matrices import Matrix
from .reals import Interval, divide, enclose, fit, length

NAME = r"[^\W\d](\w|\.\w|\[\d+\]){0,99}"


def field(record: Any, key: str, kind: type) -> Any:
    require(type(record) is dict and type(record.get(key)) is kind, f"{key!r} is not a JSON {kind.__name__}", Refused)
    return record[key]


def number(text: Any) -> Any:
    """From "-3/4" or "1.5e-7". Long integers are hexadecimal, which Python converts at any length."""
    require(type(text) is str, f"expected a number in quotes, not {quoted(text)}", Refused)
    budget.spend(10 + len(text) // 20)
    digits = r"(0x[0-9a-f]+|0|[1-9][0-9]{0,599})"
    if match := re.fullmatch(rf"(-?){digits}(?:/(?!(?:0x)?0+$){digits})?", text):
        integers = int(match[1] + match[2], 0), int(match[3] or "1", 0)
        return divide(*(Fraction(k) if length(k) <= budget.exact_bits else enclose(k) for k in integers))
    decimal = re.fullmatch(r"-?[0-9]{1,6000}(\.[0-9]{1,6000})?(e[-+]?[0-9]{1,17})?", text)
    require(decimal, f"{quoted(text, 40)} is not a number", Refused)
    value = Decimal(text)
    return fit(Fraction(value)) if abs(value.adjusted()) < budget.exact_bits // 4 else Interval(value, value)


def matrix(rows: list[Any]) -> Matrix:
    require(rows and all(type(row) is list and len(row) == len(rows[0]) for row in rows), "a ragged matrix", Refused)
    return Matrix(len(rows), len(rows[0]), lambda i, j: number(rows[i][j]))


def quoted(text: Any, most: int = 600) -> str:
    """On one line, in quotes, with whatever a terminal could act on spelled out."""
    if type(text) is not str:
        return f"a JSON {type(text).__name__}"
    return f"{text[:most]!r}..." if len(text) > most else repr(text)
