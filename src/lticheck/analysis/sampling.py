"""The zero-order hold of a continuous-time pair, and the structure of the result."""

from fractions import Fraction
from functools import cache
from itertools import combinations, groupby
from operator import itemgetter

from flint import arb_mat, fmpq_mat, nmod_mat

from lticheck.control.escalation import Escalation, frobenius
from lticheck.control.krylov import Label, krylov_pivots
from lticheck.control.modular import PRIME
from lticheck.control.orthonormal import krylov_ball, orthonormal_rows
from lticheck.errors import InputError, Undecided
from lticheck.exact.matrix import Matrix
from lticheck.exact.matrix_operations import identity, select
from lticheck.exact.node import Operation, TooWide
from lticheck.quantities.matrices import block, zeros

_MOST_INPUTS_GROUPED = 6
_MOST_TIME_CONSTANTS = 1e12


def _exact_exponential(X: fmpq_mat) -> fmpq_mat | None:
    """Rational only if X is nilpotent."""
    if any(nmod_mat(X.numer_denom()[0], PRIME).charpoly().coeffs()[:-1]):
        return None
    total = term = identity(fmpq_mat, X.nrows())
    for k in range(1, X.nrows() + 1):
        term = term * X / k
        if not any(term.entries()):
            return total
        total += term
    return None


EXPONENTIAL = Operation("matrix_exponential", arb_mat.exp, _exact_exponential)


def zero_order_hold(A: Matrix, G: Matrix, step: Fraction) -> tuple[Matrix, Matrix]:
    """exp(A T), and its integral over the step T times G."""
    n, r = G.shape
    if frobenius((A * step).ball()) > _MOST_TIME_CONSTANTS:
        raise InputError(f"‖A‖ times the sample time is above {_MOST_TIME_CONSTANTS:g}; choose a shorter sample time")
    generator = block([[A, G], [zeros(r, n), zeros(r, r)]]) * step
    flow = Matrix(generator.shape, EXPONENTIAL, generator)
    flow.rational()
    return flow[:n, :n], flow[:n, n:]


def sampled_pivots(continuous: tuple[Matrix, Matrix], sampled: tuple[Matrix, Matrix]) -> list[list[int]]:
    """As `krylov_pivots`, for a sampled pair whose entries are irrational. Raises Undecided if there is no proof."""
    labels = _possible_labels(*(X.exact() for X in continuous))
    # With one input, or with one step, the rank leaves no choice. Otherwise the vectors must prove independent.
    if len({k for k, _ in labels}) > 1 and len({j for _, j in labels}) > 1:
        entries = len(sampled[0]) ** 2
        try:
            Escalation(lambda bits: orthonormal_rows(krylov_ball(*sampled, labels, bits)), entries).enclosure(32)
        except TooWide:
            raise Undecided("no precision settled the sampled plant's block sizes; its rank is still exact") from None
    return [[j for _, j in level] for _, level in groupby(labels, itemgetter(0))]


def _possible_labels(A: fmpq_mat, G: fmpq_mat) -> list[Label]:
    """The sampled Krylov vectors, less those that are surely dependent if the ones before them are independent.

    Sampling changes no group of inputs' reachable subspace: that would take two eigenvalues a multiple of 2πi/T apart,
    and here T and the eigenvalues are algebraic. So a group adds nothing once its vectors fill its subspace.
    """

    @cache
    def dimension(group: tuple[int, ...]) -> int:
        return sum(map(len, krylov_pivots(A, select(G, range(A.nrows()), group))))

    inputs = next(iter(krylov_pivots(A, G)), [])
    sizes = range(1, len(inputs) + 1) if len(inputs) <= _MOST_INPUTS_GROUPED else (1, len(inputs))
    groups = [group for size in sizes for group in combinations(inputs, size)]
    labels, counts = [], dict.fromkeys(inputs, 0)
    for k in range(A.nrows()):
        for j in inputs:
            if counts[j] == k and all(sum(counts[i] for i in g) < dimension(g) for g in groups if j in g):
                labels.append((k, j))
                counts[j] += 1
    return labels
