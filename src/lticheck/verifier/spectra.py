"""Spectra. The certificate gives bounds, and exact tests confirm them."""

import math
from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from .fields import field, number
from .limits import require
from .matrices import Matrix, characteristic_polynomial, cleared, eye, squared_length
from .reals import ONE, ZERO, between, divide, enclose, fit, integer_power, length, maximum, sign, sqrt


def least_eigenvalue_against(S: Matrix, x: Any) -> int:
    """The sign of λ_min(S) - x, by Schur complements. S is symmetric, up to a positive factor in each row."""
    rows = (S + eye(S.order(), -x)).rows
    while rows:
        diagonal = [enclose(row[i]) for i, row in enumerate(rows)]
        j = max(range(len(rows)), key=lambda j: diagonal[j].low)
        if any(d.high < 0 for d in diagonal):
            return -1
        if sign(rows[j][j]) == 0:
            return -1 if any(sign(x) for row in rows for x in row) else 0
        pivot = [divide(x, rows[j][j]) for x in rows[j]]
        rows = [[x for k, x in enumerate(cleared(row, pivot, j)) if k != j] for i, row in enumerate(rows) if i != j]
    return 1


def radius_against(p: list[Any], x: Any) -> int:
    """The sign of (the largest modulus of a root of p) - x, by Schur and Cohn's recursion."""
    if sign(x) <= 0:
        return int(sign(x) < 0 or any(map(sign, p[:-1])))
    p, result = [fit(c * integer_power(x, k)) for k, c in enumerate(p)], -1
    while len(p) > 1:
        p = [divide(c, p[-1]) for c in p]
        reduced = [fit(c + -p[0] * mirrored) for c, mirrored in zip(p, reversed(p), strict=True)][1:]
        if sign(reduced[-1]) > 0:
            p = reduced
        elif any(map(sign, reduced)):
            return 1
        else:  # p mirrors itself, so its roots lie on the circle exactly when none of its derivative's lies outside.
            p, result = [k * c for k, c in enumerate(p)][1:], 0
    return result


def witnessed(against: Callable[[Any], int], witness: Any, X: Matrix | None = None, degree: int = 0) -> Any:
    """The witness's interval, if it holds the value. Given X, that is an algebraic number made from its eigenvalues."""
    low, high = (number(field(witness, end, str)) for end in ("lower", "upper"))
    holds = against(low) == 0 if low == high else against(low) >= 0 >= against(high)
    require(holds, "the witness's bounds do not hold")
    if low == high or X is None or not X.is_exact():
        return low if low == high else between(low, high)
    # d times an eigenvalue is an algebraic integer, and no conjugate of it exceeds n d max |entry|.
    d = math.lcm(*{x.denominator for x in X.entries()}) if sum(map(length, X.entries())) < 10**5 else 0
    return between(low, high, d and (length(math.ceil(X.n * d * max(1, *map(abs, X.entries())))), {(X, degree)}))


def least_eigenvalue(S: Matrix, witness: Any) -> Any:
    return S[0, 0] if S.order() == 1 else witnessed(partial(least_eigenvalue_against, S), witness, S, S.n)


def symmetric(X: Matrix) -> Matrix:
    require(all(enclose(x).low <= 0 for x in (X - X.T).entries()), "a matrix is not symmetric")
    return (X + X.T) * (ONE / 2)


def eig_min(X: Matrix, witness: Any) -> Any:
    return least_eigenvalue(symmetric(X), witness)


def small_gram(X: Matrix) -> Matrix:
    return X @ X.T if X.m <= X.n else X.T @ X


def singular_value(side: int, X: Matrix, witness: Any) -> Any:
    """The least (side 1) or largest (side -1). The witness bounds the least eigenvalue of side times X X'."""
    if min(X.m, X.n) <= 1:
        return sqrt(squared_length(X))
    return sqrt(maximum(side * least_eigenvalue(small_gram(X) * side, witness), ZERO))


def is_triangular(X: Matrix) -> bool:
    return any(not any(x for i, row in enumerate(Y.rows) for x in row[:i]) for Y in (X, X.T))


def spectral_radius(X: Matrix, witness: Any) -> Any:
    if is_triangular(X):
        return reduce(maximum, (abs(X[i, i]) for i in range(X.order())))
    return maximum(witnessed(partial(radius_against, characteristic_polynomial(X)), witness, X, X.n**2), ZERO)


def shifted(p: list[Any], x: Any) -> list[Any]:
    """The coefficients of p(s + x)."""
    p = list(p)
    for i in range(len(p)):
        for k in reversed(range(i, len(p) - 1)):
            p[k] = fit(p[k] + x * p[k + 1])
    return p


def sign_changes(values: Iterable[Any]) -> int:
    return sum(a != b for a, b in pairwise(filter(None, map(sign, values))))


def is_exact(witness: Any) -> bool:
    return bool(field(witness, "lower", str) == field(witness, "upper", str))


def cheaply(X: Matrix, witness: Any) -> Matrix:
    """Only an exact value needs fractions, which grow long."""
    return X if is_exact(witness) else X * enclose(1)


def ordered_root(X: Matrix, larger: int, witness: Any) -> Any:
    """The eigenvalue with this many before it, from the largest on. All are real, so Descartes' rule counts them."""
    require(0 <= larger < X.order(), "there is no value at this index")
    p = characteristic_polynomial(cheaply(X, witness))

    def against(x: Any) -> int:
        above, at = sign_changes(q := shifted(p, x)), next(k for k, c in enumerate(q) if sign(c))
        return 1 if above > larger else -(above + at <= larger)

    return witnessed(against, witness, X, X.n)


def root_of_ordered(X: Matrix, i: int, witness: Any) -> Any:
    return sqrt(maximum(ordered_root(X, i, witness), ZERO))


def abscissa_against(p: list[Any], x: Any) -> int:
    """The sign of (the largest real part of a root) - x. s = x + 1 - 2 / (z + 1) takes the unit disc to its left."""
    q = [fit(c * (-2) ** k) for k, c in enumerate(shifted(p, x + 1))]
    return radius_against(shifted(q[::-1], ONE), ONE) if sign(q[0]) else 1


def spectral_abscissa(X: Matrix, witness: Any) -> Any:
    if is_triangular(X):
        return reduce(maximum, (X[i, i] for i in range(X.order())))
    return witnessed(partial(abscissa_against, characteristic_polynomial(X)), witness)
