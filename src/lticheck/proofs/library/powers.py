"""Powers of numbers and of matrices, with a symbolic exponent."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library.numbers import archimedes, exp_basics, exp_monotone, exp_of_sum
from lticheck.proofs.textbook import norms
from lticheck.quantities import det, exp, eye, inv, norm
from lticheck.terms.language import integer_variables, number


@lemma("x, y, k: integer", "k >= 0 and 0 <= x <= y => x ** k <= y ** k")
def power_monotone(d, x, k):
    """A power grows with its base."""
    return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [x * so_far]))


@lemma("x, y, k: integer", "k >= 0 => (x * y) ** k == x ** k * y ** k")
def power_of_product(d, k):
    """The power of a product is the product of the powers."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("x, k: integer", "k >= 0 => (x ** 2) ** k == (x ** k) ** 2")
def power_of_square(d, x, k):
    """The power of a square is the square of the power."""
    return d.qed(by=power_of_product(x, x, k))


@lemma("x, j: integer, k: integer", "j >= 0 and k >= 0 => x ** (j + k) == x ** j * x ** k")
def exponents_add(d, k):
    """Exponents add."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("x, k: integer", "k >= 0 => x ** (2 * k) == (x ** k) ** 2")
def even_power(d, x, k):
    """An even power is a square."""
    return d.qed(by=exponents_add(x, k, k))


@lemma("x, k: integer", "k >= 0 and 0 <= x <= 1 => x ** k <= 1", sees="x ** k")
def power_at_most_one(d, x, k):
    """The powers of a number up to 1 stay there."""
    return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [x * so_far]))


@lemma("x, k: integer", "k >= 0 and x >= 1 => x ** k >= 1", sees="x ** k")
def power_at_least_one(d, x, k):
    """The powers of a number from 1 on stay there."""
    return d.qed(by=d.induction(d.target, on=k, step=lambda so_far: [x * so_far]))


@lemma("x, j: integer, k: integer", "0 <= j <= k and 0 <= x <= 1 => x ** k <= x ** j")
def powers_decrease(d, x, j, k):
    """Up to 1, a power falls with its exponent."""
    return d.qed(by=[d.use(exponents_add(x, j, k - j)), x**j * d.use(power_at_most_one(x, k - j))])


@lemma("x, k: integer", "k >= 0 and 0 <= x <= 1 => x ** k * (1 + k * (1 - x)) <= 1", unasked=False)
def power_below_hyperbola(d, x, k):
    """Bernoulli's inequality, for a decaying power."""
    return d.qed(by=d.induction(d.target, on=k, step=d.have(x**k * ((k + 1) * (1 - x) ** 2) >= 0)))


@lemma("x, b, k: integer", "k >= 0 and 0 <= x <= 1 + b => x ** k <= exp(k * b)", unasked=False)
def power_below_exponential(d, x, b, k):
    """A power lies below the exponential of its rate."""
    tangent = d.have(x <= exp(b), by=exp_basics(b))

    def step(so_far):
        return [x * so_far, exp(k * b) * tangent, exp_of_sum(k * b, b)]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma("x, y, k: integer", "k >= 0 and x >= 0 and k * (x - 1) <= y => x ** k <= exp(y)")
def power_by_exponential(d, x, y, k):
    """So it lies below any larger exponential."""
    return d.qed(by=[d.use(power_below_exponential(x, x - 1, k)), d.use(exp_monotone(k * (x - 1), y))])


@lemma("a, c, r", "c >= 0 and 0 <= r < 1 and (for all k from 0: a <= c * r ** k) => a <= 0", unasked=False)
def below_all_powers(d, a, c, r):
    """A number below a decaying sequence is not positive."""
    k, always = integer_variables("k"), d.have(d.assumptions[-1])
    with d.suppose(a > 0):
        with d.suppose(k >= 1, k >= 0):
            here, decay = d.use(always(k)), d.use(power_below_hyperbola(r, k))
            bounded = d.have(a * (1 - r) * k <= c, by=[(1 + k * (1 - r)) * here, c * decay])
        absurd = d.qed(by=d.use(archimedes(a * (1 - r), c, 0), by=d.for_all(bounded, k)))
    return d.qed(by=absurd)


