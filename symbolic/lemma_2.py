"""Lemma 2, from the inequality between two coins."""

from fractions import Fraction

from lticheck.properties.learning import coin_divergence as kl
from lticheck.properties.lemma_2 import best_constant, minimax, two_point_bound
from lticheck.symbolic.consequences import log_tangent

from lticheck import log

HALF, TINY = Fraction(1, 2), Fraction(1, 100)


def kl_bound(d, delta, c):
    """kl(delta) >= log(1 / (c delta)). The logarithm's tangent deals with the ends, and subdivision with the rest."""
    bound = kl(delta) >= log(1 / (c * delta))
    rest = (1 - 2 * delta) * log(1 - delta) + log(c)
    with d.suppose(delta <= TINY):
        tangent = d.use(log_tangent(TINY / delta))
        room = d.subdivide(rest + 2 * (delta * log(TINY) + delta - TINY) > 0, {delta: (0, TINY)})
        small = d.have(bound, by=[2 * delta * tangent, room])
    with d.suppose(delta >= TINY, delta <= HALF):
        middle = d.have(bound, by=d.subdivide(rest + 2 * delta * log(delta) > 0, {delta: (TINY, HALF)}))
    with d.suppose(delta >= HALF):
        odds = d.have(log((1 - delta) / delta) <= 0, by=log_tangent((1 - delta) / delta))
        trivial = d.have(log(1 / (c * delta)) <= 0, by=log_tangent(1 / (c * delta)))
        large = d.have(bound, by=[(2 * delta - 1) * odds, trivial])
    return [small, middle, large]


@two_point_bound.proof
def _by_the_coins(d, A, A2, H, N, epsilon, delta):
    coins = d.have(log(1 / (3 * delta)) <= kl(delta), by=kl_bound(d, delta, 3))
    with d.suppose(delta > HALF):
        trivial = d.have(log(1 / (3 * delta)) <= 0, by=log_tangent(1 / (3 * delta)))
    return d.qed(by=[coins, trivial, minimax(A, A2, H, N, epsilon, delta)])


@best_constant.proof
def _by_subdivision(d, delta):
    return d.qed(by=d.have(log(1 / (2.3826 * delta)) <= kl(delta), by=kl_bound(d, delta, 2.3826)))
