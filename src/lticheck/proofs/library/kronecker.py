"""The Kronecker product."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, semidefinite
from lticheck.proofs.library.eigenvalues import norm_attained
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.library.numbers import equal_by_squares
from lticheck.proofs.library.order import norm_of_gram
from lticheck.proofs.library.traces import trace_by_norm
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import (
    eigenprojector,
    kronecker_bilinear,
    kronecker_diagonal,
    kronecker_product,
)
from lticheck.quantities import eye, inv, kron, norm, sqrtm


@lemma(
    "A: m x n, B: p x q, C: n x r, D: q x s",
    "kron(A, B) @ kron(C, D) == kron(A @ C, B @ D)",
    sees="kron(A, B), kron(C, D), kron(A @ C, B @ D)",
)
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


@lemma(
    "A: m x m, B: n x n",
    "det(A) != 0 and det(B) != 0 => det(kron(A, B)) != 0 and inv(kron(A, B)) == kron(inv(A), inv(B))",
)
def inverse_of_kron(d, A, B):
    """The inverse is the product of the inverses."""
    return d.qed(
        by=d.use(
            inverse_unique(kron(A, B), kron(inv(A), inv(B))),
            by=[kron_of_products(A, B, inv(A), inv(B)), kronecker_diagonal(A, B)],
        )
    )


@lemma(
    "A: m x m, B: n x n", f"{covariance('A', 'm')} and {covariance('B')} => psd_leq(zeros(m * n, m * n), kron(A, B))"
)
def kron_is_semidefinite(d, A, B):
    """The product of semidefinite matrices is semidefinite."""
    S, T = sqrtm(A), sqrtm(B)
    return d.qed(
        by=[d.have(semidefinite(kron(S, T).T @ kron(S, T))), kron_of_transposes(S, T), kron_of_products(S, T, S, T)]
    )


@lemma("A: m x n, B: p x q, C: m x n", "kron(A + C, B) == kron(A, B) + kron(C, B)")
def kron_of_sum(d, A, B, C):
    """The product is additive in its first factor."""
    return d.qed(by=kronecker_bilinear(A, B, C, B, 1))


@lemma("A: m x n, B: p x q, D: p x q", "kron(A, B + D) == kron(A, B) + kron(A, D)")
def kron_with_sum(d, A, B, D):
    """So it is in the second."""
    return d.qed(by=kronecker_bilinear(A, B, A, D, 1))


@lemma("A: m x n, B: p x q, c", "kron(c * A, B) == c * kron(A, B) and kron(A, c * B) == c * kron(A, B)", unasked=False)
def kron_of_multiple(d, A, B, c):
    """A number may be taken out of either factor."""
    return d.qed(by=kronecker_bilinear(A, B, A, B, c - 1))


@lemma(
    "A: m x m, B: n x n, C: m x m, D: n x n",
    f"""{covariance("A", "m")} and {covariance("B")} and C == C' and D == D' and psd_leq(A, C) and psd_leq(B, D)
    => psd_leq(kron(A, B), kron(C, D))""",
)
def kron_monotone(d, A, B, C, D):
    """The product grows with semidefinite factors."""
    signs = [d.use(kron_is_semidefinite(C - A, B)), d.use(kron_is_semidefinite(C, D - B))]
    return d.qed(by=[*signs, kron_of_sum(A, B, C - A), kron_with_sum(C, B, D - B)])


@lemma("A: m x n, B: p x q", "norm(kron(A, B)) == norm(A) * norm(B)")
def norm_of_kron(d, A, B, n, q):
    """The norm is the product of the norms."""
    K, G, H, a, b = kron(A, B), A.T @ A, B.T @ B, norm(A) ** 2, norm(B) ** 2
    gram = d.have(K.T @ K == kron(G, H), by=[kron_of_transposes(A, B), kron_of_products(A.T, B.T, A, B)])
    scalars = [
        kron_of_multiple(eye(n), b * eye(q), a),
        kron_of_multiple(eye(n), eye(q), b),
        kronecker_diagonal(eye(n), eye(q)),
    ]
    scalars = d.have(kron(a * eye(n), b * eye(q)) == a * b * eye(n * q), by=scalars)
    below = d.use(laws.least_bound(K, 1, a * b), by=[d.use(kron_monotone(G, H, a * eye(n), b * eye(q))), gram, scalars])
    P, Q = eigenprojector(-G, 1), eigenprojector(-H, 1)
    tops = [d.use(norm_attained(X)) for X in (A, B)]
    weight = d.use(kron_is_semidefinite(P, Q), by=tops)
    symmetric = d.have(kron(P, Q) == kron(P, Q).T, by=[kron_of_transposes(P, Q), *tops])
    inner = d.use(trace_by_norm(kron(G, H), kron(P, Q)), by=[weight, symmetric])
    traces = [kron_of_products(G, H, P, Q), trace_of_kron(G @ P, H @ Q), trace_of_kron(P, Q)]
    above = d.have(a * b <= norm(K) ** 2, by=[inner, *traces, *tops, gram, norm_of_gram(K)])
    return d.qed(by=d.use(equal_by_squares(norm(K), norm(A) * norm(B)), by=[below, above]))