@lemma("A: n x n, k: integer", "k >= 0 => norm(A ** k) <= norm(A) ** k", sees="A ** k, norm(A); norm(A ** k)")
def norm_of_power(d, A, k):
    """The norm of a power is at most the power of the norm."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("A: n x n, r, k: integer", "k >= 0 and norm(A) <= r => norm(A ** k) <= r ** k", sees="A ** k, r ** k")
def power_by_norm(d, A, r, k):
    """A bound on the norm bounds every power."""
    return d.qed(by=[d.use(norm_of_power(A, k)), d.use(power_monotone(norm(A), r, k))])


@lemma("A: n x n, k: integer", "k >= 0 => A' ** k == (A ** k)'", sees="A' ** k, A ** k")
def power_of_transpose(d, k):
    """Powers commute with transposing."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("A: n x n, c, k: integer", "k >= 0 => (c * A) ** k == c ** k * A ** k", sees="(c * A) ** k, A ** k")
def power_of_multiple(d, k):
    """A factor comes out of a power."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("A: m x m, T: m x n, L: n x n, k: integer", "k >= 0 and A @ T == T @ L => A ** k @ T == T @ L ** k")
def powers_intertwined(d, k):
    """What intertwines two matrices intertwines their powers."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("A: n x n, k: integer", "k >= 0 => A ** k @ A == A @ A ** k", sees="A ** k")
def power_commutes(d, A, k):
    """A matrix commutes with its powers."""
    return d.qed(by=d.use(powers_intertwined(A, A, A, k)))


@lemma(
    "A: n x n, j: integer, k: integer",
    "j >= 0 and k >= 0 => A ** (j + k) == A ** j @ A ** k",
    sees="A ** (j + k), A ** j, A ** k",
)
def matrix_exponents_add(d, j):
    """The exponents of a matrix add."""
    return d.qed(by=d.induction(d.target, on=j))


@lemma("T: n x n, L: n x n, k: integer", "k >= 0 and det(T) != 0 => (T @ L @ inv(T)) ** k == T @ L ** k @ inv(T)")
def power_of_similar(d, T, L, k):
    """Similar matrices have similar powers."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("T: n x n, L: n x n, k: integer", "k >= 0 and det(T) != 0 => (inv(T) @ L @ T) ** k == inv(T) @ L ** k @ T")
def power_in_another_basis(d, T, L, k):
    """The same, with the inverse on the left."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma(
    "A: n x n, B: n x n, r, k: integer",
    "k >= 1 and norm(A) <= r and norm(B) <= r => norm(A ** k - B ** k) <= k * r ** (k - 1) * norm(A - B)",
)
def difference_of_powers(d, A, B, r, k):
    """The difference of two powers changes one factor at a time."""

    def step(so_far):
        later = d.have(norm(A ** (k + 1) - B ** (k + 1)) <= r * norm(A**k - B**k) + norm(A - B) * norm(B**k))
        return [later, r * so_far, norm(A - B) * d.use(power_by_norm(B, r, k))]

    return d.qed(by=d.induction(d.target, on=k, start=1, step=step))


