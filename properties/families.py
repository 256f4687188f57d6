"""The paper's example systems, and the families that refute its upper bounds."""

from fractions import Fraction
from typing import Any

from lticheck import Matrix, System, block, diag, eye, real, shift_matrix
from lticheck import unit_vector as unit
from lticheck.strategies import reals

WEAK = reals(0, Fraction(1, 2), exclude_low=True, exclude_high=True)
"""The values of rho that system (9) allows."""


def matrix_unit(n: int, i: int, j: int) -> Matrix:
    """E_ij, counted from 1."""
    return unit(n, i) @ unit(n, j).T


def jordan(n: int, eigenvalue: Any) -> Matrix:
    return eigenvalue * eye(n) + shift_matrix(n)


def chain(n: int, rho: Any) -> Matrix:
    """ρ J_n(1)."""
    return rho * (eye(n) + shift_matrix(n))


def integrator(n: int, rho: Any) -> System:
    """Lemma B.1's chain, driven from its last state."""
    return System(chain(n, rho), rho * unit(n, n))


def weak_chain(n: int, rho: Any) -> System:
    """System (9): the same chain, with noise on its first state too."""
    return System(chain(n, rho), block([unit(n, 1), rho * unit(n, n)]))


def three_states(beta: Any) -> System:
    """Appendix D's first system."""
    return System([[0, 0, 0], [0, 0, beta], [0, 0, 0]], [[1, 0], [0, 0], [0, 1]])


def rival(S: System, epsilon: Any) -> System:
    """The second system of Appendices D and E, 2 epsilon from the first."""
    return System(S.A + 2 * epsilon * matrix_unit(S.n, 1, 2), S.H)


def X2(t: Any) -> System:
    """The second input fades with t, but the first still reaches both states."""
    return System([[0, 0], [1, 0]], diag([1, t]))


def X4(t: Any) -> System:
    """The coupling from state 2 to state 4 fades with t, but a longer path bypasses it."""
    return System(matrix_unit(4, 3, 1) + t * matrix_unit(4, 4, 2) + matrix_unit(4, 4, 3), eye(4)[:, :2])


def X5(t: Any) -> System:
    """X4 with a third block, whose steering has to pass through the faint coupling."""
    A = block([[X4(t).A + matrix_unit(4, 4, 4) / 10, 0], [unit(4, 4).T, 0]])
    return System(A, eye(5)[:, :2])


def W(n: int) -> System:
    """System (9) at rho = 1/4, with noise 4^-n on the inner states: index 1, and as hard to learn as before."""
    quarter = Fraction(1, 4)
    return System(
        chain(n, quarter), diag([1 if i == 0 else quarter if i == n - 1 else real(4) ** -n for i in range(n)])
    )
