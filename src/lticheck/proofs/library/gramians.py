"""Gramians, and the H₂ norm."""

import math

from lticheck.proofs.definitions import unfolded
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import semidefinite
from lticheck.proofs.library.lyapunov import equal_by_lyapunov
from lticheck.proofs.library.powers import matrix_exponents_add, power_commutes
from lticheck.quantities import dlyap, gramian, h2_norm, lyap, trace

PAIR, SYSTEM = "A: n x n, H: n x r", "A: n x n, B: n x m, C: p x n, D: p x m"


@lemma(PAIR, "spectral_radius(A) < 1 => infinite_gramian(A, H) == dlyap(A, H @ H')")
def infinite_gramian_solves(d, A, H):
    """The infinite Gramian is the solution of Lyapunov's equation."""
    return d.qed(
        by=d.use(equal_by_lyapunov(A, gramian(A, H, math.inf), dlyap(A, H @ H.T)), by=d.have(semidefinite(H @ H.T)))
    )


@lemma(
    f"{PAIR}, k: integer",
    "k >= 0 => A @ gramian(A, H, k) @ A' + H @ H' == gramian(A, H, k) + A ** k @ H @ (A ** k @ H)'",
    sees="gramian(A, H, k), A ** k",
)
def gramian_step(d, k):
    """The Gramian obeys the recursion of a covariance."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma(
    f"{PAIR}, j: integer, k: integer",
    "j >= 0 and k >= 0 => gramian(A, H, j + k) == gramian(A, H, j) + A ** j @ gramian(A, H, k) @ (A ** j)'",
    sees="gramian(A, H, j + k), gramian(A, H, j), gramian(A, H, k)",
)
def gramian_splits(d, A, j, k):
    """A horizon splits in two."""
    return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [so_far, d.use(matrix_exponents_add(A, j, k))]))


@lemma(f"{PAIR}, j: integer, k: integer", "0 <= j <= k => psd_leq(gramian(A, H, j), gramian(A, H, k))")
def gramian_monotone(d, A, H, j, k):
    """The Gramian grows with its horizon."""
    return d.qed(by=d.use(gramian_splits(A, H, j, k - j)))


@lemma(
    f"{PAIR}, k: integer",
    """k >= 0 and spectral_radius(A) < 1
    => gramian(A, H, k) == dlyap(A, H @ H') - A ** k @ dlyap(A, H @ H') @ (A ** k)'""",
    sees="gramian(A, H, k), dlyap(A, H @ H'); gramian(A, H, k), dlyap(A, eye(n))",
)
def gramian_tail(d, A, k):
    """What a finite Gramian lacks is the infinite one, moved on by the horizon."""
    return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [so_far, d.use(power_commutes(A, k))]))


@lemma(
    SYSTEM,
    """spectral_radius(A) < 1
    => h2_norm(A, B, C, D) ** 2 == trace(C @ dlyap(A, B @ B') @ C' + D @ D') and h2_norm(A, B, C, D) >= 0""",
    sees="h2_norm(A, B, C, D)",
)
def h2_by_gramian(d, A, B, C, D):
    """The square of the H₂ norm is the stationary energy of the output."""
    positive = d.have(semidefinite(dlyap(A, B @ B.T)), by=d.have(semidefinite(B @ B.T)))
    energy = d.have(trace(C @ dlyap(A, B @ B.T) @ C.T + D @ D.T) >= 0, by=positive)
    return d.qed(by=[unfolded(h2_norm(A, B, C, D)), energy])


@lemma(
    SYSTEM,
    """spectral_abscissa(A) < 0
    => continuous_h2_norm(A, B, C, D) ** 2 == trace(C @ lyap(A, B @ B') @ C')
    and continuous_h2_norm(A, B, C, D) >= 0""",
    sees="continuous_h2_norm(A, B, C, D)",
)
def continuous_h2_by_gramian(d, A, B, C, D):
    """The same in continuous time."""
    positive = d.have(semidefinite(lyap(A, B @ B.T)), by=d.have(semidefinite(B @ B.T)))
    energy = d.have(trace(C @ lyap(A, B @ B.T) @ C.T) >= 0, by=positive)
    return d.qed(by=[unfolded(h2_norm(A, B, C, D, discrete=False)), energy])
