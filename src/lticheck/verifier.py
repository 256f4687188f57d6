"""Re-check lticheck's certificates: python -I -S verifier.py FILE_OR_FOLDER...

This file stands alone and trusts nothing in a certificate. A number is a Fraction while it is rational and short, and
otherwise an Interval of two decimals, rounded outward. Exit status: 0 verified, 1 not verified, 2 unreadable.
"""

import argparse
import json
import math
import operator
import re
import sys
import threading
from collections.abc import Callable, Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import combinations, pairwise, permutations
from itertools import product as all_pairs
from pathlib import Path
from typing import Any

FORMAT = 2
MOST_BYTES, MOST_DIGITS, MOST_EXACT_BITS = 8_000_000, 5000, 200_000
MOST_WORK = 4_000_000  # A few seconds. Work is counted, not timed, so that all machines agree.
ZERO, ONE = Fraction(0), Fraction(1)
NAME = r"[^\W\d](\w|\.\w|\[\d+\]){0,99}"


class Refused(Exception):
    """The file is malformed, or beyond a limit."""


class Unproved(ArithmeticError):
    """A witness is wrong, a value does not exist, or the intervals are too wide to tell."""


def require(condition: object, cause: str, error: type[Exception] = Unproved) -> None:
    if not condition:
        raise error(cause)


def contexts(digits: int) -> list[Context]:
    return [Context(digits, rounding, MIN_EMIN, MAX_EMAX) for rounding in (ROUND_FLOOR, ROUND_CEILING)]


class Budget(threading.local):
    def start(self, digits: int, exact_bits: int) -> None:
        self.digits, self.exact_bits, self.work = digits, exact_bits, 0
        self.down, self.up = contexts(digits)
        self.step = 3 + digits // 60 + digits**2 // 15_000

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise Refused("it needs more work than the verifier's limit")


budget = Budget()

# ---- Numbers ----


class Interval:
    """Holds one real number. If that is algebraic, `size` may give a bound on its Weil height in bits, and the
    (root, degree) pairs that generate its field."""

    def __init__(self, low: Decimal, high: Decimal, size: Any = None) -> None:
        budget.spend(budget.step)
        self.low, self.high = low, high
        self.size = size if size and size[0] < 4 * MOST_DIGITS and len(size[1]) < 15 else None

    def __add__(self, other: Any) -> Any:
        y = enclose(other)
        return Interval(budget.down.add(self.low, y.low), budget.up.add(self.high, y.high), joint_size(self, y, 1))

    def __mul__(self, other: Any) -> Any:
        if other == 0:
            return ZERO
        y, down, up = enclose(other), budget.down.multiply, budget.up.multiply
        a, b, c, d = self.low, self.high, y.low, y.high
        low, high = min(down(a, c), down(a, d), down(b, c), down(b, d)), max(up(a, c), up(a, d), up(b, c), up(b, d))
        return Interval(low, high, joint_size(self, y, 0))

    def __neg__(self) -> Any:
        return Interval(self.high.copy_negate(), self.low.copy_negate(), self.size)

    def __abs__(self) -> Any:
        return maximum(maximum(self, -self), ZERO)

    __radd__, __rmul__ = __add__, __mul__


def joint_size(x: Interval, y: Interval, carry: int) -> Any:
    return x.size and y.size and (x.size[0] + y.size[0] + carry, x.size[1] | y.size[1])


