"""Orthogonal changes of basis."""

from lticheck.proofs.lemma import lemma
from lticheck.quantities import eye


@lemma(
    "X: n x n, U: n x n, k: integer",
    "U' @ U == eye(n) and U @ U' == eye(n) and k >= 0 => (U' @ X @ U) ** k == U' @ X ** k @ U",
)
def power_in_other_basis(d, k):
    """An orthogonal change of basis commutes with powers."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("X: n x n, Y: n x n, U: m x n", "psd_leq(X, Y) => psd_leq(U @ X @ U', U @ Y @ U')")
def order_in_other_basis(d):
    """Multiplying by a matrix and its transpose keeps the semidefinite order."""
    return d.qed()


@lemma(
    "X: n x n, U: n x n, Y: n x n, c",
    "U @ U' == eye(n) and Y == U' @ X @ U and psd_leq(c * eye(n), Y) => psd_leq(c * eye(n), X)",
)
def bound_in_other_basis(d, U, Y, c):
    """An orthogonal change of basis keeps a lower bound on a quadratic form."""
    return d.qed(by=d.use(order_in_other_basis(c * eye(U.rows), Y, U)))
