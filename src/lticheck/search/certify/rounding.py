"""An example with short numbers, for the eye. A reader who types them in must get an example too."""

from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Context, Decimal
from random import Random
from typing import Any

from flint import fmpq
from hypothesis import strategies as st

from lticheck.exact.matrix import Matrix, matrix
from lticheck.exact.node import LazyValue
from lticheck.exact.precision import REFINED
from lticheck.exact.real import constant, real
from lticheck.quantities.system import parts_of
from lticheck.reading.statement import needs
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.draw.arguments import mapped, named_leaves
from lticheck.strategies.plain_numbers import number_range
from lticheck.strategies.real_space import number_premises
from lticheck.strategies.space import Space, all_true

_SHORT_FRACTION_BITS, _SHORT_INTEGER_BITS = 17, 51
# Rounding towards zero tends to keep a bound on a norm.
_ROUNDINGS = [Context(digits, mode) for digits in (4, 8) for mode in (ROUND_HALF_EVEN, ROUND_DOWN)]


def entries(value: LazyValue) -> list[list[fmpq | float]]:
    """Exact where they are rational, and otherwise rounded."""
    exact = value.rational()
    if isinstance(value, Matrix):
        return (value.floats() if exact is None else exact).tolist()  # type: ignore[no-any-return]
    return [[float(value.ball(REFINED)) if exact is None else exact]]


def is_short(x: fmpq | float) -> bool:
    if not isinstance(x, fmpq):
        return False
    return bool(x.height_bits() <= (_SHORT_INTEGER_BITS if x.q == 1 else _SHORT_FRACTION_BITS))


def is_long(value: Any) -> bool:
    return isinstance(value, LazyValue) and not all(is_short(x) for row in entries(value) for x in row)


def rounded(x: fmpq | float, rounding: Context) -> Decimal:
    quotient = rounding.divide(int(x.p), int(x.q)) if isinstance(x, fmpq) else rounding.plus(Decimal(x))
    return rounding.normalize(quotient)


def safe_rounding(trial: Trial, subject: Subject) -> Context | None:
    """The coarsest rounding after which the example meets its premises, and still breaks the claim if it did."""
    long = {name for name, value in trial.arguments.items() if any(is_long(x) for _, x in named_leaves(name, value))}
    if not long:
        return None
    for rounding in _ROUNDINGS:
        with suppress(Exception):  # The author's code sees these numbers for the first time.
            arguments = trial.arguments | {name: _shortened(trial.arguments[name], rounding) for name in long}
            # A family's instance has all its premises in its formula.
            if subject.body is None or _could_be_drawn(arguments, long, subject):
                fixed = {name: st.just(value) for name, value in arguments.items()}
                again = Subject(subject.body, fixed, subject.statement).run((), Random(0), patient=False)
                if again.status is trial.status or {again.status, trial.status} <= {Status.HELD, Status.TIED}:
                    return rounding
    return None


def _shortened(argument: Any, rounding: Context) -> Any:
    def number(x: fmpq | float) -> Any:
        return constant(x if is_short(x) else fmpq(*rounded(x, rounding).as_integer_ratio()))

    def change(value: Any) -> Any:
        if parts := parts_of(value):
            return type(value)(**{name: change(part) for name, part in parts.items()})
        if not is_long(value):
            return value
        rows = [list(map(number, row)) for row in entries(value)]
        return matrix(rows) if isinstance(value, Matrix) else rows[0][0]

    return mapped(argument, change)


def _could_be_drawn(arguments: dict[str, Any], changed: set[str], subject: Subject) -> bool:
    """Only a built-in strategy or a range of numbers can tell."""

    def is_member(name: str, source: Any) -> bool:
        if not changed & {name, *needs(source)}:
            return True
        strategy = source(**{need: arguments[need] for need in needs(source)}) if callable(source) else source
        if isinstance(strategy, Space):
            return strategy.contains(arguments[name])
        bounds = number_range(strategy)
        if bounds is None:
            return False
        _, limits = bounds
        return all_true(number_premises(real(arguments[name]), **limits))

    return all(is_member(name, source) for name, source in subject.sources.items())
