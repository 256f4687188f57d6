"""The Riccati map keeps the semidefinite order. The proof of Lemma E.4 rests on that."""

from notation import best_gain

from lticheck import claim, psd_leq
from lticheck.strategies import definite_matrices, integers, matrices


def riccati_map(A, B, Q, R, X):
    """The least cost of one more step, if the next state costs x'Xx."""
    return Q + A.T @ X @ A - A.T @ X @ B @ best_gain(A, B, R, X)


def semidefinite(n):
    return matrices(n, semidefinite=True)


@claim(
    "riccati-map:monotone",
    where="Appendix A, and the proof of Lemma E.4",
    expect="proved",
    n=integers(1, search_to=4),
    A=lambda n: matrices(n),
    B=lambda n: matrices(n, (1, 3)),
    R=lambda B: definite_matrices(B.shape[1]),
    Q=semidefinite,
    X=semidefinite,
    D=semidefinite,
)
def monotone(n, A, B, R, Q, X, D):
    """Adding a semidefinite D to the cost X of the next state does not lower the least cost of this one."""
    return psd_leq(riccati_map(A, B, Q, R, X), riccati_map(A, B, Q, R, X + D))


@monotone.proof
def by_completing_the_square(d, A, B, R, Q, X, D):
    W = d.let("W", R + B.T @ X @ B)
    K, L = d.let("K", best_gain(A, B, R, X)), d.let("L", best_gain(A, B, R, X + D))
    F = d.let("F", A - B @ L)
    gap = d.have(riccati_map(A, B, Q, R, X + D) - riccati_map(A, B, Q, R, X) == F.T @ D @ F + (L - K).T @ W @ (L - K))
    return d.qed(by=[gap, d.have(psd_leq(0, F.T @ D @ F)), d.have(psd_leq(0, (L - K).T @ W @ (L - K)))])
