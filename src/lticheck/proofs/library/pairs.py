"""Controllable pairs (A, H), as `systems()` draws them."""

from lticheck.proofs.definitions import define, unfolded
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import projector
from lticheck.proofs.library.inverses import inverse_of_multiple
from lticheck.proofs.library.ranks import independent_rows
from lticheck.proofs.library.stability import abscissa_of_multiple, abscissa_of_shift
from lticheck.proofs.textbook.controllability import (
    dimension_is_rank,
    distance_at_most,
    distance_positive,
    index_from_gramian,
)
from lticheck.quantities import controllability_matrix, det, eye, spectral_abscissa
from lticheck.terms.syntax import node


@lemma(
    "A: n x n, H: n x r",
    "controllable_dimension(A, H) == rank(controllability_matrix(A, H, n)) and 0 <= controllable_dimension(A, H) <= n",
    unasked=False,
)
def dimension_as_rank(d, A, H):
    """The controllable dimension is the rank of the controllability matrix."""
    return d.qed(by=[dimension_is_rank(A, H), d.have(A.rows * H.columns >= 0)])


@lemma("A: n x n, H: n x r", "0 <= controllable_dimension(A, H) <= n")
def dimension_range(d, A, H):
    """It is at most the number of states."""
    return d.qed(by=dimension_as_rank(A, H))


@lemma(
    "A: n x n, H: n x r, k: integer", "k == n => rank(controllability_matrix(A, H, k)) == controllable_dimension(A, H)"
)
def rank_of_controllability_matrix(d, A, H, n):
    """The same, read from the rank."""
    return d.qed(by=dimension_as_rank(A, H))


@lemma(
    "A: n x n, H: n x r, k: integer", "controllable_dimension(A, H) == n and k == n => eig_min(gramian(A, H, k)) > 0"
)
def controllable_gramian(d, A, H, n):
    """The Gramian of a controllable pair is definite after n steps."""
    return d.qed(
        by=d.use(
            independent_rows(controllability_matrix(A, H, n)), by=[dimension_as_rank(A, H), d.have(n * H.columns >= 1)]
        )
    )


@lemma(
    "A: n x n, H: n x r",
    "controllable_dimension(A, H) == n => 1 <= controllability_index(A, H) <= n",
    sees="controllability_index(A, H)",
)
def index_range(d, A, H, n):
    """So its index is at most n."""
    return d.qed(by=d.use(index_from_gramian(A, H, n), by=d.use(controllable_gramian(A, H, n))))


@lemma(
    "A: n x n, H: n x r",
    "distance(A, H) >= 0 and (controllable_dimension(A, H) == n => distance(A, H) > 0)",
    sees="distance(A, H)",
)
def distance_sign(d, A, H):
    """Its distance to uncontrollability is positive."""
    return d.qed(by=[distance_at_most(A, H, 0, 0), distance_positive(A, H)])


@lemma("A: n x n, H: n x r", f"{projector('unreachable(A, H)')}", sees="unreachable(A, H)")
def unreachable_is_a_projector(d, A, H):
    """What a pair does not reach is given by an orthogonal projector."""
    return d.qed(by=unfolded(node("unreachable", A, H)))


@lemma("A: n x n", "spectral_abscissa(A) < 0 => det(A) != 0")
def hurwitz_is_invertible(d, A):
    """A Hurwitz matrix is invertible."""
    negative = d.have(det(-A) != 0, by=define(node("continuous_hinf_norm", A, A, A, A)))
    return d.qed(by=d.use(inverse_of_multiple(-1, -A), by=negative))


@lemma(
    "X: n x n, A: n x n, c, h",
    """h >= 0 and h * spectral_abscissa(A) < c
    => (X == c * eye(n) - h * A => det(X) != 0) and (X == h * A - c * eye(n) => det(X) != 0)""",
    unasked=False,
)
def invertible_past_abscissa(d, X, A, c, h, n):
    """A number to the right of the spectrum is no eigenvalue."""
    F = h * A + -c * eye(n)
    hurwitz = d.have(spectral_abscissa(F) < 0, by=[abscissa_of_shift(h * A, -c), d.use(abscissa_of_multiple(A, h))])
    regular = d.use(hurwitz_is_invertible(F), by=hurwitz)
    negative = d.have(det(-1 * F) != 0, by=d.use(inverse_of_multiple(-1, F), by=regular))
    with d.suppose(X == c * eye(n) - h * A):
        first = d.have(det(X) != 0, by=negative)
    with d.suppose(X == h * A - c * eye(n)):
        second = d.have(det(X) != 0, by=regular)
    return d.qed(by=[first, second])
