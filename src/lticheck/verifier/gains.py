"""The norms of systems, and the transient bound."""

from typing import Any

from .equations import lyapunov
from .fields import field, number
from .limits import require
from .matrices import Matrix, characteristic_polynomial, eye, hstack, inv, vstack
from .reachability import controllability_matrix
from .reals import ONE, ZERO, Interval, between, divide, enclose, sign, sqrt, subtract
from .spectra import (
    abscissa_against,
    cheaply,
    least_eigenvalue_against,
    radius_against,
    root_of_ordered,
    sign_changes,
    small_gram,
    witnessed,
)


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
