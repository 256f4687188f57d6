"""Lemmas about chains A = rho J_n(1), shared by several derivations."""

from fractions import Fraction

from lticheck.properties import families
from lticheck.properties.learning import learnable
from lticheck.properties.lemma_2 import two_point_bound
from lticheck.properties.theorem_3 import hard_pair
from lticheck.symbolic import lemma_2  # noqa: F401  (attaches the proof that `told_apart` cites)
from lticheck.symbolic.consequences import (
    distance_monotone,
    first_gramian,
    for_pair,
    gramian_recursion,
    gramian_start,
    radius_below_norm,
    variance_is_not_negative,
)
from lticheck.symbolic.lemma_b3 import distance_lipschitz

from lticheck import Complex, System, controllability_index, controllable_dimension, eig_min, gramian, norm
from lticheck import distance_to_uncontrollability as distance
from lticheck.proofs import (
    PI,
    SymbolicMatrix,
    cos,
    from_one,
    implies,
    indicator,
    integer_variables,
    log,
    real_variables,
    sin,
    sqrt,
    total,
    unit,
)
from lticheck.proofs.textbook.controllability import distance_at_least, index_from_gramian, pencil_square
from lticheck.proofs.textbook.elementary import angle_sum, sine_bounds
from lticheck.proofs.textbook.entries import (
    diagonal_eigenvalue,
    perron_vector,
    rank_one_norm,
    schur_test,
    tridiagonal_phases,
)
from lticheck.proofs.textbook.feedback import divergence, divergence_chain_rule, energy

i, j, k, n, N, T = integer_variables("i j k n N T")
x, y, rho, epsilon = real_variables("x y rho epsilon")
QUARTER = Fraction(1, 4)


def chain(d, rho):
    return d.let("A", from_one(families.chain(n, rho)))


def both_ends(d, rho):
    """The noise matrix of system (9)."""
    return d.let("H", from_one(families.weak_chain(n, rho).H))


def pencil_parts(d, A, H):
    """The real and imaginary parts of [A - sI, H] [A - sI, H]*, at s = x + iy."""
    square = pencil_square(A, H, x, y)
    return d.let("P", from_one(square.real)), d.let("Q", from_one(square.imag))


def toeplitz_eigenvalue(d, P, Q, diagonal, modulus):
    """The least eigenvalue of a tridiagonal Toeplitz matrix P + iQ, whose eigenvector is half a sine wave."""

    def entry(i, j):
        return indicator(i == j) * diagonal - (indicator(j == i + 1) + indicator(j == i - 1)) * modulus

    angle = PI / (P.rows + 1)
    w, least = d.let("w", lambda i: sin(i * angle)), diagonal - 2 * modulus * cos(angle)
    Z = d.let("Z", SymbolicMatrix(P.rows, P.rows, entry))
    with d.suppose(i >= 1, i <= P.rows):
        wave = d.have(w(i - 1) + w(i + 1) == 2 * cos(angle) * w(i), by=angle_sum(i * angle, angle))
        ends = d.have((i == 1 or i > 1) and (i == P.rows or i < P.rows))
        eigenvector = d.have(total(lambda j: Z[i, j] * w(j), 1, P.rows) == least * w(i), by=[wave, ends])
        positive = d.have(w(i) > 0, by=sine_bounds(i * angle))
    perron = d.use(perron_vector(Z, w, least), by=[d.for_all(eigenvector, i), d.for_all(positive, i)])
    return d.have(eig_min(Complex(P, Q)) == least, by=[d.use(tridiagonal_phases(P, Q, Z)), perron])


def integrator_bounds(d):
    """The pencil's least eigenvalue at s = x + iy, the sine's bounds, and the distance from below."""
    with d.lemma(n >= 1, rho > 0):
        A, G, angle = chain(d, rho), d.let("G", rho * unit(n, n)), PI / (n + 1)
        P, Q = pencil_parts(d, A, G)
        b, c = rho * (rho - x), rho * y
        eigenvalue = toeplitz_eigenvalue(d, P, Q, (rho - x) ** 2 + y**2 + rho**2, sqrt(b**2 + c**2))
        square = d.have((sqrt(b**2 + c**2) / rho - rho * cos(angle)) ** 2 >= 0)
        everywhere = d.have((rho * sin(angle)) ** 2 <= eig_min(Complex(P, Q)), by=[eigenvalue, square])
        below = d.use(distance_at_least(A, G, rho * sin(angle)), by=d.for_all(everywhere, x, y))
        sine = d.have(2 * angle / PI <= sin(angle) <= angle and cos(angle) >= 0, by=sine_bounds(angle))
        return eigenvalue, sine, below


def margin(d, A, H, weight):
    """d(A, H) >= 2 rho / (n + 1) whenever the noise includes the integrator's."""
    _, sine, below = integrator_bounds(d)
    more_noise = distance_monotone(d, A, H, weight * unit(n, n))
    return d.have(2 * weight / (n + 1) <= distance(A, H), by=[below.at(rho=weight), sine.at(rho=weight), more_noise])


