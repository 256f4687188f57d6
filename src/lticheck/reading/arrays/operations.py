"""The functions of NumPy that stay exact. Each takes and gives arrays of entries. Any other function rounds."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lticheck.exact.arithmetic import divide
from lticheck.exact.comparison import Comparison
from lticheck.exact.real import UFUNCS, real
from lticheck.quantities import det, inv, maximum, minimum, norm
from lticheck.reading.arrays.entries import boxed, each, number, of_matrix, to_matrix, truth
from lticheck.terms.evaluation import joined

OPTIONS = {
    "axis",
    "axes",
    "axis1",
    "axis2",
    "keepdims",
    "k",
    "offset",
    "ord",
    "rtol",
    "atol",
    "shape",
    "order",
    "dtype",
}
"""The keywords that an exact operation may be given. Others, such as `out` and `where`, are left to NumPy."""


def _connective(kind: str) -> Callable[[Any, Any], Any]:
    return lambda p, q: joined(kind, (truth(p), truth(q)))


def _negation(entry: Any) -> Any:
    return ~entry if isinstance(entry := truth(entry), Comparison) else not entry


def _exclusive(p: Any, q: Any) -> Any:
    return _EITHER(_BOTH(p, _negation(q)), _BOTH(_negation(p), q))


def _relation(relate: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Integers are compared as reals, so that a search and a certificate see both sides."""
    return lambda x, y: relate(real(x) if isinstance(x := number(x), int) else x, number(y))


def _extreme(of_integers: Callable[..., Any], of_reals: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    return lambda x, y: of_integers(x, y) if isinstance(x, int) and isinstance(y, int) else of_reals(x, y)


_BOTH, _EITHER = _connective("and"), _connective("or")
_LARGER, _SMALLER = _extreme(max, maximum), _extreme(min, minimum)
_ORDER = {"equal": operator.eq, "not_equal": operator.ne, "less": operator.lt, "less_equal": operator.le}
_ORDER |= {"greater": operator.gt, "greater_equal": operator.ge}

GIVING_TRUTHS: dict[str, Callable[..., Any]] = {
    **{name: _relation(relate) for name, relate in _ORDER.items()},
    **dict.fromkeys(("logical_and", "bitwise_and"), _BOTH),
    **dict.fromkeys(("logical_or", "bitwise_or"), _EITHER),
    **dict.fromkeys(("logical_xor", "bitwise_xor"), _exclusive),
    "logical_not": _negation,
    "invert": _negation,
    **{name: UFUNCS[name] for name in ("isfinite", "isnan", "isinf")},
}
GIVING_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: function for name, function in UFUNCS.items() if name not in GIVING_TRUTHS},
    "maximum": _LARGER,
    "minimum": _SMALLER,
    "positive": lambda x: x,
    "conjugate": lambda x: x.conjugate(),
    "remainder": operator.mod,
    "sign": lambda x: number(x > 0) - number(x < 0),
}


def _reduction(combine: Callable[[Any, Any], Any], first: Callable[[Any], Any] = lambda x: x) -> Callable[..., Any]:
    fold = np.frompyfunc(combine, 2, 1, identity=None)
    return lambda a, axis=None, *, keepdims=False: fold.reduce(each(first, a), axis=axis, keepdims=keepdims)


_all = _reduction(_BOTH, truth)


def _product(native: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """One product of matrices is far cheaper than its n³ terms."""
    if not all(isinstance(x, np.ndarray) and x.ndim == 2 and not isinstance(x.flat[0], int) for x in (a, b)):
        return native(a, b)
    return of_matrix(to_matrix(a) @ to_matrix(b))


def _is_close(a: Any, b: Any, rtol: Any = real("1e-5"), atol: Any = real("1e-8")) -> Any:  # noqa: B008
    return each(lambda x, y: real(abs(x - y)) <= atol + rtol * abs(y), *map(_array, (a, b)))


def _are_equal(a: Any, b: Any) -> Any:
    a, b = _array(a), _array(b)
    return a.shape == b.shape and _all(each(GIVING_TRUTHS["equal"], a, b))


def _where(condition: Any, then: Any, otherwise: Any) -> Any:
    return each(lambda p, x, y: x if p else y, *map(_array, (condition, then, otherwise)))


def _inverse(a: np.ndarray) -> Any:
    if det(X := to_matrix(a)) == 0:
        raise np.linalg.LinAlgError("Singular matrix")
    return inv(X)


def _power(a: np.ndarray, n: int) -> np.ndarray:
    if isinstance(a.flat[0], int) and n >= 0:
        return np.linalg.matrix_power(a, n)
    return of_matrix(_inverse(a) ** -n if n < 0 else to_matrix(a) ** n)


def _array(value: Any) -> np.ndarray:
    return np.asarray(value, dtype=object) if isinstance(value, list | tuple) else boxed(value)


_MOVING = """shape ndim size transpose matrix_transpose swapaxes moveaxis reshape ravel squeeze expand_dims atleast_1d
atleast_2d copy diag diagflat diagonal triu tril flip fliplr flipud roll tile repeat take append delete broadcast_to
concatenate stack hstack vstack column_stack block sort argsort argmax argmin count_nonzero nonzero"""
_POLYNOMIAL = "sum prod cumsum cumprod trace inner outer kron tensordot einsum"

WITHOUT_ARITHMETIC: dict[Any, Callable[..., Any]] = {
    **{getattr(np, name): getattr(np, name) for name in _MOVING.split()},
    np.array: lambda a, dtype=None: np.array(a, dtype=object),
    np.asarray: lambda a, dtype=None: np.asarray(a, dtype=object),
    np.zeros_like: lambda a, dtype=None: np.zeros(_array(a).shape, int),
    np.ones_like: lambda a, dtype=None: np.ones(_array(a).shape, int),
    np.real: partial(each, lambda z: number(z).real),
    np.imag: partial(each, lambda z: number(z).imag),
    np.all: _all,
    np.any: _reduction(_EITHER, truth),
    np.array_equal: _are_equal,
    np.isclose: _is_close,
    np.allclose: lambda *operands, **tolerances: _all(_is_close(*operands, **tolerances)),
    np.where: _where,
}
"""These take their operands as they are."""

WITH_ARITHMETIC: dict[Any, Callable[..., Any]] = {
    **{getattr(np, name): getattr(np, name) for name in _POLYNOMIAL.split()},
    **{function: partial(_product, function) for function in (np.matmul, np.dot)},
    **dict.fromkeys((np.max, np.amax), _reduction(_LARGER)),
    **dict.fromkeys((np.min, np.amin), _reduction(_SMALLER)),
    np.diff: np.diff,
    np.mean: lambda a, axis=None, **more: each(divide, total := np.sum(a, axis, **more), a.size // boxed(total).size),
    np.clip: lambda a, low, high: each(lambda x, least, most: _SMALLER(_LARGER(x, least), most), a, low, high),
    np.linalg.det: lambda a: det(to_matrix(a)),
    np.linalg.inv: lambda a: of_matrix(_inverse(a)),
    np.linalg.solve: lambda a, b: of_matrix(_inverse(a) @ to_matrix(b)).reshape(b.shape),
    np.linalg.matrix_power: _power,
    np.linalg.norm: lambda a, ord=None: norm(to_matrix(a), "fro" if ord is None else ord),
}
"""These take their arrays as numbers of the result's kind, so that truths count as 0 and 1."""
