"""True lemmas on sums of a symbolic length, in several spellings. Model-written, and used to tune the prover."""

from fractions import Fraction

from hypothesis import assume

from lticheck import claim, eye, gramian, inv, norm, psd_leq, zeros

from .appendix import K0, K1, RATE, M, N, inputs, semidefinite, square


@claim("power-difference-as-sum", n=N, A=square, B=square, k=K1)
def power_difference_as_sum(n, A, B, k):
    return A**k - B**k == sum((A ** (k - 1 - i) @ (A - B) @ B**i for i in range(k)), zeros(n, n))


@claim("gramian-as-sum", n=N, m=M, A=square, B=inputs, k=K0)
def gramian_as_sum(n, m, A, B, k):
    return gramian(A, B, k) == sum((A**i @ B @ B.T @ (A**i).T for i in range(k)), zeros(n, n))


@claim("convolution-bound", n=N, m=M, A=square, B=inputs, r=RATE, k=K1)
def convolution_bound(n, m, A, B, r, k):
    assume(norm(A) <= r)
    return sum(norm(A ** (k - 1 - i) @ B) for i in range(k)) <= norm(B) / (1 - r)


@claim("sum-from-one", n=N, A=square, k=K1)
def sum_from_one(n, A, k):
    assume(norm(A) <= Fraction(1, 2))
    return norm(sum((A**i for i in range(1, k + 1)), zeros(n, n))) <= 1


@claim("geometric-closed-form", n=N, A=square, k=K0)
def geometric_closed_form(n, A, k):
    assume(norm(A) < 1)
    return sum((A**i for i in range(k + 1)), zeros(n, n)) == (eye(n) - A ** (k + 1)) @ inv(eye(n) - A)


@claim("series-below-identity", n=N, A=square, Q=semidefinite, r=RATE, k=K1)
def series_below_identity(n, A, Q, r, k):
    assume(norm(A) <= r)
    return psd_leq(sum((A**i @ Q @ (A**i).T for i in range(k)), zeros(n, n)), norm(Q) / (1 - r**2) * eye(n))
