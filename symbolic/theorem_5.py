"""Theorem 5: a family whose Gramian degenerates while n, the index, M and the distance stay put."""

from fractions import Fraction

from lticheck.properties.families import X2
from lticheck.properties.theorem_5 import gramian_bound
from lticheck.symbolic.chains import directly_excited, pencil_parts, toeplitz_eigenvalue, x, y
from lticheck.symbolic.consequences import distance_monotone, radius_below_norm

from lticheck import Complex, eig_min, gramian, rank, sqrt
from lticheck.proofs import from_one, unit
from lticheck.proofs.textbook.controllability import distance_at_least
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, full_column_rank, schur_test


@gramian_bound.instances(example={"c": 1, "p": 7}, S=lambda m: X2(1 / m), M=1, mu=Fraction(1, 2), kappa=1)
def _by_a_fading_input(d, m, c, p):
    S, t = X2(1 / m), 1 / m
    A, H, G = d.let("A", from_one(S.A)), d.let("H", from_one(S.H)), d.let("G", unit(2, 1))

    # The first input alone keeps the pair robustly controllable.
    P, Q = pencil_parts(d, A, G)
    eigenvalue = toeplitz_eigenvalue(d, P, Q, x**2 + y**2 + 1, sqrt(x**2 + y**2))
    everywhere = d.have(1 / 4 <= eig_min(Complex(P, Q)), by=eigenvalue)
    robust = [d.use(distance_at_least(A, G, 1 / 2), by=d.for_all(everywhere, x, y)), distance_monotone(d, A, H, G)]
    bounded = [d.use(schur_test(A, 1)), d.use(schur_test(H, 1)), radius_below_norm(A)]

    # The second makes the index 1, and the Gramian nearly singular.
    independent = d.have(rank(H) == 2, by=[d.use(diagonal_eigenvalue(H.T @ H, t**2, 1)), full_column_rank(H)])
    index, spectrum, entries = directly_excited(d, A, H, t**2, 2)
    faint = d.have(eig_min(gramian(A, H, 1)) == t**2, by=[spectrum, entries.at(i=2, j=2)])
    d.outgrows(m**2 / (c * 3**p), by=[*robust, *bounded, independent, index, faint])
