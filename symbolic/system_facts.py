"""Axioms about linear systems that the derivations cite."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from lticheck.properties.notation import pencil_square
from lticheck.symbolic.matrix_facts import is_diagonal

import lticheck
from lticheck import controllability_index, controllable_dimension, eig_min, gramian, norm
from lticheck import distance_to_uncontrollability as distance
from lticheck.proofs import Function, SymbolicMatrix, all_of, for_all, implies
from lticheck.proofs.facts import axiom
from lticheck.strategies import reals, systems

KAILATH = "Kailath, Linear Systems"
EISING = "Eising, Between controllable and uncontrollable"
EXAMPLES = 80
DISTANCE_EXAMPLES = 45
_SYSTEMS = systems(n=(1, 3))
_ROBUST = systems(n=(1, 3), max_norm=2, min_distance=Fraction(1, 100))
_ENTRY = {"S": _SYSTEMS, "k": st.integers(0, 5), "i": lambda S: st.integers(1, S.n), "j": lambda S: st.integers(1, S.n)}


_RESPONSE = Function(
    "response",
    r"({0}^{{{2}}} {1})_{{{3},{4}}}",
    lambda A, H, s, i, j: (A**s @ H)[i - 1, j - 1],
    lambda A, H, s, i, j: s >= 0,
)


def response(A, H, s):
    """A^s H, with entries that the algebra leaves unopened."""
    return SymbolicMatrix(H.rows, H.columns, lambda i, j: _RESPONSE(A, H, s, i, j))


def _inside(X, i, j):
    return all_of(i >= 1, i <= X.rows, j >= 1, j <= X.columns)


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
    m = lticheck.sqrt(least) * share / 100
    return distance_at_least.holds_at(A=S.A, H=S.H, m=m, unbounded=m**2 <= least)


@axiom("distance-monotone", EISING)
def distance_monotone(A: SymbolicMatrix, H: SymbolicMatrix, G: SymbolicMatrix):
    """Adding independent noise to some states does not lessen the distance (Weyl's monotonicity in (B.3))."""
    return implies(is_diagonal(H @ H.T - G @ G.T, lambda entry: entry >= 0), distance(A, G) <= distance(A, H))


@distance_monotone.instances(
    examples=DISTANCE_EXAMPLES,
    S=_ROBUST,
    extra=lambda S: st.lists(reals(Fraction(1, 8), 2), min_size=S.n, max_size=S.n),
    swapped=st.sampled_from([False, False, False, True]),
)
def _more_noise(S, extra, swapped):
    more = lticheck.block([S.H, lticheck.diag(extra)])
    return distance_monotone.holds_at(A=S.A, H=S.H if swapped else more, G=more if swapped else S.H)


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


@axiom("gramian-start", KAILATH)
def gramian_start(A: SymbolicMatrix, H: SymbolicMatrix, i: int, j: int):
    """The first two Gramians."""
    return implies(_inside(A, i, j), (gramian(A, H, 0)[i, j] == 0) & (gramian(A, H, 1)[i, j] == (H @ H.T)[i, j]))


@gramian_start.instances(examples=EXAMPLES, **_ENTRY)
def _first_gramians(S, k, i, j):
    return gramian_start.holds_at(A=S.A, H=S.H, i=i, j=j)


@axiom("gramian-sum", KAILATH)
def gramian_sum(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int):
    """The Gramian adds up the squares of the impulse response."""
    R = response(A, H, k)
    return implies((k >= 0) & _inside(A, i, j), gramian(A, H, k + 1)[i, j] == (gramian(A, H, k) + R @ R.T)[i, j])


@gramian_sum.instances(examples=EXAMPLES, **_ENTRY)
def _sums(S, k, i, j):
    return gramian_sum.holds_at(A=S.A, H=S.H, k=k, i=i, j=j)


@axiom("gramian-recursion", KAILATH)
def gramian_recursion(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int):
    """The Gramian obeys Lyapunov's recursion."""
    onward = A @ gramian(A, H, k) @ A.T + H @ H.T
    return implies((k >= 0) & _inside(A, i, j), gramian(A, H, k + 1)[i, j] == onward[i, j])


@gramian_recursion.instances(examples=EXAMPLES, **_ENTRY)
def _recursions(S, k, i, j):
    return gramian_recursion.holds_at(A=S.A, H=S.H, k=k, i=i, j=j)


@axiom("gramian-semidefinite", KAILATH)
def gramian_semidefinite(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int, u, v):
    """A Gramian is positive semidefinite."""
    G = gramian(A, H, k)
    return implies((k >= 0) & _inside(A, i, j), u**2 * G[i, i] + u * v * (G[i, j] + G[j, i]) + v**2 * G[j, j] >= 0)


@gramian_semidefinite.instances(examples=EXAMPLES, **_ENTRY, u=reals(-2, 2), v=reals(-2, 2))
def _quadratic_forms(S, k, i, j, u, v):
    return gramian_semidefinite.holds_at(A=S.A, H=S.H, k=k, i=i, j=j, u=u, v=v)


@axiom("matrix-power", KAILATH)
def matrix_power(A: SymbolicMatrix, H: SymbolicMatrix, s: int, i: int, j: int):
    """The definition of a matrix power."""
    onward = response(A, H, s + 1)[i, j] == (A @ response(A, H, s))[i, j]
    return implies((s >= 0) & (A.rows == H.rows) & _inside(H, i, j), (response(A, H, 0)[i, j] == H[i, j]) & onward)


@matrix_power.instances(examples=EXAMPLES, **_ENTRY | {"j": lambda S: st.integers(1, S.r)})
def _powers(S, k, i, j):
    return matrix_power.holds_at(A=S.A, H=S.H, s=k, i=i, j=j)
