"""The records of the operators, of logic, and of sums."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq_mat

from lticheck.errors import InputError, Undecided
from lticheck.exact import scalar_operations
from lticheck.exact.arithmetic import divide, power
from lticheck.exact.matrix import from_exact, matrix
from lticheck.exact.node import Undefined
from lticheck.exact.rationals import rational
from lticheck.exact.real import Real, real
from lticheck.quantities import batches
from lticheck.quantities.records import record
from lticheck.terms.evaluation import indices
from lticheck.terms.language import all_of
from lticheck.terms.syntax import sort_of
from lticheck.terms.tree import ATOM, RELATIONS


def _infix(name: str, latex: str, binding: tuple[int, ...], evaluate: Any = None, text: str = "", **more: Any) -> None:
    record(name, f"{{0}} {latex} {{1}}", evaluate, text=f"{{0}} {text or name} {{1}}", binding=binding, **more)


def _power_domain(base: Any, exponent: Any) -> Any:
    if sort_of(exponent) == "integer":
        return (exponent.op == "number" and exponent.args[0] >= 0) or (base != 0) | (exponent >= 0)
    return (base > 0) | ((base >= 0) & (exponent > 0))


def _stored(value: float, ulp: float) -> Real:
    made = Real(scalar_operations.FLOAT, value, ulp, exact=rational(value))
    made.has_float = True
    return made


def _extreme(op: Any) -> Callable[..., Real]:
    def evaluate(entry: Callable[[int], Any], first: int, last: int) -> Real:
        if last < first:
            raise Undefined(f"the {op.name} of no values", real(first) <= last)
        return reduce(lambda x, y: Real(op, x, y), (real(entry(k)) for k in indices(first, last)))

    return evaluate


_infix("implies", r"\implies", (0, 1, 0), text="=>", gives="formula")
_infix("or", r"\;\lor\;", (1, 1, 1), gives="formula")
_infix("and", r"\;\land\;", (2, 2, 2), gives="formula")
record("forall", gives="formula")
for _symbol, _latex in zip(RELATIONS, (r"\le", "<", "=", r"\ne"), strict=True):
    _infix(_symbol, _latex, (3, 4, 4), gives="formula")
_infix("+", "+", (4, 4, 4), operator.add, gives="closed", on_floats=np.add)
_infix("-", "-", (4, 4, 5), operator.sub, gives="closed", on_floats=np.subtract)
_infix("*", r"\,", (5, 5, 5), operator.mul, gives="closed", on_floats=np.multiply)
record("negative", "-{0}", operator.neg, text="-{0}", binding=(4, 5), gives="closed", on_floats=np.negative)
record("/", r"\frac{{{0}}}{{{1}}}", divide, lambda x, y: y != 0, text="{0} / {1}", binding=(5, 5, 6),
       on_floats=lambda x, y: np.divide(x, np.where(y == 0, np.nan, y)))  # fmt: skip
record("**", "{{{0}}}^{{{1}}}", power, _power_domain, text="{0}**{1}", binding=(6, 7, 7),
       on_floats=lambda x, y: np.asarray(x, float) ** y)  # fmt: skip
record("abs", r"\left|{0}\right|", abs, gives="closed", on_floats=np.abs)
record("float", "", _stored, on_floats=lambda value, ulp: value)
record(
    "indicator",
    r"\left[{0}\right]",
    lambda p: int(bool(p)),
    text="int({0})",
    gives="integer",
)
record(
    "cases",
    r"\begin{{cases}} {1} & {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
    text="({1} if {0} else {2})",
    gives="closed",
)
record("sum", "", lambda entry, first, last: sum(map(entry, indices(first, last))))
record("least", "", _extreme(scalar_operations.MINIMUM), lambda entry, first, last: first <= last)
record("greatest", "", _extreme(scalar_operations.MAXIMUM), lambda entry, first, last: first <= last)


def shape_of(X: Any, *_: Any) -> tuple[Any, Any]:
    return X.shape  # type: ignore[no-any-return]


def agree(*pairs: tuple[Any, Any]) -> Any:
    """The condition that sizes are equal. Two numbers that differ are an error at once."""
    for mine, other in pairs:
        if isinstance(mine, int) and isinstance(other, int) and mine != other:
            raise InputError(f"mismatched shapes: a size of {mine} meets one of {other}")
    return reduce(operator.and_, (x == y for x, y in pairs if x is not y), True)


def is_square(X: Any, *_: Any) -> Any:
    return agree(X.shape)


def same_shape(X: Any, Y: Any) -> Any:
    return agree(*zip(X.shape, Y.shape, strict=True))


def _inside(X: Any, i: Any, j: Any) -> Any:
    return all_of(1 <= i, i <= X.shape[0], 1 <= j, j <= X.shape[1])


def _entry(X: Any, i: int, j: int) -> Any:
    if min(i, j) < 0:
        raise IndexError("an index that counts from the end has no place in a formula")
    return X[i, j]


def _slice(X: Any, top: int, bottom: int, left: int, right: int) -> Any:
    if not (0 <= top <= bottom <= X.shape[0] and 0 <= left <= right <= X.shape[1]):
        raise IndexError("a slice passes the edge of its matrix")
    return X[top:bottom, left:right]


def _tabulate(rows: int, columns: int, entry: Any) -> Any:
    if min(rows, columns) < 1:
        raise Undecided("a matrix needs a row and a column")
    return matrix([list(map(entry(i), indices(1, columns))) for i in indices(1, rows)])


_infix("matrix_add", "+", (4, 4, 4), operator.add, "+", domain=same_shape, gives=shape_of, on_floats=np.add)
_infix("matrix_subtract", "-", (4, 4, 5), operator.sub, "-", domain=same_shape, gives=shape_of, on_floats=np.subtract)
_infix("matmul", "", (5, 5, 5), operator.matmul, "@", domain=lambda X, Y: agree((X.shape[1], Y.shape[0])),
       gives=lambda X, Y: (X.rows, Y.columns), on_floats=batches.product)  # fmt: skip
_infix("matrix_equal", "=", (3, 4, 4), operator.eq, "==", domain=same_shape, gives="formula")
record(
    "scale", r"{1} \, {0}", operator.mul, text="{1} * {0}", binding=(5, 5, 5), gives=shape_of, on_floats=batches.scaled
)
record(
    "transpose",
    r"{{{0}}}^\top",
    lambda X: X.T,
    text="{0}.T",
    binding=(7, ATOM),
    gives=lambda X: X.shape[::-1],
    on_floats=batches.transposed,
)
record("matrix_power", "{{{0}}}^{{{1}}}", operator.pow, lambda X, k: is_square(X) & (k >= 0), text="{0}**{1}",
       binding=(6, 7, 7), gives=shape_of, on_floats=np.linalg.matrix_power)  # fmt: skip
record("element", "{{{0}}}_{{{1},{2}}}", lambda X, i, j: X.entry(i, j), _inside,
       text="{0}.entry({1}, {2})", binding=(ATOM, ATOM))  # fmt: skip
record("entry", "{0}[{1}, {2}]", _entry, lambda X, i, j: _inside(X, i + 1, j + 1),
       text="{0}[{1}, {2}]", binding=(ATOM, ATOM),
       on_floats=lambda X, i, j: X[:, i, j])  # fmt: skip
record("slice", "{0}[{1}:{2},\\, {3}:{4}]", _slice,
       lambda X, a, b, c, d: all_of(a >= 0, a <= b, b <= X.rows, c >= 0, c <= d, d <= X.columns),
       text="{0}[{1}:{2}, {3}:{4}]", binding=(ATOM, ATOM), gives=lambda X, a, b, c, d: (b - a, d - c))  # fmt: skip
record("select", "{0}[{1}, {2}]", lambda X, rows, columns: X[rows, columns], text="{0}[{1}, {2}]",
       binding=(ATOM, ATOM), gives=lambda X, rows, columns: (len(rows), len(columns)),
       on_floats=lambda X, rows, columns: X.take(rows, 1).take(columns, 2))  # fmt: skip
record("from_one", "", lambda X: X, gives=shape_of)
record("entries", "", _tabulate, gives=lambda *sizes: sizes[:2])
record("assemble", "", lambda rows, columns, *x: matrix([x[k : k + columns] for k in range(0, len(x), columns)]),
       gives=lambda *sizes: sizes[:2], on_floats=batches.assembled)  # fmt: skip
record("matrix_sum", "", lambda entry, a, b, *shape: sum(map(entry, indices(a, b)), from_exact(fmpq_mat(*shape))),
       gives=lambda entry, a, b, *shape: shape)  # fmt: skip
