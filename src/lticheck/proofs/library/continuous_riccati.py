"""Riccati's equation in continuous time."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite, semidefinite
from lticheck.proofs.library.continuous_lyapunov import semidefinite_by_dual_flow
from lticheck.proofs.library.inverses import inverse_is_definite
from lticheck.proofs.library.order import congruence_of_order
from lticheck.proofs.library.stability import definite_is_semidefinite, spectrum_of_transpose
from lticheck.quantities import care, inv, lyap, psd_leq, spectral_abscissa

PROBLEM, OPTIMUM = "A: n x n, B: n x m, Q: n x n, R: m x m", "care(A, B, Q, R, zeros(n, m))"
_KNOWN = f"defined({OPTIMUM}) and {covariance('Q')} and {definite('R')}"


@lemma(
    f"{PROBLEM}, K: m x n, X: n x n",
    f"""{_KNOWN} and spectral_abscissa(A - B @ K) < 0 and X == X'
    and psd_leq(Q + K' @ R @ K + (A - B @ K)' @ X + X @ (A - B @ K), zeros(n, n)) => psd_leq({OPTIMUM}, X)""",
)
def care_below_any_value(d, A, B, Q, R, K, X):
    """Whatever bounds the cost of a stabilising gain bounds the optimal cost."""
    P = care(A, B, Q, R)
    square = d.use(congruence_of_order(0 * R, R, K - inv(R) @ B.T @ P), by=d.use(definite_is_semidefinite(R)))
    return d.qed(by=d.use(semidefinite_by_dual_flow(A - B @ K, X - P), by=[square, d.use(inverse_is_definite(R))]))


@lemma(
    f"{PROBLEM}, K: m x n",
    f"{_KNOWN} and spectral_abscissa(A - B @ K) < 0 => psd_leq({OPTIMUM}, lyap((A - B @ K)', Q + K' @ R @ K))",
)
def care_is_optimal(d, A, B, Q, R, K):
    """No stabilising gain costs less."""
    stable = d.have(spectral_abscissa((A - B @ K).T) < 0, by=spectrum_of_transpose(A - B @ K))
    return d.qed(by=d.use(care_below_any_value(A, B, Q, R, K, lyap((A - B @ K).T, Q + K.T @ R @ K)), by=stable))
