"""The definitions of a pair's controllability matrix, its reachable subspaces, its index and its staircase form."""

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities.reachable import inverse_couplings, new_states, reached
from lticheck.strategies import systems

__all__ = [
    "inverse_couplings", "least_horizon", "new_states", "one_more_column", "one_more_factor",
    "reached", "reached_states", "staircase_form",
]  # fmt: skip

_PAIRS = {"S": systems(n=(1, 4)), "i": st.integers(-1, 3), "examples": 60}

reached_states = axiom("reached-states")


@reached_states.instances(**_PAIRS)
def _steps(S, i):
    return reached_states.holds_at(A=S.A, H=S.H, i=i)


least_horizon = axiom("controllability-index")


@least_horizon.instances(**_PAIRS)
def _indices(S, i):
    return least_horizon.holds_at(A=S.A, H=S.H, i=i)


staircase_form = axiom("staircase-form")


@staircase_form.instances(**_PAIRS)
def _blocks(S, i):
    return staircase_form.holds_at(A=S.A, H=S.H, i=i)


one_more_factor = axiom("inverse-couplings")


@one_more_factor.instances(**_PAIRS)
def _factors(S, i):
    return one_more_factor.holds_at(A=S.A, H=S.H, k=i)


one_more_column = axiom("controllability-columns")


@one_more_column.instances(**_PAIRS)
def _columns(S, i):
    return one_more_column.holds_at(A=S.A, H=S.H, k=i)
