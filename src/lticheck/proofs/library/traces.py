"""Traces and the Frobenius norm."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import norm, trace


@lemma("X: m x n", "norm(X) <= frobenius_norm(X)")
def norm_below_frobenius(d, X):
    """The norm is at most the Frobenius norm."""
    below = d.use(laws.semidefinite_spectrum(X.T @ X))
    return d.qed(by=d.use(laws.least_bound(X, 1, trace(X.T @ X)), by=below))


@lemma("X: m x n, Y: n x p", "frobenius_norm(X @ Y) <= norm(X) * frobenius_norm(Y)")
def frobenius_of_left_multiple(d, X, Y):
    """A left factor raises the Frobenius norm at most by its own norm."""
    return d.qed(by=d.have(trace(Y.T @ X.T @ X @ Y) <= norm(X) ** 2 * trace(Y.T @ Y)))


@lemma("X: m x n, Y: n x p", "frobenius_norm(X @ Y) <= frobenius_norm(X) * frobenius_norm(Y)")
def frobenius_of_product(d, X, Y):
    """The Frobenius norm is submultiplicative."""
    return d.qed(by=[frobenius_of_left_multiple(X, Y), norm_below_frobenius(X)])
