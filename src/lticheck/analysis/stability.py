"""Whether the modes that the inputs cannot reach, or the outputs cannot see, die out by themselves.

Sampling changes none of these answers (see `sampling._possible_labels`), so they come from the exact pair before it.
"""

from flint import fmpq_mat

from lticheck.analysis.entries import exact_matrix
from lticheck.analysis.facts import Findings
from lticheck.analysis.model import Model
from lticheck.control.krylov import krylov_pivots, krylov_rows
from lticheck.exact.matrix import Matrix, from_exact
from lticheck.exact.real import Real, real
from lticheck.quantities.linalg import inv, rank, spectral_radius
from lticheck.quantities.matrices import eye


def growth(A: Matrix, discrete: bool) -> Real:
    """Below 1 if A is stable, and 1 if its worst mode is marginal. The bilinear map takes the axis to the circle."""
    if discrete:
        return spectral_radius(A)
    I = eye(len(A))
    return real(2) if rank(I - A) < len(A) else spectral_radius(inv(I - A) @ (I + A))


def stabilizability(model: Model) -> Findings:
    A, G = (X.exact() for X in model.given)
    yield {"stabilizable": _rest_is_stable(A, G, krylov_pivots(A, G), model.plant.discrete)}


def observability(model: Model) -> Findings:
    A, C = model.given[0].exact().transpose(), exact_matrix(model.plant.matrices["C"]).transpose()
    pivots = krylov_pivots(A, C)
    yield {"observable_rank": sum(map(len, pivots))}
    yield {"detectable": _rest_is_stable(A, C, pivots, model.plant.discrete)}


def _rest_is_stable(A: fmpq_mat, G: fmpq_mat, pivots: list[list[int]], discrete: bool) -> bool:
    """Whether A is stable modulo the subspace that G reaches. Raises Undecided if no precision tells."""
    labels, rest = [(k, j) for k, columns in enumerate(pivots) for j in columns], from_exact(A.transpose())
    if len(labels) == len(rest):
        return True
    if labels:
        basis = fmpq_mat(krylov_rows(A.transpose(), G.transpose(), labels)).rref()[0]
        reached = [next(j for j, entry in enumerate(row) if entry) for row in basis.tolist()]
        free = sorted(set(range(len(rest))).difference(reached))
        rest = rest[free, free] - rest[free, reached] @ from_exact(basis)[:, free]
    return bool(growth(rest, discrete) < 1)
