"""Bounds on the matrix exponential: its growth, its series' tail and its sensitivity."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, definite, semidefinite
from lticheck.proofs.library.eigenvalues import least_eigenvector
from lticheck.proofs.library.exponentials import (
    expm_intertwined,
    expm_is_invertible,
    expm_of_negative,
    expm_of_scalar,
    expm_of_shift,
    expm_of_symmetric,
    expm_of_transpose,
    expm_of_zero,
)
from lticheck.proofs.library.inverses import norm_of_inverse
from lticheck.proofs.library.numbers import (
    archimedes,
    below_by_squares,
    by_exponent,
    doubling_outgrows,
    exp_basics,
    exp_below_parabola,
    exp_monotone,
    exp_of_sum,
    exp_of_zero,
    exp_remainder,
    exp_slope,
    exp_tail_monotone,
    squares_in_order,
)
from lticheck.proofs.library.order import (
    congruence_of_order,
    eigenvalue_range,
    gram_by_norm,
    gram_is_semidefinite,
    norm_by_weighted_order,
    order_by_eig_min,
)
from lticheck.proofs.library.roots import root_of_definite
from lticheck.proofs.library.traces import norm_below_trace
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import eigenprojector, expm_series, expm_sum
from lticheck.quantities import eig_max, eig_min, exp, expm, eye, inv, norm, psd_leq, sigma_min, sqrt, sqrtm, trace
from lticheck.terms.language import integer_variables, real_variables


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


@lemma(
    "X: n x n, b",
    "norm(X) <= 1 and psd_leq(X, b * eye(n)) => norm(expm(X)) <= exp(b + 2 * norm(X) ** 2)",
    unasked=False,
)
def expm_small_step(d, X, b, n):
    """One small step grows by little more than the quadratic form allows."""
    x, Y = norm(X), eye(n) + X
    square = d.use(laws.least_bound(Y, 1, 1 + 2 * b + x**2))
    linear = d.have(norm(Y) <= 1 + b + x**2 / 2, by=[square, d.have((norm(Y) - 1) ** 2 >= 0)])
    return d.qed(
        by=[linear, d.use(expm_first_order(X)), laws.triangle(expm(X) - eye(n) - X, Y), exp_basics(b + 2 * x**2)]
    )


@lemma(
    "X: n x n, b, k: integer", "k >= 0 and norm(expm(X)) <= exp(b) => norm(expm(k * X)) <= exp(k * b)", unasked=False
)
def expm_many_steps(d, X, b, k):
    """The bounds on the steps multiply."""

    def step(so_far):
        product = d.have(
            norm(expm((k + 1) * X)) <= norm(expm(X)) * norm(expm(k * X)),
            by=[d.use(expm_sum(X, k * X)), *by_factors(expm(X), expm(k * X))],
        )
        return [so_far, product, exp_of_sum(b, k * b)]

    return d.qed(by=d.induction(d.target, on=k, base=[d.use(expm_of_zero(0 * X)), exp_basics(0 * b)], step=step))


def _in_steps(d, X, b, k, reasons=()):
    """The norm of X/k, and the bound on its form."""
    size = d.have(norm(X / k) == norm(X) / k, by=laws.homogeneous(1 / k, X))
    return [
        size,
        d.have(norm(X / k) <= 1, by=[size, d.have(norm(X) / k <= 1)]),
        d.use(1 / k * d.have(psd_leq(X, b * eye(X.rows)), by=reasons)),
    ]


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
    "X: n x n, Y: n x n, a, b, k: integer",
    """k >= 0 and psd_leq(X, a * eye(n)) and psd_leq(Y, b * eye(n)) => norm(expm((k + 1) * X) - expm((k + 1) * Y))
    <= exp(a) * norm(expm(k * X) - expm(k * Y)) + norm(expm(X) - expm(Y)) * exp(k * b)""",
    unasked=False,
)
def expm_next_difference(d, X, Y, a, b, k):
    """One more step carries the difference along, and adds one of its own."""
    gap, first, earlier = expm(k * X) - expm(k * Y), expm(X) - expm(Y), expm(k * Y)
    carried = d.have(
        norm(expm(X) @ gap) <= exp(a) * norm(gap), by=[d.use(logarithmic_norm(X, a)), *by_factors(expm(X), gap)]
    )
    bounded = d.use(expm_many_steps(Y, b, k), by=d.use(logarithmic_norm(Y, b)))
    added = d.have(norm(first @ earlier) <= norm(first) * exp(k * b), by=[bounded, *by_factors(first, earlier)])
    split = [d.use(expm_sum(Z, k * Z)) for Z in (X, Y)]
    return d.qed(by=[*split, carried, added, laws.triangle(expm(X) @ gap, first @ earlier)])


@lemma(
    "X: n x n, Y: n x n, b, k: integer",
    """k >= 0 and psd_leq(X, b * eye(n)) and psd_leq(Y, b * eye(n))
    => exp(b) * norm(expm(k * X) - expm(k * Y)) <= k * exp(k * b) * norm(expm(X) - expm(Y))""",
    unasked=False,
)
def expm_telescoped(d, X, Y, b, k):
    """The difference after k steps is a sum of k differences of one step."""
    first, later = expm(X) - expm(Y), expm((k + 1) * X) - expm((k + 1) * Y)

    def step(so_far):
        both = d.use(expm_next_difference(X, Y, b, b, k))
        summed = d.have(norm(later) <= (k + 1) * exp(k * b) * norm(first), by=[both, so_far])
        return [d.use(exp(b) * summed), exp_of_sum(b, k * b)]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma(
    "X: n x n, Y: n x n, b",
    "psd_leq(X, b * eye(n)) and psd_leq(Y, b * eye(n)) => norm(expm(X) - expm(Y)) <= norm(X - Y) * exp(b)",
    sees="norm(expm(X) - expm(Y)), exp(b)",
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
        one = d.have(
            first <= norm(X - Y) / k + error / k**2, by=[one, small[0], small[3], laws.homogeneous(1 / k, X - Y)]
        )
        many = d.have(exp(b / k) * gap <= k * exp(b) * first, by=many)
        tangent = d.use(gap * d.have(1 + b / k <= exp(b / k), by=exp_basics(b / k)))
        near = d.have(
            (1 + b / k) * gap <= k * exp(b) * (norm(X - Y) / k + error / k**2),
            by=[many, tangent, d.use(k * exp(b) * one)],
        )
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
    return d.qed(
        by=[back, d.use(expm_intertwined(Y, X, S), by=known), exp_of_sum(b / 2, b / 2), d.have(semidefinite(P))]
    )


@lemma("X: n x n", "psd_leq(X, zeros(n, n)) => norm(expm(X)) <= 1", sees="norm(expm(X))")
def expm_contracts(d, X):
    """That of a dissipative matrix is a contraction."""
    return d.qed(by=[d.use(logarithmic_norm(X, 0)), d.use(exp_of_zero(0))])


@lemma("X: n x n", "X' == -X => expm(X)' @ expm(X) == eye(n) and expm(X) @ expm(X)' == eye(n)", sees="expm(X)")
def expm_of_skew(d, X):
    """That of a skew matrix is orthogonal."""
    return d.qed(by=[expm_of_transpose(X), expm_of_negative(X), expm_of_negative(-X)])


@lemma("X: n x n, b", "psd_leq(b * eye(n), X) => exp(b) <= sigma_min(expm(X))")
def expm_floor(d, X, b):
    """The exponential shrinks no faster than the least eigenvalue of the symmetric part allows."""
    back, low = d.use(logarithmic_norm(-X, -b)), sigma_min(expm(X))
    product = d.have(
        low * norm(expm(-X)) == 1, by=[d.use(norm_of_inverse(expm(X)), by=expm_is_invertible(X)), expm_of_negative(X)]
    )
    bound = d.have(1 <= low * exp(-b), by=[low * back, product])
    return d.qed(by=[d.use(exp(b) * bound, by=exp_basics(b)), exp_of_sum(b, -b), d.use(exp_of_zero(b - b))])


@lemma(
    "X: n x n, b",
    "psd_leq(X + X', b * eye(n)) => psd_leq(expm(X)' @ expm(X), exp(b) * eye(n)) and norm(expm(X)) ** 2 <= exp(b)",
)
def expm_energy(d, X, b):
    """The bound of the logarithmic norm, in squares."""
    bound, square = d.use(logarithmic_norm(X, b / 2)), exp_of_sum(b / 2, b / 2)
    return d.qed(
        by=[
            d.use(gram_by_norm(expm(X), exp(b / 2)), by=bound),
            d.use(squares_in_order(norm(expm(X)), exp(b / 2)), by=bound),
            square,
        ]
    )


@lemma(
    "X: n x n, b",
    "norm(X) <= b => norm(expm(X) - eye(n) - X) <= b ** 2 / 2 * exp(b) and norm(expm(X) - eye(n)) <= b * exp(b)",
)
def expm_remainder(d, X, b):
    """Taylor's bounds on the remainders of the orders 1 and 0."""
    return d.qed(by=[d.use(expm_near_identity(X, b)), d.use(exp_remainder(b)), exp_basics(b)])


