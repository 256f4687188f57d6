"""Moves a pair to a range in which floats keep its digits."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat


@dataclass(slots=True)
class ScaledPair:
    """[A - shift I, H] = scale * numerators / largest, exactly. The distance scales along, and ignores the shift."""

    numerators: list[int]
    largest: int
    scale: fmpq
    shift: fmpq
    floats: np.ndarray
    """numerators / largest, each correctly rounded."""

    def exact(self) -> fmpq_mat:
        return fmpq_mat(fmpz_mat(*self.floats.shape, self.numerators)) / self.largest


def scaled_pair(A: fmpq_mat, H: fmpq_mat) -> ScaledPair:
    n, r = A.nrows(), H.ncols()
    (a, a_below), (h, h_below) = A.numer_denom(), H.numer_denom()
    below = n * a_below.lcm(h_below)
    left, right = list(map(int, (a * (below // a_below)).entries())), list(map(int, (h * (below // h_below)).entries()))
    diagonal = left[:: n + 1]
    mean = sum(diagonal) // n
    # A shift that enlarged a diagonal entry would round away its digits.
    shift = mean if all(abs(entry - mean) <= abs(entry) for entry in diagonal) else 0
    left[:: n + 1] = [entry - shift for entry in diagonal]
    numerators = []
    for i in range(n):
        numerators += left[i * n : i * n + n] + right[i * r : i * r + r]
    largest = max(map(abs, numerators)) or 1
    floats = np.array([entry / largest for entry in numerators]).reshape(n, n + r)
    return ScaledPair(numerators, largest, fmpq(largest, below), fmpq(shift, below), floats)
