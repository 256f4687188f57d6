"""Lemmas B.1 and B.2: the distances of the integrator and of system (9)."""

from lticheck.properties.lemma_b1 import integrator_distance, weak_chain_distance
from lticheck.properties.lemma_b1_proof import corrected_matrix
from lticheck.symbolic.chains import both_ends, chain, integrator_bounds, margin

from lticheck import PI, cos, distance_to_uncontrollability, eig_min, sin, sqrt
from lticheck.proofs import unit
from lticheck.proofs.textbook.controllability import distance_at_most, pencil_square


@integrator_distance.proof
def _by_the_toeplitz_spectrum(d, n, rho, x, y):
    A, G, angle = chain(d, rho), d.let("G", rho * unit(n, n)), PI / (n + 1)
    gap, exact = distance_to_uncontrollability(A, G), rho * sin(angle)
    on_circle = (rho - x) ** 2 + y**2 == (rho * cos(angle)) ** 2
    attained = eig_min(pencil_square(A, G, x, y)) == exact**2
    eigenvalue, sine, below = integrator_bounds(d)
    with d.suppose(on_circle):
        radius = d.have(rho**2 * cos(angle) >= 0, by=sine)
        modulus = d.have(sqrt((rho * (rho - x)) ** 2 + (rho * y) ** 2) == rho**2 * cos(angle), by=radius)
        circle = d.have(attained, by=[eigenvalue, modulus])
    point = {"x": rho + rho * cos(angle), "y": 0}
    squares = d.have(gap**2 <= exact**2, by=[circle.at(**point), distance_at_most(A, G, **point)])
    above = d.have(gap <= exact, by=[squares, d.have(exact > 0, by=sine)])
    return d.qed(by=[above, below, sine, circle])


@weak_chain_distance.proof
def _by_more_noise(d, rho):
    return d.qed(by=margin(d, chain(d, rho), both_ends(d, rho), rho))


@corrected_matrix.proof
def _entry_by_entry(d):
    return d.qed()
