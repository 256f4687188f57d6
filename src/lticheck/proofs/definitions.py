"""What the basic functions are, as formulas that a proof may use. Any other function's record says what it `satisfies`.

Each entry takes the function's own term, R, and then its operands.
"""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import permutations, product
from typing import Any

from lticheck.errors import Unproved
from lticheck.quantities import eig_min, eye, gramian, norm, trace
from lticheck.quantities.injections import injections
from lticheck.terms.binding import instance
from lticheck.terms.language import all_of, implies
from lticheck.terms.syntax import Formula, node, scalar, sort_of
from lticheck.terms.tree import record_of

MOST_ROWS = 4
"""Up to this size, a matrix of fixed size may be opened into its entries."""


def defining_property(item: Any) -> Formula:
    record, operands = record_of(item)
    if not (satisfies := property_of(item)):
        raise Unproved(f"nothing is known of {item}")
    needs = record.domain(*operands) if record and record.domain else True
    statement = all_of(satisfies(item, *operands))
    return statement if needs is True else implies(needs, statement)


def property_of(item: Any) -> Callable[..., Any] | None:
    record = record_of(item)[0]
    return DEFINITIONS.get(item.op) or (record.satisfies if record else None)


def is_small(X: Any) -> bool:
    return all(isinstance(size, int) and 1 <= size <= MOST_ROWS for size in X.shape)


def _total(terms: Iterable[Any]) -> Any:
    return reduce(operator.add, terms)


def _below(X: Any, Y: Any) -> Any:
    return node("psd_leq", X, Y)


def _norm(R: Any, X: Any) -> Any:
    squares = _below(X.T @ X, R**2 * eye(X.columns)) & _below(X @ X.T, R**2 * eye(X.rows))
    forms = [_below(X, R * eye(X.rows)), _below(-X, R * eye(X.rows))] if X.rows is X.columns else []
    return all_of(R >= 0, implies(X == 0, R == 0), squares, *forms, *[implies(X.rows >= 1, R == 1)] * (X.op == "eye"))


def _sigma_min(R: Any, X: Any) -> Any:
    wide = implies(X.rows <= X.columns, _below(R**2 * eye(X.rows), X @ X.T))
    return all_of(R >= 0, wide, implies(X.columns <= X.rows, _below(R**2 * eye(X.columns), X.T @ X)))


def _pseudo_inverse(R: Any, X: Any) -> Any:
    return all_of(X @ R @ X == X, R @ X @ R == R, (X @ R).T == X @ R, (R @ X).T == R @ X)


def _power(R: Any, x: Any, k: Any) -> Any:
    signs = implies(x > 0, R > 0) & implies(x >= 0, R >= 0)
    if sort_of(k) != "integer":
        return signs
    return all_of(signs, implies(k == 0, R == 1), implies(k >= 1, R == x * x ** (k - 1)))


def _matrix_power(R: Any, A: Any, k: Any) -> Any:
    earlier = A ** (k - 1)
    return implies(k == 0, R == eye(A.rows)) & implies(k >= 1, (R == A @ earlier) & (R == earlier @ A))


def _sum(R: Any, entry: Any, first: Any, last: Any, *shape: Any) -> Any:
    shorter = node(R.op, entry, first, last - 1, *shape)
    return implies(last < first, R == 0) & implies(first <= last, R == shorter + instance(entry, last))


def _gramian(R: Any, A: Any, H: Any, k: Any) -> Any:
    response = A ** (k - 1) @ H
    onward = R == gramian(A, H, k - 1) + response @ response.T
    return all_of(R == R.T, _below(0 * R, R), implies(k == 0, R == 0), implies(k >= 1, onward))


def _blocks(R: Any, grid: list[list[Any]]) -> Any:
    heights, widths = [row[0].rows for row in grid], [X.columns for X in grid[0]]
    lefts, rights = ([eye(x[0])] if len(x) == 1 else injections(*x) for x in (heights, widths))
    parts = (E @ X @ F.T for E, row in zip(lefts, grid, strict=True) for F, X in zip(rights, row, strict=True))
    return implies(all_of(*(size >= 0 for size in heights + widths)), R == _total(parts))