def length(x: Fraction | int) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def enclose(x: Any) -> Interval:
    if isinstance(x, Interval):
        return x
    p, q, bits = x.numerator, x.denominator, length(x)
    if bits <= 4 * budget.digits + 2000:
        budget.spend(bits**2 // 200_000)
        return Interval(budget.down.divide(p, q), budget.up.divide(p, q), (bits, frozenset()))
    budget.spend(bits // 1000)
    cuts = [(k, max(0, k.bit_length() - 4 * budget.digits)) for k in (p, q)]  # Decimal(k) takes quadratic time.
    top, bottom = (between(k >> cut, (k >> cut) + (cut > 0)) * integer_power(enclose(2), cut) for k, cut in cuts)
    return enclose(divide(top, bottom))


def between(low: Any, high: Any, size: Any = None) -> Interval:
    return Interval(enclose(low).low, enclose(high).high, size)


def ceiling(x: Any) -> int:
    require((high := enclose(x).high).adjusted() < MOST_DIGITS or not high, "a number is too large")
    return math.ceil(high)


def fit(x: Any) -> Any:
    """Every result passes through here, which counts its cost and keeps it short."""
    if isinstance(x, Interval):
        return x
    bits = length(x)
    budget.spend(4 + bits // 64 + bits**2 // 250_000)
    return x if bits <= budget.exact_bits else enclose(x)


def sign(x: Any) -> int:
    low, high = (x.low, x.high) if isinstance(x, Interval) else (x, x)
    if low > 0 or high < 0 or low == high:
        return int(low > 0) - int(high < 0)
    # Liouville: a non-zero algebraic number of degree D and height h has modulus at least 2^(-D h).
    zeros = -1 - max(low.copy_abs(), high).adjusted()
    vanishes = x.size and 3 * zeros >= x.size[0] * math.prod(degree for _, degree in x.size[1])
    require(vanishes, "an interval is too wide to tell its sign")
    return 0


def total(terms: Iterable[Any]) -> Any:
    return reduce(lambda x, y: fit(x + y), terms, ZERO)


def subtract(x: Any, y: Any) -> Any:
    return ZERO if x is y else fit(x + -y)


def divide(x: Any, y: Any) -> Any:
    require(sign(y), "a division by zero")
    if isinstance(y, Interval):
        return x * Interval(budget.down.divide(1, y.high), budget.up.divide(1, y.low), y.size)
    return fit(x * (ONE / y))


def maximum(x: Any, y: Any) -> Any:
    if x is y:
        return x
    if not isinstance(x, Interval) and not isinstance(y, Interval):
        return max(x, y)
    a, b = enclose(x), enclose(y)
    if a.low >= b.high or b.low >= a.high:
        return x if a.low >= b.high else y
    return Interval(max(a.low, b.low), max(a.high, b.high), joint_size(a, b, 0))


def minimum(x: Any, y: Any) -> Any:
    larger = maximum(x, y)
    return y if larger is x else x if larger is y else -maximum(-x, -y)


def by_squaring(x: Any, k: int, result: Any, times: Callable[[Any, Any], Any]) -> Any:
    for bit in bin(k)[2:]:
        result = times(times(result, result), x) if bit == "1" else times(result, result)
    return result


def integer_power(x: Any, k: int) -> Any:
    x = divide(ONE, x) if k < 0 else x
    return by_squaring(x if k % 2 else abs(x), abs(k), ONE, lambda a, b: fit(a * b))


def increasing(name: str, x: Any) -> Interval:
    """The decimal module rounds exp, ln and sqrt to the nearest decimal, so its neighbours are bounds."""
    budget.spend(budget.step * (8 if name == "sqrt" else 30 + budget.digits // 2))
    x, down, up = enclose(x), budget.down, budget.up
    return Interval(down.next_minus(getattr(down, name)(x.low)), up.next_plus(getattr(up, name)(x.high)))


def exp(x: Any) -> Any:
    return ONE if x == 0 else maximum(increasing("exp", x), ZERO)


def log(x: Any) -> Any:
    require(sign(x) > 0, "the logarithm of a number that is not positive")
    return ZERO if x == 1 else increasing("ln", x)


def power(x: Any, y: Any) -> Any:
    if isinstance(y, Fraction) and y.denominator == 1:
        return integer_power(x, y.numerator)
    if y == 0.5 and isinstance(x, Fraction) and x >= 0:
        root = fit(Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator)))
        if root * root == x:
            return root
    base = enclose(x)
    if base.low <= 0:
        require((base.low == 0 or sign(x) == 0) and sign(y) > 0, "a fractional power of a negative number")
        if base.low < 0 or base.high == 0:
            return ZERO
        value = between(0, power(Interval(base.high, base.high), y))
    else:
        value = increasing("sqrt", x) if y == 0.5 else exp(y * log(x))
    if isinstance(value, Interval) and base.size and isinstance(y, Fraction):
        value.size = math.ceil(base.size[0] * abs(y)), base.size[1] | {(x, y.denominator)}
    return value


def sqrt(x: Any) -> Any:
    return power(x, ONE / 2)


def pi() -> Any:
    """Σ 2 k! / (2k + 1)!!, in integers. Each term is at most 2 too small, and under half of the one before."""
    scale = 16**budget.digits
    term, found, k = 2 * scale, 0, 0
    while term:
        budget.spend(1 + budget.digits // 500)
        found, k, term = found + term, k + 1, term * (k + 1) // (2 * k + 3)
    return between(Fraction(found, scale), Fraction(found + 2 * k + 4, scale))


def sin(x: Any) -> Any:
    """Taylor's series at the lower end. The first term left out bounds the rest, and the slope is at most 1."""
    x, turn = enclose(x), 2 * pi()
    if x.low == x.high == 0 or x.low.copy_abs() > 10**budget.digits:
        return ZERO if x.low == 0 else between(-1, 1)
    t = Interval(x.low, x.low) + turn * -round(budget.up.divide(x.low, turn.low))
    value, term, k = ZERO, t, 1
    while abs(term).high > budget.down.scaleb(abs(t).high, -budget.digits):
        value, term, k = value + term, term * t * t * Fraction(-1, (k + 1) * (k + 2)), k + 2
    return value + (abs(term) + (x + -x)) * between(-1, 1)


def whole(x: Any, least: float = -math.inf) -> int:
    require(isinstance(x, Fraction) and x.denominator == 1 and x >= least and length(x) < 2000, "a bad integer")
    return int(x)


def floor(x: Any) -> Fraction:
    below = Fraction(math.floor(x) if isinstance(x, Fraction) else ceiling(x))
    below -= sign(subtract(x, below)) < 0
    require(sign(subtract(x, below)) >= 0, "an interval is too wide to tell its integer part")
    return below


def binomial(s: int, m: int) -> Any:
    budget.spend(max(0, min(m, s - m)))
    return reduce(lambda x, i: divide(x * (s - i), i + 1), range(min(m, s - m)), ONE) if 0 <= m <= s else ZERO


def widened_float(value: Any, ulp: Any) -> Any:
    """A long float stands for any number within four ulps of it."""
    return value + maximum(ulp, divide(abs(value), 2**53)) * between(-1, 1) * Fraction("4.00001")


# ---- Matrices ----


class Matrix:
    def __init__(self, m: int, n: int, entry: Callable[[int, int], Any]) -> None:
        budget.spend(5 + (m + 1) * (n + 1))
        self.m, self.n, self.rows = m, n, [[entry(i, j) for j in range(n)] for i in range(m)]

    def __getitem__(self, at: tuple[int, int]) -> Any:
        require(at[0] < self.m and at[1] < self.n, "an index is out of range", Refused)
        return self.rows[at[0]][at[1]]

    def __add__(self, other: "Matrix") -> "Matrix":
        require((self.m, self.n) == (other.m, other.n), "the shapes in a sum differ", Refused)
        return Matrix(self.m, self.n, lambda i, j: fit(self.rows[i][j] + other.rows[i][j]))

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + other * -1

    def __mul__(self, x: Any) -> "Matrix":
        return Matrix(self.m, self.n, lambda i, j: fit(self.rows[i][j] * x))

    def __matmul__(self, other: "Matrix") -> "Matrix":
        require(self.n == other.m, "the shapes in a product do not fit", Refused)
        budget.spend(self.m * self.n * other.n // 4)
        rows, columns = [[(k, x) for k, x in enumerate(row) if x] for row in self.rows], other.T.rows
        return Matrix(self.m, other.n, lambda i, j: total(x * columns[j][k] for k, x in rows[i] if columns[j][k]))

    @property
    def T(self) -> "Matrix":
        return Matrix(self.n, self.m, lambda i, j: self.rows[j][i])

    def order(self) -> int:
        require(self.m == self.n > 0, "a square matrix is needed", Refused)
        return self.n

    def entries(self) -> list[Any]:
        return [x for row in self.rows for x in row]

    def is_exact(self) -> bool:
        return not any(isinstance(x, Interval) for x in self.entries())


def eye(n: int, x: Any = ONE) -> Matrix:
    return Matrix(n, n, lambda i, j: x if i == j else ZERO)


def assemble(m: int, n: int, *entries: Any) -> Matrix:
    require(len(entries) == m * n, "a matrix has the wrong number of entries", Refused)
    return Matrix(m, n, lambda i, j: entries[i * n + j])


def select(X: Matrix, rows: Any, columns: Any) -> Matrix:
    return Matrix(len(rows), len(columns), lambda i, j: X[rows[i], columns[j]])


def vstack(*parts: Matrix) -> Matrix:
    require(len({X.n for X in parts}) == 1, "the blocks of a matrix do not line up", Refused)
    budget.spend(sum(X.m * (X.n + 1) for X in parts))
    return assemble(sum(X.m for X in parts), parts[0].n, *(x for X in parts for x in X.entries()))


def hstack(*parts: Matrix) -> Matrix:
    return vstack(*(X.T for X in parts)).T


def trace(X: Matrix) -> Any:
    return total(X[i, i] for i in range(X.order()))


def squared_length(X: Matrix) -> Any:
    return total(integer_power(x, 2) for x in X.entries())


def eliminate(X: Matrix, width: int) -> tuple[list[list[Any]], list[int], Any]:
    """Gauss-Jordan on the first `width` columns: the non-zero rows, their pivots' columns and the pivots' product."""
    done: list[list[Any]] = []
    waiting, columns, product = list(X.rows), list[int](), ONE
    while waiting and len(done) < width:
        row = waiting.pop(0)
        j = max(range(width), key=lambda j: abs(enclose(row[j])).low)
        if sign(row[j]) or any(map(sign, row[:width])):
            product, factor = fit(product * row[j]), divide(ONE, row[j])
            row = [ONE if k == j else fit(x * factor) for k, x in enumerate(row)]
            done, waiting = ([cleared(other, row, j) for other in rows] for rows in (done, waiting))
            done, columns = [*done, row], [*columns, j]
    return done, columns, product


def cleared(other: list[Any], row: list[Any], j: int) -> list[Any]:
    """`other`, less the multiple of `row` that clears its entry j. Needs row[j] = 1."""
    factor = -other[j]
    budget.spend(2 + len(row) // 4)
    return [ZERO if k == j else fit(x + factor * row[k]) if factor and row[k] else x for k, x in enumerate(other)]


def inv(X: Matrix) -> Matrix:
    rows, columns, _ = eliminate(hstack(X, eye(X.m)), X.n)
    require(len(rows) == X.m == X.n, "the inverse of a singular matrix")
    return Matrix(X.n, X.n, lambda i, j: rows[columns.index(i)][X.n + j])


def pinv(X: Matrix) -> Matrix:
    rows, columns, _ = eliminate(X, X.n)
    if len(rows) in (X.m, X.n):
        return inv(X) if X.m == X.n else X.T @ inv(X @ X.T) if X.m < X.n else inv(X.T @ X) @ X.T
    return pinv(Matrix(len(rows), X.n, lambda i, j: rows[i][j])) @ pinv(select(X, range(X.m), columns))


def det(X: Matrix) -> Any:
    try:
        _, columns, product = eliminate(X, X.order())
    except Unproved:
        return characteristic_polynomial(X * -1)[0]
    return product * (-1) ** sum(a > b for a, b in combinations(columns, 2)) if len(columns) == X.n else ZERO


def characteristic_polynomial(X: Matrix) -> list[Any]:
    """By Faddeev and LeVerrier, with the constant term first."""
    coefficients, M = [ONE], eye(X.order(), ZERO)
    for k in range(1, X.n + 1):
        M = X @ (M + eye(X.n, coefficients[0]))
        coefficients.insert(0, divide(trace(M), -k))
    return coefficients


# ---- Spectra: the certificate gives bounds, and exact tests confirm them ----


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


# ---- Functions of matrices, and matrix equations ----


def frobenius(X: Matrix) -> Any:
    """An upper bound on that norm."""
    return ZERO if (high := enclose(squared_length(X)).high) == 0 else sqrt(Interval(high, high))


def within(X: Matrix, error: Any) -> Matrix:
    spread = error * between(-1, 1)
    return X + Matrix(X.m, X.n, lambda i, j: spread)


def kron(X: Matrix, Y: Matrix) -> Matrix:
    return Matrix(X.m * Y.m, X.n * Y.n, lambda i, j: fit(X[i // Y.m, j // Y.n] * Y[i % Y.m, j % Y.n]))


def expm(X: Matrix) -> Matrix:
    """Taylor's series and squaring. With ‖X‖ ≤ 1/256, the last term bounds all that follow."""
    nilpotent = X.is_exact() and trace(X) == 0 and not any(characteristic_polynomial(X)[:-1])
    halvings = 0 if nilpotent else ceiling(frobenius(X)).bit_length() + 8
    X = X if nilpotent else X * enclose(ONE / 2**halvings)
    result, term, k, small = eye(X.order()), X, 1, budget.up.scaleb(1, -2 * budget.digits)
    while any(term.entries()) and (nilpotent or enclose(squared_length(term)).high > small):
        result, k, term = result + term, k + 1, term @ X * (ONE / (k + 1))
    return reduce(lambda E, _: E @ E, range(halvings), within(result + term, frobenius(term)))


def guessed(witness: Any) -> Matrix:
    """A symmetric matrix. Unless it is said to be exact, intervals are cheaper than its long fractions."""
    X = symmetric(matrix(field(witness, "solution", list)))
    return X if field(witness, "exact", bool) else X * enclose(1)


def sqrtm(X: Matrix, witness: Any) -> Matrix:
    """If S ⪰ floor ≥ 0 and r ≥ ‖X - S²‖, the root is within √r of S, and within r / floor."""
    X, S, floor = symmetric(X), guessed(witness), number(field(witness, "floor", str))
    require(least_eigenvalue_against(X, ZERO) >= 0, "the root of a matrix that is not semidefinite")
    require(sign(floor) >= 0 and least_eigenvalue_against(S, floor) >= 0, "the witness is not semidefinite")
    r = frobenius(X - S @ S)
    return within(S, minimum(sqrt(r), divide(r, floor)) if sign(floor) else sqrt(r))


def lyapunov(discrete: bool, A: Matrix, Q: Matrix) -> Matrix:
    """X - Aᵏ X A'ᵏ, or X (-A')ᵏ - Aᵏ X, is a known sum. Cayley and Hamilton's theorem then removes the powers of A."""
    Q, (first, *coefficients) = symmetric(Q), characteristic_polynomial(A)
    known, found, divisor, P = Q * 0, Q * 0, eye(A.n, first), eye(A.n)
    for c in coefficients:
        if discrete:
            known = Q + A @ known @ A.T
            found, divisor = found @ A.T + known * c, divisor @ A.T + eye(A.n, c)
        else:
            known, P = A @ known + Q @ P, P @ A.T * -1
            found, divisor = found + known * c, divisor + P * c
    return found @ inv(divisor)


def riccati(discrete: bool, A: Matrix, B: Matrix, Q: Matrix, R: Matrix, S: Matrix, witness: Any) -> Matrix:
    """At the witness X, let F be the closed loop, and P ≻ 0 solve its Lyapunov equation for I, with κ ≥ ‖P‖.

    X + E is a solution if E = residual + F' E (I + G E)⁻¹ F, or F' E + E F - E G E + residual = 0. Under the last
    test, Brouwer's theorem gives one with ‖E‖ ≤ 2 κ ‖residual‖, and P shows that its closed loop is stable.
    """
    X, Q, R = guessed(witness), symmetric(Q), symmetric(R)
    require(least_eigenvalue_against(R, ZERO) >= 0, "R is not semidefinite")
    weight, cross = (R + B.T @ X @ B, B.T @ X @ A + S.T) if discrete else (R, B.T @ X + S.T)
    gain = (inverse := inv(weight)) @ cross
    F, residual = A - B @ gain, Q + (A.T @ X @ A - X if discrete else A.T @ X + X @ A) - cross.T @ gain
    P = lyapunov(discrete, F.T * enclose(1), eye(A.order()))
    require(least_eigenvalue_against(P, ZERO) > 0, "the witness does not stabilise")
    error = 2 * frobenius(P) * frobenius(residual)
    drift = 4 * frobenius(B @ inverse @ B.T) * error * frobenius(P)  # In discrete time, P ⪰ I.
    require(sign(drift * (squared_length(F) + 1 if discrete else 1) + -1) < 0, "the witness is too far from a solution")
    return within(X, error)


def require_stable(discrete: bool, A: Matrix) -> Matrix:
    p = characteristic_polynomial(A)
    require((radius_against(p, ONE) if discrete else abscissa_against(p, ZERO)) < 0, "A is not stable")
    return A


def hankel_singular_value(discrete: bool, A: Matrix, B: Matrix, C: Matrix, i: int, witness: Any) -> Any:
    A, B, C = (cheaply(X, witness) for X in (require_stable(discrete, A), B, C))
    return root_of_ordered(lyapunov(discrete, A, B @ B.T) @ lyapunov(discrete, A.T, C.T @ C), i, witness)


def norm_against(X: Matrix, square: Any) -> int:
    """The sign of ‖X‖² - square."""
    return -least_eigenvalue_against(small_gram(X) * -1, -square)


def is_positive_from_zero(p: list[Any]) -> bool:
    """By Sturm's theorem, for a monic p."""
    chain = [p, [k * c for k, c in enumerate(p)][1:]]
    while len(divisor := chain[-1]) > 1:
        rest = chain[-2]
        while rest and (len(rest) >= len(divisor) or not sign(rest[-1])):
            factor, padded = divide(rest[-1], divisor[-1]), [ZERO] * (len(rest) - len(divisor)) + divisor
            rest = [subtract(a, factor * b) for a, b in zip(rest[:-1], padded, strict=False)]
        if not rest:
            break
        chain.append([divide(c, -abs(rest[-1])) for c in rest])
    return len(p) == 1 or (sign(p[0]) > 0 and len({sign_changes(q[end] for q in chain) for end in (0, -1)}) == 1)


def hinf_norm(discrete: bool, A: Matrix, B: Matrix, C: Matrix, D: Matrix, witness: Any) -> Any:
    """One frequency gives the lower bound. Above ‖D‖, a gain equals a level only where its Hamiltonian has iω."""
    require_stable(discrete, A)
    if not any((C @ controllability_matrix(A, B, A.n)).entries() + D.entries()) and (D.m, D.n) == (C.m, B.n):
        return ZERO
    if discrete:  # z = (1 + s) / (1 - s).
        N = inv(A + eye(A.n))
        A, B, C, D = eye(A.n) - N * 2, N @ B * 2, C @ N, D - C @ N @ B
    low, high = (number(field(witness, end, str)) for end in ("lower", "upper"))
    response = D
    if field(witness, "frequency", str) != "infinity":
        w = number(witness["frequency"]) * (ONE if low == high else enclose(1))
        X = inv(A @ A + eye(A.n, w * w)) @ B
        real, imaginary = D - C @ A @ X, C @ X * -w
        response = vstack(hstack(real, imaginary * -1), hstack(imaginary, real))
    require(norm_against(response, low * low) >= 0, "the lower bound does not hold")
    if low == high and response is D:  # Under s → 1 / s, a peak at infinity moves to zero.
        A, B, C, D = (N := inv(A)), N @ B, C @ N * -1, D - C @ N @ B
    require(sign(high) > 0 > norm_against(D, high * high), "the upper bound does not hold")
    N = inv(cheaply(eye(B.n, high * high), witness) - D.T @ D)
    F = A + B @ N @ D.T @ C
    Z = vstack(hstack(F, B @ N @ B.T), hstack(C.T @ (C + D @ N @ D.T @ C) * -1, F.T * -1))
    p = [c * (-1) ** (A.n - k) for k, c in enumerate(characteristic_polynomial(Z)[::2])]  # In ω².
    while p[0] == 0:  # The gain may reach the level at ω = 0.
        p = p[1:]
    # The coefficients' lower ends give a polynomial below it.
    lowest = [number(str(c.low).lower()) if isinstance(c, Interval) else c for c in p[:-1]]
    require(is_positive_from_zero([*lowest, ONE]), "the upper bound does not hold")
    return between(low, high)


def transient(A: Matrix, rho: Any, witness: Any) -> Any:
    """With M = A / ρ: once ‖Mᵏ‖ ≤ 1 for some k ≥ 1, no later power is larger than all before it."""
    require(sign(rho) > 0, "rho is not positive")
    powers = [eye(A.order()), A * divide(ONE, rho)]
    while norm_against(powers[-1], ONE) > 0:
        k = len(powers)
        powers.append(powers[k // 2] @ powers[k - k // 2] * (ONE if k < 2 * A.n else enclose(1)))
    return ONE if len(powers) == 2 else sqrt(witnessed(lambda x: max(norm_against(P, x) for P in powers[:-1]), witness))


# ---- Control ----


def controllability_matrix(A: Matrix, H: Matrix, k: int) -> Matrix:
    budget.spend(k * (H.m + 1) * (H.n + 1))
    blocks = [H]
    while len(blocks) < k:
        blocks.append(A @ blocks[-1])
    return hstack(*blocks) if k else select(H, range(H.m), [])


def gramian(A: Matrix, H: Matrix, k: int, accumulated: bool = False) -> Matrix:
    """Γ_k, or the sum of Γ_j over j < k, by doubling m with P = A^m."""
    first, m, P, G, energy = H @ H.T, 0, eye(A.order()), eye(A.n, ZERO), eye(A.n, ZERO)
    for bit in bin(k)[2:]:
        energy = energy + G * m + P @ energy @ P.T if accumulated else energy
        m, P, G = 2 * m, P @ P, G + P @ G @ P.T
        if bit == "1":
            energy = energy + G if accumulated else energy
            m, P, G = m + 1, A @ P, first + A @ G @ A.T
    return energy if accumulated else G


def infinite_gramian(A: Matrix, H: Matrix, witness: Any) -> Matrix:
    """‖P‖² = s < 1/2 for a power P of A shows that A is stable, and that the tail's norm is below 2 s ‖Γ_m‖."""
    P, G = A * enclose(1), H @ H.T
    while (s := enclose(squared_length(P))).high > budget.up.scaleb(1, -2 * budget.digits):
        P, G = P @ P, G + P @ G @ P.T
    if witness is None:
        tail = 2 * s * trace(G) * between(-1, 1)
        return G + Matrix(A.order(), A.n, lambda i, j: tail)
    X = matrix(field(witness, "solution", list))
    require(not any(map(sign, (A @ X @ A.T + H @ H.T + X * -1).entries())), "the witness is not the Gramian")
    return X


def dual(Q: Matrix) -> Matrix:
    """(Q'Q)⁻¹ Q', for orthogonal columns."""
    squares = [squared_length(select(Q, range(Q.m), [j])) for j in range(Q.n)]
    return Matrix(Q.n, Q.m, lambda i, j: divide(Q[j, i], squares[i]))


@lru_cache(maxsize=8)
def staircase(A: Matrix, H: Matrix) -> tuple[list[Matrix], Matrix]:
    """Block Arnoldi without normalising: a basis of each block, and the projector on what cannot be reached."""
    blocks, rest, missing, candidates = [], eye(A.order()), A.n, H
    while missing:
        found = []
        for j in range(candidates.n):
            if missing and sign(squared_length(q := rest @ select(candidates, range(candidates.m), [j]))):
                found.append(q)
                rest, missing = rest + q @ (dual(q) * -1), missing - 1
        if not found:
            break
        blocks.append(hstack(*found))
        candidates = A @ blocks[-1]
    return blocks, rest


def block_sizes(A: Matrix, H: Matrix) -> list[int]:
    return [Q.n for Q in staircase(A, H)[0]]


def controllability_index(A: Matrix, H: Matrix) -> Fraction:
    require(sum(sizes := block_sizes(A, H)) == A.n, "the index of a pair that is not controllable")
    return Fraction(len(sizes))


def staircase_basis(A: Matrix, H: Matrix) -> Matrix:
    blocks, rest = staircase(A, H)
    for _ in range(A.n - sum(Q.n for Q in blocks)):
        j = next(j for j in range(A.n) if sign(rest[j, j] * 2 * A.n + -1) >= 0)
        blocks = [*blocks, q := select(rest, range(A.n), [j])]
        rest += q @ (dual(q) * -1)
    return hstack(*blocks)


def unit_columns(X: Matrix) -> Matrix:
    lengths = [sqrt(squared_length(select(X, range(X.m), [j]))) for j in range(X.n)]
    return Matrix(X.m, X.n, lambda i, j: divide(X[i, j], lengths[j]))


def coupling(A: Matrix, H: Matrix, i: int, witness: Any) -> Any:
    Q = staircase(A, H)[0]
    require(i < len(Q), "the staircase form has no such block")
    drive = A @ Q[i - 1] @ dual(Q[i - 1]) @ A.T if i else H @ H.T
    return sqrt(maximum(least_eigenvalue(dual(Q[i]) @ drive @ Q[i], witness), ZERO))


def distance(A: Matrix, H: Matrix, witness: Any) -> Any:
    """The least σ_min([A - sI, H]) over complex s. Any s gives an upper bound; a cover of cells gives a lower one."""
    if A.order() == H.m == 1:
        return sqrt(squared_length(H))
    if witness is None:
        require(sum(block_sizes(A, H)) < A.n, "the pair is controllable, and its distance has no witness")
        return ZERO
    x, y, high, low = (number(field(witness, key, str)) for key in ("real", "imaginary", "upper", "lower"))
    B, Y, O = A + eye(A.n, -x), eye(A.n, y), H * 0
    M = vstack(hstack(B, Y, H, O), hstack(Y * -1, B, O, H))  # [A - sI, H] as a real matrix.
    require(sign(high) >= 0 >= least_eigenvalue_against(M @ M.T, high * high), "the upper bound does not hold")
    if low != 0:
        cells = [whole_plane(A, H, low, number(field(witness, "scale", str)))]
        for step in field(witness, "cover", str):
            require(cells and step in "xy.", "the cover is not a tree of cells")
            require(len(cells) * A.n < 6000, "the cover is nested too deeply", Refused)
            cell = cells.pop()
            require(step != "." or all(c > 0 for row in cell for c in row), "the lower bound is not shown on a cell")
            cells += [] if step == "." else halves(cell, step)
        require(not cells, "the cover leaves a cell out")
    return between(low, high)


def whole_plane(A: Matrix, H: Matrix, low: Any, scale: Any) -> list[list[int]]:
    """The Bernstein coefficients of p = det(M M* - L²), for M = [A - sI, H], in x = Re s and v = (Im s)².

    The pair is scaled and rounded to integers, and L makes up for that. Beyond |s| = R, σ_min(M) > L. Within, an
    eigenvalue of M M* cannot fall to L² unless p vanishes, and p is positive on a cell if all its coefficients are.
    """
    n, pair = A.n, hstack(A, H) * scale
    require(sign(scale) > 0, "the scale is not positive")
    rounded = Matrix(n, pair.n, lambda i, j: Fraction(ceiling(pair[i, j])))
    a, L = select(rounded, range(n), range(n)), ceiling(low * scale + sqrt(squared_length(pair + rounded * -1)))
    R, square = ceiling(sqrt(squared_length(a))) + abs(L) + 1, rounded @ rounded.T + eye(n, Fraction(-L * L))
    require(square.is_exact(), "the cover needs more exact bits")
    G, At, An = ([list(map(int, row)) for row in X.rows] for X in (square, a.T, a))

    def p(i: int, j: int) -> Any:
        """At (x + R) / 2R = i and v / R² = -j², where s and its conjugate become two real numbers."""
        s, conjugate = R * (2 * i - 1 + j), R * (2 * i - 1 - j)
        lines = [
            [g - s * x - conjugate * y for g, x, y in zip(*rows, strict=True)] for rows in zip(G, At, An, strict=True)
        ]
        for k in range(n):
            lines[k][k] += s * conjugate
        return fit(Fraction(integer_determinant(lines)))

    def interpolation(points: list[int]) -> Matrix:
        m = len(points) - 1
        return inv(Matrix(m + 1, m + 1, lambda i, k: math.comb(m, k) * points[i] ** k * (ONE - points[i]) ** (m - k)))

    values = Matrix(2 * n + 1, n + 1, p)
    B = interpolation(list(range(2 * n + 1))) @ values @ interpolation([-j * j for j in range(n + 1)]).T
    require(B.is_exact(), "the cover needs more exact bits")
    common = math.lcm(*(c.denominator for c in B.entries()))
    return [[int(c * common) for c in row] for row in B.rows]


def integer_determinant(rows: list[list[int]]) -> int:
    """By Bareiss's elimination, in which every division is exact."""
    parity, previous = 1, 1
    while rows:
        k = max(range(len(rows)), key=lambda k: abs(rows[k][0]))
        (pivot, *top), parity = rows.pop(k), parity * (-1) ** k
        if not pivot:
            return 0
        bits = max(abs(x) for x in (pivot, *top)).bit_length()
        budget.spend(5 + len(rows) + len(rows) ** 2 * (400 + bits) ** 2 // 400_000)
        rows = [[(pivot * x - first * y) // previous for x, y in zip(row, top, strict=True)] for first, *row in rows]
        previous = pivot
    return parity * previous


def halves(cell: list[Any], axis: str) -> list[list[Any]]:
    """De Casteljau's rule, times a power of two. The lower half comes last, so that it is taken first."""
    rows, lower, upper = list(zip(*cell, strict=True)) if axis == "y" else cell, [], list[Any]()
    bits = max(max(map(abs, row)) for row in rows).bit_length()
    budget.spend(20 + len(rows) * (len(rows) + 8) * len(rows[0]) * (1500 + bits) // 15_000)
    while rows:
        lower.append([c << (len(rows) - 1) for c in rows[0]])
        upper.insert(0, [c << (len(rows) - 1) for c in rows[-1]])
        rows = [list(map(operator.add, a, b)) for a, b in pairwise(rows)]
    return [list(zip(*half, strict=True)) if axis == "y" else half for half in (upper, lower)]


# ---- The certificate ----

# Operands, then the result. R: a real node, M: a matrix node, *: any more of the last, z: an integer, k: one that is
# not negative, l: a list of those, n: a number as text, w: the node's witness, which is stored apart. For z and k,
# {"node": position} stands for the value of a real node.
OPERATIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "constant": ("n R", lambda x: x),
    "float": ("nn R", widened_float),
    "E": (" R", lambda: exp(ONE)),
    "PI": (" R", pi),
    "add": ("RR R", operator.add),
    "subtract": ("RR R", subtract),
    "multiply": ("RR R", operator.mul),
    "divide": ("RR R", divide),
    "negate": ("R R", operator.neg),
    "abs": ("R R", abs),
    "integer_power": ("Rz R", integer_power),
    "power": ("RR R", power),
    "sqrt": ("R R", sqrt),
    "exp": ("R R", exp),
    "log": ("R R", log),
    "sin": ("R R", sin),
    "cos": ("R R", lambda x: ONE if x == 0 else sin(x + divide(pi(), 2))),
    "tanh": ("R R", lambda x: subtract(ONE, divide(2, exp(2 * x) + 1))),
    "maximum": ("RR R", maximum),
    "minimum": ("RR R", minimum),
    "floor": ("R R", floor),
    "binomial": ("RR R", lambda s, m: binomial(whole(s, 0), whole(m))),
    "rows": ("M R", lambda X: Fraction(X.m)),
    "columns": ("M R", lambda X: Fraction(X.n)),
    "eye": ("k M", eye),
    "zeros": ("kk M", lambda m, n: Matrix(m, n, lambda i, j: ZERO)),
    "matrix": ("kkn* M", assemble),
    "assemble": ("kkR* M", assemble),
    "matrix_add": ("MM M", operator.add),
    "matrix_subtract": ("MM M", operator.sub),
    "scale": ("MR M", operator.mul),
    "matmul": ("MM M", operator.matmul),
    "matrix_power": ("Mk M", lambda X, k: by_squaring(X, k, eye(X.order()), operator.matmul)),
    "transpose": ("M M", lambda X: X.T),
    "symmetric_part": ("M M", lambda X: (X + X.T) * (ONE / 2)),
    "select": ("Mll M", select),
    "vstack": ("M* M", vstack),
    "hstack": ("M* M", hstack),
    "inv": ("M M", inv),
    "pinv": ("M M", pinv),
    "entry": ("Mkk R", lambda X, i, j: X[i, j]),
    "det": ("M R", det),
    "trace": ("M R", trace),
    "rank": ("M R", lambda X: Fraction(len(eliminate(X, X.n)[1]))),
    "norm": ("Mw R", partial(singular_value, -1)),
    "sigma_min": ("Mw R", partial(singular_value, 1)),
    "eig_min": ("Mw R", eig_min),
    "spectral_radius": ("Mw R", spectral_radius),
    "controllability_matrix": ("MMk M", controllability_matrix),
    "gramian": ("MMk M", gramian),
    "accumulated_gramian": ("MMk M", partial(gramian, accumulated=True)),
    "infinite_gramian": ("MMw M", infinite_gramian),
    "controllable_dimension": ("MM R", lambda A, H: Fraction(sum(block_sizes(A, H)))),
    "controllability_index": ("MM R", controllability_index),
    "block_size": ("MMk R", lambda A, H, i: Fraction(sum(block_sizes(A, H)[i : i + 1]))),
    "staircase_basis": ("MM M", staircase_basis),
    "unit_columns": ("M M", unit_columns),
    "coupling": ("MMkw R", coupling),
    "distance": ("MMw R", distance),
    "unreachable": ("MM M", lambda A, B: staircase(A, B)[1]),
    "kron": ("MM M", kron),
    "eigenvalue": ("Mkw R", lambda X, i, witness: ordered_root(symmetric(X), X.n - 1 - i, witness)),
    "singular_value": ("Mkw R", lambda X, i, witness: root_of_ordered(small_gram(X), i, witness)),
    "spectral_abscissa": ("Mw R", spectral_abscissa),
    "expm": ("M M", expm),
    "sqrtm": ("Mw M", sqrtm),
    "dlyap": ("MM M", partial(lyapunov, True)),
    "lyap": ("MM M", partial(lyapunov, False)),
    "dare": ("MMMMMw M", partial(riccati, True)),
    "care": ("MMMMMw M", partial(riccati, False)),
    "hinf_norm": ("MMMMw R", partial(hinf_norm, True)),
    "continuous_hinf_norm": ("MMMMw R", partial(hinf_norm, False)),
    "hankel_singular_value": ("MMMkw R", partial(hankel_singular_value, True)),
    "continuous_hankel_singular_value": ("MMMkw R", partial(hankel_singular_value, False)),
    "transient": ("MRw R", transient),
}
NOTATION = {"add": "{} + {}", "subtract": "{} - {}", "multiply": "{} * {}", "divide": "{} / {}", "negate": "-{}"}
NOTATION |= {"matrix_add": "{} + {}", "matrix_subtract": "{} - {}", "scale": "{} * {}", "matmul": "{} @ {}"}
NOTATION |= dict.fromkeys(("power", "integer_power", "matrix_power"), "{} ** {}")
NOTATION |= {"transpose": "{}'", "entry": "{}[{}, {}]", "select": "{}[{}, {}]", "E": "exp(1)"}
NOTATION |= {"rows": "{}.shape[0]", "columns": "{}.shape[1]"}
TRUE_FOR = {"<=": (-1, 0), "<": (-1,), "==": (0,), "!=": (-1, 1)}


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
    return repr(text[:most]) + "..." * (len(text) > most) if type(text) is str else f"a JSON {type(text).__name__}"


def shown(x: Any) -> str:
    budget.spend(5)
    if isinstance(x, Matrix):
        rows = (f"[{', '.join(map(shown, row))}]" for row in x.rows)
        return f"eye({x.n})" if x.m == x.n > 1 and x.rows == eye(x.n).rows else f"[{', '.join(rows)}]"
    if not isinstance(x, Interval):
        return str(x) if length(x) <= 256 else shown(enclose(x))
    down, up = contexts(12)
    return f"<{down.plus(x.low):g} .. {up.plus(x.high):g}>"


class Graph:
    """The expression graph. Each node is [operation, *operands], and refers to earlier nodes by position."""

    def __init__(self, certificate: Any) -> None:
        require(1 <= field(certificate, "format", int) <= FORMAT, f"this verifier reads formats 1 to {FORMAT}", Refused)
        digits, exact_bits = field(certificate, "digits", int), field(certificate, "exact_bits", int)
        require(20 <= digits <= MOST_DIGITS and 64 <= exact_bits <= MOST_EXACT_BITS, "a bad precision", Refused)
        budget.start(digits, exact_bits)
        self.witnesses = field(certificate, "witnesses", dict)
        self.nodes: list[tuple[str, list[tuple[str, Any]]]] = []
        self.kinds: list[str] = []
        self.texts: list[str] = []
        self.values: dict[int, Any] = {}
        self.same: dict[Any, Interval] = {}
        self.inputs: list[str] = []
        self.definitions: dict[int, str] = {}
        for name, value in field(certificate, "inputs", dict).items():
            require(re.fullmatch(NAME, name), f"a bad input name, {quoted(name)}", Refused)
            self.values[len(self.nodes)] = value = matrix(value) if type(value) is list else number(value)
            name = name.encode("ascii", "backslashreplace").decode()  # A Cyrillic A must not pass for a Latin one.
            self.inputs.append(f"{name} = {shown(value)}")
            self.append("input", [], "M" if isinstance(value, Matrix) else "R", name)
        for node in field(certificate, "nodes", list):
            self.read(node)

    def append(self, name: str, operands: list[tuple[str, Any]], kind: str, text: str) -> None:
        budget.spend(20 + 2 * len(operands))
        if len(text) > 100:
            self.definitions[len(self.nodes)], text = text, f"#{len(self.nodes)}"
        self.nodes.append((name, operands))
        self.kinds.append(kind)
        self.texts.append(text)

    def read(self, node: Any) -> None:
        where = f"node {len(self.nodes)}"
        require(type(node) is list and node and type(node[0]) is str, f"{where} names no operation", Refused)
        require(node[0] in OPERATIONS, f"{where} has an unknown operation, {quoted(node[0], 40)}", Refused)
        name, *args = node
        codes, kind = OPERATIONS[name][0].replace("w", "").split(" ")
        codes = codes[:-2] + codes[-2] * (len(args) + 2 - len(codes)) if "*" in codes else codes
        require(len(codes) == len(args) and all(map(self.fits, codes, args)), f"{where} has bad operands", Refused)
        operands = [(code, number(arg) if code == "n" else arg) for code, arg in zip(codes, args, strict=True)]
        operands = [(code.upper(), x["node"]) if type(x) is dict else (code, x) for code, x in operands]
        texts = [self.texts[x] if code in "RMKZ" else str(x) for code, x in operands if code != "n"]
        if "n" in OPERATIONS[name][0]:
            require(all(code in "kn" for code, _ in operands), f"{where} has bad operands", Refused)
            text = "float" * (name == "float") + shown(OPERATIONS[name][1](*(x for _, x in operands)))
        elif name in NOTATION:
            text = NOTATION[name].format(*(text if is_atom(text) else f"({text})" for text in texts))
        else:
            text = f"{name}({', '.join(texts)})"
        self.append(name, operands, kind, text)

    def fits(self, code: str, arg: Any) -> bool:
        if code == "l":
            return type(arg) is list and all(type(item) is int and self.fits("k", item) for item in arg)
        if code in "RM":
            return type(arg) is int and 0 <= arg < len(self.kinds) and self.kinds[arg] == code
        if code in "kz" and type(arg) is dict:
            return self.fits("R", arg.get("node"))
        return code == "n" or (type(arg) is int and length(arg) < 2000 and (code == "z" or arg >= 0))

    def below(self, tops: Iterable[int], known: Any = ()) -> list[int]:
        found, waiting = set(), list(tops)
        while waiting:
            if (i := waiting.pop()) not in found and i not in known:
                found.add(i)
                budget.spend(2 + len(self.nodes[i][1]))
                waiting += [x for code, x in self.nodes[i][1] if code in "RMKZ"]
        return sorted(found)

    def operands(self, i: int) -> list[Any]:
        found = [(code, self.values[x] if code in "RMKZ" else x) for code, x in self.nodes[i][1]]
        return [whole(x, 0) if code == "K" else whole(x) if code == "Z" else x for code, x in found]

    def compute(self, i: int) -> Any:
        codes, function = OPERATIONS[self.nodes[i][0]]
        try:
            value = function(*self.operands(i), *([self.witnesses.get(str(i))] if "w" in codes else []))
        except ArithmeticError as cause:
            raise Unproved(f"{self.texts[i]}: {cause if type(cause) is Unproved else 'out of range'}") from None
        if isinstance(value, Interval) and function is not distance and ("w" in codes or "M" not in codes):
            key = function, *((x.n, *x.entries()) if isinstance(x, Matrix) else x for x in self.operands(i))
            return self.same.setdefault(key, value)  # One function of the same operands gives one number.
        return value if isinstance(value, Matrix) else fit(value)

    def sides(self, statement: Any) -> tuple[int, int]:
        left, right = statement.get("left"), statement.get("right")
        good = self.fits("R", left) and self.fits("R", right) and field(statement, "relation", str) in TRUE_FOR
        require(good, "a statement does not compare two real nodes", Refused)
        return left, right

    def text(self, statement: Any) -> str:
        return f" {statement.get('relation')} ".join([self.texts[side] for side in self.sides(statement)])

    def truth(self, statement: Any) -> bool:
        left, right = self.sides(statement)
        for i in self.below((left, right), self.values):
            self.values[i] = self.compute(i)
        return sign(subtract(self.values[left], self.values[right])) in TRUE_FOR[statement["relation"]]


def is_atom(text: str) -> bool:
    """Whether the text has no operator outside its brackets."""
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]|<[^<>]*>", "", text)) != text:
        text = shorter
    return not re.search(r"[ /-]", text)


SECTIONS = {"premises": "Premises, each true:", "decisions": "Decided on the way, each true:"}
SECTIONS |= {"conclusion": "The claim's conclusion, each alternative false:"}


def verify(certificate: Any) -> tuple[int, list[str]]:
    """The exit status, and the lines that say what was and was not verified. Raises Refused."""
    if type(certificate) is dict and "proof" in certificate:
        return verify_proof(certificate)
    graph = Graph(certificate)
    lines = [f"Quoted {key}: {quoted(field(certificate, key, str))}" for key in ("claim", "statement")]
    formula = field(certificate, "formula", list)[:10] if certificate["format"] > 1 else []
    lines += [f"Quoted formula: {quoted(line, 2000)}" for line in formula]
    lines += ["Inputs:", *(f"  {line}" for line in graph.inputs)] if graph.inputs else []
    require(field(certificate, "conclusion", list), "it has no conclusion", Refused)
    failed, skipped, used = 0, 0, list[int]()
    for section, title in SECTIONS.items():
        lines += [title] if field(certificate, section, list) else []
        for statement in certificate[section]:
            budget.spend(100)
            about = f"    {quoted(about)}" if (about := field(statement, "about", str)) else ""
            if "unchecked" in statement:
                text = f"{graph.text(statement)}{about}    " if "left" in statement else ""
                lines.append(f"  not checked: {text}{quoted(statement['unchecked'])}")
                used += graph.sides(statement) if text else ()
                skipped += 1
                continue
            left, right = graph.sides(statement)
            lines.append(f"  {graph.text(statement)}{about}")
            used += [left, right]
            try:
                holds = graph.truth(statement)
                require(holds != (section == "conclusion"), f"this is {str(holds).lower()}")
                if section == "conclusion":
                    x, y = graph.values[left], graph.values[right]
                    gap = subtract(x, y)
                    lines += [f"    left = {shown(x)}", f"    right = {shown(y)}", f"    left - right = {shown(gap)}"]
            except ArithmeticError as cause:
                lines.append(f"    FAILED: {cause}")
                failed += 1
    definitions = [f"  #{i} = {graph.definitions[i]}" for i in graph.below(used) if i in graph.definitions]
    lines += ["Where:", *definitions] if definitions else []
    gaps = [f"Not recorded, so not checked: {quoted(gap)}" for gap in field(certificate, "gaps", list)[:100]]
    notes = [f"Quoted note: {quoted(note)}" for note in field(certificate, "notes", list)[:100]]
    lines += [*gaps, *notes, "The verifier cannot know that these expressions are the author's claim: compare them."]
    if failed or skipped:
        verdict = f"FAILED: {failed} of the statements" if failed else f"INCOMPLETE: {skipped} not checked"
        return 1, [*lines, verdict]
    verdict = "VERIFIED IN PART: all that is recorded holds, but see what is not" if gaps else "VERIFIED"
    if certificate["format"] > 1 and field(certificate, "family", bool):
        verdict += " (one instance of a family only; the proof for the whole family is not in this file)"
    return 0, [*lines, verdict]


# ---- Automatic proofs ----

ANY_SIGN, NOT_NEGATIVE, POSITIVE, NULL = (frozenset(signs) for signs in ((-1, 0, 1), (0, 1), (1,), (0,)))
SIGNS = {"<=": NOT_NEGATIVE, "<": POSITIVE, "==": NULL, "!=": ANY_SIGN - NULL}
SIGNS |= {"psd_leq": NOT_NEGATIVE, "matrix_equal": NULL}


class Poly:
    """A number, or a matrix of some shape: a sum of monomials, each sorted scalar atoms and a word in matrices.

    The letter (atom, 1) is the transpose of (atom, 0). The empty word is 1 or an identity.
    """

    def __init__(self, terms: Iterable[tuple[Any, Fraction]], shape: Any = None) -> None:
        total: dict[Any, Fraction] = {}
        for monomial, weight in terms:
            budget.spend(1 + (len(monomial[0]) + len(monomial[1])) // 8 + length(weight) ** 2 // 500_000)
            total[monomial] = total[monomial] + weight if monomial in total else weight
        self.terms, self.shape = {monomial: weight for monomial, weight in total.items() if weight}, shape
        self.key = frozenset(self.terms.items()), shape and (shape[0].key, shape[1].key)

    def __add__(self, other: Any) -> "Poly":
        require(self.key[1] == poly(other).key[1], "sizes do not fit")
        return Poly([*self.terms.items(), *poly(other).terms.items()], self.shape)

    def __mul__(self, other: Any) -> "Poly":
        require(not (self.shape and (other := poly(other)).shape), "sizes do not fit")
        return self.product(poly(other), self.shape or poly(other).shape)

    def __matmul__(self, other: "Poly") -> "Poly":
        require(self.columns.key == other.rows.key, "sizes do not fit")
        return self.product(other, (self.rows, other.columns))

    def product(self, other: "Poly", shape: Any) -> "Poly":
        pairs = ((x, y) for x in self.terms.items() for y in other.terms.items())
        return Poly((((tuple(sorted(s + t)), v + w), a * b) for ((s, v), a), ((t, w), b) in pairs), shape)

    def __sub__(self, other: Any) -> "Poly":
        return self + poly(other) * -1

    @property
    def rows(self) -> "Poly":
        require(self.shape, "a number stands for a matrix")
        return self.shape[0]  # type: ignore[no-any-return]

    @property
    def columns(self) -> "Poly":
        return self.T.rows

    @property
    def T(self) -> "Poly":
        return Poly((((s, reversed_word(w)), c) for (s, w), c in self.terms.items()), self.shape and self.shape[::-1])

    def constant(self) -> Any:
        return None if self.shape or self.terms.keys() - {((), ())} else self.terms.get(((), ()), ZERO)


def poly(x: Any) -> Poly:
    return x if isinstance(x, Poly) else Poly([(((), ()), Fraction(x))])


def reversed_word(word: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple((atom, 1 - turned) for atom, turned in reversed(word))


def identity(n: Any) -> Poly:
    require(not poly(n).shape, "a matrix stands for a size")
    return Poly(poly(1).terms.items(), (poly(n), poly(n)))


def below(x: Any, y: Any, relation: str = "<=") -> tuple[Poly, frozenset[int]]:
    """A fact: the signs that y - x may have. For a matrix they are its quadratic form's, and NULL makes it zero."""
    return poly(y) - x, SIGNS[relation]


def equal(x: Any, y: Any) -> tuple[Poly, frozenset[int]]:
    return below(x, y, "==")


def semidefinite(X: Poly) -> tuple[Poly, frozenset[int]]:
    return below(X * 0, X)


class ProofCheck:
    """Replays laws and witnesses. A law is a list of rules, each some premises followed by what they imply."""

    def __init__(self, certificate: Any) -> None:
        budget.start(40, MOST_EXACT_BITS)
        self.atoms: dict[Any, int] = {}
        self.known: dict[Any, frozenset[int]] = {}
        self.rules: list[Any] = []
        self.nodes: list[Any] = []
        self.values: list[Any] = []
        for node in field(certificate, "terms", list):
            require(type(node) is list and node and type(node[0]) is str, "a term names no operation", Refused)
            first = {"number": len(node), "variable": 3}.get(node[0], 1)
            self.nodes.append((node[0], self.places(node[first:]), node[1:first]))
            self.values.append(self.value(node[0], [self.values[i] for i in node[first:]], *node[1:first]))

    def places(self, items: list[Any]) -> list[int]:
        budget.spend(10 + len(items))
        require(all(type(i) is int and 0 <= i < len(self.values) for i in items), "a bad reference", Refused)
        return items

    def atom(self, *key: Any, shape: Any = None) -> Poly:
        name = self.atoms.setdefault(tuple(x.key if isinstance(x, Poly) else x for x in key), len(self.atoms))
        return Poly([(((), ((name, 0),)) if shape else ((name,), ()), ONE)], shape)

    def of(self, op: str, *x: Any) -> Poly:
        return self.value(op, list(map(poly, x)))  # type: ignore[no-any-return]

    def value(self, op: str, x: list[Any], *labels: Any) -> Any:
        """A formula has no value of its own."""
        if op in (*SIGNS, "and", "or"):
            require(len(x) == 2 and all((y is None) == (op in ("and", "or")) for y in x), f"a bad {op}", Refused)
            require(op in ("and", "or") or bool((x[1] - x[0]).shape) == op[0].isalpha(), f"a bad {op}", Refused)
            return None
        require(op in TERM_OPERANDS, f"an unknown operation, {quoted(op, 40)}", Refused)
        kinds = "".join("?" if y is None else "M" if y.shape else "R" for y in x)
        require(re.fullmatch(TERM_OPERANDS[op], kinds), f"{op} has bad operands", Refused)
        if op in ("det", "inv", "trace", "eig_min", "eig_max", "spectral_radius", "matrix_power"):
            require(x[0].rows.key == x[0].columns.key, "sizes do not fit")
        if op in ARITHMETIC:
            return ARITHMETIC[op](*x)
        match op:
            case "number":
                require(len(labels) == 1 and type(value := number(labels[0])) is Fraction, "a bad number", Refused)
                return poly(value)
            case "variable":
                good = len(labels) == 2 and labels[1] in (("matrix",) if x else ("real", "integer"))
                require(good and type(labels[0]) is str and re.fullmatch(NAME, labels[0]), "a bad variable", Refused)
                require((op, labels[0]) not in self.atoms, f"two variables are called {quoted(labels[0])}", Refused)
                return self.atom(op, labels[0], shape=tuple(x) or None)
            case "/":
                return x[0] * (1 / divisor if (divisor := x[1].constant()) else self.atom(op, x[1]))
            case "**" | "matrix_power" if (k := x[1].constant()) is not None and k.denominator == 1 and abs(k) <= 32:
                require(k >= 0 or op == "**", "a negative power of a matrix")
                factors = [x[0] if k >= 0 else self.of("/", 1, x[0])] * abs(int(k))
                return (
                    reduce(operator.mul, factors, poly(1))
                    if op == "**"
                    else reduce(operator.matmul, factors, identity(x[0].rows))
                )
            case "abs" if x[0].constant() is not None:
                return poly(abs(x[0].constant()))
            case "trace":
                parts = (Poly([((s, ()), c)]) * self.trace(word, x[0].rows) for (s, word), c in x[0].terms.items())
                return Poly(term for part in parts for term in part.terms.items())
            case "element" if all(y.constant() == 1 for y in (*x[0].shape, *x[1:])):
                return self.of("trace", x[0])
        return self.atom(op, *x, shape=self.shape(op, x))

    def trace(self, word: tuple[Any, ...], size: Poly) -> Poly:
        budget.spend(len(word) ** 2 // 8)
        if word:
            return self.atom("trace", min(w[i:] + w[:i] for w in (word, reversed_word(word)) for i in range(len(w))))
        return size if (size.constant() or 0) > 0 else self.atom("trace", size)

    def shape(self, op: str, x: list[Poly]) -> Any:
        if op in ("hstack", "vstack", "embedded"):
            return self.blocks(op, x).shape
        if op == "injection":
            require(x[0].constant() in range(len(x) - 1), "no such block")
            return reduce(operator.add, x[1:]), x[1 + int(x[0].constant())]
        return x[0].T.shape if op in ("inv", "pinv", "matrix_power") else None

    def injections(self, *sizes: Any) -> list[Poly]:
        return [self.of("injection", k, *sizes) for k in range(len(sizes))] if len(sizes) > 1 else [identity(sizes[0])]

    def units(self, size: Poly) -> list[Poly]:
        require(size.constant() in range(1, 5), "only a small matrix of fixed size has entries")
        return self.injections(*[1] * int(size.constant()))

    def blocks(self, op: str, x: list[Poly]) -> Poly:
        grid = [x] if op == "hstack" else [[X] for X in x] if op == "vstack" else [[x[0], x[1] * -1], [x[1], x[0]]]
        lefts, rights = self.injections(*(row[0].rows for row in grid)), self.injections(*(X.columns for X in grid[0]))
        parts = (E @ X @ F.T for E, row in zip(lefts, grid, strict=True) for F, X in zip(rights, row, strict=True))
        return reduce(operator.add, parts)

    def definition(self, op: str, R: Poly, x: list[Poly]) -> list[Any]:
        of, X = self.of, x[0] if x else R
        match op:
            case "/":
                return [(below(0, x[1], "!="), equal(R * x[1], X))]
            case "sqrt":
                return [(below(0, X), fact) for fact in (equal(R * R, X), below(0, R))]
            case "abs":
                signs = [(below(0, X), equal(R, X)), (below(X, 0), equal(R, X * -1))]
                return [(equal(R * R, X * X),), (below(X, R),), (below(X * -1, R),), *signs]
            case "maximum" | "minimum":
                return [
                    (equal((R - X) * (R - x[1]), 0),),
                    *(((below(y, R) if op == "maximum" else below(R, y)),) for y in x),
                ]
            case "trace" if X.key == identity(X.rows).key:
                return [(below(0, X.rows), equal(R, X.rows))]
            case "inv":
                return [(below(0, of("det", X), "!="), equal(Y, identity(X.rows))) for Y in (R @ X, X @ R)]
            case "pinv":
                pairs = (X @ R @ X, X), (R @ X @ R, R), ((X @ R).T, X @ R), ((R @ X).T, R @ X)
                return [(equal(*pair),) for pair in pairs]
            case "norm":
                facts = [below(0, R), *(below(Y @ Y.T, identity(Y.rows) * R * R) for Y in (X, X.T))]
                if X.rows.key == X.columns.key:
                    facts += [below(X * sign, identity(X.rows) * R) for sign in (1, -1)]
                unit = [(below(1, X.rows), equal(R, 1))] if X.key == identity(X.rows).key else []
                return [*((fact,) for fact in facts), (equal(X, X * 0), equal(R, 0)), *unit]
            case "frobenius_norm":
                return [(equal(R * R, of("trace", X.T @ X)),), (below(0, R),)]
            case "sigma_min":
                bounds = [(below(Y.rows, Y.columns), below(identity(Y.rows) * R * R, Y @ Y.T)) for Y in (X, X.T)]
                return [(below(0, R),), *bounds]
            case "eig_min":
                return [(below(identity(X.rows) * R, X),)]
            case "eig_max":
                return [(equal(R, of("eig_min", X * -1) * -1),)]
            case "spectral_radius":
                return [(below(0, R),), (below(R, of("norm", X)),)]
            case "hstack" | "vstack" | "embedded":
                return [(*(below(0, size) for Y in x for size in Y.shape), equal(R, self.blocks(op, x)))]
            case "injection":
                parts = [of(op, k, *x[1:]) for k in range(len(x) - 1)]
                facts = [equal(R.T @ E, identity(R.columns) if E.key == R.key else R.T @ E * 0) for E in parts]
                facts += [equal(reduce(operator.add, (E @ E.T for E in parts)), identity(R.rows))]
                return [(*(below(0, size) for size in x[1:]), fact) for fact in facts]
            case "variable":
                places = all_pairs(enumerate(self.units(R.rows), 1), enumerate(self.units(R.columns), 1))
                return [
                    (equal(R, reduce(operator.add, (e @ f.T * of("element", R, i, j) for (i, e), (j, f) in places))),)
                ]
            case "element":
                places = all_pairs(enumerate(self.units(X.rows), 1), enumerate(self.units(X.columns), 1))
                return [
                    (equal(i, x[1]), equal(j, x[2]), equal(R, of("trace", e.T @ X @ f))) for (i, e), (j, f) in places
                ]
            case "det":
                terms = [
                    reduce(operator.mul, (of("element", X, i + 1, j + 1) for i, j in enumerate(order)))
                    * (-1) ** sum(i > j for i, j in combinations(order, 2))
                    for order in permutations(range(len(self.units(X.rows))))
                ]
                return [(equal(R, reduce(operator.add, terms)),)]
        raise Refused(f"no definition of {quoted(op, 40)} is known")

    def law(self, name: str, x: list[Poly]) -> list[Any]:
        of, norm = self.of, partial(self.of, "norm")
        subject: Any = name, "".join("M" if y.shape else "R" for y in x), *x
        match subject:
            case "norm-triangle", "MM", X, Y:
                return [(below(norm(X + Y), norm(X) + norm(Y)),)]
            case "norm-product", "MM", X, Y:
                return [(below(norm(X @ Y), norm(X) * norm(Y)),)]
            case "norm-scaled", "RM", c, X:
                return [(equal(norm(X * c), of("abs", c) * norm(X)),), (equal(norm(X.T), norm(X)),)]
            case "norm-least", "MRR", X, c, b:
                return [(below(X.T @ X * c, identity(X.columns) * b), below(c * norm(X) * norm(X), b))]
            case "norm-symmetric", "MR", X, b:
                return [(equal(X, X.T), *(below(X * s, identity(X.rows) * b) for s in (1, -1)), below(norm(X), b))]
            case "norm-of-row", "M", X:
                return [(equal(X.rows, 1), equal(norm(X) * norm(X), of("trace", X @ X.T)))]
            case "eigenvalue-greatest", "MR", X, b:
                return [(below(identity(X.rows) * b, X), below(b, of("eig_min", X)))]
            case "singular-value-greatest", "MR", X, b:
                least = of("sigma_min", X)
                return [(below(identity(Y.rows) * b, Y @ Y.T), below(b, least * least)) for Y in (X, X.T)]
            case "singular-value-weyl", "MM", X, Y:
                return [(below(of("sigma_min", X), of("sigma_min", Y) + norm(X - Y)),)]
            case "definite-invertible", "M", X:
                least = of("sigma_min", X)
                return [
                    (below(of("eig_min", X + X.T), least * 2),),
                    (below(0, least, "<"), below(0, of("det", X), "!=")),
                ]
            case "semidefinite-spectrum", "M", X:
                both, definite = (equal(X, X.T), semidefinite(X)), below(0, of("eig_min", X), "<")
                return [
                    (*both, below(X, identity(X.rows) * of("trace", X))),
                    (*both, below(0, of("det", X), "!="), definite),
                ]
            case "trace-of-product", "MM", X, Y:
                return [(equal(X, X.T), semidefinite(X), semidefinite(Y), below(0, of("trace", X @ Y)))]
            case "right-inverse", "MM", X, Y:
                return [(equal(X @ Y, identity(X.rows)), below(0, of("det", X), "!="))]
        raise Refused(f"no law {quoted(name, 40)} of these operands is known")

    def signs(self, value: Poly) -> frozenset[int]:
        if not value.terms or value.constant() is not None:
            return frozenset({sign(value.constant() or ZERO)}) & self.known.get(value.key, ANY_SIGN)
        return self.known.get(value.key, ANY_SIGN)

    def learn(self, value: Poly, signs: frozenset[int]) -> None:
        self.known[value.key] = self.signs(value) & signs
        if not value.shape or signs == NULL:
            self.known[(value * -1).key] = self.signs(value * -1) & frozenset(-s for s in signs)

    def fact(self, i: int) -> tuple[Poly, frozenset[int]]:
        op, parts, _ = self.nodes[i]
        require(op in SIGNS, "a step does not show a comparison", Refused)
        return self.values[parts[1]] - self.values[parts[0]], SIGNS[op]

    def holds(self, i: int) -> bool:
        budget.spend(5)
        op, parts, _ = self.nodes[i]
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, parts))
        return self.signs(self.fact(i)[0]) <= self.fact(i)[1]

    def visible(self, top: int) -> frozenset[int]:
        """The signs that can be read off from how a term is built."""
        inside, found = {top}, dict[int, frozenset[int]]()
        budget.spend(top // 8)
        for i in range(top, -1, -1):
            inside.update(self.nodes[i][1] if i in inside else ())
        for i in sorted(inside):
            (op, parts, _), signs = self.nodes[i], ANY_SIGN
            pairs = list(all_pairs(*(found[k] for k in parts))) if len(parts) == 2 else []
            if op in ("+", "matrix_add") and all(x * y >= 0 for x, y in pairs):
                signs = frozenset(x or y for x, y in pairs)
            elif op in ("*", "scale"):
                signs = frozenset(x * y for x, y in pairs if x == y or parts[0] != parts[1])
            elif op in ("transpose", "trace", "eye"):
                signs = NOT_NEGATIVE if op == "eye" else found[parts[0]]
            elif op == "matmul" and NULL in (found[parts[0]], found[parts[1]]):
                signs = NULL
            elif op == "matmul" and (left := self.nodes[parts[0]])[0] == op:
                signs = found[left[1][1]] if self.values[left[1][0]].key == self.values[parts[1]].T.key else signs
            given = self.signs(self.values[i])  # A quadratic form that vanishes does not make a matrix zero.
            found[i] = (
                signs & given if not self.values[i].shape or NULL in (signs, given) or given == ANY_SIGN else given
            )
        return found[top]

    def witness(self, goal: int, term: int) -> None:
        (gap, signs), value, before = self.fact(goal), self.values[term], dict(self.known)
        budget.spend(len(before) // 8)
        if gap.shape:
            rest = gap - value
            require(
                self.visible(term) <= signs and not (rest if signs == NULL else rest + rest.T).terms, "a wrong witness"
            )
        else:
            self.learn(gap, ANY_SIGN - signs)
            require(self.visible(term) <= POSITIVE and value.key == poly(0).key, "a wrong witness")
        self.known = before
        self.learn(gap, signs)

    def step(self, step: Any) -> None:
        require(type(step) is list and len(step) > 1 and type(step[0]) is str, "a step names no rule", Refused)
        name, places = step[0], self.places(step[1:])
        x = [self.values[i] for i in places]
        require(None not in x[name == "witness" :], "a formula stands for a term", Refused)
        op, operands = self.nodes[places[0]][0], [self.values[i] for i in self.nodes[places[0]][1]]
        if name == "witness" and len(x) == 2:
            self.witness(*places)
        elif name == "definition":
            self.rules += self.definition(op, x[0], operands)
        elif (
            name == "congruence" and len(x) == 2 and op == self.nodes[places[1]][0] and op not in ("variable", "number")
        ):
            others = [self.values[i] for i in self.nodes[places[1]][1]]
            require(len(others) == len(operands), "a bad congruence", Refused)
            self.rules.append((*map(equal, operands, others), equal(*x)))
        else:
            sizes = [below(1, size) for y in x for size in y.shape or ()]
            self.rules += [(*sizes, *rule) for rule in self.law(name, x)]
        while ready := [rule for rule in self.rules if all(self.signs(gap) <= signs for gap, signs in rule[:-1])]:
            self.rules = [rule for rule in self.rules if rule not in ready]
            for rule in ready:
                self.learn(*rule[-1])
        budget.spend(len(self.rules))

    def text(self, i: int, outermost: bool = True) -> str:
        budget.spend(200)
        op, parts, labels = self.nodes[i]
        if labels:
            return str(labels[0][:100].encode("ascii", "backslashreplace").decode())
        texts = [self.text(k, op not in PROOF_NOTATION) for k in parts]
        if op not in PROOF_NOTATION:
            return f"{op}({', '.join(texts)})"
        return ("{}" if outermost or op == "transpose" else "({})").format(PROOF_NOTATION[op].format(*texts))


ARITHMETIC: dict[str, Any] = {"+": operator.add, "-": operator.sub, "*": operator.mul, "negative": lambda x: x * -1}
ARITHMETIC |= {"matrix_add": operator.add, "matrix_subtract": operator.sub, "scale": operator.mul, "eye": identity}
ARITHMETIC |= {"matmul": operator.matmul, "transpose": lambda X: X.T, "zeros": lambda *shape: Poly([], shape)}
TERM_OPERANDS = dict.fromkeys(("+", "-", "*", "/", "**", "maximum", "minimum", "zeros"), "RR")
TERM_OPERANDS |= dict.fromkeys(("negative", "sqrt", "abs", "eye"), "R") | {"number": "", "variable": "(RR)?"}
TERM_OPERANDS |= dict.fromkeys(("matrix_add", "matrix_subtract", "matmul", "embedded"), "MM")
TERM_OPERANDS |= dict.fromkeys(("transpose", "trace", "det", "inv", "pinv", "norm", "sigma_min", "rank"), "M")
TERM_OPERANDS |= dict.fromkeys(("eig_min", "eig_max", "spectral_radius", "frobenius_norm"), "M") | {"element": "MRR"}
TERM_OPERANDS |= {"scale": "MR", "matrix_power": "MR", "injection": "R{3,17}", "hstack": "M{2,16}", "vstack": "M{2,16}"}
PROOF_NOTATION = {op: f"{{}} {op} {{}}" for op in ("+", "-", "*", "/", "**", "and", "or", *TRUE_FOR)}
PROOF_NOTATION |= {op: NOTATION[op] for op in ("matrix_add", "matrix_subtract", "scale", "matmul", "matrix_power")}
PROOF_NOTATION |= {"transpose": "{}'", "negative": "-{}", "matrix_equal": "{} == {}"}


def verify_proof(certificate: Any) -> tuple[int, list[str]]:
    require(field(certificate, "format", int) == FORMAT, f"this verifier reads proofs of format {FORMAT}", Refused)
    lines = [f"Quoted {key}: {quoted(field(certificate, key, str))}" for key in ("claim", "statement")]
    try:
        check = ProofCheck(certificate)
        *premises, goal = check.places([*field(certificate, "premises", list), field(certificate, "conclusion", int)])
        lines.append("For all:")
        for i, (op, shape, labels) in enumerate(check.nodes):
            size = " x ".join(map(check.text, shape)) if op == "variable" else ""
            lines += (
                [f"  {check.text(i)}: {size} real matrix" if size else f"  {check.text(i)}: {labels[1]}"]
                if op == "variable"
                else []
            )
        lines += ["With:", *(f"  {check.text(i)}" for i in premises)] * bool(premises)
        lines += ["It holds, wherever it is defined, that:", f"  {check.text(goal)}"]
        lines.append("The semidefinite order and eigenvalues are those of a matrix's symmetric part.")
        for i in premises:
            check.learn(*check.fact(i))
        for step in field(certificate, "proof", list):
            check.step(step)
        require(check.holds(goal), "the steps do not reach the conclusion")
    except Unproved as cause:
        return 1, [*lines, f"FAILED: {cause}"]
    except RecursionError:
        raise Refused("it is nested too deeply") from None
    return 0, [*lines, "The verifier cannot know that this is the author's claim: compare them.", "VERIFIED (a proof)"]


def verify_file(path: Path) -> tuple[int, list[str]]:
    try:
        require(not path.is_dir(), "the folder holds no .json file", Refused)
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        require(len(data) <= MOST_BYTES, f"it is longer than {MOST_BYTES:,} bytes", Refused)
        try:
            certificate = json.loads(data, parse_int=lambda text: int(text) if len(text) < 640 else None)
        except (ValueError, RecursionError) as cause:
            raise Refused(
                "it is nested too deeply" if type(cause) is RecursionError else f"not JSON: {cause}"
            ) from None
        return verify(certificate)
    except (Refused, OSError) as cause:
        return 2, [f"UNREADABLE: {cause}"]


def verify_paths(arguments: Iterable[str]) -> int:
    statuses = []
    for given in map(Path, arguments):
        for path in (given.is_dir() and sorted(given.glob("*.json"))) or [given]:
            status, lines = verify_file(path)
            text = "\n".join([f"Certificate {quoted(str(path))}", *lines, ""])
            print(text.encode(encoding := sys.stdout.encoding or "utf-8", "backslashreplace").decode(encoding))
            statuses.append(status)
    print(f"{statuses.count(0)} verified, {statuses.count(1)} not verified, {statuses.count(2)} unreadable")
    return max(statuses)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    sys.exit(verify_paths(parser.parse_args().paths))
