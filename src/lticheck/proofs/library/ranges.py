"""Ranges, their orthogonal projectors, and right inverses on them."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import eig_min, eye, inv, norm, pinv, psd_leq, sigma_min, sqrt


@lemma("X: m x n, G: m x m", "G == X @ X' => G @ pinv(G) == X @ pinv(X)", even_if_empty=True, unasked=False)
def range_of_gram_matrix(d, X, G):
    """X X′ has the range of X."""
    P, R = G @ pinv(G), X @ pinv(X)
    inside = d.have(R @ P == P), d.have(P @ G @ pinv(X).T @ pinv(X) == G @ pinv(X).T @ pinv(X))
    return d.qed(by=inside)


@lemma(
    "P: m x m, X: m x n, Q: n x n", "P == P' and P @ P == P and Q == Q' and Q @ Q == Q => norm(P @ X @ Q) <= norm(X)"
)
def norm_between_projectors(d, P, X, Q):
    """A block of a matrix has at most its norm."""
    return d.qed(by=[d.have(norm(P) <= 1), d.have(norm(Q) <= 1)])


@lemma(
    "P: m x m, X: m x n, c",
    """P == P' and P @ P == P and P @ X == X and c > 0 and psd_leq(c ** 2 * P, X @ X')
    => X @ pinv(X) == P and norm(pinv(X)) <= 1 / c""",
    unasked=False,
)
def inverse_onto_range(d, P, X, c):
    """If X maps onto a subspace with gain at least c, its pseudo-inverse undoes it there, with norm at most 1/c."""
    missed = d.let("R", P - X @ pinv(X))
    vanishes = d.have(psd_leq(c**2 * missed.T @ missed, 0 * P))
    small = d.use(laws.least_bound(missed, 1, 0), by=1 / c**2 * vanishes)
    onto = d.have(X @ pinv(X) == P, by=d.use(laws.norm_zero(missed), by=small))
    bounded = d.have(psd_leq(c**2 * pinv(X) @ pinv(X).T, pinv(X) @ X), by=onto)
    return d.qed(by=[onto, 1 / c * d.have(c * norm(pinv(X)) <= 1, by=bounded)])


@lemma("X: m x n, R: n x m", "X @ R == X @ pinv(X) => norm(pinv(X)) <= norm(R)", unasked=False)
def least_inverse_on_range(d, X, R):
    """No matrix that undoes X on its range has a smaller norm than the pseudo-inverse."""
    return d.qed(by=[d.have(norm(pinv(X)) <= norm(pinv(X) @ X) * norm(R)), d.have(norm(pinv(X) @ X) <= 1)])


@lemma("X: m x n, Z: n x p, Y: m x p", "X @ Z == Y => norm(pinv(X) @ Y) <= norm(Z)", unasked=False)
def least_solution(d, X, Z, Y):
    """The pseudo-inverse gives the solution of X Z = Y that has the least norm."""
    return d.qed(by=[d.have(norm(pinv(X) @ Y) <= norm(pinv(X) @ X) * norm(Z)), d.have(norm(pinv(X) @ X) <= 1)])


@lemma("G: n x n", "G == G' and psd_leq(zeros(n, n), G) => psd_leq(sigma_min(G) * eye(n), G)")
def semidefinite_above_least_singular_value(d, G, n):
    """A semidefinite matrix lies above its least singular value."""
    least, bound = sigma_min(G), psd_leq(sigma_min(G) * eye(n), G)
    with d.suppose(least <= 0):
        singular = d.have(bound, by=d.have(least == 0))
    with d.suppose(least > 0):
        invertible = d.use(laws.definite_is_invertible(G))
        small = d.have(least * norm(inv(G)) <= 1, by=invertible)
        below = d.have(psd_leq(least * inv(G), eye(n)), by=[small, invertible])
        regular = d.have(bound, by=[below, invertible])
    return d.qed(by=[singular, regular])


@lemma(
    "X: m x n, G: m x m", "G == X @ X' and sigma_min(G) > 0 => norm(pinv(X)) == 1 / sqrt(sigma_min(G))", unasked=False
)
def inverse_of_full_row_rank(d, X, G, m):
    """If X X′ is invertible, ‖X†‖ is the reciprocal of the root of its least singular value."""
    least, root, gain = sigma_min(G), sqrt(sigma_min(G)), norm(pinv(X))
    above = d.use(semidefinite_above_least_singular_value(G))
    onto = d.use(inverse_onto_range(eye(m), X, root), by=above)
    undone = d.have(psd_leq(eye(m), gain**2 * G), by=d.have(X @ pinv(X) == eye(m), by=onto))
    nonzero = d.have(gain > 0, by=d.have(norm(eye(m)) <= norm(X) * gain, by=onto))
    form = d.use(laws.greatest_eigenvalue_bound(G + G.T, 2 / gain**2), by=[1 / gain**2 * undone, nonzero])
    square = d.have(1 / gain**2 <= least, by=[form, laws.definite_is_invertible(G), nonzero])
    return d.qed(by=[onto, d.have(1 <= gain * root, by=[gain**2 * square, nonzero])])


@lemma(
    "F: n x n, G: n x n, c",
    "F == F' and psd_leq(zeros(n, n), F) and c > 0 and psd_leq(F, c * G) => sigma_min(F) <= c * sigma_min(G)",
    unasked=False,
)
def least_singular_value_increases(d, F, G, c):
    """Among semidefinite matrices, the least singular value follows the order."""
    above = d.have(psd_leq(sigma_min(F) * eye(F.rows), c * G), by=d.use(semidefinite_above_least_singular_value(F)))
    form = d.use(laws.greatest_eigenvalue_bound(G + G.T, 2 * sigma_min(F) / c), by=1 / c * above)
    return d.qed(by=c * d.have(sigma_min(F) / c <= sigma_min(G), by=[form, laws.definite_is_invertible(G)]))


@lemma("G: n x n", "G == G' and psd_leq(zeros(n, n), G) => sigma_min(G) == eig_min(G)", sees="sigma_min(G)")
def sigma_min_of_semidefinite(d, G):
    """The least singular value of a semidefinite matrix is its least eigenvalue."""
    below = d.use(laws.greatest_eigenvalue_bound(G, sigma_min(G)), by=d.use(semidefinite_above_least_singular_value(G)))
    above = d.use(laws.greatest_eigenvalue_bound(G + G.T, 2 * eig_min(G)))
    return d.qed(by=[below, above, laws.definite_is_invertible(G)])
