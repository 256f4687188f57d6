"""Hard pairs, and an exact test of sigma that shares nothing with the solver."""

import random
from types import SimpleNamespace

import pytest
from flint import fmpq, fmpq_mat


def build(rows, columns, entry):
    return fmpq_mat(rows, columns, [entry(i, j) for i in range(rows) for j in range(columns)])


def rotate(A, H, seed=0):
    """By two rational reflections, which leave the distance as it is."""
    dice, n = random.Random(seed), A.nrows()
    for _ in range(2):
        v = build(n, 1, lambda i, j: dice.randint(1, 9))
        U = build(n, n, lambda i, j: int(i == j)) - v * v.transpose() * 2 / (v.transpose() * v)[0, 0]
        A, H = U * A * U, U * H
    return A, H


def integrator(n, rho):
    return build(n, n, lambda i, j: rho * (j - i in (0, 1))), build(n, 1, lambda i, j: rho * (i == n - 1))


def nasty(seed):
    """Widely scaled, weakly coupled, defective or clustered; half are rotated, and some lie near 1e300 or 1e-300."""
    dice = random.Random(seed)
    n, r = dice.randint(2, 5), dice.choice([1, 1, 2])

    def plain():
        return fmpq(dice.randint(-999, 999) or 1, 1000)

    def wide(chance):
        return plain() * fmpq(10) ** (dice.randint(-12, 12) if dice.random() < chance else 0)

    def weak():
        return plain() / 10 ** dice.choice([0, 0, 1, 3, 6, 12])

    mode = dice.choice([0, 1, plain()])
    kinds = [
        lambda i, j: wide(1),
        lambda i, j: dice.choice([1, 1, -1]) + weak() if i == j else 0,
        lambda i, j: mode if i == j else weak() if i == j + 1 else 0,
        lambda i, j: mode if i == j else weak() if i == j + 1 else plain() if j > i else 0,
        lambda i, j: plain() if j >= i else weak() if i == j + 1 else 0,
    ]
    A = build(n, n, kinds[seed % 5])
    H = build(n, r, lambda i, j: wide(0.4) if i <= j or seed % 5 < 2 else 0)
    A, H = rotate(A, H, seed) if dice.random() < 0.5 else (A, H)
    scale = fmpq(10) ** dice.choice([0, 0, 300, -300])
    return A * scale, H * scale


def sigma_exceeds(A, H, x, y, level):
    """Whether sigma_min([A - (x + iy) I, H]) > level, by Sylvester's criterion on the real form."""
    n = A.nrows()
    identity = build(n, n, lambda i, j: int(i == j))
    shifted = A - identity * x
    real = shifted * shifted.transpose() + H * H.transpose() + identity * (y * y - level * level)
    imaginary = (A - A.transpose()) * y

    def entry(i, j):
        return real[i % n, j % n] if (i < n) == (j < n) else imaginary[i % n, j % n] * (1 if i >= n else -1)

    return all(build(k, k, entry).det() > 0 for k in range(1, 2 * n + 1))


@pytest.fixture(name="pairs")
def pairs_fixture():
    return SimpleNamespace(build=build, rotate=rotate, integrator=integrator, nasty=nasty)


@pytest.fixture(name="sigma_exceeds")
def sigma_exceeds_fixture():
    return sigma_exceeds
