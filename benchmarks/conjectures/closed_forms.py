"""Quantities from the literature on control and matrices, with their textbook formulas, and some with none known.

The answers only check what was derived. Each list was written before it was first tried.
"""

import math
from fractions import Fraction

import sympy as sp
from hypothesis import strategies as st

from lticheck import (
    block,
    care,
    controllability_matrix,
    dare,
    det,
    diag,
    distance_to_uncontrollability,
    dlyap,
    eig_max,
    eig_min,
    eigvalsh,
    expm,
    eye,
    gramian,
    h2_norm,
    hankel_singular_values,
    hinf_norm,
    inv,
    logdet,
    lyap,
    matrix,
    norm,
    pinv,
    sigma_min,
    spectral_abscissa,
    spectral_radius,
    sqrtm,
    trace,
)  # fmt: skip
from lticheck import shift_matrix as N
from lticheck import unit_vector as e
from lticheck.strategies import integers, reals

n, k, i, j = sp.symbols("n k i j", integer=True)
a, b, p, q, x, y = sp.symbols("a b p q x y", real=True)
pi, R = sp.pi, sp.Rational
UNIT, POSITIVE = reals(0, "9/10", exclude_low=True), reals("1/10", 5)
STRATEGIES = {
    "n": integers(2, search_to=8),
    "k": integers(1, search_to=14),
    "i": lambda n: st.integers(1, n),
    "a": UNIT,
    "b": UNIT,
    "p": POSITIVE,
    "q": POSITIVE,
    "x": reals(-3, 3),
    "y": reals("-9/10", "9/10"),
}
ONE = eye(1)


def J(n, diagonal):
    return diagonal * eye(n) + N(n)


def path(n):
    return 2 * eye(n) - N(n) - N(n).T


def ones(n):
    return matrix([1 for _ in range(n)])


def free_path(n):
    """The Laplacian of a path."""
    return path(n) - e(n, 1) @ e(n, 1).T - e(n, n) @ e(n, n).T


def ring(n):
    return path(n) - e(n, 1) @ e(n, n).T - e(n, n) @ e(n, 1).T


def correlations(n, a):
    """Kac, Murdock and Szegő's matrix."""
    return matrix([[a ** abs(i - j) for j in range(n)] for i in range(n)])


def hilbert(n):
    return matrix([[1 / (i + j + 1) for j in range(n)] for i in range(n)])


def riccati_iterate(k):
    cost = 1
    for _ in range(k):
        cost = 1 + cost - cost**2 / (1 + cost)
    return cost


def oscillator(damping):
    return matrix([[0, 1], [-1, -2 * damping]]), e(2, 2), e(2, 1).T


def fibonacci(m):
    return (((1 + sp.sqrt(5)) / 2) ** m - ((1 - sp.sqrt(5)) / 2) ** m) / sp.sqrt(5)


