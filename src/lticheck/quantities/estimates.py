"""The functions of control theory on a batch of floats. They only steer. NaN stands for undefined."""

from typing import Any

import numpy as np

from lticheck.control.exponential import taylor
from lticheck.quantities.batches import Batch, inverse, norm, transposed, where_finite
from lticheck.quantities.batches import frobenius as size

_LARGEST_KRONECKER = 12
_MOST_STEPS = 60
_MOST_POWERS, _POWERS_ON_TRUST = 512, 32


def only(valid: Any, X: Batch) -> Batch:
    return np.where(np.reshape(valid, (-1,) + (1,) * (X.ndim - 1)), X, np.nan)


def symmetric(X: Batch) -> Batch:
    return X if (X == X.mT).all() else only(size(X - X.mT) <= 1e-8 * size(X), X)


def singular_values(X: Batch) -> Batch:
    return where_finite(np.linalg.svdvals)(X)


def eigenvalues(X: Batch) -> Batch:
    return where_finite(np.linalg.eigvalsh)(symmetric(X))


def abscissa(A: Batch) -> Batch:
    return where_finite(np.linalg.eigvals)(A).real.max(axis=1)  # type: ignore[no-any-return]


def is_stable(A: Batch, discrete: bool) -> Batch:
    return abs(where_finite(np.linalg.eigvals)(A)).max(axis=1) < 1 if discrete else abscissa(A) < 0  # type: ignore[no-any-return]


def kron(X: Batch, Y: Batch) -> Batch:
    product = X[:, :, None, :, None] * Y[:, None, :, None, :]
    return product.reshape(len(product), X.shape[1] * Y.shape[1], -1)  # type: ignore[no-any-return]


def expm(X: Batch) -> Batch:
    """SciPy's own takes the members one at a time."""
    halvings = np.clip(np.frexp(size(X))[1], 0, _MOST_STEPS)
    E = taylor(X / 2.0 ** halvings[:, None, None])
    for k in range(int(halvings.max())):
        E = E @ E if k < halvings.min() else np.where((k < halvings)[:, None, None], E @ E, E)
    return E


def sqrtm(X: Batch) -> Batch:
    def root(X: Batch) -> Batch:
        values, U = np.linalg.eigh(X)
        return only(values[:, 0] >= -1e-12 * values[:, -1], (U * np.sqrt(values.clip(0))[:, None]) @ U.mT)

    return where_finite(root)(symmetric(X))


def lyapunov(A: Batch, Q: Batch, discrete: bool) -> Batch:
    """By doubling, and where A is not stable as a linear system."""
    A, Q = np.broadcast_arrays(A, symmetric(Q))
    n, I = A.shape[1], np.eye(A.shape[1])
    P, X = A, Q
    if not discrete:
        shift = size(A)[:, None, None] / n**0.5
        N = inverse(shift * I - A)
        P, X = 2 * shift * N - I, 2 * shift * N @ Q @ N.mT
    for _ in range(_MOST_STEPS):
        X, P = X + P @ X @ transposed(P), P @ P
        if not (((left := size(P)) > 1e-8) & (left < 1e50)).any():
            break
    if (rest := ~(left <= 1e-8)).any():
        U, J = A[rest], I[None]
        X[rest] = np.nan
        if n <= _LARGEST_KRONECKER:
            L = np.eye(n * n) - kron(U, U) if discrete else -kron(U, J) - kron(J, U)
            X[rest] = (inverse(L) @ Q[rest].reshape(-1, n * n, 1)).reshape(-1, n, n)
    return (X + X.mT) / 2  # type: ignore[no-any-return]


def _blocks(*rows: list[Batch]) -> Batch:
    return np.concatenate([np.concatenate(row, axis=2) for row in rows], axis=1)


def _same_length(*batches: Batch) -> list[Batch]:
    return [np.broadcast_to(X, (max(map(len, batches)), *X.shape[1:])) for X in batches]


def riccati(A: Batch, B: Batch, Q: Batch, R: Batch, S: Batch, discrete: bool) -> Batch:
    """From the sign of the Hamiltonian, as in `riccati.py`."""
    A, B, Q, R, S = _same_length(A, B, symmetric(Q), only(eigenvalues(R)[:, 0] > 0, R), S)
    n, I, N = A.shape[1], np.eye(A.shape[1]), inverse(R)
    F, G, Q = A - B @ N @ S.mT, B @ N @ B.mT, Q - S @ N @ S.mT
    if discrete:
        Z = inverse(_blocks([F + I, G], [-Q, I + F.mT])) @ _blocks([F - I, -G], [-Q, I - F.mT])
    else:
        Z = _blocks([F, -G], [-Q, -F.mT])
    live = np.arange(len(Z))
    for _ in range(_MOST_STEPS):
        N = inverse(before := Z[live])
        scale = np.sqrt(size(N) / (length := size(before)))[:, None, None]
        Z[live] = after = (before * scale + N / scale) / 2
        if not len(live := live[size(after - before) > 1e-6 * length]):
            break
    Z[live] = np.nan
    Z += np.eye(2 * n)
    U, T = np.linalg.qr(Z[:, :, n:])
    X = -inverse(T) @ U.mT @ Z[:, :, :n]
    X = (X + X.mT) / 2
    return only(is_stable(inverse(I + G @ X) @ F if discrete else F - G @ X, discrete), X)


