"""The definitions of a pair's reachable subspaces, its index and its staircase form."""

from hypothesis import strategies as st

from lticheck.errors import InputError
from lticheck.proofs.facts import axiom
from lticheck.quantities import controllability_index, gramian, pinv, staircase
from lticheck.quantities.records import quantity
from lticheck.quantities.staircase_form import block_size, is_controllable
from lticheck.quantities.system import is_pair
from lticheck.strategies import matrices, systems


@quantity("MMZ", "P_{{{2}}}({0}, {1})", domain=lambda A, H, i: is_pair(A, H) & (i >= 0), gives=lambda A, H, i: A.shape)
def reached(A, H, i):
    """The orthogonal projector onto the states that i steps reach."""
    G = gramian(A, H, i)
    return G @ pinv(G)


@quantity(
    "MMZ",
    "U_{{{2}}}({0}, {1})",
    domain=lambda A, H, i: is_controllable(A, H) & (i >= 0) & (i < controllability_index(A, H)),
    gives=lambda A, H, i: (A.rows, block_size(A, H, i)),
)
def new_states(A, H, i):
    """An orthonormal basis of the states that are new at step i + 1."""
    form = staircase(A, H)
    if not 0 <= i < len(form.blocks):
        raise InputError(f"the staircase form has no block {i}")
    return form.U[:, form.states(i)]


@quantity(
    "MMZ", r"\Pi_{{{2}}}({0}, {1})", domain=lambda A, H, k: is_pair(A, H) & (k >= 1), gives=lambda A, H, k: H.shape[::-1]
)
def inverse_couplings(A, H, k):
    """The product of the pseudo-inverses of the first k coupling blocks, in the pair's own coordinates."""
    if k < 1:
        raise InputError(f"a product of couplings has at least one factor, not {k}")
    product, P = pinv(H), [reached(A, H, i) for i in range(k + 1)]
    for i in range(1, k):
        product = product @ pinv((P[i + 1] - P[i]) @ A @ (P[i] - P[i - 1]))
    return product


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


rank_as_trace = axiom("rank-of-range")


@rank_as_trace.instances(X=matrices((1, 3), (1, 2)), Y=lambda X: matrices(X.shape[1], (1, 3)))
def _of_any_rank(X, Y):
    return rank_as_trace.holds_at(X=X @ Y)
