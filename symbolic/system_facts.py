"""Textbook facts about linear systems that the derivations cite."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from lticheck.symbolic.matrix_facts import is_diagonal
from lticheck.symbolic.quantities import (
    controllability_index,
    difference,
    distance,
    eig_min,
    gramian,
    norm,
    pencil_square,
    response,
)

import lticheck
from lticheck.proofs import SymbolicMatrix, all_of, fact, for_all, implies
from lticheck.strategies import matrices, reals, systems

EXAMPLES = 80
DISTANCE_EXAMPLES = 45
_SYSTEMS = systems(n=(1, 3))
_ROBUST = systems(n=(1, 3), max_norm=2, min_distance=Fraction(1, 100))
_ENTRY = {"S": _SYSTEMS, "k": st.integers(0, 5), "i": lambda S: st.integers(1, S.n), "j": lambda S: st.integers(1, S.n)}


def _inside(X, i, j):
    return all_of(i >= 1, i <= X.rows, j >= 1, j <= X.columns)


@fact("distance-at-most", latex=r"0 \le d(A,H) \le \sigma_{\min}([A - sI,\ H])")
def distance_at_most(A: SymbolicMatrix, H: SymbolicMatrix, x, y):
    """Half of Eising's formula (B.3): the pencil's least singular value at any s = x + iy bounds the distance."""
    return (distance(A, H) >= 0) & (distance(A, H) ** 2 <= eig_min(*pencil_square(A, H, x, y)))


@distance_at_most.instances(examples=DISTANCE_EXAMPLES, S=_ROBUST, x=reals(-2, 2), y=reals(-2, 2))
def _any_point_bounds_the_distance(S, x, y):
    return distance_at_most.holds_at(A=S.A, H=S.H, x=x, y=y)


@fact("distance-at-least", latex=r"d(A,H) \ge \inf_{s \in \mathbb{C}} \sigma_{\min}([A - sI,\ H])")
def distance_at_least(A: SymbolicMatrix, H: SymbolicMatrix, m):
    """The other half of (B.3): a bound on the pencil's least singular value at every s bounds the distance."""
    return implies(for_all(lambda x, y: m**2 <= eig_min(*pencil_square(A, H, x, y))), m <= distance(A, H))


@distance_at_least.instances(examples=DISTANCE_EXAMPLES, S=_ROBUST)
def _a_grid_comes_within_its_spacing(S):
    """The singular value is 1-Lipschitz in s, so a grid over the disc that holds the minimiser bounds its infimum."""
    A, H, radius = np.asarray(S.A), np.asarray(S.H), Fraction(float(lticheck.norm(S.A)) * 1.01)
    steps = np.array([(x, y) for x in range(-16, 17) for y in range(17)])
    points = steps @ [1, 1j] * float(radius) / 16
    pencils = np.concatenate(
        [A - points[:, None, None] * np.eye(S.n), np.broadcast_to(H, (len(points), *H.shape))], axis=2
    )
    x, y = (int(step) * radius / 16 for step in steps[np.linalg.svd(pencils, compute_uv=False)[:, -1].argmin()])
    shifted, twist = S.A - x * lticheck.eye(S.n), y * lticheck.eye(S.n)
    least = lticheck.sigma_min(lticheck.block([[shifted, twist, S.H, 0 * S.H], [-twist, shifted, 0 * S.H, S.H]]))
    return least * Fraction(99, 100) - radius / 16 <= lticheck.distance_to_uncontrollability(S.A, S.H)


@fact("distance-monotone", latex=r"HH^\top \succeq GG^\top \implies d(A,H) \ge d(A,G)")
def distance_monotone(A: SymbolicMatrix, H: SymbolicMatrix, G: SymbolicMatrix):
    """Adding independent noise to some states does not lessen the distance (Weyl's monotonicity in (B.3))."""
    return implies(is_diagonal(H @ H.T - G @ G.T, lambda entry: entry >= 0), distance(A, G) <= distance(A, H))


@distance_monotone.instances(
    examples=DISTANCE_EXAMPLES,
    S=_ROBUST,
    extra=lambda S: st.lists(reals(Fraction(1, 8), 2), min_size=S.n, max_size=S.n),
)
def _more_noise(S, extra):
    return distance_monotone.holds_at(A=S.A, H=lticheck.block([S.H, lticheck.diag(extra)]), G=S.H)


@fact("distance-lipschitz", latex=r"d(A_2,H) \ge d(A,H) - \|A_2 - A\|")
def distance_lipschitz(A: SymbolicMatrix, A2: SymbolicMatrix, H: SymbolicMatrix):
    """The distance to a set obeys the triangle inequality."""
    return distance(A, H) - norm(difference(A2, A)) <= distance(A2, H)


