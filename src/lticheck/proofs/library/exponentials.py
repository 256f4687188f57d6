"""Identities for the matrix exponential."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import semidefinite
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.library.numbers import (
    exp_basics,
)
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import expm_function, expm_spectrum, expm_sum
from lticheck.quantities import exp, expm, eye, trace
from lticheck.terms.language import number


@lemma("X: n x n, Y: n x n", "X @ Y == Y @ X => expm(X + Y) == expm(X) @ expm(Y)")
def expm_of_sum(d, X, Y):
    """The exponential turns a sum of commuting matrices into a product."""
    return d.qed(by=d.use(expm_sum(X, Y)))


@lemma("X: n x n", "expm(X') == expm(X)'")
def expm_of_transpose(d, X):
    """It commutes with transposing."""
    return d.qed(by=expm_function(X, X, X, 0))


@lemma("c, n: integer", "n >= 1 => expm(c * eye(n)) == exp(c) * eye(n)")
def expm_of_scalar(d, c, n):
    """On multiples of the identity, it is the exponential of numbers."""
    return d.qed(by=expm_function(eye(n), eye(n), eye(n), c))


@lemma("X: m x m, Y: n x n, T: m x n", "X @ T == T @ Y => expm(X) @ T == T @ expm(Y)")
def expm_intertwined(d, X, Y, T):
    """What carries one matrix to another carries their exponentials too."""
    return d.qed(by=expm_function(X, Y, T, 0))


@lemma("X: n x n, T: n x n, U: n x n", "U @ T == eye(n) => expm(T @ X @ U) == T @ expm(X) @ U")
def expm_of_similar(d, X, T, U):
    """The exponential commutes with a change of basis."""
    return d.qed(by=[d.use(expm_intertwined(T @ X @ U, X, T)), d.use(inverse_unique(U, T))])


@lemma("X: n x n", "X == zeros(n, n) => expm(X) == eye(n)")
def expm_of_zero(d, n):
    """The exponential of 0 is the identity."""
    return d.qed(by=[expm_of_scalar(0, n), d.have(exp(number(0)) == 1)])


@lemma("X: n x n", "expm(X) @ expm(-X) == eye(n) and inv(expm(X)) == expm(-X)")
def expm_of_negative(d, X, n):
    """That of −X is the inverse."""
    product = d.have(expm(X) @ expm(-X) == eye(n), by=[d.use(expm_sum(X, -X)), d.use(expm_of_zero(X + -X))])
    return d.qed(by=[product, d.use(inverse_unique(expm(X), expm(-X)), by=product)])


@lemma("X: n x n, k: integer", "k >= 0 => expm(X) ** k == expm(k * X)")
def expm_power(d, X, k):
    """Its powers are exponentials of multiples."""
    return d.qed(
        by=d.induction(
            d.target, on=k, base=d.use(expm_of_zero(0 * X)), step=lambda so_far: [so_far, d.use(expm_sum(X, k * X))]
        )
    )


@lemma("X: n x n", "det(expm(X)) == exp(trace(X))", sees="det(expm(X))")
def det_of_expm(d, X):
    """Jacobi's formula."""
    return d.qed(by=expm_spectrum(X))


@lemma("X: n x n", "det(expm(X)) > 0")
def expm_is_invertible(d, X):
    """The exponential has a positive determinant."""
    return d.qed(by=[det_of_expm(X), exp_basics(trace(X))])


@lemma("X: n x n", "spectral_radius(expm(X)) == exp(spectral_abscissa(X))")
def spectral_radius_of_expm(d, X):
    """The exponential turns the spectral abscissa into the spectral radius."""
    return d.qed(by=expm_spectrum(X))


@lemma(
    "X: n x n",
    "X == X' => expm(X) == expm(X)' and psd_leq(zeros(n, n), expm(X)) and eig_min(expm(X)) > 0",
    sees="expm(X)",
)
def expm_of_symmetric(d, X):
    """The exponential of a symmetric matrix is definite."""
    half, symmetric = expm(X / 2), d.have(expm(X) == expm(X).T, by=expm_of_transpose(X))
    square = d.have(expm(X) == half.T @ half, by=[d.use(expm_sum(X / 2, X / 2)), expm_of_transpose(X / 2)])
    sign = d.have(semidefinite(expm(X)), by=[square, d.have(semidefinite(half.T @ half))])
    return d.qed(
        by=[symmetric, sign, d.use(laws.semidefinite_spectrum(expm(X)), by=[symmetric, sign]), expm_is_invertible(X)]
    )


@lemma("X: n x n, c", "expm(X + c * eye(n)) == exp(c) * expm(X)")
def expm_of_shift(d, X, c, n):
    """A shift becomes a factor."""
    return d.qed(by=[d.use(expm_sum(X, c * eye(n))), expm_of_scalar(c, n)])
