"""The definitions of a pair's reachable subspaces, its index and its staircase form."""

from hypothesis import strategies as st

from lticheck.errors import InputError
from lticheck.proofs.facts import axiom, theory_function
from lticheck.quantities import gramian, pinv, staircase
from lticheck.strategies import systems
from lticheck.terms.syntax import node

reached = theory_function(
    "reached",
    "P_{{{2}}}({0}, {1})",
    lambda A, H, i: gramian(A, H, i) @ pinv(gramian(A, H, i)),
    gives=lambda A, H, i: A.shape,
    meaning="A H i: the orthogonal projector onto the states that i steps reach",
)


def _new_states(A, H, i):
    form = staircase(A, H)
    if not 0 <= i < len(form.blocks):
        raise InputError(f"the staircase form has no block {i}")
    return form.U[:, form.states(i)]


new_states = theory_function(
    "new_states",
    "U_{{{2}}}({0}, {1})",
    _new_states,
    gives=lambda A, H, i: (A.rows, node("block_size", A, H, i)),
    meaning="A H i: an orthonormal basis of the states that are new at step i + 1",
)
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
