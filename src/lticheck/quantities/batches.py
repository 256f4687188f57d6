"""Linear algebra on a batch of float matrices, for `Record.on_floats`. One bad member gives NaN, not an error."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

Batch = np.ndarray


def where_finite(function: Callable[[Batch], Batch]) -> Callable[[Batch], Batch]:
    """LAPACK refuses a whole batch for one NaN."""

    @wraps(function)
    def guarded(X: Batch) -> Batch:
        if np.isfinite(X.sum()):
            return function(X)
        finite = np.isfinite(X).all(axis=(1, 2))
        result = np.array(function(np.where(finite[:, None, None], X, 0.0)))
        result[~finite] = np.nan
        return result

    return guarded


def transposed(X: Batch) -> Batch:
    """A copy, since NumPy multiplies small matrices far faster if their rows are contiguous."""
    return np.ascontiguousarray(X.swapaxes(1, 2))


def scaled(X: Batch, factor: Any) -> Batch:
    return X * np.reshape(factor, (-1, 1, 1))  # type: ignore[no-any-return]


def frobenius(X: Batch) -> Batch:
    return np.sqrt(np.einsum("bij,bij->b", X, X))  # type: ignore[no-any-return]


def assembled(rows: int, columns: int, *entries: Any) -> Batch:
    X = np.empty((max(map(np.size, entries)), rows * columns))
    for i, entry in enumerate(entries):
        X[:, i] = entry
    return X.reshape(-1, rows, columns)


@where_finite
def symmetric_eigenvalues(X: Batch) -> Batch:
    """In rising order."""
    if X.shape[1] > 2:
        return np.linalg.eigvalsh(X)
    if X.shape[1] == 1:
        return X[:, 0]
    centre, radius = (X[:, 0, 0] + X[:, 1, 1]) / 2, np.hypot((X[:, 0, 0] - X[:, 1, 1]) / 2, X[:, 1, 0])
    return np.stack([centre - radius, centre + radius], axis=1)


def norm(X: Batch) -> Batch:
    if min(X.shape[1:]) <= 1:
        return frobenius(X)
    gram = X @ transposed(X) if X.shape[1] < X.shape[2] else transposed(X) @ X
    return np.sqrt(symmetric_eigenvalues(gram)[:, -1])


@where_finite
def sigma_min(X: Batch) -> Batch:
    return frobenius(X) if min(X.shape[1:]) == 1 else np.linalg.svd(X, compute_uv=False)[:, -1]


@where_finite
def spectral_radius(X: Batch) -> Batch:
    if X.shape[1] != 2:
        return abs(X[:, 0] if X.shape[1] == 1 else np.linalg.eigvals(X)).max(axis=1)  # type: ignore[no-any-return]
    centre, square = (X[:, 0, 0] + X[:, 1, 1]) / 2, ((X[:, 0, 0] - X[:, 1, 1]) / 2) ** 2 + X[:, 0, 1] * X[:, 1, 0]
    root = np.sqrt(abs(square))
    return np.where(square < 0, np.hypot(centre, root), abs(centre) + root)


def inverse(X: Batch) -> Batch:
    if X.shape[1] == 1:
        return np.where(X == 0, np.nan, 1 / X)
    try:
        return np.linalg.inv(X)
    except np.linalg.LinAlgError:
        return np.linalg.inv(np.where((np.linalg.slogdet(X)[0] == 0)[:, None, None], np.nan, X))
