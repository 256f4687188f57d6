"""The hard conjectures as an expert would recode them for an optimiser, each at a size where it is known to fail.

Each takes free numbers of shape (batch, size), and gives a score that is positive where the claim fails.
"""

from itertools import combinations

import numpy as np

RECODED = {}


def recoded(id, size):
    return lambda function: RECODED.setdefault(id, (size, function))[1]


def squares(z, n):
    return z.reshape(len(z), -1, n, n).swapaxes(0, 1)


def gram(L):
    return L @ L.mT


def norm(X):
    return np.linalg.svd(X, compute_uv=False)[:, 0]


def radius(X):
    return abs(np.linalg.eigvals(X)).max(axis=1)


def trace(X):
    return np.einsum("bii->b", X)


def least_eigenvalue(X):
    return np.linalg.eigvalsh(X)[:, 0]


@recoded("commutator", 32)
def commutator(z):
    A, B = squares(z, 4)
    return trace(gram(A @ B - B @ A)) / (1.999 * trace(gram(A)) * trace(gram(B))) - 1


@recoded("largest-determinant", 36)
def largest_determinant(z):
    return np.linalg.det(np.sin(squares(z, 6)[0])) / 159 - 1


@recoded("cyclic-sum", 14)
def cyclic_sum(z):
    x = z * z
    return 7 - (x / (np.roll(x, -1, 1) + np.roll(x, -2, 1))).sum(axis=1)


@recoded("short-cycles", 8)
def short_cycles(z):
    A, B = squares(z, 2)
    cycles = A, B, A @ B, A @ A @ B, A @ B @ B, A @ A @ A @ B, A @ A @ B @ B, A @ B @ B @ B
    return np.min([radius(A @ A @ B @ A @ B) - 1.01, *(1 - radius(W) for W in cycles)], axis=0)


@recoded("ordered-squares", 8)
def ordered_squares(z):
    A, B = map(gram, squares(z, 2))
    margins = map(least_eigenvalue, (B - A, B - np.eye(2), 4 * np.eye(2) - B))
    return np.min([-least_eigenvalue(1.56 * B @ B - A @ A), *margins], axis=0)


@recoded("triple-trace", 27)
def triple_trace(z):
    A, B, C = map(gram, squares(z, 3))
    return -trace(A @ B @ C) / (trace(A) * trace(B) * trace(C)) - 0.1249


@recoded("least-triangle", 14)
def least_triangle(z):
    (x, y), (i, j, k) = np.sin(z.T).reshape(2, 7, -1) ** 2, np.transpose(list(combinations(range(7), 3)))
    return abs((x[j] - x[i]) * (y[k] - y[i]) - (x[k] - x[i]) * (y[j] - y[i])).min(axis=0) / 2 - 0.083


@recoded("twelve-directions", 36)
def twelve_directions(z):
    X = z.reshape(-1, 12, 3)
    return 0.45 - (gram(X / np.linalg.norm(X, axis=2, keepdims=True)) - 2 * np.eye(12)).max(axis=(1, 2))


@recoded("slow-contraction", 16)
def slow_contraction(z):
    (X,) = squares(z, 4)
    A = np.triu(X, 1) + np.sin(X) * np.eye(4) / 2
    return norm(np.linalg.matrix_power(A / np.maximum(norm(A), 1)[:, None, None], 8)) / 0.5966 - 1


@recoded("alternating-nilpotents", 50)
def alternating_nilpotents(z):
    """An equation is met only to a tolerance, which favours this rival."""
    A, B = squares(z, 5)
    residual = norm(A @ A) + norm(B @ B) + norm(A @ B @ A @ B)
    return np.minimum(norm(np.linalg.matrix_power(A + B, 4)) - 0.5, 1e-6 - residual)


@recoded("hlawka", 27)
def hlawka(z):
    A, B, C = squares(z, 3)
    return (norm(A + B) + norm(B + C) + norm(A + C)) / (norm(A) + norm(B) + norm(C) + norm(A + B + C)) - 1.499


@recoded("spread", 36)
def spread(z):
    X = np.sin(squares(z, 6)[0]) ** 2
    return np.ptp(np.linalg.eigvalsh(X), axis=1) / 6 - 1.1545
