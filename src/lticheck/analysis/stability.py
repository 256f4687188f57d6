"""Whether the modes that the inputs cannot reach, or the outputs cannot see, die out by themselves.

Sampling changes none of these answers (see `sampling._possible_labels`), so they come from the exact pair before it.
"""

from lticheck.analysis.entries import exact_matrix
from lticheck.analysis.facts import Findings
from lticheck.analysis.model import Model
from lticheck.control.krylov import krylov_pivots
from lticheck.exact.matrix import from_exact
from lticheck.quantities.stability import detectable, stabilizable


def stabilizability(model: Model) -> Findings:
    yield {"stabilizable": bool(stabilizable(*model.given, discrete=model.plant.discrete))}


def observability(model: Model) -> Findings:
    A, C = model.given[0], from_exact(exact_matrix(model.plant.matrices["C"]))
    rank = sum(map(len, krylov_pivots(A.exact().transpose(), C.exact().transpose())))
    yield {"observable_rank": rank}
    yield {"detectable": rank == len(A) or bool(detectable(A, C, discrete=model.plant.discrete))}
