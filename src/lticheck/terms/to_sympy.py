"""Terms and lazy values as sympy expressions. Nothing is rounded: a function that sympy lacks keeps its name."""

import operator
from collections.abc import Callable
from typing import Any

import sympy as sp

from lticheck.exact.matrix import from_exact
from lticheck.exact.rationals import fraction
from lticheck.exact.real import Real, constant
from lticheck.terms.syntax import MatrixTerm, lift
from lticheck.terms.tree import Node, record_of


def symbol(name: str, *, integer: bool) -> sp.Symbol:
    return sp.Symbol(name, integer=True) if integer else sp.Symbol(name, real=True)


def _explicit(X: Any) -> Any:
    return sp.ImmutableMatrix(X.doit().as_explicit() if isinstance(X, sp.MatrixExpr) else X)


def _unit_vector(n: Any, i: Any) -> Any:
    return sp.ImmutableMatrix(n, 1, lambda row, _: sp.KroneckerDelta(row + 1, i))


def _spectrum(X: Any) -> list[Any] | None:
    """The real eigenvalues of a matrix of rationals, the least first."""
    return sp.real_roots(X.charpoly()) if all(entry.is_Rational for entry in X) else None


def _gram(X: Any) -> Any:
    return X * X.T if X.rows <= X.cols else X.T * X


_ALWAYS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "negative": operator.neg,
    "E": lambda: sp.E,
    "PI": lambda: sp.pi,
    "float": lambda value, ulp: sp.Rational(value),
    "abs": sp.Abs,
    "maximum": sp.Max,
    "minimum": sp.Min,
    "<=": sp.Le,
    "<": sp.Lt,
    "==": sp.Eq,
    "!=": sp.Ne,
    "and": sp.And,
    "or": sp.Or,
    "implies": sp.Implies,
    "indicator": lambda condition: sp.Piecewise((1, condition), (0, True)),
    "cases": lambda condition, then, otherwise: sp.Piecewise((then, condition), (otherwise, True)),
    "sum": lambda entry, first, last: sp.Sum(entry.expr, (*entry.variables, first, last)),
    "assemble": lambda rows, columns, *entries: sp.ImmutableMatrix(rows, columns, entries),
    "eye": sp.Identity,
    "zeros": sp.ZeroMatrix,
    "from_one": lambda X: X,
    "matrix_add": operator.add,
    "matrix_subtract": operator.sub,
    "matmul": operator.mul,
    "scale": operator.mul,
    "transpose": lambda X: X.T,
    "matrix_power": sp.MatPow,
    "inv": sp.Inverse,
    "trace": lambda X: sp.Trace(X).doit(),
    "det": sp.Determinant,
    "entry": lambda X, i, j: X[i, j],
    "element": lambda X, i, j: X[i - 1, j - 1],
    **{name: getattr(sp, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tanh", "floor", "binomial")},
}
_OF_FIXED_SIZE: dict[str, Callable[..., Any]] = {
    "shift_matrix": lambda n: sp.ImmutableMatrix(n, n, lambda i, j: int(j == i + 1)),
    "unit_vector": _unit_vector,
    "hstack": sp.ImmutableMatrix.hstack,
    "vstack": sp.ImmutableMatrix.vstack,
    "symmetric_part": lambda X: (X + X.T) / 2,
    "frobenius_norm": lambda X: X.norm(),
    "eig_min": lambda X: (values := _spectrum(X)) and values[0],
    "eig_max": lambda X: (values := _spectrum(X)) and values[-1],
    "sigma_min": lambda X: (values := _spectrum(_gram(X))) and sp.sqrt(values[0]),
    "norm": lambda X: (values := _spectrum(_gram(X))) and sp.sqrt(values[-1]),
    # The eigenvalues of any other matrix are too long to be of use.
    "expm": lambda X: X.exp() if X.rows <= 2 or X.is_upper or X.is_lower else None,
}
"""Each takes explicit matrices, and gives None where it has no expression."""


def to_sympy(value: Any) -> Any:
    """Of a term or a lazy value. Variables become symbols of the same name, real or integer."""
    if isinstance(value, Real) and (exact := value.rational()) is not None:
        return sp.Rational(fraction(exact))
    done: dict[tuple[Node, tuple[Any, ...]], Any] = {}

    def visit(item: Any, bound: tuple[Any, ...]) -> Any:
        if not isinstance(item, Node):
            return item
        if (key := (item, bound if item.loose else ())) not in done:
            done[key] = _converted(item, bound, visit)
        return done[key]

    return visit(value if isinstance(value, Node) else lift(value, _rational_parts(value)), ())


def _rational_parts(value: Any) -> dict[int, Any]:
    """As `lift` takes them, so that det(A) becomes a number."""
    known = {}
    for part in value.descendants():
        if (exact := part.rational()) is not None:
            known[id(part)] = lift(constant(exact) if isinstance(part, Real) else from_exact(exact))
    return known


def _converted(item: Node, bound: tuple[Any, ...], visit: Callable[..., Any]) -> Any:
    args = item.args
    match item.op:
        case "number":
            return sp.Rational(args[0])
        case "bound":
            return bound[args[0]]
        case "named":
            return visit(args[2], bound)
        case "variable" if args[1] == "matrix":
            return sp.MatrixSymbol(args[0], visit(args[2], bound), visit(args[3], bound))
        case "variable":
            return sp.Function(args[0]) if args[1] == "function" else symbol(args[0], integer=args[1] == "integer")
        case "apply":
            return visit(args[0], bound)(*(visit(arg, bound) for arg in args[1:]))
        case "lambda":
            name, taken = item.hint, {x.args[0] for x in item.free} | {x.name for x in bound}
            while name in taken:
                name += "_"
            index = symbol(name, integer=args[0] == "integer")
            return sp.Lambda(index, visit(args[1], (index, *bound)))
    record, operands = record_of(item)
    assert record
    parts = [visit(operand, bound) for operand in operands]
    if item.op in _ALWAYS:
        return _ALWAYS[item.op](*parts)
    explicit = _all_explicit(item, parts) if item.op in _OF_FIXED_SIZE else None
    if explicit is not None and (made := _OF_FIXED_SIZE[item.op](*explicit)) is not None:
        return made
    call = sp.Function(record.name)(*parts)
    return _Unknown(call, visit(item.rows, bound), visit(item.columns, bound)) if isinstance(item, MatrixTerm) else call


def _all_explicit(item: Node, parts: list[Any]) -> list[Any] | None:
    matrices = [x for x in (item, *item.args) if isinstance(x, MatrixTerm)]
    if not all(isinstance(size, int) for X in matrices for size in X.shape):
        return None
    return [_explicit(part) if part.is_Matrix else part for part in parts]


class _Unknown(sp.MatrixExpr):  # type: ignore[misc]
    """A matrix that one of lticheck's functions gives: the call, the rows and the columns."""

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[1:]  # type: ignore[no-any-return]

    def _entry(self, i: Any, j: Any, **options: Any) -> Any:
        return sp.matrices.expressions.matexpr.MatrixElement(self, i, j)

    def _sympystr(self, printer: Any) -> str:
        return printer._print(self.args[0])  # type: ignore[no-any-return]

    _latex = _sympystr