def _units(size: int) -> list[Any]:
    return injections(*[1] * size) if size > 1 else [eye(scalar(1))]


def _from_entries(R: Any, entry: Callable[[int, int], Any]) -> Any:
    if not is_small(R):
        return True
    lefts, rights = map(_units, R.shape)
    return R == _total(entry(i, j) * (e @ f.T) for i, e in enumerate(lefts) for j, f in enumerate(rights))


def _element(R: Any, X: Any, i: Any, j: Any) -> Any:
    if not is_small(X):
        return True
    places = product(*(enumerate(_units(size), 1) for size in X.shape))
    return all_of(*(implies((i == row) & (j == column), R == trace(e.T @ X @ f)) for (row, e), (column, f) in places))


def _determinant(R: Any, X: Any) -> Any:
    def signed(order: tuple[int, ...]) -> Any:
        sign = (-1) ** sum(x > y for place, x in enumerate(order) for y in order[place:])
        return reduce(operator.mul, (X.entry(i + 1, j + 1) for i, j in enumerate(order)), sign)

    return not is_small(X) or R == _total(map(signed, permutations(range(X.shape[0]))))


DEFINITIONS: dict[str, Callable[..., Any]] = {
    "/": lambda R, x, y: R * y == x,
    "E": lambda R: (R > Fraction("2.718281")) & (R < Fraction("2.718282")),
    "PI": lambda R: (R > Fraction("3.141592")) & (R < Fraction("3.141593")),
    "**": _power,
    "sqrt": lambda R, x: (R * R == x) & (R >= 0),
    "abs": lambda R, x: all_of(R * R == x * x, R >= x, R >= -x, implies(x >= 0, R == x), implies(x <= 0, R == -x)),
    "maximum": lambda R, x, y: all_of(R >= x, R >= y, (R - x) * (R - y) == 0),
    "minimum": lambda R, x, y: all_of(R <= x, R <= y, (R - x) * (R - y) == 0),
    "sum": _sum,
    "matrix_sum": _sum,
    "matrix_power": _matrix_power,
    "trace": lambda R, X: X.op != "eye" or implies(X.rows >= 0, R == X.rows),
    "inv": lambda R, X: (R @ X == eye(X.rows)) & (X @ R == eye(X.rows)),
    "rank": lambda R, X: implies((X.rows >= 0) & (X.columns >= 0), all_of(R >= 0, R <= X.rows, R <= X.columns)),
    "pinv": _pseudo_inverse,
    "norm": _norm,
    "frobenius_norm": lambda R, X: (R * R == trace(X.T @ X)) & (R >= 0),
    "sigma_min": _sigma_min,
    "eig_min": lambda R, X: _below(R * eye(X.rows), X),
    "eig_max": lambda R, X: R == -eig_min(-X),
    "spectral_radius": lambda R, X: (R >= 0) & (R <= norm(X)),
    "gramian": _gramian,
    "infinite_gramian": lambda R, A, H: all_of(R == R.T, _below(0 * R, R), A @ R @ A.T == R - H @ H.T),
    "controllability_matrix": lambda R, A, H, k: R @ R.T == gramian(A, H, k),
    "hstack": lambda R, *parts: _blocks(R, [list(parts)]),
    "vstack": lambda R, *parts: _blocks(R, [[part] for part in parts]),
    "embedded": lambda R, X, Y: _blocks(R, [[X, -Y], [Y, X]]),
    "variable": lambda R, *_: sort_of(R) != "matrix" or _from_entries(R, lambda i, j: R.entry(i + 1, j + 1)),
    "assemble": lambda R, rows, columns, *entries: _from_entries(R, lambda i, j: entries[i * columns + j]),
    "element": _element,
    "det": _determinant,
}
