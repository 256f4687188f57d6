"""Axioms that describe the subspaces of a pair's staircase form."""

from hypothesis import strategies as st

from lticheck.proofs.facts import Function, axiom
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.proofs.textbook.controllability import KAILATH
from lticheck.quantities import controllability_index, controllable_dimension, eye, gramian, norm, pinv, psd_leq
from lticheck.quantities.staircase_form import coupling, coupling_block
from lticheck.strategies import systems
from lticheck.terms.language import all_of, implies

reached = Function(
    "reached",
    "P_{{{2}}}({0}, {1})",
    lambda A, H, i: gramian(A, H, i) @ pinv(gramian(A, H, i)),
    gives=lambda A, H, i: A.shape,
    meaning="A H i: the orthogonal projector onto the states that i steps reach",
)
_PAIRS = {"S": systems(n=(1, 4)), "i": st.integers(-1, 3), "examples": 60}


@axiom("reachable-subspaces", KAILATH)
def reachable_subspaces(A: SymbolicMatrix, H: SymbolicMatrix, i: int):
    """What i + 1 steps reach holds what i steps reach, its image under A, and the range of H."""
    P, onward = reached(A, H, i), reached(A, H, i + 1)
    projectors = all_of(P.T == P, P @ P == P, onward.T == onward, onward @ onward == onward)
    nested = all_of(onward @ P == P, onward @ A @ P == A @ P, onward @ H == H, implies(i >= 1, P @ H == H))
    return implies(i >= 0, projectors & nested & (reached(A, H, 0) == 0 * A))


@reachable_subspaces.instances(**_PAIRS)
def _steps(S, i):
    return reachable_subspaces.holds_at(A=S.A, H=S.H, i=i)


@axiom("controllability-index", KAILATH)
def index_reaches_all(A: SymbolicMatrix, H: SymbolicMatrix, i: int):
    """The controllability index is the least number of steps that reach every state."""
    kappa, I = controllability_index(A, H), eye(A.rows)
    least = all_of(kappa >= 1, reached(A, H, kappa) == I, implies(0 <= i < kappa, norm(I - reached(A, H, i)) == 1))
    return implies(controllable_dimension(A, H) == A.rows, least)


@index_reaches_all.instances(**_PAIRS)
def _indices(S, i):
    return index_reaches_all.holds_at(A=S.A, H=S.H, i=i)


@axiom("coupling-blocks", "Van Dooren, The generalized eigenstructure problem in linear system theory")
def coupling_blocks(A: SymbolicMatrix, H: SymbolicMatrix, i: int):
    """In an orthonormal basis of the new states, block i is H, or A on the states reached before. It has full row rank,
    and the coupling is its least singular value.
    """
    c, size, P = coupling(A, H, i), norm(coupling_block(A, H, i)), reached(A, H, i)
    Q = reached(A, H, i + 1) - P

    def has_values_of(K):
        return size == norm(K) and psd_leq(c**2 * Q, K @ K.T)

    values = implies(i == 0, has_values_of(H)) & implies(i >= 1, has_values_of(Q @ A @ P))
    least = all_of(c > 0, c <= size, implies(H.columns == 1, c == size))
    return implies(controllable_dimension(A, H) == A.rows and 0 <= i < controllability_index(A, H), values & least)


@coupling_blocks.instances(**_PAIRS)
def _blocks(S, i):
    return coupling_blocks.holds_at(A=S.A, H=S.H, i=i)
