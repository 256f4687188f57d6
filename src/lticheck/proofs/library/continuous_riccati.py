"""Riccati's equation in continuous time."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite, semidefinite
from lticheck.proofs.library.continuous_lyapunov import semidefinite_by_dual_flow
from lticheck.proofs.library.inverses import inverse_is_definite
from lticheck.proofs.library.order import congruence_of_order, eig_min_monotone
from lticheck.proofs.library.stability import definite_is_semidefinite, hurwitz_by_lyapunov, spectrum_of_transpose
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


@lemma(
    "A: n x n, B: n x m, Q: n x n, R: m x m, c",
    f"""{_KNOWN} and eig_min(Q) > 0 and 2 * c >= 1
    => spectral_abscissa(A - c * (B @ inv(R) @ B' @ {OPTIMUM})) < 0""",
)
def gain_margin(d, A, B, Q, R, c):
    """The optimal loop stays stable at any gain from one half of its own."""
    P = care(A, B, Q, R)
    K, signs = inv(R) @ B.T @ P, d.have((P == P.T) & semidefinite(P))
    F, effort = A - c * (B @ K), d.use(congruence_of_order(0 * R, R, K), by=d.use(definite_is_semidefinite(R)))
    more = d.use((2 * c - 1) * d.have(semidefinite(K.T @ R @ K), by=effort))
    strict = d.use(eig_min_monotone(Q, -(F.T @ P + P @ F)), by=[more, d.use(inverse_is_definite(R))])
    return d.qed(by=d.use(hurwitz_by_lyapunov(F, P), by=[strict, signs]))


_VALUE = "lyap((A - B @ K)', Q + K' @ R @ K)"
_NEXT = f"(inv(R) @ B' @ {_VALUE})"


@lemma(
    f"{PROBLEM}, K: m x n",
    f"""{definite("Q")} and {definite("R")} and spectral_abscissa(A - B @ K) < 0
    => spectral_abscissa(A - B @ {_NEXT}) < 0
    and psd_leq(lyap((A - B @ {_NEXT})', Q + {_NEXT}' @ R @ {_NEXT}), {_VALUE})""",
    sees=f"{_VALUE}, inv(R)",
)
def kleinman(d, A, B, Q, R, K):
    """A step of policy iteration keeps the loop stable and lowers the cost (Kleinman)."""

    def square(T):
        return d.have(semidefinite(T.T @ R @ T), by=d.use(congruence_of_order(0 * R, R, T), by=weight))

    def value(gain, stable):
        F = A - B @ gain
        X, turned = lyap(F.T, Q + gain.T @ R @ gain), spectrum_of_transpose(F)
        turned = d.have(spectral_abscissa(F.T) < 0, by=[*stable, turned])
        return X, turned, d.have((X == X.T) & (F.T @ X + X @ F == -Q - gain.T @ R @ gain), by=turned)

    weight = d.use(definite_is_semidefinite(R))
    P, turned, equation = value(K, [])
    sign = d.have(semidefinite(P), by=[turned, d.have(semidefinite(Q + K.T @ R @ K), by=square(K))])
    L = inv(R) @ B.T @ P
    F, known = A - B @ L, [equation, square(K - L), d.use(inverse_is_definite(R))]
    falls = d.have(psd_leq(Q + L.T @ R @ L, -(F.T @ P + P @ F)), by=known)
    strict = d.use(eig_min_monotone(Q, -(F.T @ P + P @ F)), by=[falls, square(L)])
    stable = d.use(hurwitz_by_lyapunov(F, P), by=[strict, sign, equation])
    X, _, again = value(L, [stable])
    return d.qed(
        by=[
            stable,
            d.use(semidefinite_by_dual_flow(F, P - X), by=[stable, falls, again, d.have(P == P.T, by=equation)]),
        ]
    )
