"""Guessing the exact value behind an enclosure. A guess only steers: each formula is checked on its own."""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb, fmpz_mat

from lticheck.errors import InputError, Undecided
from lticheck.exact.node import TooWide, Undefined
from lticheck.exact.precision import SECOND, THIRD, working_precision
from lticheck.exact.rationals import fraction
from lticheck.exact.real import Real, real

NO_VALUE = (Undecided, TooWide, InputError, ZeroDivisionError)
_USED_SHARE, _SPARE_BITS = 0.85, 3
"""A relation counts if writing it down takes clearly fewer bits than are known."""


def enclosure(value: Real, bits: int = THIRD) -> arb | None:
    try:
        return value.ball(bits)
    except NO_VALUE:
        return None


def is_positive(value: Real) -> bool:
    return (ball := enclosure(value, SECOND)) is not None and bool(ball > 0)


def is_arithmetic(value: Real) -> bool:
    """Anything else, such as a Riccati solution, is dear to recognise as rational, and is compared by enclosures."""
    return all(part.op.on_rationals or not part.args for part in value.descendants())


def why_undefined(value: Real) -> str:
    """The empty string unless the value is known not to exist."""
    try:
        value.ball(SECOND)
    except Undefined as reason:
        return str(reason)
    except NO_VALUE:
        pass
    return ""


def known_rational(value: Real) -> Fraction | None:
    try:
        return None if (exact := value.rational()) is None else fraction(exact)
    except NO_VALUE:
        return None


def rational(value: Real | None) -> Fraction | None:
    """The value, if it is rational or seems so."""
    if value is None:
        return None
    if (exact := known_rational(value)) is not None:
        return exact
    for bits in (SECOND, THIRD):
        if (found := relation([real(1), value], bits)) and found[1]:
            return Fraction(-found[0], found[1])
    return None


def relation(values: Sequence[Real], bits: int = THIRD) -> list[int] | None:
    """Short integers, not all zero, with which the values seem to add up to zero."""
    balls = [ball for value in values if (ball := enclosure(value, bits)) is not None]
    if len(balls) < len(values):
        return None
    with working_precision(bits + 64):
        largest = max(ball.abs_upper() for ball in balls)
        error = max(largest / arb(2) ** bits, *(ball.rad() for ball in balls), key=lambda x: x.upper())
        if not (largest > 0 and largest.is_finite()):
            return None
        known = int((largest / error).mid().floor().unique_fmpz()).bit_length()
        scaled = [int((ball / error).mid().floor().unique_fmpz()) for ball in balls]
        rows = [[int(i == j) for j in range(len(balls))] + [x] for i, x in enumerate(scaled)]
        found = [int(x) for x in fmpz_mat(rows).lll().tolist()[0][:-1]]
        if len(found) * max(abs(x).bit_length() for x in found) > _USED_SHARE * known - _SPARE_BITS:
            return None
        return found if sum((x * ball for x, ball in zip(found, balls, strict=True)), arb(0)).contains(0) else None


def minimal_polynomial(value: Real, degree: int) -> list[Fraction] | None:
    """Its coefficients below the leading 1, the constant first, if it seems to have exactly this degree."""
    powers = [value**k for k in range(degree + 1)]
    if relation(powers[:-1]) or not (found := relation(powers)) or not found[-1]:
        return None
    return [Fraction(x, found[-1]) for x in found[:-1]]
