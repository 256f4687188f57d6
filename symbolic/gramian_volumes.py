"""The determinants of Gramians, from the bounds on their eigenvalues."""

from lticheck.properties.corollary_c1 import gramian_bound, gramian_grows_polynomially, gramian_of_any_pair
from lticheck.properties.notation import norm_bound
from lticheck.properties.section_3 import log_determinant_is_polynomial
from lticheck.symbolic import lemma_1  # noqa: F401  (attaches the proof of Corollary C.1)
from lticheck.symbolic.lemmas import q, x, y

from lticheck import E, det, eig_min, eye, gramian, log, maximum, norm, psd_leq, trace
from lticheck.proofs import library, matrix_variable


def gramian_bound_at(n, N, M):
    """The right side of (C.1), for M ≥ 1."""
    return E ** (2 * n - 2) * N ** (2 * n - 1) * M ** (2 * n)


def corollary_c1(d, A, G, N, M, by):
    """‖Γ_N‖ is at most the right side of (C.1), for any M ≥ 1 that bounds ‖A‖ and ‖G‖."""
    n, least = A.rows, maximum(norm(A), norm(G))
    with d.lemma(n >= 1, N >= 1, x >= 0, x <= y, y >= 1):
        powers = [library.power_monotone(x, y, 2 * n), library.power_at_least_one(y, 2 * n)]
        larger = d.have(maximum(x ** (2 * n), 1) <= y ** (2 * n), by=powers)
        general = d.have(
            gramian_bound(n, N, x) <= gramian_bound_at(n, N, y), by=E ** (2 * n - 2) * N ** (2 * n - 1) * larger
        )
    raised = d.use(general.at(x=least, y=M), by=[d.have(0 <= least <= M, by=by)])
    return d.have(
        norm(gramian(A, G, N)) <= gramian_bound_at(n, N, M),
        by=[d.use(gramian_of_any_pair.at(A=A, r=G.columns, H=G, k=N)), raised],
    )


def determinant_ratio(d, first, last, K, ceiling, by):
    """If I/K ⪯ F ⪯ G and ‖G‖ ≤ b, then log(det G / det F) ≤ n log(Kb)."""
    F, G = matrix_variable("F", q, q), matrix_variable("G", q, q)
    with d.lemma(q >= 1, x > 0, F == F.T, G == G.T, psd_leq(1 / x * eye(q), F), psd_leq(F, G), norm(G) <= y):
        definite = [d.have(eig_min(X) > 0) for X in (F, G)]
        signs = [d.use(library.det_is_positive(X), by=definite) for X in (F, G)]
        positive = d.have(y > 0, by=[definite[1], library.eigenvalue_range(G)])
        ordered = d.use(library.logdet_monotone(F, G), by=definite)
        below = d.use(library.det_by_floor(F, 1 / x))
        above = d.use(library.logdet_by_trace(G, y), by=[*definite, d.have(trace(G) <= q * y)])
        ratio = d.have(0 <= log(det(G) / det(F)) <= q * log(x * y), by=[ordered, below, above, positive, *signs])
        general = d.have(
            det(F) > 0 and det(G) > 0 and eig_min(G) > 0 and y > 0 and ratio.statement,
            by=[*signs, *definite, positive, ratio],
        )
    return d.use(general.at(F=first, G=last, x=K, y=ceiling, q=first.rows), by=by)


@log_determinant_is_polynomial.proof
def _by_the_norm(d, S, N):
    G, bound = gramian(S.A, S.H, N), gramian_bound(S.n, N, norm_bound(S))
    larger = d.use(library.power_monotone(norm(G), bound, S.n), by=gramian_grows_polynomially.at(S=S, k=N))
    return d.qed(by=[library.det_by_singular_values(G), larger])
