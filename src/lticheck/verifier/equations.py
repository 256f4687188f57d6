"""Functions of matrices, and matrix equations."""

from functools import reduce
from typing import Any

from .fields import field, matrix, number
from .limits import budget, require
from .matrices import Matrix, characteristic_polynomial, eye, inv, squared_length, trace
from .reals import ONE, ZERO, Interval, between, ceiling, divide, enclose, fit, minimum, sign, sqrt
from .spectra import least_eigenvalue_against, symmetric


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