@distance_lipschitz.instances(examples=DISTANCE_EXAMPLES, S=_ROBUST, D=lambda S: matrices(S.n, S.n))
def _perturbed(S, D):
    return distance_lipschitz.holds_at(A=S.A, A2=S.A + D / 8, H=S.H)


@fact("index-from-gramian", latex=r"\Gamma_k \succ 0 \implies 1 \le \kappa \le k")
def index_from_gramian(A: SymbolicMatrix, H: SymbolicMatrix, k: int):
    """The controllability index is at most any horizon at which the Gramian is positive definite."""
    index = controllability_index(A, H)
    return implies((k >= 1) & (eig_min(gramian(A, H, k)) > 0), (index >= 1) & (index <= k))


@index_from_gramian.instances(examples=EXAMPLES, S=_SYSTEMS, k=st.integers(1, 4))
def _horizons(S, k):
    return index_from_gramian.holds_at(A=S.A, H=S.H, k=k)


@fact("gramian-start", latex=r"\Gamma_0 = 0,\quad \Gamma_1 = HH^\top")
def gramian_start(A: SymbolicMatrix, H: SymbolicMatrix, i: int, j: int):
    """The first two Gramians."""
    return implies(_inside(A, i, j), (gramian(A, H, 0)[i, j] == 0) & (gramian(A, H, 1)[i, j] == (H @ H.T)[i, j]))


@gramian_start.instances(examples=EXAMPLES, **_ENTRY)
def _first_gramians(S, k, i, j):
    return gramian_start.holds_at(A=S.A, H=S.H, i=i, j=j)


@fact("gramian-sum", latex=r"\Gamma_{k+1} = \Gamma_k + A^k H (A^k H)^\top")
def gramian_sum(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int):
    """The Gramian adds up the squares of the impulse response."""
    R = response(A, H, k)
    return implies((k >= 0) & _inside(A, i, j), gramian(A, H, k + 1)[i, j] == (gramian(A, H, k) + R @ R.T)[i, j])


@gramian_sum.instances(examples=EXAMPLES, **_ENTRY)
def _sums(S, k, i, j):
    return gramian_sum.holds_at(A=S.A, H=S.H, k=k, i=i, j=j)


@fact("gramian-recursion", latex=r"\Gamma_{k+1} = A \Gamma_k A^\top + HH^\top")
def gramian_recursion(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int):
    """The Gramian obeys Lyapunov's recursion."""
    onward = A @ gramian(A, H, k) @ A.T + H @ H.T
    return implies((k >= 0) & _inside(A, i, j), gramian(A, H, k + 1)[i, j] == onward[i, j])


@gramian_recursion.instances(examples=EXAMPLES, **_ENTRY)
def _recursions(S, k, i, j):
    return gramian_recursion.holds_at(A=S.A, H=S.H, k=k, i=i, j=j)


@fact("gramian-semidefinite", latex=r"(u e_i + v e_j)^\top \Gamma_k (u e_i + v e_j) \ge 0")
def gramian_semidefinite(A: SymbolicMatrix, H: SymbolicMatrix, k: int, i: int, j: int, u, v):
    """A Gramian is positive semidefinite."""
    G = gramian(A, H, k)
    return implies((k >= 0) & _inside(A, i, j), u**2 * G[i, i] + u * v * (G[i, j] + G[j, i]) + v**2 * G[j, j] >= 0)


@gramian_semidefinite.instances(examples=EXAMPLES, **_ENTRY, u=reals(-2, 2), v=reals(-2, 2))
def _quadratic_forms(S, k, i, j, u, v):
    return gramian_semidefinite.holds_at(A=S.A, H=S.H, k=k, i=i, j=j, u=u, v=v)


@fact("matrix-power", latex=r"A^0 H = H,\quad A^{s+1} H = A\, A^s H")
def matrix_power(A: SymbolicMatrix, H: SymbolicMatrix, s: int, i: int, j: int):
    """The definition of a matrix power."""
    onward = response(A, H, s + 1)[i, j] == (A @ response(A, H, s))[i, j]
    return implies((s >= 0) & _inside(H, i, j), (response(A, H, 0)[i, j] == H[i, j]) & onward)


@matrix_power.instances(examples=EXAMPLES, **_ENTRY | {"j": lambda S: st.integers(1, S.r)})
def _powers(S, k, i, j):
    return matrix_power.holds_at(A=S.A, H=S.H, s=k, i=i, j=j)
