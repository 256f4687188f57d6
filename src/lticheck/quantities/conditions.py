"""What the functions of control theory ask of their operands, and the errors that say what is missing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any, TypeVar

import numpy as np

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue, TooWide, Undefined
from lticheck.exact.precision import LAST
from lticheck.exact.trace import is_unjudged
from lticheck.quantities.complex import Complex
from lticheck.quantities.linalg import _symmetric
from lticheck.quantities.matrices import matrix

Value = TypeVar("Value", bound=LazyValue)


class OutsideDomain(Undefined, InputError):
    """Bad input in a direct call; a doubtful example inside a claim."""


def require(condition: Any, reason: str) -> None:
    if not is_unjudged() and not condition:
        raise OutsideDomain(reason, condition)


def existing(value: Value, remedy: Callable[[], Any] = lambda: None) -> Value:
    """Raises now if the value is seen not to exist, and not when it is first compared."""
    try:
        with suppress(TooWide):
            is_unjudged() or value.ball()
    except Undefined as error:
        raise OutsideDomain(str(error), remedy() if error.needs is None else error.needs) from None
    return value


def real_matrix(X: Any, purpose: str) -> Matrix:
    if isinstance(X := matrix(X), Complex):
        raise InputError(f"{purpose} takes real matrices, not complex ones")
    return X  # type: ignore[no-any-return]


def shaped(X: Any, shape: tuple[int | None, int | None], name: str) -> Matrix:
    """None stands for any positive size."""
    X = real_matrix(X, name)
    if 0 in X.shape or any(wanted not in (None, found) for wanted, found in zip(shape, X.shape, strict=True)):
        wanted = "x".join("any" if n is None else str(n) for n in shape)
        raise InputError(f"mismatched shapes: {name} has to be {wanted}, but is {X.size_text}")
    return X  # type: ignore[no-any-return]


def square(X: Any, name: str) -> Matrix:
    return shaped(X, (None, None), name).require_square(name)


def symmetric(X: Any, n: int | None, name: str) -> Matrix:
    (X := shaped(X, (n, n), name)).rational(LAST)  # So that the test is exact where it can be.
    return _symmetric(X, name)


def steering(estimate: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """A `Record.on_floats`. Overflow and NaN are ordinary results there."""
    return wraps(estimate)(np.errstate(all="ignore")(partial(estimate, **options)))


def timed(name: str, operands: int, discrete: bool) -> dict[str, Any]:
    """The name and the text of a function that has a record for each kind of time."""
    listed = ", ".join(f"{{{k}}}" for k in range(operands))
    return {"name": name} if discrete else {"name": f"continuous_{name}", "text": f"{name}({listed}, discrete=False)"}
