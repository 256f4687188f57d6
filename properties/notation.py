"""The paper's notation, for the claims that share it. Blocks are counted from 1, as in Appendix G."""

from functools import reduce
from itertools import accumulate
from operator import matmul
from typing import Any

from hypothesis import strategies as st

from lticheck import (
    Comparison,
    Complex,
    Matrix,
    Real,
    System,
    block,
    controllability_index,
    controllability_matrix,
    distance_to_uncontrollability,
    eye,
    maximum,
    minimum,
    norm,
    pinv,
    spectral_radius,
    staircase,
    zeros,
)


def admissible(A: Matrix, H: Matrix, M: Any, mu: Any) -> Comparison:
    """Assumptions 1 and 2."""
    return norm(A) <= M and norm(H) <= M and spectral_radius(A) <= 1 and distance_to_uncontrollability(A, H) >= mu


def norm_bound(S: System) -> Real:
    """The least M that Assumption 1 allows."""
    return maximum(norm(S.A), norm(S.H))


def least_coupling(S: System) -> Real:
    """c, the least singular value of H_1, A_21, A_32, ..."""
    return minimum(staircase(S.A, S.H).couplings)


def pencil(A: Matrix, H: Matrix, x: Real, y: Real) -> Complex:
    """[A - sI, H] at s = x + iy. By (B.3), d is the least of its singular values over all s."""
    I = eye(len(A))
    return Complex(block([A - x * I, H]), block([-y * I, 0 * H]))


def up_to_index(S: System, first: int, short_by: int = 0) -> st.SearchStrategy[int]:
    return st.integers(first, controllability_index(S.A, S.H) - short_by)


class Blocks:
    """The matrices that Appendix G builds from a system in staircase form."""

    def __init__(self, S: System) -> None:
        self._S = S
        self._ends = [0, *accumulate(staircase(S.A, S.H).blocks)]

    def _states(self, i: int) -> slice:
        return slice(self._ends[i - 1], self._ends[i])

    def at(self, i: int, j: int) -> Matrix:
        """A_ij."""
        return self._S.A[self._states(i), self._states(j)]

    def above(self, k: int) -> Matrix:
        """A_{1:k-1,k}, the blocks above A_kk."""
        return self._S.A[: self._ends[k - 1], self._states(k)]

    def beside(self, k: int) -> Matrix:
        """A_{k,1:k-1}, the blocks to the left of A_kk."""
        return self._S.A[self._states(k), : self._ends[k - 1]]

    def A(self, k: int) -> Matrix:
        """Ã_k, the first k block rows and columns."""
        return self._S.A[: self._ends[k], : self._ends[k]]

    def H(self, k: int) -> Matrix:
        return self._S.H[: self._ends[k], :]

    def C(self, k: int) -> Matrix:
        """(G.1)."""
        return controllability_matrix(self.A(k), self.H(k), k)

    def _couplings(self, k: int) -> list[Matrix]:
        return [self.H(1), *(self.at(i + 1, i) for i in range(1, k))]

    def Q(self, k: int) -> Matrix:
        """A_{k,k-1} ... A_21 H_1."""
        return reduce(matmul, reversed(self._couplings(k)))

    def Pi(self, k: int) -> Matrix:
        """H_1⁻¹ A_21† ... A_{k,k-1}†, a right inverse of Q_k."""
        return reduce(matmul, map(pinv, self._couplings(k)))

    def spill(self, k: int) -> Matrix:
        """Ã_k^k H̃_k Π_{k+1}: what steering block k + 1 does to the first k. Any Λ_k solves C̃_k Λ_k = this."""
        return self.A(k) ** k @ self.H(k) @ self.Pi(k + 1)

    def least_Lambda(self, k: int) -> Matrix:
        return pinv(self.C(k)) @ self.spill(k)

    def next_Lambda(self, k: int, previous: Matrix) -> Matrix:
        """The Λ_k that the proof of Lemma G.4 builds from a Λ_{k-1}."""
        r = self._S.r
        shifted = block([[zeros(r, previous.shape[1])], [previous]])[:-r, :]
        upper = shifted + pinv(self.C(k - 1)) @ self.above(k) - previous @ self.at(k, k)
        lower = previous[-r:, :] + self.Pi(k) @ self.at(k, k)
        return block([[upper], [lower]]) @ pinv(self.at(k + 1, k))

    def Lambda(self, k: int) -> Matrix:
        """The proof's own sequence. C̃_1 is square, so Λ_1 is unique."""
        return self.least_Lambda(1) if k == 1 else self.next_Lambda(k, self.Lambda(k - 1))
