"""What the paper, once repaired, says about one plant."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from lticheck.properties.repaired_bounds import coupled_bound, horizon_bound

from lticheck import Real, Undecided, eye, inv, maximum, norm, rank, real, spectral_radius
from lticheck.analysis.examination import Options, examine
from lticheck.analysis.facts import Bounds, Condition, Estimate, Facts
from lticheck.analysis.model import Model
from lticheck.analysis.parts import Findings
from lticheck.analysis.worker import Task
from lticheck.report.analysis import Analysis
from lticheck.report.analysis_text import at_least, interval


def analyze(
    source: Any, H: Any = None, *, announce: Callable[[str], None] = lambda part: None, **options: Any
) -> Analysis:
    """Certified facts about a plant: a file, a state-space object, a System, a dict of matrices, or the pair A, H.

    The options are `names`, `discrete`, `sample_time`, `rtol`, `seconds`, `epsilon`, `delta` and `simulate`.
    """
    source = source if H is None else {"A": source, "H": H}
    return Analysis(**vars(examine(source, Options(**options), _review, announce)))


def _review(facts: Facts) -> Iterator[tuple[str, Task]]:
    yield "assumptions", partial(_conditions, facts=facts)
    if facts.controllable:
        yield "repaired bounds", partial(_estimates, facts=facts)


NON_EXPLOSIVE = "the spectral radius of A is at most 1"


def _conditions(model: Model, facts: Facts) -> Findings:
    """The dearest come last, in case the time ends."""
    later = list(_controllability_conditions(facts))
    yield {"conditions": later}
    norms = {name: Bounds.of(norm(X).ball()) for name, X in ({"A": model.pair[0]} | model.inputs).items()}
    M = Bounds(*map(max, zip(*norms.values(), strict=True)))
    first = [
        Condition("Assumption 1", f"the norms of {' and '.join(norms)} are at most M", True, f"M = {interval(M, 6)}.")
    ]
    for name, X in model.given_inputs.items():  # Sampling multiplies them by an invertible matrix.
        found, width = rank(X), X.shape[1]
        detail = "" if found == width else f"Its {width} columns have rank {found}; the repaired bounds allow that."
        first.append(Condition("Assumption 1", f"{name} has full column rank", found == width, detail))
    yield {"conditions": first + later}
    yield {"conditions": [*first, _non_explosive(model), *later]}


def _controllability_conditions(facts: Facts) -> Iterator[Condition]:
    c, d = facts.least_coupling, facts.distance
    margin = f"μ = {at_least(d)} will do." if d and d.lower else ""
    yield Condition("Assumption 2", "d ≥ μ for some μ > 0", facts.controllable, margin)
    if facts.blocks is not None:
        direct = facts.index == 1
        yield Condition("Theorem 1's premise", "every state is excited directly", direct)
    if facts.controllable and c and d:
        holds = d.at_most(c)
        if holds is None and facts.blocks == [1] * facts.n:
            holds = True  # The lemma is right for one input, and c may equal d.
        detail = "Theorems 4 and 5 need μ ≤ c, which μ ≤ d " + ("gives here." if holds else "may not give: use c.")
        yield Condition("Lemma G.1's claim", "no coupling is below d", holds, detail)


def _non_explosive(model: Model) -> Condition:
    A, step = model.given[0], model.plant.sample_time
    if step is None:
        radius = spectral_radius(A)
        detail = f"It is {interval(Bounds.of(radius.ball()), 6)}."
    else:
        # exp(A T) is irrational. The bilinear transform is not, and has its eigenvalues on the same side of the circle.
        behind, ahead = (eye(len(A)) + A * (sign * step / 2) for sign in (-1, 1))
        radius = real(2) if rank(behind) < len(A) else spectral_radius(inv(behind) @ ahead)
        detail = "Decided from the real parts of the continuous-time eigenvalues."
    try:
        return Condition("Assumption 1", NON_EXPLOSIVE, bool(radius <= 1), detail)
    except Undecided:
        return Condition("Assumption 1", NON_EXPLOSIVE, None, detail)


def _estimates(model: Model, facts: Facts) -> Findings:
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
    yield {"estimates": [*found, Estimate("theorem-5:horizon-n", f"1/σ_min(Γ_{n})", true.get(n), bound, detail)]}


def _decreasing(function: Callable[[Real], Real], x: Bounds) -> Bounds | None:
    """The range of a decreasing function of a positive value."""

    def at(end: Decimal) -> Bounds:
        _, digits, exponent = end.as_tuple()
        return Bounds.of(function(int("".join(map(str, digits))) * real(10) ** exponent).ball())

    return Bounds(at(x.upper).lower, at(x.lower).upper) if x.lower > 0 else None
