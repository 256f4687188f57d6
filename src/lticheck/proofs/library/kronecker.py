"""The Kronecker product."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, semidefinite
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.textbook.linear_algebra import kronecker_diagonal, kronecker_product
from lticheck.quantities import inv, kron, sqrtm


@lemma("A: m x n, B: p x q, C: n x r, D: q x s", "kron(A, B) @ kron(C, D) == kron(A @ C, B @ D)", sees="kron(A, B), kron(C, D), kron(A @ C, B @ D)")
def kron_of_products(d, A, B, C, D):
    """Kronecker products are multiplied factor by factor."""
    return d.qed(by=kronecker_product(A, B, C, D))


@lemma("A: m x n, B: p x q", "kron(A', B') == kron(A, B)'", sees="kron(A, B)")
def kron_of_transposes(d, A, B):
    """So they are transposed."""
    return d.qed(by=kronecker_product(A, B, A.T, B.T))


@lemma("A: m x m, B: n x n", "trace(kron(A, B)) == trace(A) * trace(B)")
def trace_of_kron(d, A, B):
    """The trace is the product of the traces."""
    return d.qed(by=kronecker_diagonal(A, B))


@lemma("A: m x m, B: n x n", "det(A) != 0 and det(B) != 0 => det(kron(A, B)) != 0 and inv(kron(A, B)) == kron(inv(A), inv(B))")
def inverse_of_kron(d, A, B):
    """The inverse is the product of the inverses."""
    return d.qed(by=d.use(inverse_unique(kron(A, B), kron(inv(A), inv(B))), by=[kron_of_products(A, B, inv(A), inv(B)), kronecker_diagonal(A, B)]))


@lemma("A: m x m, B: n x n", f"{covariance('A', 'm')} and {covariance('B')} => psd_leq(zeros(m * n, m * n), kron(A, B))")
def kron_is_semidefinite(d, A, B):
    """The product of semidefinite matrices is semidefinite."""
    S, T = sqrtm(A), sqrtm(B)
    return d.qed(by=[d.have(semidefinite(kron(S, T).T @ kron(S, T))), kron_of_transposes(S, T), kron_of_products(S, T, S, T)])
