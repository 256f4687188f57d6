"""Enclosures of the Gram-Schmidt basis of many nearly dependent vectors.

Balls that pass through every step of Gram-Schmidt grow far wider than the true error. So a triangular X is found
without error bounds, and only W = X K is enclosed. W is nearly orthonormal, and has the basis of K whatever X is.
"""

from flint import arb, arb_mat, ctx

from lticheck.control.escalation import frobenius
from lticheck.control.krylov import Label, krylov_rows
from lticheck.exact.matrix import Matrix
from lticheck.exact.matrix_operations import identity
from lticheck.exact.node import TooWide
from lticheck.exact.precision import working_precision

Rows = list[list[arb]]


def krylov_ball(A: Matrix, H: Matrix, labels: list[Label], bits: int) -> arb_mat:
    """The labelled vectors as rows. Each product with A may widen a ball by √n, which guard bits absorb."""
    guard = labels[-1][0] * A.shape[0].bit_length() // 2
    bits = 1 << (bits + guard).bit_length()  # Few distinct precisions, since the operands keep a ball for each.
    with working_precision(bits):
        return arb_mat(krylov_rows(A.ball(bits).transpose(), H.ball(bits).transpose(), labels))


def orthonormal_rows(K: arb_mat) -> tuple[arb_mat, arb]:
    """The basis as rows, and the bound on its error. Raises TooWide unless the rows are shown to be independent."""
    _, W, error = _whiten(K)
    # W = (I + D) Q with D triangular. Then D + D' + D D' = W W' - I, which keeps ‖D‖ below the error.
    return _widened(W, error), error


def inverse_gram(K: arb_mat) -> tuple[arb_mat, arb]:
    """(K K')⁻¹ = X' (W W')⁻¹ X, and its relative error. Half the precision of an inversion of K K' is enough."""
    X, _, error = _whiten(K)
    inverse = X.transpose() * X
    return _widened(inverse, 2 * error * inverse.trace()), 2 * error * X.nrows()


def _whiten(K: arb_mat) -> tuple[arb_mat, arb_mat, arb]:
    """X, W and a bound, below 0.1, on the Frobenius norm of W W' - I."""
    rows = K.tolist()
    scales = [_scale_to_unit(row) for row in rows]
    K = arb_mat([[entry * scale for entry in row] for row, scale in zip(rows, scales, strict=True)])
    X = _gram_schmidt(K.mid().tolist())[1]
    W = arb_mat(X) * K
    error = frobenius(W * W.transpose() - identity(arb_mat, W.nrows()))
    if not error < 0.1:
        raise TooWide
    return arb_mat([[entry * scale for entry, scale in zip(row, scales, strict=True)] for row in X]), W, error


def _widened(X: arb_mat, radius: arb) -> arb_mat:
    return X + arb_mat(X.nrows(), X.ncols(), [arb(0, radius.upper())] * (X.nrows() * X.ncols()))


def _scale_to_unit(row: list[arb]) -> arb:
    if not all(entry.is_finite() for entry in row):
        raise TooWide
    mantissa, exponent = max(entry.abs_upper() for entry in row).man_exp()
    return arb((1, -exponent - mantissa.bit_length()))


def _gram_schmidt(rows: Rows) -> tuple[Rows, Rows]:
    """Approximately orthonormal Q = X rows, and X, exactly lower triangular with a positive diagonal. By halves."""
    if len(rows) == 1:
        row = arb_mat(rows)
        square = (row * row.transpose())[0, 0].mid()
        if not square > arb((1, 64 - 2 * ctx.prec)):
            raise TooWide
        scale = square.rsqrt().mid()
        return (row * scale).mid().tolist(), [[scale]]
    half = len(rows) // 2
    Q1, X1 = _gram_schmidt(rows[:half])
    first, rest = arb_mat(Q1), arb_mat(rows[half:])
    overlap = (rest * first.transpose()).mid()
    Q2, X2 = _gram_schmidt((rest - overlap * first).mid().tolist())
    corner = (-arb_mat(X2) * (overlap * arb_mat(X1)).mid()).mid().tolist()
    zeros = [arb(0)] * len(X2)
    return Q1 + Q2, [row + zeros for row in X1] + [left + right for left, right in zip(corner, X2, strict=True)]
