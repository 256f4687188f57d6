"""The exponential, the logarithmic norm and the square root."""

from lticheck import claim, eig_max, exp, expm, eye, lyap, norm, psd_leq, spectral_abscissa, sqrtm, trace
from lticheck.strategies import complex_matrices, matrices, reals, stable_matrices


@claim("logarithmic-norm", A=matrices(max_norm=10), t=reals(0, 10), examples=400)
def logarithmic_norm(A, t):
    """The flow grows at least as its spectral abscissa says, and at most as its logarithmic norm does."""
    return exp(t * spectral_abscissa(A)) <= norm(expm(t * A)) <= exp(t * eig_max((A + A.T) / 2))


@claim("logarithmic-norm:abscissa", expect="refuted", A=stable_matrices(discrete=False, max_norm=10), t=reals(0, 10))
def hurwitz_contracts(A, t):
    """Tempting: the flow of a Hurwitz matrix is a contraction."""
    return norm(expm(t * A)) <= 1


@claim("lyapunov-decay", A=stable_matrices(discrete=False), examples=400)
def lyapunov_decay(A):
    """A Lyapunov solution bounds the rate of decay."""
    return spectral_abscissa(A) <= -1 / (2 * norm(lyap(A.T, eye(A.shape[0]))))


@claim(
    "root-monotone", X=matrices(semidefinite=True), D=lambda X: matrices(X.shape[0], semidefinite=True), examples=400
)
def root_monotone(X, D):
    """The square root keeps the semidefinite order."""
    return psd_leq(sqrtm(X), sqrtm(X + D))


HERMITIAN = {"hermitian": True, "max_norm": 5}


@claim("golden-thompson", X=complex_matrices(**HERMITIAN), Y=lambda X: complex_matrices(X.shape[0], **HERMITIAN),
       examples=400)  # fmt: skip
def golden_thompson(X, Y):
    """For Hermitian matrices, the trace of exp(X + Y) is at most that of exp(X) exp(Y)."""
    return trace(expm(X + Y)).real <= trace(expm(X) @ expm(Y)).real