FIRST = {
    "accumulator-norm": (lambda n: norm(inv(eye(n) - N(n))), 1 / (2 * sp.sin(pi / (4 * n + 2)))),
    "jordan-norm": (lambda n, a: norm(a * J(n, 1)), 2 * a * sp.cos(pi / (2 * n + 1))),
    "path-condition": (lambda n: eig_max(path(n)) / eig_min(path(n)), sp.cot(pi / (2 * n + 2)) ** 2),
    "path-spectrum": (lambda n, i: eigvalsh(path(n))[i - 1], 2 - 2 * sp.cos(i * pi / (n + 1))),
    "fiedler-value": (lambda n, p: p * eigvalsh(free_path(n))[1], 2 * p * (1 - sp.cos(pi / n))),
    "green-function": (lambda n, i: inv(path(n))[i - 1, i - 1], i * (n + 1 - i) / (n + 1)),
    "kirchhoff-index": (lambda n: n * trace(pinv(free_path(n))), (n**3 - n) / 6),
    "ring-coherence": (lambda n: trace(pinv(ring(n + 1))) / (2 * n + 2), n * (n + 2) / (24 * (n + 1))),
    "ring-radius": (
        lambda n: eig_max(ring(n + 1)),
        sp.Piecewise((4, sp.Eq(sp.Mod(n, 2), 1)), (2 + 2 * sp.cos(pi / (n + 1)), True)),
    ),
    "spanning-trees": (lambda n: det((n + 1) * eye(n) - ones(n) @ ones(n).T), (n + 1) ** (n - 1)),
    "correlation-volume": (lambda n, y: det(correlations(n, y)), (1 - y**2) ** (n - 1)),
    "correlation-precision": (lambda n, a: trace(inv(correlations(n, a))), (n + (n - 2) * a**2) / (1 - a**2)),
    "correlation-entropy": (lambda n, a: logdet(correlations(n, a)), (n - 1) * sp.log(1 - a**2)),
    "hilbert-volume": (
        lambda n: det(hilbert(n)),
        sp.Product(1 / ((2 * j + 1) * sp.binomial(2 * j, j) ** 2), (j, 0, n - 1)),
    ),
    "hilbert-corner": (lambda n: inv(hilbert(n))[n - 1, n - 1], (2 * n - 1) * sp.binomial(2 * n - 2, n - 1) ** 2),
    "continuant": (
        lambda n, x: det(x * eye(n) + N(n) + N(n).T),
        sp.Sum((-1) ** j * sp.binomial(n - j, j) * x ** (n - 2 * j), (j, 0, sp.floor(n / 2))),
    ),
    "ladder-determinant": (lambda n: det(path(n) + eye(n)), fibonacci(2 * n + 2)),
    "riccati-iterate": (lambda k: riccati_iterate(k), fibonacci(2 * k + 2) / fibonacci(2 * k + 1)),
    "modal-variance": (
        lambda n: trace(lyap(-diag([i + 1 for i in range(n)]), ones(n) @ ones(n).T)),
        sp.Sum(1 / (2 * j), (j, 1, n)),
    ),
    "markov-return": (
        lambda k, a, b: (matrix([[1 - a, a], [b, 1 - b]]) ** k)[0, 0],
        (b + a * (1 - a - b) ** k) / (a + b),
    ),
    "shear-growth": (lambda k, p: norm(matrix([[1, p], [0, 1]]) ** k), (k * p + sp.sqrt(k**2 * p**2 + 4)) / 2),
    "scalar-gramian": (lambda k, x: gramian(x * ONE, ONE, k)[0, 0], sp.Sum(x ** (2 * j), (j, 0, k - 1))),
    "delay-line-energy": (lambda n, k: trace(gramian(N(n), e(n, n), k)), sp.Min(n, k)),
    "steering-energy": (lambda k: inv(gramian(J(2, 1), e(2, 2), k + 1))[0, 0], 12 / (k * (k + 1) * (k + 2))),
    "first-order-hankel": (lambda y, p: hankel_singular_values(y * ONE, p * ONE, ONE)[0], p / (1 - y**2)),
    "first-order-gain": (lambda y: hinf_norm(y * ONE, ONE, ONE), 1 / (1 - abs(y))),
    "moving-average-hankel": (
        lambda n: hankel_singular_values(N(n), e(n, n), ones(n).T)[0],
        1 / (2 * sp.sin(pi / (4 * n + 2))),
    ),
    "resonant-peak": (
        lambda p: hinf_norm(*oscillator(p), discrete=False),
        sp.Piecewise((1 / (2 * p * sp.sqrt(1 - p**2)), 2 * p**2 < 1), (1, True)),
    ),
    "decay-rate": (
        lambda p: spectral_abscissa(oscillator(p)[0]),
        sp.Piecewise((-p, p <= 1), (sp.sqrt(p**2 - 1) - p, True)),
    ),
    "double-integrator-gain": (lambda p, q: care(N(2), e(2, 2), diag([p, q]), ONE)[1, 1], sp.sqrt(q + 2 * sp.sqrt(p))),
    "butterworth-cost": (
        lambda n, q: care(N(n), e(n, n), q * e(n, 1) @ e(n, 1).T, ONE)[0, 0],
        q ** (1 - R(1, 2) / n) / sp.sin(pi / (2 * n)),
    ),
    "kalman-bucy": (lambda x, p, q: care(x * ONE, ONE, q * ONE, p * ONE)[0, 0], p * (x + sp.sqrt(x**2 + q / p))),
    "cheap-stabilisation": (
        lambda n, p: dare(J(n, 1 + p), e(n, n), 0 * eye(n), ONE)[n - 1, n - 1],
        (1 + p) ** (2 * n) - 1,
    ),
    "leaky-consensus": (
        lambda n, p: hinf_norm(-path(n) - p * eye(n), eye(n), eye(n), discrete=False),
        1 / (p + 2 - 2 * sp.cos(pi / (n + 1))),
    ),
    "second-order-variance": (
        lambda a, b: dlyap(matrix([[a + b, -a * b], [1, 0]]), e(2, 1) @ e(2, 1).T)[0, 0],
        (1 + a * b) / ((1 - a**2) * (1 - b**2) * (1 - a * b)),
    ),
    "cascade-norm": (
        lambda n, p: h2_norm(J(n, -p), e(n, n), e(n, 1).T, discrete=False),
        sp.sqrt(sp.binomial(2 * n - 2, n - 1) / (2 * p) ** (2 * n - 1)),
    ),
    "erlang-response": (lambda n, p: expm(p * J(n, -1))[0, n - 1], p ** (n - 1) * sp.exp(-p) / sp.factorial(n - 1)),
    "shifted-chain-distance": (
        lambda n, x, a: distance_to_uncontrollability(x * eye(n) + a * N(n), a * e(n, n)),
        a * sp.sin(pi / (n + 1)),
    ),
    "none:hilbert-norm": (lambda n: norm(hilbert(n)), None),
    "none:correlation-spectrum": (lambda n, a: eig_min(correlations(n, a)), None),
    "none:jordan-gap": (lambda n: sigma_min(J(n, Fraction(1, 2))), None),
    "none:chain-regulator": (lambda n: trace(dare(J(n, 1), e(n, n), eye(n), ONE)), None),
    "none:weak-input-distance": (lambda n: distance_to_uncontrollability(diag(list(range(n))), ones(n)), None),
    "none:transient-gramian": (lambda n, a: norm(gramian(J(n, a), e(n, n), math.inf)), None),
}


