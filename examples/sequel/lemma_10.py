"""Lemma 10: the optimal control of a chain of m = n − 1 integrators is exponentially sensitive."""

from notation import regulator

from lticheck import binomial, claim, dlyap, eye, norm, shift_matrix, unit_vector
from lticheck.strategies import integers


def is_sensitive(m):
    P, F = regulator(eye(m) + shift_matrix(m), unit_vector(m, m))
    covariance = dlyap(F, eye(m))
    squares = sum(sum(binomial(j, i) ** 2 for i in range(j + 1)) for j in range(1, m + 1))
    return norm(P @ (covariance - eye(m)) @ P) >= squares >= 2**m


@claim(
    "lemma-10",
    where="Lemma 10",
    expect="refuted",
    finding="unstated condition",
    repair=["lemma-10:from-three"],
    note="The lemma is about growth in n, to which its first case makes no difference.",
    m=integers(1, search_to=7),
)
def sensitivity(m):
    """For m integrators with the optimal closed loop's covariance Σ, the norm of P (Σ − I) P is at least the sum of
    C(j, i)² over 1 ≤ j ≤ m and 0 ≤ i ≤ j, which is at least 2^m.
    """
    return is_sensitive(m)


@claim("lemma-10:from-three", where="Lemma 10, repaired", m=integers(2, search_to=12))
def sensitivity_from_three(m):
    """The bound of Lemma 10 holds for m ≥ 2, that is, for n ≥ 3."""
    return is_sensitive(m)