def peak(A: Batch, B: Batch, C: Batch, D: Batch) -> tuple[Batch, Batch]:
    """In continuous time: the largest gain, and the best finite frequency found."""
    with np.errstate(all="ignore"):
        A, B, C, D = _same_length(A, B, C, D)
        poles, I = where_finite(np.linalg.eigvals)(A), np.eye(A.shape[1])
        value, best = singular_values(D)[:, 0], np.zeros(len(A))
        lowest = value * (1 + 1e-6)  # Nearer to ‖D‖, the Hamiltonian's entries swamp its eigenvalues.
        resonant = np.take_along_axis(abs(poles), np.argsort(poles.real / abs(poles), axis=1)[:, -1:], axis=1)
        tried = np.hstack([0 * resonant, resonant, abs(poles).max(axis=1, keepdims=True) * 1.3])
        for step in range(_MOST_STEPS // 3):
            at, _ = np.nonzero(np.isfinite(tried))
            w, before = tried[np.isfinite(tried)], value.copy()
            gains = singular_values(C[at] @ (inverse(1j * w[:, None, None] * I - A[at]) @ B[at]) + D[at])[:, 0]
            np.fmax.at(value, at, gains)
            best[at[gains == value[at]]] = w[gains == value[at]]
            live = np.flatnonzero((value > before * (1 + 1e-12)) | (step == 0))
            if not len(live):
                break
            a, b, c, d = A[live], B[live], C[live], D[live]
            N = inverse(np.maximum(value * (1 + 1e-12), lowest)[live, None, None] ** 2 * np.eye(b.shape[2]) - d.mT @ d)
            F = a + b @ N @ d.mT @ c
            Z = _blocks([F, b @ N @ b.mT], [-c.mT @ (c + d @ N @ d.mT @ c), -F.mT])
            roots = where_finite(np.linalg.eigvals)(Z)
            crossings = np.sort(np.where((abs(roots.real) < 1e-7 * roots.imag), roots.imag, np.nan), axis=1)
            tried = np.full((len(A), 2 * len(I) + 2), np.nan)
            tried[live, :-3] = np.sqrt(crossings[:, 1:] * crossings[:, :-1])
        return only(poles.real.max(axis=1) < 0, value), best


def hinf_norm(A: Batch, B: Batch, C: Batch, D: Batch, discrete: bool) -> Batch:
    if discrete:
        N = inverse(A + (I := np.eye(A.shape[1])))
        A, B, C, D = I - 2 * N, 2 * N @ B, C @ N, D - C @ N @ B
    return peak(A, B, C, D)[0]


def h2_norm(A: Batch, B: Batch, C: Batch, D: Batch, discrete: bool) -> Batch:
    energy = np.trace(C @ lyapunov(A, B @ B.mT, discrete) @ C.mT, axis1=1, axis2=2) + size(D) ** 2
    return only(is_stable(A, discrete) & (discrete | (size(D) == 0)), np.sqrt(abs(energy)))


def hankel_values(A: Batch, B: Batch, C: Batch, discrete: bool) -> Batch:
    reach, sight = sqrtm(lyapunov(A, B @ B.mT, discrete)), sqrtm(lyapunov(A.mT, C.mT @ C, discrete))
    return only(is_stable(A, discrete), singular_values(sight @ reach))


def transient(A: Batch, rho: Any) -> Batch:
    M = A / np.reshape(rho, (-1, 1, 1))
    value = only((np.asarray(rho) > 0) & np.isfinite(size(M)), np.ones(len(M)))
    P = M[live := np.flatnonzero(value == 1)]
    for k in range(_MOST_POWERS):
        if k == _POWERS_ON_TRUST:  # A power that contracts shows stability, so few members need their eigenvalues.
            stable = is_stable(M[live], True)
            value[live[~stable]], P, live = np.nan, P[stable], live[stable]
        if not len(live):
            break
        norms = size((gram := P.mT @ P) @ gram) ** 0.25  # Above the norm, and enough where it is below the record.
        rising = ~(norms < value[live])
        norms[rising] = norm(P[rising])
        value[live] = np.maximum(value[live], norms)
        live = live[norms > 1]
        P = P[norms > 1] @ M[live]
    return value


def logdet(X: Batch) -> Batch:
    try:
        return 2 * np.log(np.linalg.cholesky(symmetric(X)).diagonal(0, 1, 2)).sum(axis=1)  # type: ignore[no-any-return]
    except np.linalg.LinAlgError:
        return np.log(eigenvalues(X)).sum(axis=1)  # type: ignore[no-any-return]


def unreachable(A: Batch, B: Batch) -> Batch:
    A, B = _same_length(A / (size(A) + 1e-300)[:, None, None], B)
    K = np.concatenate([np.linalg.matrix_power(A, k) @ B for k in range(A.shape[1])], axis=2)
    return np.eye(A.shape[1]) - K @ where_finite(lambda K: np.linalg.pinv(K, 1e-13))(K)  # type: ignore[no-any-return]