def birth_death(n, a):
    """A walk on n states that steps up with probability a and down otherwise, and is lost at both ends."""
    return eye(n) - a * N(n) - (1 - a) * N(n).T


def cauchy_gramian(n, p):
    return lyap(-diag([p + i for i in range(n)]), ones(n) @ ones(n).T)


def ramp(n):
    return matrix([[min(i, j) + 1 for j in range(n)] for i in range(n)])


def companion(a, b):
    return matrix([[a + b, -a * b], [1, 0]])


def masses(n, p, q):
    """Springs of stiffness p between unit masses, each damped by q."""
    return block([[0 * eye(n), eye(n)], [-p * path(n), -q * eye(n)]])


def lower(n):
    return block([[0 * eye(n)], [eye(n)]])


def upper(n):
    return block([[eye(n), 0 * eye(n)]])


SECOND = {
    "gamblers-ruin": (
        lambda n, a: a * inv(birth_death(n, a))[0, n - 1],
        a**n / sp.Sum(a**j * (1 - a) ** (n - j), (j, 0, n)),
    ),
    "cauchy-volume": (
        lambda n, p: det(cauchy_gramian(n, p)),
        sp.Product(sp.factorial(j) ** 2 / ((2 * p + 2 * j) * sp.RisingFactorial(2 * p + j, j) ** 2), (j, 0, n - 1)),
    ),
    "brownian-mode": (lambda n: eig_max(ramp(n)), 1 / (4 * sp.sin(pi / (4 * n + 2)) ** 2)),
    "mass-chain-energy": (
        lambda n, p, q: h2_norm(masses(n, p, q), lower(n), upper(n), discrete=False) ** 2,
        n * (n + 2) / (12 * p * q),
    ),
    "toeplitz-abscissa": (
        lambda n, x, a, b: spectral_abscissa(x * eye(n) + a * N(n) + b * N(n).T),
        x + 2 * sp.sqrt(a * b) * sp.cos(pi / (n + 1)),
    ),
    "signed-coupling": (lambda n, x: eig_max(eye(n) + x * (N(n) + N(n).T)), 1 + 2 * abs(x) * sp.cos(pi / (n + 1))),
    "numerical-radius": (lambda n, a: eig_max(J(n, a) + J(n, a).T) / 2, a + sp.cos(pi / (n + 1))),
    "difference-filter": (
        lambda n, a: norm((eye(n + 1) - a * N(n + 1))[:n, :]),
        sp.sqrt(1 + a**2 + 2 * a * sp.cos(pi / (n + 1))),
    ),
    "jacobi-rate": (lambda n, p: spectral_radius((N(n) + N(n).T) / (2 + p)), 2 * sp.cos(pi / (n + 1)) / (2 + p)),
    "biharmonic-gap": (lambda n: eig_min(path(n) @ path(n)), 16 * sp.sin(pi / (2 * n + 2)) ** 4),
    "path-energy": (lambda n: trace(sqrtm(path(n))), sp.cot(pi / (4 * n + 4)) - 1),
    "platoon-regulator": (
        lambda n: eig_min(care(0 * eye(n), eye(n), path(n), eye(n))),
        2 * sp.sin(pi / (2 * n + 2)),
    ),
    "butterworth-second-gain": (
        lambda n: care(N(n), e(n, n), e(n, 1) @ e(n, 1).T, ONE)[n - 2, n - 1],
        1 / (2 * sp.sin(pi / (2 * n)) ** 2),
    ),
    "two-modes": (lambda k, a, b: (companion(a, b) ** k)[0, 0], sp.Sum(a**j * b ** (k - j), (j, 0, k))),
    "jordan-power-energy": (
        lambda k, a: norm(J(2, a) ** k, "fro") ** 2,
        2 * a ** (2 * k) + k**2 * a ** (2 * k - 2),
    ),
    "jordan-finite-volume": (
        lambda k, a: det(gramian(J(2, a), e(2, 2), k)),
        ((1 - a ** (2 * k)) ** 2 - k**2 * a ** (2 * k - 2) * (1 - a**2) ** 2) / (1 - a**2) ** 4,
    ),
    "triple-integrator-volume": (
        lambda k: det(gramian(J(3, 1), e(3, 3), k)),
        k**3 * (k**2 - 1) ** 2 * (k**2 - 4) / 8640,
    ),
    "integrator-chain-entry": (
        lambda n, k: gramian(J(n, 1), e(n, n), k)[0, n - 1],
        sp.binomial(k, n),
    ),
    "cascade-trace": (
        lambda n, p: trace(lyap(J(n, -p), e(n, n) @ e(n, n).T)),
        sp.Sum(sp.binomial(2 * j, j) / (2 * p) ** (2 * j + 1), (j, 0, n - 1)),
    ),
    "cascade-covariance": (
        lambda n, i, p: lyap(J(n, -p), e(n, n) @ e(n, n).T)[0, i - 1],
        sp.binomial(2 * n - i - 1, n - 1) / (2 * p) ** (2 * n - i),
    ),
    "quarter-chain-variance": (
        lambda n: gramian(J(n, 1) / 4, e(n, n), math.inf)[0, 0],
        sp.Sum(sp.binomial(n - 1, j) ** 2 / 16**j, (j, 0, n - 1)) * 16**n / 15 ** (2 * n - 1),
    ),
    "chain-trace": (
        lambda n, a: trace(gramian(a * J(n, 1), e(n, n), math.inf)),
        sp.Sum(sp.binomial(i, j) ** 2 * a ** (2 * i + 2 * j) / (1 - a**2) ** (2 * i + 1), (j, 0, i), (i, 0, n - 1)),
    ),
    "resolvent-energy": (
        lambda n, a: norm(inv(eye(n) - a * N(n)), "fro") ** 2,
        sp.Sum((n - j) * a ** (2 * j), (j, 0, n - 1)),
    ),
    "vandermonde": (
        lambda n: det(controllability_matrix(diag([i + 1 for i in range(n)]), ones(n))),
        sp.Product(sp.factorial(j), (j, 0, n - 1)),
    ),
    "krylov-volume": (
        lambda n, a: abs(det(controllability_matrix(a * J(n, 1), a * e(n, n)))),
        a ** (n * (n + 1) / 2),
    ),
    "closed-walks": (lambda k: ((N(2 * k + 1) + N(2 * k + 1).T) ** (2 * k))[0, 0], sp.binomial(2 * k, k) / (k + 1)),
    "kalman-iterate": (
        lambda k, a, p: 1 / (a ** (2 * k) / p + gramian(a * ONE, ONE, k)[0, 0]),
        1 / (a ** (2 * k) / p + (1 - a ** (2 * k)) / (1 - a**2)),
    ),
    "second-hankel-value": (
        lambda a: hankel_singular_values(N(2), e(2, 2), matrix([[a, 1]]))[1],
        (sp.sqrt(1 + 4 * a**2) - 1) / 2,
    ),
    "double-pole-hankel": (
        lambda p: hankel_singular_values(J(2, -p), e(2, 2), e(2, 1).T, discrete=False)[0],
        (1 + sp.sqrt(2)) / (4 * p**2),
    ),
    "four-weights-riccati": (
        lambda x, a, p, q: dare(x * ONE, a * ONE, q * ONE, p * ONE)[0, 0],
        (p * (x**2 - 1) + a**2 * q + sp.sqrt((p * (x**2 - 1) + a**2 * q) ** 2 + 4 * a**2 * p * q)) / (2 * a**2),
    ),
    "expensive-control": (
        lambda x: dare((x + 5) / 4 * ONE, ONE, 0 * ONE, ONE)[0, 0] if x != -1 else 0,
        sp.Max((x + 5) ** 2 / 16 - 1, 0),
    ),
    "two-poles-gain": (lambda a, b: hinf_norm(diag([a, b]), eye(2), eye(2)), 1 / (1 - sp.Max(a, b))),
    "sampled-variance": (
        lambda p, q: expm(q * matrix([[p, 1], [0, -p]]))[0, 1],
        sp.sinh(p * q) / p,
    ),
    "two-state-distance": (
        lambda a, p: distance_to_uncontrollability(diag([a, -a]), p * eye(2)),
        p,
    ),
    "unequal-chain-distance": (
        lambda p: distance_to_uncontrollability(N(2), (p + 1) * e(2, 2)),
        sp.Piecewise((sp.sqrt((p + 1) ** 2 - (p + 1) ** 4 / 4), (p + 1) ** 2 < 2), (1, True)),
    ),
    "none:cauchy-spectrum": (lambda n, p: eig_min(cauchy_gramian(n, p)), None),
    "none:jordan-hankel": (lambda n: hankel_singular_values(J(n, 1) / 2, e(n, n), e(n, 1).T)[0], None),
    "none:power-norm": (lambda n, k: norm(J(n, 1) ** k), None),
    "none:prime-volume": (
        lambda n: det(matrix([[1 / (1 + i * i + j) + (i == j) for j in range(n)] for i in range(n)])),
        None,
    ),
    "none:quintic": (lambda a: eig_max(path(5) + a * diag([1, 0, 2, 0, 5])), None),
}


