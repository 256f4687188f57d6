"""Lemma B.3, from formula (B.3): a perturbation of A moves the pencil's least singular value by at most its norm."""

from lticheck.properties.lemma_b3 import (
    corrected_perturbation,
    like_A,
    triangle_inequality,
    triangle_inequality_for_any_pair,
)
from lticheck.symbolic.lemmas import as_real, pencil_bound, q, r, x, y

from lticheck import Complex, block, claim, eig_min, eye, norm, psd_leq
from lticheck import distance_to_uncontrollability as distance
from lticheck.proofs import matrix_variable, real_variables
from lticheck.proofs.textbook.controllability import distance_at_least, distance_at_most, pencil_square
from lticheck.proofs.textbook.norms import complex_norm
from lticheck.strategies import integers, matrices


@claim(
    "fact:distance-lipschitz",
    expect="proved",
    A=matrices(),
    A2=like_A,
    r=integers(1, search_to=3),
    H=lambda A, r: matrices(len(A), r),
    examples=60,
)
def distance_lipschitz(A, A2, r, H):
    """The distance to uncontrollability of any pair moves no faster than A."""
    return distance(A, H) - norm(A2 - A) <= distance(A2, H)


def weyl(d):
    """If (m + t)² I ⪯ X X′ + Y Y′ and ‖D‖ ≤ t, then m² I ⪯ (X + D)(X + D)′ + Y Y′."""
    m, t = real_variables("m t")
    X, D, Y = matrix_variable("X", q, q), matrix_variable("D", q, q), matrix_variable("Y", q, r)
    with d.lemma(m > 0, t > 0, norm(D) <= t, psd_leq((m + t) ** 2 * eye(q), X @ X.T + Y @ Y.T)):
        after, weight = (X + D) @ (X + D).T + Y @ Y.T, t * (m + t)
        weighted = d.have(psd_leq(weight * m**2 * eye(q), weight * after))
        return d.have(psd_leq(m**2 * eye(q), after), by=1 / weight * weighted)


@distance_lipschitz.proof
def _by_weyl(d, A, A2, H):
    before, after, step = distance(A, H), distance(A2, H), norm(A2 - A)
    with d.suppose(after < before - step):
        m = d.let("m", (after + before - step) / 2)
        positive = d.have(m > 0, by=distance_at_most(A2, H, 0, 0))
        (X, Y, below), D = pencil_bound(d, A, H, Complex(x, y)), as_real(A2 - A)
        size = d.have(norm(D) == step, by=complex_norm(0, 0, A2 - A, A))
        moved = d.use(weyl(d).at(X=X, D=D, Y=Y, m=m, t=before - m, q=X.rows, r=Y.columns), by=[positive, below, size])
        everywhere = d.have(m**2 <= eig_min(pencil_square(A2, H, x, y)), by=moved)
        absurd = d.use(distance_at_least(A2, H, m), by=d.for_all(everywhere, x, y))
    return d.qed(by=absurd)


@triangle_inequality_for_any_pair.proof
def _in_the_papers_letters(d, A, A_hat, r, H):
    return d.qed(by=distance_lipschitz.at(A=A, A2=A_hat, r=r, H=H))


@triangle_inequality.proof
def _as_a_special_case(d, S, D):
    return d.qed(by=distance_lipschitz.at(A=S.A, A2=S.A + D, r=S.r, H=S.H))


@corrected_perturbation.proof
def _by_the_triangle_inequality(d, A, A_hat, dA_hat, dH):
    step = d.let("D", block([A_hat - A, 0 * dH]))
    split = d.have(norm(block([A_hat - A + dA_hat, dH])) <= norm(block([dA_hat, dH])) + norm(step))
    return d.qed(by=[split, d.have(norm(step) <= norm(A_hat - A))])
