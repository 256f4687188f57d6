"""A lower bound that needs no search. It is weak, but positive for every controllable pair."""

from flint import arb, fmpq, fmpq_mat

from lticheck.exact.precision import FIRST, working_precision
from lticheck.exact.rationals import dyadic


def krylov_bound(A: fmpq_mat, H: fmpq_mat) -> fmpq:
    """With a >= |A|, a unit q with |q* [A - sI, H]| = d has |q* (A / a)^k H| <= d (1 + k |H| / a).

    Summed over k < n, that bounds the least singular value of a Krylov matrix by a multiple of d.
    """
    n = A.nrows()
    h = sum(map(abs, H.entries()))
    a = sum(map(abs, A.entries())) or h
    block, gramian = H, H * H.transpose()
    for _ in range(n - 1):
        block = A * block / a
        gramian += block * block.transpose()
    inverse = gramian.inv()
    with working_precision(FIRST):
        least = arb(sum(inverse[i, i] for i in range(n))).rsqrt()
        return dyadic((least / (n + n * (n - 1) // 2 * h / a)).lower())