def chain(n, a):
    return a * J(n, 1)


def lqr_gain(A, B):
    return B.T @ care(A, B, eye(len(A)), ONE)


THIRD = {
    "scaled-input-distance": (
        lambda n, p: distance_to_uncontrollability(p * (N(n) - 2 * eye(n)), p * e(n, n)),
        p * sp.sin(pi / (n + 1)),
    ),
    "last-state-variance": (
        lambda n, k, a: gramian(chain(n, a), e(n, n), k)[n - 1, n - 1],
        (1 - a ** (2 * k)) / (1 - a**2),
    ),
    "first-state-variance": (
        lambda n, k, a: gramian(J(n, a), e(n, n), k)[0, 0],
        sp.Sum(sp.binomial(j, n - 1) ** 2 * a ** (2 * j - 2 * n + 2), (j, 0, k - 1)),
    ),
    "neighbour-covariance": (
        lambda n, a: gramian(J(n, a), e(n, n), math.inf)[0, 1],
        sp.Sum(sp.binomial(n - 1, j + 1) * sp.binomial(n - 2, j) * a ** (2 * j + 1), (j, 0, n - 2))
        / (1 - a**2) ** (2 * n - 2),
    ),
    "cascade-volume": (lambda n, p: det(lyap(J(n, -p), e(n, n) @ e(n, n).T)), (2 * p) ** -(n**2)),
    "chain-volume": (
        lambda n, a: det(gramian(chain(n, a), a * e(n, n), math.inf)),
        a ** (n * (n + 1)) / (1 - a**2) ** (n**2),
    ),
    "cascade-steering": (lambda n, p: inv(lyap(J(n, -p), e(n, n) @ e(n, n).T))[n - 1, n - 1], 2 * n * p),
    "chain-steering": (lambda n, a: inv(gramian(J(n, a), e(n, n), math.inf))[0, 0], (1 - a**2) ** (2 * n - 1)),
    "shift-hankel": (lambda n, a: hankel_singular_values(a * N(n), e(n, n), e(n, 1).T)[0], a ** (n - 1)),
    "cascade-gain": (
        lambda n, p, q: hinf_norm(q * N(n) - p * eye(n), e(n, n), e(n, 1).T, discrete=False),
        q ** (n - 1) / p**n,
    ),
    "grounded-gap": (lambda n: eig_min(path(n) - e(n, n) @ e(n, n).T), 4 * sp.sin(pi / (4 * n + 2)) ** 2),
    "grounded-coherence": (lambda n: trace(inv(path(n) - e(n, 1) @ e(n, 1).T)), n * (n + 1) / 2),
    "difference-gap": (lambda n, p: sigma_min(p * (eye(n) - N(n))), 2 * p * sp.sin(pi / (4 * n + 2))),
    "skew-radius": (
        lambda n, a, b: spectral_radius(a * eye(n) + b * (N(n) - N(n).T)),
        sp.sqrt(a**2 + 4 * b**2 * sp.cos(pi / (n + 1)) ** 2),
    ),
    "star-radius": (lambda n: eig_max(e(n, 1) @ ones(n).T + ones(n) @ e(n, 1).T), 1 + sp.sqrt(n)),
    "modal-radius": (lambda n, a, b: eig_max(a * eye(n) + b * ones(n) @ ones(n).T), a + n * b),
    "three-term-volume": (
        lambda n, a, b: det((a + b) * eye(n) + a * N(n) + b * N(n).T),
        sp.Sum(a**j * b ** (n - j), (j, 0, n)),
    ),
    "corner-of-inverse": (lambda n, p: inv(J(n, p))[0, n - 1], (-1) ** (n - 1) / p**n),
    "power-energy": (
        lambda n, a: norm(J(n + 1, a) ** n @ e(n + 1, n + 1)) ** 2,
        sp.Sum(sp.binomial(n, j) ** 2 * a ** (2 * j), (j, 0, n)),
    ),
    "third-order-energy": (
        lambda a, p, q: (
            h2_norm(matrix([[0, 1, 0], [0, 0, 1], [-a, -p - 1, -q - 1]]), e(3, 3), e(3, 1).T, discrete=False) ** 2
        ),
        (q + 1) / (2 * a * ((p + 1) * (q + 1) - a)),
    ),
    "oscillator-regulator": (
        lambda p: lqr_gain(matrix([[0, 1], [-p, 0]]), e(2, 2))[0, 1],
        sp.sqrt(1 - 2 * p + 2 * sp.sqrt(p**2 + 1)),
    ),
    "tracking-filter": (
        lambda q: dare(ONE, ONE, q * ONE, ONE)[0, 0] / (1 + dare(ONE, ONE, q * ONE, ONE)[0, 0]),
        (sp.sqrt(q**2 + 4 * q) - q) / 2,
    ),
    "delay-cost": (
        lambda n, a, q: dare(a * N(n), e(n, n), q * eye(n), ONE)[n - 1, n - 1],
        q * (1 - a ** (2 * n)) / (1 - a**2),
    ),
    "integrator-cost": (lambda n: care(N(n), e(n, n), eye(n), ONE)[n - 1, n - 1], sp.cot(pi / (2 * n + 2))),
    "double-integrator-excitation": (
        lambda k: eig_max(gramian(J(2, 1), e(2, 2), k)),
        k * (2 * k**2 - 3 * k + 7 + sp.sqrt((2 * k**2 - 3 * k + 7) ** 2 - 12 * (k**2 - 1))) / 12,
    ),
    "weighted-harmonic": (lambda n, p: trace(inv(diag([p + i for i in range(n)]))), sp.Sum(1 / (p + j), (j, 0, n - 1))),
    "modal-gramian-trace": (
        lambda n, a: trace(gramian(diag([a ** (i + 1) for i in range(n)]), ones(n), math.inf)),
        sp.Sum(1 / (1 - a ** (2 * j)), (j, 1, n)),
    ),
    "none:chain-distance": (lambda n, a: distance_to_uncontrollability(N(n), a * e(n, n) + e(n, 1)), None),
    "none:ramp-spectrum": (lambda n: eig_max(path(n) + diag(list(range(n)))), None),
    "none:horizon-excitation": (lambda k: eig_min(gramian(J(3, 1), e(3, 3), k + 2)), None),
}

SETS = {"first": FIRST, "second": SECOND, "third": THIRD}
