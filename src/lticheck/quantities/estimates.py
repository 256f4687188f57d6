"""The functions of control theory on a batch of floats. They only steer. NaN stands for undefined."""

from typing import Any

import numpy as np

from lticheck.control.exponential import taylor
from lticheck.quantities.batches import Batch, inverse, norm, sigma_min, spectral_radius, transposed, where_finite
from lticheck.quantities.batches import frobenius as size

_LARGEST_DIRECT, _LARGEST_KRONECKER = 4, 12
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
    return spectral_radius(A) < 1 if discrete else abscissa(A) < 0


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
    """As a linear system where A is small or not stable, and otherwise by doubling."""
    A, Q = np.broadcast_arrays(A, symmetric(Q))
    X = _lyapunov_directly(A, Q, discrete) if A.shape[1] <= _LARGEST_DIRECT else _lyapunov_by_doubling(A, Q, discrete)
    return (X + X.mT) / 2  # type: ignore[no-any-return]


def _lyapunov_directly(A: Batch, Q: Batch, discrete: bool) -> Batch:
    n, I = A.shape[1], np.eye(A.shape[1])[None]
    L, right = np.eye(n * n) - kron(A, A) if discrete else -kron(A, I) - kron(I, A), Q.reshape(-1, n * n, 1)
    try:
        return np.linalg.solve(L, right).reshape(A.shape)
    except np.linalg.LinAlgError:
        return (inverse(L) @ right).reshape(A.shape)  # type: ignore[no-any-return]


def _lyapunov_by_doubling(A: Batch, Q: Batch, discrete: bool) -> Batch:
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
        X[rest] = _lyapunov_directly(A[rest], Q[rest], discrete) if n <= _LARGEST_KRONECKER else np.nan
    return X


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
    P, Q = lyapunov(A, B @ B.mT, discrete), lyapunov(A.mT, C.mT @ C, discrete)
    # States on the scale at which both diagonals agree, or the roots would lose the digits of the small ones.
    scales = ((abs(np.einsum("bii->bi", Q)) + 1e-100) / (abs(np.einsum("bii->bi", P)) + 1e-100)) ** 0.25
    scales = scales[:, None] * scales[:, :, None]
    return only(is_stable(A, discrete), singular_values(sqrtm(Q / scales) @ sqrtm(P * scales)))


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


def staircase_blocks(A: Batch, H: Batch) -> list[Batch]:
    """The blocks of columns of the staircase basis, not of unit length. All members get the sizes that most have."""
    A, H = _same_length(A, H)
    n, candidates = A.shape[1], H
    blocks: list[Batch] = []
    projector = np.eye(n)[None]
    while sum(block.shape[2] for block in blocks) < n:
        columns = []
        for j in range(candidates.shape[2]):
            q = projector @ (projector @ candidates[:, :, j : j + 1])
            if (size(q) > 1e-13 * size(candidates[:, :, j : j + 1])).mean() >= 0.5:
                projector = projector - q @ q.mT / (size(q) ** 2)[:, None, None]
                columns.append(q)
        if not columns:
            break
        blocks.append(np.concatenate(columns, axis=2))
        candidates = A @ blocks[-1]
    return blocks


def staircase_basis(A: Batch, H: Batch, pivots: Any = None) -> Batch:
    Q = np.concatenate([H[:, :, :0], *staircase_blocks(A, H)], axis=2)
    return Q if Q.shape == A.shape else A * np.nan


def unit_columns(X: Batch) -> Batch:
    return X / np.linalg.norm(X, axis=1, keepdims=True)  # type: ignore[no-any-return]


def coupling(A: Batch, H: Batch, i: int) -> Batch:
    if i >= len(blocks := staircase_blocks(A, H)):
        return np.zeros(len(A))
    driven = A @ unit_columns(blocks[i - 1]) if i else H
    return sigma_min(unit_columns(blocks[i]).mT @ driven)


def accumulated_gramian(A: Batch, G: Batch, steps: int) -> Batch:
    """By doubling the k steps so far, and adding one more for each bit that is set."""
    A, first = _same_length(A, G @ G.mT)
    k, total, gramian, power = 0, 0 * A, 0 * A, np.eye(A.shape[1]) + 0 * A
    for bit in bin(steps)[2:]:
        total, gramian = total + k * gramian + power @ total @ power.mT, gramian + power @ gramian @ power.mT
        k, power = 2 * k, power @ power
        if bit == "1":
            k, total, gramian, power = k + 1, total + gramian, first + A @ gramian @ A.mT, A @ power
    return total
