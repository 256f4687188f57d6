"""The paper's closed forms, derived from the quantities alone. The written proofs then prove what was derived."""

import math

from lticheck.properties.families import integrator, rival, three_states, weak_chain
from lticheck.properties.lemma_b1 import integrator_distance
from lticheck.properties.lemma_e1 import added, gramian_entry
from lticheck.properties.lemma_e1 import steady_variance as steady_formula
from lticheck.symbolic import lemma_b1, lemma_e1, theorem_2  # noqa: F401  (they attach the proofs)
from lticheck.symbolic.chains import both_ends, chain, chain_rule, perturbed
from lticheck.symbolic.legendre import a, bracketed, ratio_of_sums
from lticheck.symbolic.lemmas import x, y
from lticheck.symbolic.remark_1 import peak_gain

from lticheck import PI, closed_form, distance_to_uncontrollability, gramian, hinf_norm, sin, unit_vector
from lticheck.proofs import from_one, implies, integer_variables, real_variables, tends, total
from lticheck.proofs.textbook.entries import triangular_spectrum
from lticheck.proofs.textbook.feedback import divergence
from lticheck.proofs.textbook.horizons import gramian_limit
from lticheck.strategies import integers, reals

POSITIVE = reals(0, exclude_low=True)
STABLE = reals(0, 1, exclude_low=True, exclude_high=True)
CHAIN = {"n": integers(2, search_to=6), "rho": STABLE, "examples": 60}


@closed_form(
    "lemma-B.1:derived",
    where="Lemma B.1, derived",
    expect="proved",
    examples=24,
    n=integers(1, search_to=4),
    rho=POSITIVE,
)
def distance(n, rho):
    """The distance to uncontrollability of the n-th order integrator, scaled by ρ."""
    S = integrator(n, rho)
    return distance_to_uncontrollability(S.A, S.H)


@distance.proof
def _by_lemma_b1(d, n, rho):
    return d.qed(by=integrator_distance.at(n=n, rho=rho, x=0, y=0))


@distance.consequence("lemma-B.1:agrees", where="Lemma B.1, (B.1)", expect="proved", examples=24)
def printed_distance(n, rho, formula):
    """The derived distance is the one that Lemma B.1 prints."""
    return formula == rho * sin(PI / (n + 1))


@printed_distance.proof
def _as_it_stands(d):
    return d.qed()


def variance(n, rho, horizon):
    S = weak_chain(n, rho)
    return gramian(S.A, S.H, horizon)[1, 1]


@closed_form("lemma-E.1:derived", where="Lemma E.1, derived", expect="proved", k=integers(0, search_to=12), **CHAIN)
def variance_at_horizon(n, k, rho):
    """The variance of the second state of system (9) after k steps."""
    return variance(n, rho, k)


@variance_at_horizon.proof
def _by_the_impulse_response(d, n, k, rho):
    return d.qed(by=gramian_entry.at(n=n, k=k, rho=rho))


@closed_form("lemma-E.1:steady", where="Lemma E.1, derived in the limit", expect="proved", **CHAIN)
def steady_variance(n, rho):
    """The variance of the second state of system (9), from the Gramian of the infinite horizon."""
    return variance(n, rho, math.inf)


@steady_variance.proof
def _as_the_limit(d, n, rho):
    A, H, k = chain(d, rho), both_ends(d, rho), integer_variables("k")
    partial, stable = d.let("f", lambda k: total(added(n, rho), 0, k - 1)), d.use(triangular_spectrum(A, rho))
    with d.suppose(k >= 0):
        finite = d.have(partial(k) == gramian(A, H, k)[2, 2], by=gramian_entry.at(n=n, k=k, rho=rho))
    limit = gramian_limit(A, H, 2, 2, partial, steady_formula(n, rho))
    return d.qed(by=[d.use(limit, by=[stable, d.for_all(finite, k), gramian_entry.at(n=n, k=0, rho=rho)]), stable])


@steady_variance.consequence("lemma-E.1:limit", where="Lemma E.1, derived in the limit", expect="proved", examples=24)
def variance_converges(n, rho, formula):
    """What each step adds to that variance sums to the derived formula."""
    return tends(lambda k: total(added(n, rho), 0, k - 1), formula)


@variance_converges.proof
def _by_the_series(d, n, rho):
    return d.qed(by=gramian_entry.at(n=n, k=0, rho=rho))


@steady_variance.consequence("lemma-E.1:rate", where="Lemma E.1, the rate of decay", expect="proved", examples=60)
def variance_decays(n, rho, rate):
    """One more state multiplies the steady variance by the derived rate, to within a share of 1/(n − 1). Where the
    lemma applies, that rate is below its 4ρ².
    """
    ratio = variance(n + 1, rho, math.inf) / variance(n, rho, math.inf)
    return rate * (1 - 1 / (n - 1)) <= ratio <= rate and implies(rho < 1 / 2, rate < 4 * rho**2)


@variance_decays.proof
def _by_legendres_recurrence(d, n, rho):
    stable = d.use(triangular_spectrum(chain(d, rho), rho))
    values = [d.use(steady_variance.at(n=size, rho=rho)) for size in (n, n + 1)]
    before, after, w = real_variables("u v w")
    factor, rate = rho**2 / (1 - rho**2) ** 2, rho**2 / (1 - rho) ** 2
    factored = before == w * x, after == w * factor * y
    with d.lemma(n >= 2, rho > 0, rho < 1, w > 0, x > 0, bracketed(n - 2, y / x), *factored):
        general = d.have(before > 0 and rate * (1 - 1 / (n - 1)) <= after / before <= rate)
    variances = {"u": variance(n, rho, math.inf), "v": variance(n + 1, rho, math.inf)}
    here = general.at(x=a(n - 2), y=a(n - 2 + 1), w=rho ** (2 * n - 2) / (1 - rho**2) ** (2 * n - 3), **variances)
    return d.qed(by=[d.use(here, by=[*values, ratio_of_sums(d, n - 2)]), stable, stable.at(n=n + 1)])


@closed_form(
    "theorem-2:derived",
    where="Appendix D, derived",
    expect="proved",
    examples=40,
    N=integers(2, search_to=5),
    beta=POSITIVE,
    epsilon=POSITIVE,
)
def pair_divergence(N, beta, epsilon):
    """The KL divergence between N samples of the two 3-state systems of Appendix D."""
    S = three_states(beta)
    return divergence(S.A, rival(S, epsilon).A, S.H, N)


@pair_divergence.proof
def _by_the_chain_rule(d, N, beta):
    A, H = d.let("A", from_one(three_states(beta).A)), d.let("H", from_one(three_states(beta).H))
    with d.lemma(beta != 0):
        variances, rule = theorem_2.variances_of(d, A, H, beta), chain_rule(d, A, perturbed(d, A), H)
    first_steps = [theorem.at(**{name: time}) for theorem, name in ((rule, "N"), (variances, "k")) for time in (0, 1)]
    return d.qed(by=d.induction(d.target, on=N, start=2, base=first_steps, step=[rule, variances.at(k=N)]))


@closed_form("remark-1:derived", where="Remark 1, derived", expect="proved", **CHAIN)
def input_gain(n, rho):
    """The gain from the input B = ρeₙ to the second state of system (9)."""
    S = integrator(n, rho)
    return hinf_norm(S.A, S.H, unit_vector(n, 2).T)


@input_gain.proof
def _at_frequency_zero(d):
    return d.qed(by=peak_gain(d))
