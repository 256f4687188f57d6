"""Guesses at any precision for large, ill-conditioned Lyapunov and Riccati equations. Each step doubles the horizon."""

from flint import arb, arb_mat, ctx

from lticheck.control.approximation import blocks, size, symmetric_midpoint
from lticheck.control.square_root import cholesky
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import TooWide
from lticheck.exact.work import spend_on_products

LARGEST_UNDOUBLED = 12
MOST_DOUBLINGS = 80


def lyapunov(A: arb_mat, sums: list[arb_mat], discrete: bool) -> list[arb_mat]:
    """Σ Aᵏ Q A'ᵏ for several Q, after Cayley's transform in continuous time."""
    if not discrete:
        shift = _shift(A)
        N = _inverse((I := identity(arb_mat, A.nrows())) * shift - A)
        A, sums = N * (2 * shift) - I, [N * Q * N.transpose() * (2 * shift) for Q in sums]
    for _ in range(MOST_DOUBLINGS):
        if not abs(A.trace()) < A.nrows():
            break
        spend_on_products(A.nrows(), 1 + 2 * len(sums))
        if _has_vanished(A):
            return list(map(symmetric_midpoint, sums))
        A, sums = (A * A).mid(), [(Q + A * Q * A.transpose()).mid() for Q in sums]
    raise TooWide


def riccati(F: arb_mat, G: arb_mat, X: arb_mat, discrete: bool) -> arb_mat:
    """Anderson's iteration, from `riccati.around` at zero. It needs a semidefinite cost that sees unstable modes."""
    I = identity(arb_mat, F.nrows())
    if not discrete:
        shift = _shift(blocks([F, G], [X, -F.transpose()]))
        N = _inverse(F - I * shift)
        W = _inverse((F - I * shift).transpose() + X * N * G) * (2 * shift)
        F, G, X = I + W.transpose(), N * G * W, W * X * N
    for _ in range(MOST_DOUBLINGS):
        spend_on_products(F.nrows(), 10)
        W = _inverse(I + G * X)
        WF, Ft = (W * F).mid(), F.transpose()
        F, G, X = (F * WF).mid(), (G + F * (W * G) * Ft).mid(), (X + Ft * X * WF).mid()
        if any(X[i, i] < 0 for i in range(X.nrows())):  # Rounding has taken over.
            break
        if _has_vanished(F):
            return symmetric_midpoint(X)
    raise TooWide


def coordinates(X: arb_mat) -> tuple[arb_mat, arb_mat]:
    """T with T'T near a definite X, and its inverse. Scaling the diagonal first keeps a graded X's small entries."""
    D = arb_mat(X.nrows(), X.nrows())
    for i in range(X.nrows()):
        if not X[i, i] > 0:
            raise TooWide
        D[i, i] = X[i, i].rsqrt().mid()
    T = D.solve(cholesky((D * X * D).mid(), ctx.prec)).transpose().mid()
    return T, T.inv()


def _shift(A: arb_mat) -> arb:
    """Near the eigenvalues' geometric mean, which suits a stiff or non-normal A. The factor keeps it off each one."""
    if not (volume := abs(A.det().mid())) > 0:
        raise TooWide
    return (volume.root(A.nrows()) * 1.0123).mid()


def _inverse(X: arb_mat) -> arb_mat:
    return X.solve(identity(arb_mat, X.nrows()), algorithm="approx")


def _has_vanished(power: arb_mat) -> bool:
    return bool(size(power) < arb(2) ** (-ctx.prec // 2))