@lemma(
    "X: n x n, P: n x n, b",
    f"""{definite("P")} and psd_leq(X' @ P + P @ X, b * P) => eig_min(P) * norm(expm(X)) ** 2 <= exp(b) * eig_max(P)""",
)
def expm_by_lyapunov_squared(d, X, P, b):
    """So the exponential decays at that rate, up to the condition number."""
    return d.qed(
        by=d.use(norm_by_weighted_order(expm(X), P, exp(b)), by=[d.use(expm_in_weighted_norm(X, P, b)), exp_basics(b)])
    )


@lemma(
    "X: n x n, P: n x n, b",
    f"""{definite("P")} and psd_leq(X' @ P + P @ X, 2 * b * P)
    => norm(expm(X)) <= sqrt(eig_max(P) / eig_min(P)) * exp(b)""",
    sees="norm(expm(X)), exp(b), eig_min(P); norm(expm(X)), exp(b), inv(P)",
)
def expm_by_lyapunov(d, X, P, b):
    """The same without squares."""
    ratio, squares = eig_max(P) / eig_min(P), d.use(expm_by_lyapunov_squared(X, P, 2 * b))
    sign = d.have(ratio >= 0, by=d.have(eig_max(P) >= 0, by=eigenvalue_range(P)))
    squares = d.have(norm(expm(X)) ** 2 <= ratio * exp(b) ** 2, by=[1 / eig_min(P) * squares, exp_of_sum(b, b)])
    return d.qed(by=d.use(below_by_squares(norm(expm(X)), sqrt(ratio) * exp(b)), by=[squares, sign, exp_basics(b)]))


