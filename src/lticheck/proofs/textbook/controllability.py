"""Axioms about controllability and the distance to its loss."""

from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.proofs.textbook.elementary import QUARTERS
from lticheck.quantities import (
    Complex,
    eye,
    matrix,
)
from lticheck.strategies import reals, systems

EXAMPLES = 80
DISTANCE_EXAMPLES = 45
_SYSTEMS = systems(n=(1, 3))
_ROBUST = systems(n=(1, 3), max_norm=2, min_distance=Fraction(1, 100))


def pencil_square(A, H, x, y):
    """[A - sI, H] [A - sI, H]* at s = x + iy, multiplied out."""
    I = eye(len(A))
    return Complex((A - x * I) @ (A - x * I).T + y**2 * I + H @ H.T, y * (A - A.T))


distance_at_most = axiom("distance-at-most")


@distance_at_most.instances(examples=DISTANCE_EXAMPLES, S=_ROBUST, x=reals(-2, 2), y=reals(-2, 2))
def _any_point_bounds_the_distance(S, x, y):
    return distance_at_most.holds_at(A=S.A, H=S.H, x=x, y=y)


distance_at_least = axiom("distance-at-least")


@distance_at_least.instances(
    examples=DISTANCE_EXAMPLES * 3, a=QUARTERS, b=QUARTERS, h=QUARTERS, turn=QUARTERS, share=st.integers(-4, 20)
)
def _where_the_premise_is_a_quadratic(a, b, h, turn, share):
    """For a turned Jordan block, the pencil's square less m² I has the diagonal u + p, u + q and the determinant
    u² + (p + q - b²) u + p q, where u = |s - a|². So the premise is decided exactly.
    """
    U = matrix([[1 - turn**2, -2 * turn], [2 * turn, 1 - turn**2]]) / (1 + turn**2)
    m = min(abs(b), abs(h)) * share / 16
    p, q = b**2 - m**2, h**2 - m**2
    everywhere = p >= 0 and q >= 0 and (p + q >= b**2 or (p + q - b**2) ** 2 <= 4 * p * q)
    A, H = U @ matrix([[a, b], [0, a]]) @ U.T, U @ matrix([0, h])
    return distance_at_least.holds_at(A=A, H=H, m=m, unbounded=everywhere)


distance_positive = axiom("distance-positive", examples=DISTANCE_EXAMPLES)
dimension_is_rank = axiom("controllable-dimension", examples=EXAMPLES)
index_from_gramian = axiom("index-from-gramian")


@index_from_gramian.instances(examples=EXAMPLES, S=_SYSTEMS, k=st.integers(1, 4))
def _horizons(S, k):
    return index_from_gramian.holds_at(A=S.A, H=S.H, k=k)
