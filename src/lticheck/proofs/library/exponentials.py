"""The matrix exponential. Its bounds come from many small steps, in each of which it is nearly I + X."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, definite, semidefinite
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.library.numbers import (
    archimedes,
    by_exponent,
    exp_basics,
    exp_below_parabola,
    exp_of_sum,
    exp_tail_monotone,
)
from lticheck.proofs.library.order import congruence_of_order, gram_by_norm
from lticheck.proofs.library.roots import root_of_definite
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import expm_function, expm_series, expm_spectrum, expm_sum
from lticheck.quantities import exp, expm, eye, inv, norm, psd_leq, sqrtm
from lticheck.terms.language import integer_variables, number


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
    return d.qed(by=d.induction(d.target, on=k, base=d.use(expm_of_zero(0 * X)), step=lambda so_far: [so_far, d.use(expm_sum(X, k * X))]))


@lemma("X: n x n", "det(expm(X)) == exp(trace(X))")
def det_of_expm(d, X):
    """Jacobi's formula."""
    return d.qed(by=expm_spectrum(X))


@lemma("X: n x n", "spectral_radius(expm(X)) == exp(spectral_abscissa(X))")
def spectral_radius_of_expm(d, X):
    """The exponential turns the spectral abscissa into the spectral radius."""
    return d.qed(by=expm_spectrum(X))


@lemma("X: n x n", "X == X' => expm(X) == expm(X)' and psd_leq(zeros(n, n), expm(X)) and eig_min(expm(X)) > 0", sees="expm(X)")
def expm_of_symmetric(d, X):
    """The exponential of a symmetric matrix is definite."""
    half, symmetric = expm(X / 2), d.have(expm(X) == expm(X).T, by=expm_of_transpose(X))
    square = d.have(expm(X) == half.T @ half, by=[d.use(expm_sum(X / 2, X / 2)), expm_of_transpose(X / 2)])
    sign = d.have(semidefinite(expm(X)), by=[square, d.have(semidefinite(half.T @ half))])
    return d.qed(by=[symmetric, sign, d.use(laws.semidefinite_spectrum(expm(X)), by=[symmetric, sign])])


@lemma(
    "X: n x n, b",
    "norm(X) <= b => norm(expm(X) - eye(n) - X) <= exp(b) - 1 - b and norm(expm(X) - eye(n)) <= exp(b) - 1",
)
def expm_near_identity(d, X, b, n):
    """The tails of its series are at most those of the series of norms."""
    x = norm(X)
    grows = d.have(exp(x) - x <= exp(b) - b, by=d.use(exp_tail_monotone(x, b)))
    tail = d.have(norm(expm(X) - eye(n) - X) <= exp(b) - 1 - b, by=[expm_series(X), grows])
    return d.qed(by=[tail, laws.triangle(expm(X) - eye(n) - X, X)])


@lemma("X: n x n", "norm(X) <= 1 => norm(expm(X) - eye(n) - X) <= norm(X) ** 2")
def expm_first_order(d, X):
    """In the unit ball, the error of the first order is at most the square of the norm."""
    return d.qed(by=[expm_series(X), d.use(exp_below_parabola(norm(X)))])


@lemma(
    "X: n x n, Y: n x n",
    "norm(X) <= 1 and norm(Y) <= 1 => norm(expm(X) - expm(Y)) <= norm(X - Y) + norm(X) ** 2 + norm(Y) ** 2",
    unasked=False,
)
def expm_difference_first_order(d, X, Y, n):
    """So two exponentials there differ by little more than the matrices do."""
    U, V = (expm(Z) - eye(n) - Z for Z in (X, Y))
    triangles = [laws.triangle(U - V, X - Y), laws.triangle(U, -V), laws.homogeneous(-1, V)]
    return d.qed(by=[d.use(expm_first_order(X)), d.use(expm_first_order(Y)), *triangles])


@lemma("X: n x n, b", "norm(X) <= 1 and psd_leq(X, b * eye(n)) => norm(expm(X)) <= exp(b + 2 * norm(X) ** 2)", unasked=False)
def expm_small_step(d, X, b, n):
    """One small step grows by little more than the quadratic form allows."""
    x, Y = norm(X), eye(n) + X
    square = d.use(laws.least_bound(Y, 1, 1 + 2 * b + x**2))
    linear = d.have(norm(Y) <= 1 + b + x**2 / 2, by=[square, d.have((norm(Y) - 1) ** 2 >= 0)])
    return d.qed(by=[linear, d.use(expm_first_order(X)), laws.triangle(expm(X) - eye(n) - X, Y), exp_basics(b + 2 * x**2)])


@lemma("X: n x n, b, k: integer", "k >= 0 and norm(expm(X)) <= exp(b) => norm(expm(k * X)) <= exp(k * b)", unasked=False)
def expm_many_steps(d, X, b, k):
    """The bounds on the steps multiply."""

    def step(so_far):
        product = d.have(norm(expm((k + 1) * X)) <= norm(expm(X)) * norm(expm(k * X)), by=[d.use(expm_sum(X, k * X)), *by_factors(expm(X), expm(k * X))])
        return [so_far, product, exp_of_sum(b, k * b)]

    return d.qed(by=d.induction(d.target, on=k, base=[d.use(expm_of_zero(0 * X)), exp_basics(0 * b)], step=step))


def _in_steps(d, X, b, k):
    """The norm of X/k, and the bound on its form."""
    size = d.have(norm(X / k) == norm(X) / k, by=laws.homogeneous(1 / k, X))
    return [size, d.have(norm(X / k) <= 1, by=[size, d.have(norm(X) / k <= 1)]), d.use(1 / k * d.have(psd_leq(X, b * eye(X.rows))))]


