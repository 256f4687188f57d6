"""Linear algebra on a batch of float matrices, for `Record.on_floats`. One bad member gives NaN, not an error."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

Batch = np.ndarray
_WORTH_A_FORMULA = 32
_FASTER_THAN_LAPACK = 200
"""The least batch on which the quartic's formula beats the symmetric eigensolver."""
_SMALL = 20
"""Up to this many entries, a matrix is stored with the batch innermost, so that NumPy's loops run along that."""


def laid_out(X: Batch) -> Batch:
    if X.size > _SMALL * len(X):
        return np.ascontiguousarray(X)
    return X if X.strides[0] == X.itemsize else np.asfortranarray(X)


def product(X: Batch, Y: Batch) -> Batch:
    if len(X) < _WORTH_A_FORMULA or max(X.size, Y.size) > _SMALL * len(X):
        return np.ascontiguousarray(X) @ np.ascontiguousarray(Y)  # type: ignore[no-any-return]
    X, Y = laid_out(X), laid_out(Y)
    return X * Y if X.shape[2] == 1 else np.einsum("bij,bjk->bik", X, Y)  # type: ignore[no-any-return]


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
    return laid_out(X.swapaxes(1, 2))


def scaled(X: Batch, factor: Any) -> Batch:
    return X * np.reshape(factor, (-1, 1, 1))  # type: ignore[no-any-return]


def frobenius(X: Batch) -> Batch:
    return np.sqrt(np.einsum("bij,bij->b", X, X))  # type: ignore[no-any-return]


def assembled(rows: int, columns: int, *entries: Any) -> Batch:
    X = np.zeros((rows * columns, next((len(x) for x in entries if type(x) is np.ndarray), 1)))
    for i, entry in enumerate(entries):
        if type(entry) is not int or entry:
            X[i] = entry
    return laid_out(X.T.reshape(-1, rows, columns))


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
    gram = product(X, transposed(X)) if X.shape[1] < X.shape[2] else product(transposed(X), X)
    if gram.shape[1] in (3, 4) and len(X) >= _FASTER_THAN_LAPACK:
        return np.sqrt(_radius(gram, lambda G: symmetric_eigenvalues(G)[:, -1]))
    return np.sqrt(symmetric_eigenvalues(gram)[:, -1])


@where_finite
def sigma_min(X: Batch) -> Batch:
    return frobenius(X) if min(X.shape[1:]) == 1 else np.linalg.svd(X, compute_uv=False)[:, -1]


@where_finite
def spectral_radius(X: Batch) -> Batch:
    if X.shape[1] == 1:
        return abs(X[:, 0, 0])
    if X.shape[1] == 2:
        (a, b), (c, d) = X.transpose(1, 2, 0)
        return abs(_larger_root((a + d) / 2, ((a - d) / 2) ** 2 + b * c))
    if X.shape[1] > 4 or len(X) < _WORTH_A_FORMULA:
        return _radius_by_lapack(X)
    return _radius(X, _radius_by_lapack)


def _radius_by_lapack(X: Batch) -> Batch:
    return abs(np.linalg.eigvals(X)).max(axis=1)  # type: ignore[no-any-return]


def _radius(X: Batch, slowly: Callable[[Batch], Batch]) -> Batch:
    radius, accurate = _radius_by_quartic(X)
    if not accurate.all():
        radius[~accurate] = slowly(X[~accurate])
    return radius


def _larger_root(centre: Batch, square: Batch) -> Batch:
    """Of the two numbers centre ± √square, the one of larger modulus."""
    root = np.sqrt(abs(square))
    return centre + np.where(square < 0, 1j * root, np.copysign(root, centre))


def _radius_by_quartic(X: Batch) -> tuple[Batch, Batch]:
    """Descartes's factors of the characteristic polynomial: ten times as fast as LAPACK, but poor at close roots."""
    Y, mean = np.zeros((len(X), 4, 4), order="F"), np.einsum("bii->b", X) / 4
    Y[:, : X.shape[1], : X.shape[1]] = X
    np.einsum("bii->bi", Y)[:] -= mean[:, None]
    square = product(Y, Y)
    p, q = np.einsum("bii->b", square) / -2, np.einsum("bij,bji->b", square, Y) / -3
    r = p * p / 2 - np.einsum("bij,bji->b", square, square) / 4
    u = np.maximum(_largest_of_cubic(-p * p / 9 - 4 * r / 3, p * (p * p / 27 - 4 * r / 3) + q * q / 2) - 2 * p / 3, 0)
    half, split = np.sqrt(u) / 2, np.copysign(np.sqrt(abs((p + u) ** 2 - 4 * r)), q) / 2
    one, other = _larger_root(mean - half, split - p / 2 - u / 4), _larger_root(mean + half, -split - p / 2 - u / 4)
    y = (root := np.where(abs(one) > abs(other), one, other)) - mean
    residual = abs(((y * y + p) * y + q) * y + r) + 1e-16 * np.einsum("bij,bij->b", Y, Y) ** 2
    return abs(root), residual < 1e-11 * abs(root * ((4 * y * y + 2 * p) * y + q))


def _largest_of_cubic(a: Batch, b: Batch) -> Batch:
    """The largest real root of x³ + 3 a x = 2 b."""
    excess, reach = b * b + a * a * a, np.sqrt(abs(a))
    single = np.cbrt(b + np.copysign(root := np.sqrt(abs(excess)), b))
    return np.where(excess > 0, single - a / single, 2 * reach * np.cos(np.arctan2(root, b) / 3))


def inverse(X: Batch) -> Batch:
    if X.shape[1] == 1:
        return np.where(X == 0, np.nan, 1 / X)
    try:
        return np.linalg.inv(X)
    except np.linalg.LinAlgError:
        return np.linalg.inv(np.where((np.linalg.slogdet(X)[0] == 0)[:, None, None], np.nan, X))
