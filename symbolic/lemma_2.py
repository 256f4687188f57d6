"""The scalar inequality at the core of Lemma 2."""

from fractions import Fraction

from lticheck.symbolic.facts import log_tangent

import lticheck as lt
from lticheck.proofs import derivation, log
from lticheck.strategies import reals

ABOVE_BEST, BELOW_BEST = Fraction("2.3826"), Fraction("2.3824")
HALF, TINY = Fraction(1, 2), Fraction(1, 100)


def kl(delta):
    """The divergence between coins with chances delta and 1 - delta."""
    return delta * log(delta / (1 - delta)) + (1 - delta) * log((1 - delta) / delta)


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


@derivation(
    "lemma-2",
    where="Lemma 2, (6)",
    latex=r"\mathrm{kl}(\delta, 1-\delta) \ge \log\frac{1}{3\delta}",
    expect="proved",
    uses=["lemma-2:minimax"],
    note="This is the part of Lemma 2 that can be checked. The rest, that an accurate estimator tells the two systems"
    " apart and that no test has more divergence than its data, is imported from [13].",
)
def two_point_core(d, delta):
    """Coins with chances δ and 1 - δ are at least log(1/(3δ)) apart in KL divergence."""
    d.given(delta > 0, delta < 1)
    d.goal(kl(delta) >= log(1 / (3 * delta)))
    return d.qed(by=kl_bound(d, delta, 3))


@derivation(
    "lemma-2:constant",
    where="Lemma 2, the constant in (6)",
    latex=r"2.3824 < \sup_{0<\delta<1} \frac{e^{-\mathrm{kl}(\delta, 1-\delta)}}{\delta} \le 2.3826",
    expect="proved",
    note="The paper rounds the 2.4 of [13] up to 3 on purpose.",
)
def best_constant(d, delta):
    """The least constant that can replace 3 in Lemma 2 is 2.3825, to within 0.0001."""
    worst = Fraction("0.323")
    fails_below = kl(worst) < log(1 / (BELOW_BEST * worst))
    d.given(delta > 0, delta < 1)
    d.goal(kl(delta) >= log(1 / (ABOVE_BEST * delta)), fails_below)
    holds_above = d.have(kl(delta) >= log(1 / (ABOVE_BEST * delta)), by=kl_bound(d, delta, ABOVE_BEST))
    return d.qed(by=holds_above)


_CHANCES = reals(Fraction(1, 10**6), 1 - Fraction(1, 10**6))


def _coin_divergence(delta):
    return (1 - 2 * delta) * lt.log((1 - delta) / delta)


@two_point_core.instances(examples=80, delta=_CHANCES)
def _against_the_logarithms(delta):
    return lt.log(1 / (3 * delta)) <= _coin_divergence(delta)


@best_constant.instances(examples=80, delta=_CHANCES)
def _the_constant_needed(delta):
    return lt.exp(-_coin_divergence(delta)) / delta <= 3
