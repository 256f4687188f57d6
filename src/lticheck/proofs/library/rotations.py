"""Orthogonal changes of basis."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library.order import congruence_of_order
from lticheck.quantities import eye


@lemma(
    "X: n x n, U: n x n, k: integer",
    "U' @ U == eye(n) and U @ U' == eye(n) and k >= 0 => (U' @ X @ U) ** k == U' @ X ** k @ U",
)
def power_in_other_basis(d, k):
    """An orthogonal change of basis commutes with powers."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma(
    "X: n x n, U: n x n, Y: n x n, c",
    "U @ U' == eye(n) and Y == U' @ X @ U and psd_leq(c * eye(n), Y) => psd_leq(c * eye(n), X)",
    unasked=False,
)
def bound_in_other_basis(d, U, Y, c):
    """An orthogonal change of basis keeps a lower bound on a quadratic form."""
    return d.qed(by=d.use(congruence_of_order(c * eye(U.rows), Y, U.T)))