@lemma("X: n x n, b", "psd_leq(X, b * eye(n)) => norm(expm(X)) <= exp(b)")
def logarithmic_norm(d, X, b):
    """The exponential grows no faster than the greatest eigenvalue of the symmetric part allows (Dahlquist)."""
    k, x, size = integer_variables("k"), norm(X), norm(expm(X))
    with d.suppose(k >= 1, k >= x):
        small, rate = _in_steps(d, X, b, k), b / k + 2 * norm(X / k) ** 2
        many = d.use(expm_many_steps(X / k, rate, k), by=d.use(expm_small_step(X / k, b / k), by=small))
        near = d.have(size <= exp(b + 2 * x**2 / k), by=[many, small[0]])
        bounded = d.use(by_exponent(size, b, 2 * x**2 / k), by=near)
        bounded = d.have((size - exp(b)) * k <= 2 * x**2 * size, by=k * bounded)
    return d.qed(by=d.use(archimedes(size - exp(b), 2 * x**2 * size, x), by=d.for_all(bounded, k)))


@lemma(
    "X: n x n, Y: n x n, b, k: integer",
    """k >= 0 and psd_leq(X, b * eye(n)) and psd_leq(Y, b * eye(n))
    => exp(b) * norm(expm(k * X) - expm(k * Y)) <= k * exp(k * b) * norm(expm(X) - expm(Y))""",
    unasked=False,
)
def expm_telescoped(d, X, Y, b, k):
    """The difference after k steps is a sum of k differences of one step."""
    gap, first = expm(k * X) - expm(k * Y), expm(X) - expm(Y)

    def step(so_far):
        bounds = [d.use(logarithmic_norm(X, b)), d.use(expm_many_steps(Y, b, k), by=d.use(logarithmic_norm(Y, b)))]
        later = expm((k + 1) * X) - expm((k + 1) * Y)
        split = d.have(later == expm(X) @ gap + first @ expm(k * Y), by=[d.use(expm_sum(Z, k * Z)) for Z in (X, Y)])
        parts = [d.have(norm(expm(X) @ gap) <= exp(b) * norm(gap), by=[bounds[0], *by_factors(expm(X), gap)]),
                 d.have(norm(first @ expm(k * Y)) <= norm(first) * exp(k * b), by=[bounds[1], *by_factors(first, expm(k * Y))])]
        both = d.have(norm(later) <= exp(b) * norm(gap) + norm(first) * exp(k * b), by=[split, *parts, laws.triangle(expm(X) @ gap, first @ expm(k * Y))])
        summed = d.have(norm(later) <= (k + 1) * exp(k * b) * norm(first), by=[both, so_far])
        return [d.use(exp(b) * summed), exp_of_sum(b, k * b)]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma(
    "X: n x n, Y: n x n, b",
    "psd_leq(X, b * eye(n)) and psd_leq(Y, b * eye(n)) => norm(expm(X) - expm(Y)) <= norm(X - Y) * exp(b)",
)
def duhamel(d, X, Y, b, n):
    """Where the logarithmic norm is at most b, the exponential is Lipschitz with the constant exp(b) (Duhamel)."""
    k, gap, error = integer_variables("k"), norm(expm(X) - expm(Y)), norm(X) ** 2 + norm(Y) ** 2
    excess, bound = gap - norm(X - Y) * exp(b), exp(b) * error - gap * b
    with d.suppose(k >= 1, k >= norm(X) + norm(Y)):
        small = [*_in_steps(d, X, b, k), *_in_steps(d, Y, b, k)]
        many = d.use(expm_telescoped(X / k, Y / k, b / k, k), by=small)
        first = norm(expm(X / k) - expm(Y / k))
        one = d.use(expm_difference_first_order(X / k, Y / k), by=small)
        one = d.have(first <= norm(X - Y) / k + error / k**2, by=[one, small[0], small[3], laws.homogeneous(1 / k, X - Y)])
        many = d.have(exp(b / k) * gap <= k * exp(b) * first, by=many)
        tangent = d.use(gap * d.have(1 + b / k <= exp(b / k), by=exp_basics(b / k)))
        near = d.have((1 + b / k) * gap <= k * exp(b) * (norm(X - Y) / k + error / k**2), by=[many, tangent, d.use(k * exp(b) * one)])
        bounded = d.have(excess * k <= bound, by=k * near)
    return d.qed(by=d.use(archimedes(excess, bound, norm(X) + norm(Y)), by=d.for_all(bounded, k)))


@lemma(
    "X: n x n, P: n x n, b",
    f"{definite('P')} and psd_leq(X' @ P + P @ X, b * P) => psd_leq(expm(X)' @ P @ expm(X), exp(b) * P)",
)
def expm_in_weighted_norm(d, X, P, b, n):
    """A quadratic Lyapunov function decays along the flow at its own rate."""
    S, known = sqrtm(P), d.use(root_of_definite(P))
    Y = S @ X @ inv(S)
    form = d.have(psd_leq(Y, b / 2 * eye(n)), by=[d.use(congruence_of_order(X.T @ P + P @ X, b * P, inv(S))), known])
    gram = d.use(gram_by_norm(expm(Y), exp(b / 2)), by=d.use(logarithmic_norm(Y, b / 2), by=form))
    back = d.use(congruence_of_order(expm(Y).T @ expm(Y), exp(b / 2) ** 2 * eye(n), S), by=gram)
    return d.qed(by=[back, d.use(expm_intertwined(Y, X, S), by=known), exp_of_sum(b / 2, b / 2), d.have(semidefinite(P))])
