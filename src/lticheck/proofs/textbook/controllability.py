"""Axioms about controllability and the distance to its loss."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.quantities import (
    Complex,
    controllability_index,
    controllable_dimension,
    eig_min,
    eye,
    gramian,
    norm,
    sqrt,
)
from lticheck.quantities import distance_to_uncontrollability as distance
from lticheck.strategies import reals, systems
from lticheck.terms.language import for_all, implies

KAILATH = "Kailath, Linear Systems"
EISING = "Eising, Between controllable and uncontrollable"
EXAMPLES = 80
DISTANCE_EXAMPLES = 45
_SYSTEMS = systems(n=(1, 3))
_ROBUST = systems(n=(1, 3), max_norm=2, min_distance=Fraction(1, 100))


def pencil_square(A, H, x, y):
    """[A - sI, H] [A - sI, H]* at s = x + iy, multiplied out."""
    I = eye(len(A))
    return Complex((A - x * I) @ (A - x * I).T + y**2 * I + H @ H.T, y * (A - A.T))


@axiom("distance-at-most", EISING)
def distance_at_most(A: SymbolicMatrix, H: SymbolicMatrix, x, y):
    """Half of Eising's formula (B.3): the pencil's least singular value at any s = x + iy bounds the distance."""
    return (distance(A, H) >= 0) & (distance(A, H) ** 2 <= eig_min(pencil_square(A, H, x, y)))


@distance_at_most.instances(examples=DISTANCE_EXAMPLES, S=_ROBUST, x=reals(-2, 2), y=reals(-2, 2))
def _any_point_bounds_the_distance(S, x, y):
    return distance_at_most.holds_at(A=S.A, H=S.H, x=x, y=y)


@axiom("distance-at-least", EISING)
def distance_at_least(A: SymbolicMatrix, H: SymbolicMatrix, m):
    """The other half of (B.3): a bound on the pencil's least singular value at every s bounds the distance."""
    return implies(for_all(lambda x, y: m**2 <= eig_min(pencil_square(A, H, x, y))), m <= distance(A, H))


def _nearest_point(S):
    """Floats choose the point: the best of a grid over the disc that holds the minimiser, and then of finer ones."""
    A, H, best = np.asarray(S.A), np.asarray(S.H), 0j
    for spacing in (float(norm(S.A)) + 0.01) / 8 ** np.arange(1, 5):
        points = best + spacing * np.add.outer(np.arange(-8, 9), 1j * np.arange(-8, 9)).ravel()
        pencils = np.concatenate([A - points[:, None, None] * np.eye(S.n), np.tile(H, (len(points), 1, 1))], axis=2)
        best = points[np.linalg.svd(pencils, compute_uv=False)[:, -1].argmin()]
    return st.just((round(best.real * 10**6), round(best.imag * 10**6)))


@distance_at_least.instances(
    examples=DISTANCE_EXAMPLES, S=_ROBUST, point=_nearest_point, share=st.sampled_from([50, 97, 98, 110, 200])
)
def _near_the_minimum(S, point, share):
    """The premise is asked at the best point found, and m is a share of the value there."""
    least = eig_min(pencil_square(S.A, S.H, point[0] / 10**6, point[1] / 10**6))
    m = sqrt(least) * share / 100
    return distance_at_least.holds_at(A=S.A, H=S.H, m=m, unbounded=m**2 <= least)


@axiom("distance-positive", EISING, examples=DISTANCE_EXAMPLES)
def distance_positive(A: SymbolicMatrix, H: SymbolicMatrix):
    """The controllable pairs form an open set."""
    return implies(controllable_dimension(A, H) == A.rows, distance(A, H) > 0)


@axiom("index-from-gramian", KAILATH)
def index_from_gramian(A: SymbolicMatrix, H: SymbolicMatrix, k: int):
    """If a Gramian is positive definite, the pair is controllable, and its index is at most that horizon."""
    bounded = controllable_dimension(A, H) == A.rows and 1 <= controllability_index(A, H) <= k
    return implies(k >= 1 and eig_min(gramian(A, H, k)) > 0, bounded)


@index_from_gramian.instances(examples=EXAMPLES, S=_SYSTEMS, k=st.integers(1, 4))
def _horizons(S, k):
    return index_from_gramian.holds_at(A=S.A, H=S.H, k=k)
