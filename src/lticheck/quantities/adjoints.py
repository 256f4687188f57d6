"""Derivatives of the functions on floats, in reverse mode. They only make a search faster, so not all have one.

Each takes the gradient G of some number with respect to the function's value Y, then Y, then the operands. It gives
the gradients with respect to the leading operands.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lticheck.quantities import estimates
from lticheck.quantities.batches import Batch, inverse, product, scaled, transposed


def _finite(X: Batch) -> Batch:
    """LAPACK refuses a whole batch for one NaN."""
    return np.where(np.isfinite(X), X, 0.0)


def _outer(G: Batch, u: Batch, v: Batch) -> tuple[Batch]:
    return ((G[:, None, None] * u[:, :, None] * v[:, None]).real,)


def _singular_value(G: Batch, Y: Batch, X: Batch, *_: Any) -> tuple[Batch]:
    U, values, V = np.linalg.svd(_finite(X), full_matrices=False)
    members, k = np.arange(len(X)), abs(values - Y[:, None]).argmin(axis=1)
    return _outer(G, U[members, :, k], V[members, k])


def _eigenvalue(G: Batch, Y: Batch, X: Batch, *_: Any) -> tuple[Batch]:
    values, V = np.linalg.eigh(_finite(X))
    v = V[np.arange(len(X)), :, abs(values - Y[:, None]).argmin(axis=1)]
    return _outer(G, v, v)


def _outermost_mode(G: Batch, Y: Batch, X: Batch, *, discrete: bool) -> tuple[Batch]:
    modes, V = np.linalg.eig(_finite(X))
    members, k = np.arange(len(X)), (abs(modes) if discrete else modes.real).argmax(axis=1)
    return _outer(G * modes[members, k].conj() / Y if discrete else G, inverse(V)[members, k], V[members, :, k])


def _power(G: Batch, Y: Batch, X: Batch, k: int) -> tuple[Batch]:
    """The corner of the same power of a block triangular matrix."""
    n = X.shape[1]
    return (np.linalg.matrix_power(np.block([[X.mT, G], [0 * G, X.mT]]), k)[:, :n, n:],)


def _expm(G: Batch, Y: Batch, X: Batch) -> tuple[Batch]:
    n, unit = X.shape[1], abs(G).max(axis=(1, 2), keepdims=True) + 1e-300
    return (estimates.expm(np.block([[X.mT, G / unit], [0 * G, X.mT]]))[:, :n, n:] * unit,)


def _lyapunov(G: Batch, Y: Batch, A: Batch, Q: Batch, *, discrete: bool) -> tuple[Batch, Batch]:
    dual = estimates.lyapunov(A.mT, (G + G.mT) / 2, discrete)
    return 2 * dual @ (A @ Y if discrete else Y), dual


def _riccati(
    G: Batch, X: Batch, A: Batch, B: Batch, Q: Batch, R: Batch, S: Batch, *, discrete: bool
) -> tuple[Batch, ...]:
    """To first order the optimal gain may stay as it is, which leaves a Lyapunov equation."""
    K = inverse(R + B.mT @ X @ B) @ (B.mT @ X @ A + S.mT) if discrete else inverse(R) @ (B.mT @ X + S.mT)
    of_loop, dual = _lyapunov(G, X, (A - B @ K).mT, Q, discrete=discrete)
    return of_loop.mT, -of_loop.mT @ K.mT, dual, K @ dual @ K.mT, -2 * dual @ K.mT


def _selected(G: Batch, Y: Batch, X: Batch, rows: Any, columns: Any) -> tuple[Batch]:
    return (
        np.eye(X.shape[1])[:, np.ravel(rows)]
        @ G.reshape(len(G), np.size(rows), -1)
        @ np.eye(X.shape[2])[np.ravel(columns)],
    )


def _stacked(G: Batch, Y: Batch, *parts: Batch, axis: int) -> list[Batch]:
    return np.split(G, np.cumsum([X.shape[axis] for X in parts[:-1]]), axis)


ADJOINTS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("+", "matrix_add"), lambda G, *_: (G, G)),
    **dict.fromkeys(("-", "matrix_subtract"), lambda G, *_: (G, -G)),
    **dict.fromkeys(("norm", "sigma_min", "singular_value"), _singular_value),
    **dict.fromkeys(("eig_min", "eigenvalue"), _eigenvalue),
    **dict.fromkeys(("maximum", "minimum"), lambda G, Y, x, y: (G * (x == Y), G * (x != Y))),
    **dict.fromkeys(("entry", "select"), _selected),
    "negative": lambda G, *_: (-G,),
    "*": lambda G, Y, x, y: (G * y, G * x),
    "/": lambda G, Y, x, y: (G / y, -G * Y / y),
    "**": lambda G, Y, x, y: (G * y * x ** (y - 1.0), G * Y * np.log(x)),
    "abs": lambda G, Y, x: (G * np.sign(x),),
    "sqrt": lambda G, Y, x: (G / (2 * Y),),
    "exp": lambda G, Y, x: (G * Y,),
    "log": lambda G, Y, x: (G / x,),
    "matmul": lambda G, Y, X, Z: (product(G, transposed(Z)), product(transposed(X), G)),
    "scale": lambda G, Y, X, c: (scaled(G, c), np.einsum("bij,bij->b", G, X)),
    "transpose": lambda G, *_: (transposed(G),),
    "symmetric_part": lambda G, *_: ((G + G.mT) / 2,),
    "assemble": lambda G, *_: (None, None, *G.reshape(len(G), -1).T),
    "hstack": partial(_stacked, axis=2),
    "vstack": partial(_stacked, axis=1),
    "trace": lambda G, Y, X: (G[:, None, None] * np.eye(X.shape[1]),),
    "frobenius_norm": lambda G, Y, X: (scaled(X, G / Y),),
    "inv": lambda G, Y, X: (-Y.mT @ G @ Y.mT,),
    "det": lambda G, Y, X: (scaled(inverse(X).mT, G * Y),),
    "logdet": lambda G, Y, X: (scaled(inverse(X).mT, G),),
    "matrix_power": _power,
    "expm": _expm,
    "sqrtm": lambda G, Y, X: (estimates.lyapunov(-Y, (G + G.mT) / 2, False),),
    "spectral_radius": partial(_outermost_mode, discrete=True),
    "spectral_abscissa": partial(_outermost_mode, discrete=False),
    "dlyap": partial(_lyapunov, discrete=True),
    "lyap": partial(_lyapunov, discrete=False),
    "dare": partial(_riccati, discrete=True),
    "care": partial(_riccati, discrete=False),
}
