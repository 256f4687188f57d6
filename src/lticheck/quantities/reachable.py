"""The subspaces that a pair reaches step by step. With them, the staircase form has one formula for all sizes."""

from typing import Any

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.quantities.gramians import gramian
from lticheck.quantities.linalg import pinv
from lticheck.quantities.records import quantity
from lticheck.quantities.staircase_form import controllability_index, is_controllable, staircase
from lticheck.quantities.system import is_pair, pair
from lticheck.terms.syntax import is_symbolic, node, simplified


def reached(A: Any, H: Any, i: Any) -> Matrix:
    """The orthogonal projector onto the states that i steps reach."""
    return _reached(A, H, _tidy(i))


def inverse_couplings(A: Any, H: Any, k: Any) -> Matrix:
    """The product of the pseudo-inverses of the first k coupling blocks, in the pair's own coordinates."""
    return _inverse_couplings(A, H, _tidy(k))


def _tidy(index: Any) -> Any:
    """So that k - 1 + 1 prints as k."""
    return simplified(index) if is_symbolic(index) else index


@quantity(
    "MMZ",
    "P_{{{2}}}({0}, {1})",
    name="reached",
    domain=lambda A, H, i: is_pair(A, H) & (i >= 0),
    gives=lambda A, H, i: A.shape,
)
def _reached(A: Any, H: Any, i: int) -> Matrix:
    G = gramian(A, H, i)
    return G @ pinv(G)


@quantity(
    "MMZ",
    "U_{{{2}}}({0}, {1})",
    domain=lambda A, H, i: is_controllable(A, H) & (i >= 0) & (i < controllability_index(A, H)),
    gives=lambda A, H, i: (A.rows, node("block_size", A, H, i)),
)
def new_states(A: Any, H: Any, i: int) -> Any:
    """An orthonormal basis of the states that are new at step i + 1."""
    form = staircase(A, H)
    if not 0 <= i < len(form.blocks):
        raise InputError(f"the staircase form has no block {i}")
    return form.U[:, form.states(i)]


@quantity(
    "MMZ",
    r"\Pi_{{{2}}}({0}, {1})",
    name="inverse_couplings",
    domain=lambda A, H, k: is_pair(A, H) & (k >= 1),
    gives=lambda A, H, k: H.shape[::-1],
)
def _inverse_couplings(A: Any, H: Any, k: int) -> Matrix:
    if k < 1:
        raise InputError(f"a product of couplings has at least one factor, not {k}")
    A, H = pair(A, H)
    product, P = pinv(H), [reached(A, H, i) for i in range(k + 1)]
    for i in range(1, k):
        product = product @ pinv((P[i + 1] - P[i]) @ A @ (P[i] - P[i - 1]))
    return product
