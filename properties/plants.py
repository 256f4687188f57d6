"""For `lticheck analyze`: whether one plant meets the paper's assumptions, and what the repaired bounds give for it."""

from collections.abc import Callable, Iterator
from decimal import ROUND_FLOOR, Decimal

from lticheck import Real, Undecided, maximum, norm, rank, real
from lticheck.analysis.theory import Bounds, Condition, Estimate, Facts, Model, rounded
from lticheck.quantities.gramian_bounds import coupled_bound, horizon_bound

NON_EXPLOSIVE = "the spectral radius of A is at most 1"


def conditions(model: Model, facts: Facts) -> Iterator[list[Condition]]:
    """The dearest come last, in case the time ends."""
    later = list(_controllability_conditions(facts))
    yield later
    norms = {
        name: Bounds.of(norm(X).ball()) for name, X in ({"A": model.pair[0]} | model.inputs(model.pair[1])).items()
    }
    M = Bounds(*map(max, zip(*norms.values(), strict=True)))
    bounded = f"the norms of {' and '.join(norms)} are at most M"
    first = [Condition("Assumption 1", bounded, True, f"M = {M.text(6)}.")]
    for name, X in model.inputs(model.given[1]).items():  # Sampling multiplies them by an invertible matrix.
        found, width = rank(X), X.shape[1]
        detail = "" if found == width else f"Its {width} columns have rank {found}; the repaired bounds allow that."
        first.append(Condition("Assumption 1", f"{name} has full column rank", found == width, detail))
    yield first + later
    yield [*first, _non_explosive(model), *later]


def _controllability_conditions(facts: Facts) -> Iterator[Condition]:
    c, d = facts.least_coupling, facts.distance
    margin = f"μ = {rounded(d.lower, ROUND_FLOOR)} will do." if d and d.lower else ""
    yield Condition("Assumption 2", "d ≥ μ for some μ > 0", facts.controllable, margin)
    if facts.blocks is not None:
        yield Condition("Theorem 1's premise", "every state is excited directly", facts.index == 1)
    if facts.controllable and c and d:
        holds = d.at_most(c)
        if holds is None and facts.blocks == [1] * facts.n:
            holds = True  # The lemma is right for one input, and c may equal d.
        detail = "Theorems 4 and 5 need μ ≤ c, which μ ≤ d " + ("gives here." if holds else "may not give: use c.")
        yield Condition("Lemma G.1's claim", "no coupling is below d", holds, detail)


def _non_explosive(model: Model) -> Condition:
    radius = model.growth
    detail = "Decided from the real parts of the continuous-time eigenvalues."
    if model.plant.discrete:
        detail = f"The radius is {Bounds.of(radius.ball()).text(6)}."
    try:
        return Condition("Assumption 1", NON_EXPLOSIVE, bool(radius <= 1), detail)
    except Undecided:
        return Condition("Assumption 1", NON_EXPLOSIVE, None, detail)


def estimates(model: Model, facts: Facts) -> Iterator[list[Estimate]]:
    true = {gramian.horizon: _decreasing(lambda x: 1 / x, gramian.sigma_min) for gramian in facts.gramians}
    found, c, d, kappa, n = [], facts.least_coupling, facts.distance, facts.index, facts.n
    if c and kappa:
        M = real(Bounds.of(maximum(map(norm, model.pair)).ball()).upper)
        bound = _decreasing(lambda x: coupled_bound(M, x, kappa) ** 2, c)
        found.append(Estimate("theorem-5:coupled", f"1/σ_min(Γ_{kappa})", true.get(kappa), bound, "From M, c and κ."))
    if not any(condition.holds for condition in facts.conditions if condition.statement == NON_EXPLOSIVE):
        bound, detail = None, "It needs a spectral radius of at most 1."
    else:
        bound = _decreasing(lambda x: horizon_bound(x, n), d) if d else None
        detail = "From d and n." if bound else "It needs a positive lower bound on d."
    yield [*found, Estimate("theorem-5:horizon-n", f"1/σ_min(Γ_{n})", true.get(n), bound, detail)]


def _decreasing(function: Callable[[Real], Real], x: Bounds) -> Bounds | None:
    """The range of a decreasing function of a positive value."""

    def at(end: Decimal) -> Bounds:
        _, digits, exponent = end.as_tuple()
        return Bounds.of(function(int("".join(map(str, digits))) * real(10) ** exponent).ball())

    return Bounds(at(x.upper).lower, at(x.lower).upper) if x.lower > 0 else None