def variance_bound(d, A, H, weight, bound, length=n):
    """Γ_k[2, 2] <= bound(2), by showing that Γ_k[i, i] <= bound(i) holds along the chain at every time."""
    G = gramian(A, H, k)

    def step(so_far):
        with d.suppose(i < length):
            w = (1 - weight) * unit(n, i) - weight * unit(n, i + 1)
            mixed = for_pair(variance_is_not_negative, A, H, k=k, w=w)
            convex = weight * G[i, i] + weight**2 / (1 - weight) * G[i + 1, i + 1] + (H @ H.T)[i, i]
            after = gramian(A, H, k + 1)[i, i]
            leaks = d.have(after <= convex, by=[gramian_recursion(A, H, k, i, i), weight / (1 - weight) * mixed])
            inner = d.have(after <= bound(i), by=[leaks, weight * so_far(i), weight**2 / (1 - weight) * so_far(i + 1)])
        with d.suppose(i == length):
            last = d.have(after <= bound(i), by=[gramian_recursion(A, H, k, i, i), weight**2 * so_far(i)])
        return [inner, last]

    with d.suppose(k >= 0, i >= 2, i <= length):
        along = d.induction(G[i, i] <= bound(i), on=k, generalizing=[i], base=gramian_start(A, H, i, i), step=step)
    return along.at(i=2)


def chain_variance(d, A, H, length):
    """If the first states are system (9): Γ_k[2, 2] <= (rho / (1 - rho))^(2 length - 4) rho² / (1 - rho²)."""
    bound = d.let("b", lambda i: (rho / (1 - rho)) ** (2 * (length - i)) * rho**2 / (1 - rho**2))
    return variance_bound(d, A, H, rho, bound, length)


def weak_chain_variance(d):
    with d.lemma(n >= 2, rho > 0, rho < 1):
        return chain_variance(d, chain(d, rho), both_ends(d, rho), n)


def first_order_gain(d, state, pole, weight, drive, rest, dynamics):
    """From rest, state[k+1] = pole state[k] + weight drive[k] has a gain of at most weight / (1 - pole)."""
    square = d.have(pole * ((1 - pole) * state(T) - weight * drive(T)) ** 2 >= 0)
    stored = (1 - pole) ** 2 * energy(state, T) + (1 - pole) * state(T) ** 2 <= weight**2 * energy(drive, T)
    balance = d.induction(stored, on=T, base=rest, step=[dynamics, square])
    held = d.have((1 - pole) * state(T) ** 2 >= 0)
    return d.have(energy(state, T) <= (weight / (1 - pole)) ** 2 * energy(drive, T), by=[balance, held])


def perturbed(d, A):
    return d.let("A2", from_one(families.rival(System(A, A), epsilon).A))


def chain_rule(d, A, A2, H):
    """KL_0 = 0 and KL_(N+1) = KL_N + 2 epsilon² Γ_N[2, 2], when the first column of H is e1."""
    with d.suppose(N >= 0):
        D = 2 * epsilon * (unit(H.columns, 1) @ unit(A.rows, 2).T)
        onward = divergence(A, A2, H, N + 1) == divergence(A, A2, H, N) + 2 * epsilon**2 * gramian(A, H, N)[2, 2]
        return d.have((divergence(A, A2, H, 0) == 0) & onward, by=d.use(divergence_chain_rule(A, A2, H, D, N)))


def divergence_bound(d, A, A2, H, variance, ceiling):
    """KL_N <= 2 epsilon² N ceiling, from a theorem that Γ_k[2, 2] <= ceiling."""
    rule = chain_rule(d, A, A2, H)
    bound = divergence(A, A2, H, N) <= 2 * epsilon**2 * N * ceiling
    return d.induction(bound, on=N, base=rule.at(N=0), step=[rule, 2 * epsilon**2 * variance.at(k=N)])


def show_apart(d, A, A2):
    first, second = unit(A.rows, 1), unit(A.rows, 2)
    return d.have(norm(A2 - A) == 2 * epsilon, by=d.use(rank_one_norm(A2 - A, 2 * epsilon, first, second)))


def why_admissible(d, A, A2, H, by=()):
    """Both systems meet Assumption 1 with M = 1, and their distances to uncontrollability are close."""
    norms = [d.use(schur_test(X, 1), by=by) for X in (A, A2, H)]
    spectra = [radius_below_norm(A), radius_below_norm(A2)]
    return [*norms, *spectra, distance_lipschitz.at(A=A, A2=A2, r=H.columns, H=H)]


def show_hard_pair(d, A, A2, H, by=()):
    reasons = [show_apart(d, A, A2), *why_admissible(d, A, A2, H, by), margin(d, A, H, QUARTER)]
    return d.have(hard_pair(A, A2, H, epsilon), by=reasons)


def told_apart(d, A, A2, H, delta, apart):
    """Lemma 2 for this pair."""
    lemma = d.use(two_point_bound.at(A=A, A2=A2, H=H, N=N, epsilon=epsilon, delta=delta), by=apart)
    accurate = learnable(A, A2, H, N, epsilon, delta)
    return d.have(implies(accurate, log(1 / (3 * delta)) <= divergence(A, A2, H, N)), by=lemma)


def directly_excited(d, A, H, least, place, by=()):
    """For a diagonal H whose squares are at least `least` > 0: the index is 1, and Γ_1's least eigenvalue is
    bracketed.
    """
    first = gramian(A, H, 1)
    with d.suppose(i >= 1, i <= A.rows, j >= 1, j <= A.rows):
        entries = d.have(first[i, j] == (H @ H.T)[i, j], by=for_pair(first_gramian, A, H)(i, j))
    spectrum = d.use(diagonal_eigenvalue(first, least, place), by=[d.for_all(entries, i, j), *by])
    index = d.have(
        controllable_dimension(A, H) == A.rows and controllability_index(A, H) == 1,
        by=[spectrum, index_from_gramian(A, H, 1)],
    )
    return index, spectrum, entries
