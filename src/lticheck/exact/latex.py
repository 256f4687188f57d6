"""Numbers and matrices as LaTeX."""

import re
from collections.abc import Sequence

from flint import arb, fmpq

_SHOWN_SIZE = 10
_SHOWN_BITS = 64


def number(x: fmpq | float) -> str:
    """A float stands for a value that was rounded."""
    if isinstance(x, float):
        return rf"\approx {decimal(f'{x:.10g}')}"
    return str(x) if x.q == 1 else rf"{'-' if x < 0 else ''}\frac{{{abs(x.p)}}}{{{x.q}}}"


def decimal(text: str) -> str:
    mantissa, _, exponent = text.lower().partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa.replace("inf", r"\infty")


def enclosure(text: str) -> str | None:
    """A real's text, which is a fraction or an interval, as inline mathematics. None if it is neither."""
    if text.startswith("["):
        return r"$\left[{},\; {}\right]$".format(*map(decimal, text.strip("[]").split(", ")))
    return f"${number(fmpq(text))}$" if re.fullmatch(r"-?\d+(/\d+)?", text) else None


def bmatrix(rows: Sequence[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def abridged(rows: Sequence[Sequence[fmpq | float]]) -> str:
    """A matrix for the eye: long fractions are rounded, and the middle of a large one is left out."""

    def cell(i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return r"\ddots" if i == j else r"\vdots" if i is None else r"\cdots"
        x = rows[i][j]
        if isinstance(x, fmpq) and x.height_bits() > _SHOWN_BITS:
            return rf"\approx {decimal(arb(x).str(10, radius=False))}"
        return number(x)

    return bmatrix([[cell(i, j) for j in _shown(len(rows[0]) if rows else 0)] for i in _shown(len(rows))])


def _shown(size: int) -> list[int | None]:
    return list(range(size)) if size <= _SHOWN_SIZE else [*range(_SHOWN_SIZE - 3), None, size - 2, size - 1]