@lemma(
    "X: n x n, Y: n x n, a, b, k: integer",
    """k >= 0 and b <= a and psd_leq(X, a * eye(n)) and psd_leq(Y, b * eye(n))
    => (exp(a) - exp(b)) * norm(expm(k * X) - expm(k * Y)) <= (exp(k * a) - exp(k * b)) * norm(expm(X) - expm(Y))""",
    unasked=False,
)
def expm_telescoped_at_two_rates(d, X, Y, a, b, k):
    """With two rates, the k differences form a geometric sum."""

    def step(so_far):
        both = d.use(expm_next_difference(X, Y, a, b, k))
        signs = [d.use(exp_monotone(b, a)), exp_basics(a)]
        return [
            d.use((exp(a) - exp(b)) * both, by=signs),
            d.use(exp(a) * so_far, by=signs),
            exp_of_sum(a, k * a),
            exp_of_sum(b, k * b),
        ]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma(
    "X: n x n, Y: n x n, b, c",
    "psd_leq(Y, b * eye(n)) and norm(X - Y) <= c => norm(expm(X) - expm(Y)) <= exp(b) * (exp(c) - 1)",
)
def van_loan(d, X, Y, b, c, n):
    """Van Loan's bound on the effect of a perturbation."""
    k, gap, error = integer_variables("k"), norm(expm(X) - expm(Y)), norm(X) ** 2 + norm(Y) ** 2
    room, above = exp(b + c) - exp(b), d.have(psd_leq(X, (b + c) * eye(n)), by=d.have(psd_leq(X - Y, c * eye(n))))
    excess, bound, sign = c * (gap - room), room * error - gap * b * c, d.have(c >= 0)
    with d.suppose(k >= 1, k >= norm(X) + norm(Y)):
        small = [*_in_steps(d, X, b + c, k, above), *_in_steps(d, Y, b, k)]
        many = d.use(
            expm_telescoped_at_two_rates(X / k, Y / k, (b + c) / k, b / k, k), by=[*small, d.have(c / k >= 0, by=sign)]
        )
        rates, first = exp((b + c) / k) - exp(b / k), norm(expm(X / k) - expm(Y / k))
        many = d.have(rates * gap <= room * first, by=many)
        one = d.use(expm_difference_first_order(X / k, Y / k), by=small)
        one = d.have(
            first <= c / k + error / k**2,
            by=[one, small[0], small[3], laws.homogeneous(1 / k, X - Y), 1 / k * d.have(norm(X - Y) <= c)],
        )
        slope = d.use(exp_slope(b / k, c / k), by=d.have(c / k >= 0, by=sign))
        slope = d.have((1 + b / k) * c / k <= rates, by=slope)
        near = [many, d.use(gap * slope), d.use(room * one, by=d.use(exp_monotone(b, b + c), by=sign))]
        near = d.have((1 + b / k) * c / k * gap <= room * (c / k + error / k**2), by=near)
        bounded = d.have(excess * k <= bound, by=k**2 * near)
    limit = d.use(archimedes(excess, bound, norm(X) + norm(Y)), by=d.for_all(bounded, k))
    with d.suppose(c > 0):
        usual = d.qed(by=[d.have(gap <= room, by=limit), exp_of_sum(b, c)])
    with d.suppose(c <= 0):
        same = d.qed(by=[d.use(laws.norm_zero(X - Y)), d.use(exp_of_zero(c), by=sign), d.have(c == 0, by=sign)])
    return d.qed(by=[usual, same])


