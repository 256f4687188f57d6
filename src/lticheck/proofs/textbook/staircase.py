"""Axioms that describe the subspaces of a pair's staircase form."""

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom, theory_function
from lticheck.quantities import gramian, pinv
from lticheck.strategies import systems

reached = theory_function(
    "reached",
    "P_{{{2}}}({0}, {1})",
    lambda A, H, i: gramian(A, H, i) @ pinv(gramian(A, H, i)),
    gives=lambda A, H, i: A.shape,
    meaning="A H i: the orthogonal projector onto the states that i steps reach",
)
_PAIRS = {"S": systems(n=(1, 4)), "i": st.integers(-1, 3), "examples": 60}


reachable_subspaces = axiom("reachable-subspaces")


@reachable_subspaces.instances(**_PAIRS)
def _steps(S, i):
    return reachable_subspaces.holds_at(A=S.A, H=S.H, i=i)


index_reaches_all = axiom("controllability-index")


@index_reaches_all.instances(**_PAIRS)
def _indices(S, i):
    return index_reaches_all.holds_at(A=S.A, H=S.H, i=i)


coupling_blocks = axiom("coupling-blocks")


@coupling_blocks.instances(**_PAIRS)
def _blocks(S, i):
    return coupling_blocks.holds_at(A=S.A, H=S.H, i=i)
