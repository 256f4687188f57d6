"""The paper's example systems, and the families that refute its upper bounds."""

from fractions import Fraction
from typing import Any

from lticheck import Matrix, System, block, diag, eye, matrix
from lticheck.strategies import reals

WEAK = reals(0, Fraction(1, 2), exclude_low=True, exclude_high=True)
"""The values of rho that system (9) allows."""


def unit(n: int, i: int) -> Matrix:
    """The column e_i, counted from 1 as in the paper."""
    return eye(n)[:, i - 1]


def matrix_unit(n: int, i: int, j: int) -> Matrix:
    """E_ij, counted from 1."""
    return unit(n, i) @ unit(n, j).T


def jordan(n: int, eigenvalue: Any) -> Matrix:
    return matrix([[eigenvalue if i == j else int(j == i + 1) for j in range(n)] for i in range(n)])


def integrator(n: int, rho: Any) -> System:
    """Lemma B.1's chain, driven from its last state."""
    return System(rho * jordan(n, 1), rho * unit(n, n))


def weak_chain(n: int, rho: Any) -> System:
    """System (9): the same chain, with noise on its first state too."""
    return System(rho * jordan(n, 1), block([unit(n, 1), rho * unit(n, n)]))


def three_states(beta: Any) -> System:
    """Appendix D's first system."""
    return System(beta * matrix_unit(3, 2, 3), eye(3)[:, [0, 2]])


def rival(S: System, epsilon: Any) -> System:
    """The second system of Appendices D and E, 2 epsilon from the first."""
    return System(S.A + 2 * epsilon * matrix_unit(S.n, 1, 2), S.H)


def X2(t: Any) -> System:
    """The second input fades with t, but the first still reaches both states."""
    return System(matrix_unit(2, 2, 1), diag([1, t]))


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
    return System(quarter * jordan(n, 1), diag([1, *[quarter**n] * (n - 2), quarter]))
