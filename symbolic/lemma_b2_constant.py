"""System (9) is 3ρ/(n+1) from uncontrollability: by Lemma B.1 from n = 5 on, and by sums of squares before."""

from fractions import Fraction

from lticheck.properties.constants import margin_factor
from lticheck.symbolic.chains import both_ends, chain, integrator_bounds, k, n, pencil_parts, rho
from lticheck.symbolic.consequences import distance_monotone
from lticheck.symbolic.lemmas import i, q, x, y

from lticheck import PI, Complex, cos, eig_min, sin, sqrt
from lticheck.proofs import SymbolicMatrix, indicator, matrix_variable, real_variables, unit
from lticheck.proofs.textbook.controllability import distance_at_least
from lticheck.proofs.textbook.elementary import angle_sum, sine_bounds
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, tridiagonal_phases

r, w = real_variables("r w")
FACTORS = [Fraction(7, 5), Fraction(7, 8)], [Fraction(7, 5), Fraction(103, 100), Fraction(4, 5)]
"""For 3 and for 4 states: each a in 2 x_i x_(i+1) ≤ a² x_i² + x_(i+1)²/a²."""


def sine_above_its_chord(d):
    """sin(π/(n+1)) ≥ 3/(n+1) for n ≥ 5, since the sine is concave and sin(π/6) = 1/2."""
    angle = PI / (6 * (n + 1))
    s = d.let("s", lambda k: sin(k * angle))
    with d.suppose(k >= 0, k <= n + 1):
        wave = d.have(s(k) + s(k + 2) == 2 * cos(angle) * s(k + 1), by=angle_sum((k + 1) * angle, angle))
        positive = d.have(s(k + 1) > 0, by=sine_bounds((k + 1) * angle))
        concave = d.have(s(k) + s(k + 2) <= 2 * s(k + 1), by=[wave, s(k + 1) * d.have(cos(angle) <= 1), positive])
        slower = d.induction(k * s(k + 1) <= (k + 1) * s(k), on=k, step=(k + 1) * concave)
    with d.suppose(k >= 6, k <= n + 1):
        chord = d.induction(6 * s(k) <= k * s(6), on=k, start=6, step=lambda so_far: [slower, (k + 1) * so_far])
    half = d.have(sin(PI / 6) == 1 / 2)
    return d.have(3 / (n + 1) <= sin(PI / (n + 1)), by=[chord.at(k=n + 1), half])


def without_phases(d, r):
    """The pencil's square at a point s with |s − ρ| = r, after a diagonal change of basis."""

    def entry(i, j):
        neighbours = indicator(j == i + 1) + indicator(j == i - 1)
        return indicator(i == j) * (r**2 + rho**2 + indicator(i == 1)) - neighbours * rho * r

    return d.let("Z", SymbolicMatrix(n, n, entry))


def by_squares(d, Z, weight, diagonal, below):
    """Z is a weight times F F′, for a bidiagonal F, plus a diagonal matrix whose entries are at least (3ρ/(n+1))²."""

    def entry(i, j):
        columns = enumerate(zip(diagonal, below, strict=True), 1)
        return sum(indicator(j == k) * (a * indicator(i == k) - b * indicator(i == k + 1)) for k, (a, b) in columns)

    size = len(diagonal) + 1
    F, least = d.let("F", SymbolicMatrix(n, size - 1, entry)), (3 * rho / (size + 1)) ** 2
    X, Y = matrix_variable("X", n, n), matrix_variable("Y", n, q)
    with d.lemma(n >= 1, w >= 0, x <= eig_min(X - w * (Y @ Y.T))):
        general = d.have(x <= eig_min(X))
    with d.suppose(n == size):
        D = d.let("D", Z - weight * (F @ F.T))
        large = []
        for place, (a, b) in enumerate(zip([*diagonal, 0], [0, *below], strict=True), 1):
            with d.suppose(i == place):
                square = d.have((r - rho * (a**2 + b**2) / 2) ** 2 >= 0)
                large.append(d.have(least <= D[i, i], by=[square, d.have(rho**2 <= 1)]))
        with d.suppose(i >= 1, i <= n):
            everywhere = d.have(least <= D[i, i], by=large)
        rest = d.use(diagonal_eigenvalue(D, least, 1), by=d.for_all(everywhere, i))
        bound = d.use(general.at(X=Z, Y=F, w=weight, x=least, q=size - 1), by=rest)
        return d.have((3 * rho / (n + 1)) ** 2 <= eig_min(Z), by=bound)


@margin_factor.proof
def _by_the_length_of_the_chain(d):
    A, H, margin = chain(d, rho), both_ends(d, rho), 3 * rho / (n + 1)
    with d.suppose(n >= 5):
        *_, integrator = integrator_bounds(d)
        more_noise = distance_monotone(d, A, H, rho * unit(n, n))
        long = d.have(d.target, by=[integrator, more_noise, rho * sine_above_its_chord(d)])
    with d.suppose(n <= 4):
        with d.suppose(r >= 0):
            Z = without_phases(d, r)
            sizes = [by_squares(d, Z, 1, [rho], [r])]
            sizes += [by_squares(d, Z, rho * r, factors, [1 / a for a in factors]) for factors in FACTORS]
            real = d.have(margin**2 <= eig_min(Z), by=[*sizes, d.have(n == 2 or n == 3 or n == 4)])
        (P, Q), radius = pencil_parts(d, A, H), sqrt((rho - x) ** 2 + y**2)
        phases = d.use(tridiagonal_phases(P, Q, without_phases(d, radius)))
        everywhere = d.have(margin**2 <= eig_min(Complex(P, Q)), by=[phases, d.use(real.at(r=radius))])
        short = d.use(distance_at_least(A, H, margin), by=d.for_all(everywhere, x, y))
    return d.qed(by=[long, short])