@lemma("X: n x n", "X == X' => norm(expm(X)) == exp(eig_max(X))")
def norm_of_symmetric_expm(d, X, n):
    """For a symmetric matrix, the bound of the logarithmic norm is attained."""
    P, top, vector = eigenprojector(-X, 1), eig_max(X), d.use(least_eigenvector(-X))
    moved = d.have(
        expm(X) @ P == exp(top) * P, by=[d.use(expm_intertwined(X, top * eye(n), P), by=vector), expm_of_scalar(top, n)]
    )
    form = d.use(congruence_of_order(expm(X), norm(expm(X)) * eye(n), P))
    return d.qed(by=[d.have(exp(top) <= norm(expm(X)), by=[form, moved, vector]), d.use(logarithmic_norm(X, top))])


@lemma("X: n x n", "norm(expm(X)) <= exp(norm(X))", sees="expm(X), exp(norm(X))")
def expm_by_norm(d, X):
    """The exponential grows no faster than that of the norm."""
    return d.qed(by=d.use(logarithmic_norm(X, norm(X))))


def _tail(X):
    return expm(X) - eye(X.rows) - X


@lemma(
    "X: n x n, k: integer",
    "X == X' and k >= 0 => psd_leq(2 ** k * (expm(X) - eye(n) - X), expm(2 ** k * X) - eye(n) - 2 ** k * X)",
    unasked=False,
)
def expm_tail_doubles(d, X, k, n):
    """Doubling a symmetric matrix at least doubles the tail of its series."""

    def step(so_far):
        Y = 2**k * X
        return [so_far, d.use(expm_sum(Y, Y)), expm_of_transpose(Y), gram_is_semidefinite(expm(Y) - eye(n))]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma("X: n x n", "X == X' => psd_leq(eye(n) + X, expm(X))")
def expm_above_tangent(d, X, n):
    """The exponential of a symmetric matrix lies above its tangent."""
    k, low, x = integer_variables("k"), eig_min(_tail(X)), norm(X)
    c = real_variables("c")
    with d.suppose(c >= 1, c >= x, psd_leq(c * _tail(X / c), _tail(X))):
        size = d.have(norm(X / c) == x / c, by=laws.homogeneous(1 / c, X))
        small = d.have(
            norm(_tail(X / c)) <= (x / c) ** 2, by=[d.use(expm_first_order(X / c), by=[size, d.have(x / c <= 1)]), size]
        )
        order = d.use(c * d.have(psd_leq(-_tail(X / c), (x / c) ** 2 * eye(n)), by=small))
        floor = d.have(-low * c <= x**2, by=c * d.use(laws.greatest_eigenvalue_bound(_tail(X), -(x**2) / c), by=order))
    with d.suppose(low < 0):
        with d.suppose(k >= 1, k >= x):
            large = d.use(doubling_outgrows(k))
            doubled = d.have(
                psd_leq(2**k * _tail(X / 2**k), _tail(X)), by=[d.use(expm_tail_doubles(X / 2**k, k)), large]
            )
            bounded = d.have(-low * k <= x**2, by=[d.use(floor.at(c=2**k), by=[doubled, large]), -low * large])
        absurd = d.have(low >= 0, by=d.use(archimedes(-low, x**2, x), by=d.for_all(bounded, k)))
    return d.qed(by=d.use(order_by_eig_min(_tail(X), 0), by=d.have(low >= 0, by=absurd)))


@lemma("X: n x n, c", "X == X' and n * c <= trace(X) => n * exp(c) <= trace(expm(X))")
def trace_of_expm_below(d, X, c, n):
    """Jensen's inequality for the trace of the exponential."""
    Y = X - c * eye(n)
    tangent = d.have(
        n <= trace(expm(Y)), by=d.use(congruence_of_order(eye(n) + Y, expm(Y), eye(n)), by=d.use(expm_above_tangent(Y)))
    )
    return d.qed(by=[d.use(exp(c) * tangent, by=exp_basics(c)), expm_of_shift(Y, c)])


@lemma("X: n x n", "X == X' => exp(eig_max(X)) <= trace(expm(X)) <= n * exp(eig_max(X))")
def trace_of_expm(d, X):
    """That trace lies between one and n times the exponential of the greatest eigenvalue."""
    known = d.use(expm_of_symmetric(X))
    return d.qed(
        by=[d.use(norm_of_symmetric_expm(X)), d.use(norm_below_trace(expm(X)), by=known), eigenvalue_range(expm(X))]
    )