@lemma(
    "A: n x n, P: n x n, r, k: integer",
    "k >= 0 and r >= 0 and psd_leq(A' @ P @ A, r * P) => psd_leq((A ** k)' @ P @ A ** k, r ** k * P)",
    sees="A ** k, r ** k",
)
def lyapunov_function_decays(d, A, P, r, k):
    """A quadratic form that falls by a factor at each step falls by its power."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma(
    "A: n x n, P: n x n, r, k: integer",
    "k >= 0 and r >= 0 and psd_leq(A @ P @ A', r * P) => psd_leq(A ** k @ P @ (A ** k)', r ** k * P)",
    sees="A ** k, r ** k",
)
def covariance_decays(d, A, P, r, k):
    """The same for a covariance."""
    return d.qed(by=[d.use(lyapunov_function_decays(A.T, P, r, k)), d.use(power_of_transpose(A, k))])


@lemma(
    "x, y, k: integer",
    "k >= 1 and 0 <= x <= y => y ** k - x ** k <= k * y ** (k - 1) * (y - x)",
    sees="y ** k, x ** k, y ** (k - 1)",
)
def mean_value_of_power(d, x, y, k):
    """The mean value theorem, for a power."""

    def step(so_far):
        return [y * so_far, (y - x) * d.use(power_monotone(x, y, k))]

    return d.qed(by=d.induction(d.target, on=k, start=1, step=step))


@lemma(
    "A: n x n, k: integer",
    "k >= 0 and norm(A) <= 1 => norm(A ** k) <= 1 and psd_leq((A ** k)' @ A ** k, eye(n))",
    sees="A ** k, norm(A)",
)
def power_of_contraction(d, A, k):
    """The powers of a contraction are contractions."""
    return d.qed(by=d.have(norm(A**k) <= 1, by=[d.use(norm_of_power(A, k)), d.use(power_at_most_one(norm(A), k))]))


@lemma(
    "A: n x n, k: integer",
    "k >= 0 and norm(A) < 1 => (1 - norm(A)) * norm(inv(eye(n) - A) @ A ** k) <= norm(A) ** k",
    sees="inv(eye(n) - A), A ** k, norm(A)",
)
def neumann_tail(d, A, k, n):
    """What the first k terms of Neumann's series leave out decays geometrically."""
    T = inv(eye(n) - A) @ A**k
    same = d.have(T == A**k + A @ T, by=d.have(det(eye(n) - A) != 0))
    parts = [norms.triangle(A**k, A @ T), norms.submultiplicative(A, T)]
    return d.qed(by=[d.have(norm(T) <= norm(A**k) + norm(A) * norm(T), by=[same, *parts]), d.use(norm_of_power(A, k))])


@lemma(
    "A: n x n, P: n x n, k: integer",
    "k >= 0 and psd_leq(A' @ P @ A, P) => psd_leq((A ** k)' @ P @ A ** k, P)",
    sees="A ** k, eig_min(P)",
)
def lyapunov_function_stays(d, k):
    """A quadratic form that no step raises is raised by no power."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma(
    "A: n x n, F: n x n, a, k: integer",
    "k >= 0 and norm(A) <= a => norm(F ** k - A ** k) <= (a + norm(F - A)) ** k - a ** k",
    unasked=False,
)
def binomial_bound(d, A, F, a, k):
    """The terms that a perturbation adds to a power are bounded as those of the binomial theorem are."""
    D, gap = F - A, F**k - A**k

    def step(so_far):
        parts = [norms.triangle(F @ gap, D @ A**k), norms.submultiplicative(F, gap), norms.submultiplicative(D, A**k)]
        later = d.have(norm(F ** (k + 1) - A ** (k + 1)) <= norm(F) * norm(gap) + norm(D) * norm(A**k), by=parts)
        size = d.have(norm(F) <= a + norm(D), by=norms.triangle(A, D))
        return [later, norm(gap) * size, (a + norm(D)) * so_far, norm(D) * d.use(power_by_norm(A, a, k))]

    return d.qed(by=d.induction(d.target, on=k, step=step))


@lemma(
    "A: n x n, F: n x n, k: integer",
    "k >= 0 => norm(F ** k - A ** k) <= (norm(A) + norm(F - A)) ** k - norm(A) ** k",
    sees="norm(F ** k - A ** k), norm(A), norm(F - A), norm(A) ** k",
)
def power_of_perturbed(d, A, F, k):
    """That bound, in terms of the norm."""
    return d.qed(by=d.use(binomial_bound(A, F, norm(A), k)))


@lemma(
    "F: n x n, k: integer",
    "k >= 0 => norm(F ** k - eye(n)) <= (1 + norm(F - eye(n))) ** k - 1 <= exp(k * norm(F - eye(n))) - 1",
    sees="norm(F ** k - eye(n))",
)
def power_near_identity(d, F, k, n):
    """That bound, around the identity."""
    x = norm(F - eye(n))
    ones = [d.induction(eye(n) ** k == eye(n), on=k), d.induction(number(1) ** k == 1, on=k)]
    return d.qed(by=[d.use(binomial_bound(eye(n), F, 1, k)), *ones, d.use(power_below_exponential(1 + x, x, k))])
