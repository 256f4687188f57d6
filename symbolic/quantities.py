"""The quantities of linear systems, as symbols. A proof knows of them only what the facts say."""

import lticheck
from lticheck.proofs import Function, SymbolicMatrix, identity


def _hermitian_eigenvalue(X, Y):
    return lticheck.eig_min(lticheck.block([[X, -Y], [Y, X]]))


def _noise_to_states(A, H, N):
    """The matrix that takes w[0], ..., w[N-1] to x[1], ..., x[N]."""
    responses, silence = [A**lag @ H for lag in range(N)], lticheck.zeros(*H.shape)
    return lticheck.block([[responses[k - j] if j <= k else silence for j in range(N)] for k in range(N)])


def trajectory_divergence(A, A2, H, N):
    """KL between the two Gaussian laws of the whole trajectory, which must have one support. It uses no chain rule."""
    if N == 0:
        return lticheck.real(0)
    A, A2, H = map(lticheck.matrix, (A, A2, H))
    M = lticheck.pinv(_noise_to_states(A2, H, N)) @ _noise_to_states(A, H, N)
    volume = abs(lticheck.det(M))
    return (lticheck.trace(M @ M.T) - M.shape[0]) / 2 - (0 if volume.rational() == 1 else lticheck.log(volume))


def _gauss_series(a, b, c, x):
    from lticheck.exact.node import Operation

    operation = Operation("hypergeometric", lambda a, b, c, x: x.hypgeom_2f1(a, b, c))
    return lticheck.Real(operation, *map(lticheck.real, (a, b, c, x)))


_DISTANCE = Function("d", "d({0}, {1})", lambda A, H: lticheck.distance_to_uncontrollability(A, H))
_NORM = Function("norm", r"\left\|{0}\right\|", lambda X: lticheck.norm(X))
_DETERMINANT = Function("det", r"\det {0}", lambda X: lticheck.det(X))
_RADIUS = Function("spectral_radius", r"\varrho({0})", lambda X: lticheck.spectral_radius(X))
_INDEX = Function("index", r"\kappa({0}, {1})", lambda A, H: lticheck.controllability_index(A, H))
_EIGENVALUE = Function("eig_min", r"\lambda_{{\min}}({0})", lambda X: lticheck.eig_min(X))
_HERMITIAN = Function("eig_min", r"\lambda_{{\min}}({0} + \mathrm{{i}} {1})", _hermitian_eigenvalue)
_GRAMIAN = Function(
    "gramian", r"\Gamma_{{{2}}}({0}, {1})_{{{3},{4}}}", lambda A, H, k, i, j: lticheck.gramian(A, H, k)[i - 1, j - 1]
)
_RESPONSE = Function("response", r"({0}^{{{2}}} {1})_{{{3},{4}}}", lambda A, H, s, i, j: (A**s @ H)[i - 1, j - 1])
_DIVERGENCE = Function("KL", r"\mathrm{{KL}}_{{{3}}}({0}, {1}; {2})", trajectory_divergence)
_DRIVEN = Function("KL_max", r"\mathrm{{KL}}^{{\max}}_{{{6}}}({0}, {1}; {2}, {3}, {4}, {5})")
hypergeometric = Function("hyp2f1", r"{{}}_2F_1({0}, {1}; {2}; {3})", _gauss_series)


def _pair(A, H):
    A.require_shape(H.rows, H.rows)
    return A.term, H.term


def distance(A, H):
    return _DISTANCE(*_pair(A, H))


def controllability_index(A, H):
    return _INDEX(*_pair(A, H))


def norm(X):
    return _NORM(X.term)


def det(X):
    X.require_shape(X.rows, X.rows)
    return _DETERMINANT(X.term)


def spectral_radius(X):
    X.require_shape(X.rows, X.rows)
    return _RADIUS(X.term)


def eig_min(X, Y=None):
    """The least eigenvalue of the Hermitian matrix X + iY."""
    X.require_shape(X.rows, X.rows)
    return _EIGENVALUE(X.term) if Y is None else _HERMITIAN(*_pair(X, Y))


def pencil_square(A, H, x, y):
    """The real and imaginary parts of T = [A - sI, H] [A - sI, H]*, at s = x + iy."""
    shifted = A - x * identity(A.rows)
    real, imaginary = shifted @ shifted.T + y**2 * identity(A.rows) + H @ H.T, y * (A - A.T)
    return (
        real.called("Re T", x, y, latex=r"\operatorname{Re} \mathcal{T}"),
        imaginary.called("Im T", x, y, latex=r"\operatorname{Im} \mathcal{T}"),
    )


def difference(A2, A):
    return (A2 - A).called("A2 - A", latex="A_2 - A")


def gramian(A, H, k):
    pair = _pair(A, H)
    return SymbolicMatrix(A.rows, A.rows, lambda i, j: _GRAMIAN(*pair, k, i, j))


def response(A, H, s):
    """A^s H."""
    pair = _pair(A, H)
    return SymbolicMatrix(H.rows, H.columns, lambda i, j: _RESPONSE(*pair, s, i, j))


def divergence(A, A2, H, N):
    """The KL divergence between the laws of x[1], ..., x[N] under (A, H) and under (A2, H), from x[0] = 0."""
    return _DIVERGENCE(A.term, *_pair(A2, H), N)


def driven_divergence(A, A2, b, gain, sigma, M, N):
    """The same for x[k+1] = A x[k] + b (gain u[k] + sigma w[k]), maximised over causal inputs with E u[k]² <= M."""
    return _DRIVEN(A.term, *_pair(A2, b), gain, sigma, M, N)
