"""Squares, exponentials and logarithms of numbers."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.textbook import exp_tangent
from lticheck.proofs.textbook.elementary import integer_part
from lticheck.proofs.textbook.series import binomial_edges, pascal
from lticheck.quantities import exp, log, sqrt
from lticheck.terms.language import integer_variables, real_variables, total
from lticheck.terms.syntax import node


@lemma("x, y", "y >= 0 and x ** 2 <= y ** 2 => x <= y", unasked=False)
def below_by_squares(d):
    """It is enough to compare the squares, if the larger side is not negative."""
    return d.qed()


@lemma("x, y", "0 <= x <= y => x ** 2 <= y ** 2", unasked=False)
def squares_in_order(d):
    """Squaring keeps the order of numbers that are not negative."""
    return d.qed()


@lemma("x, y", "x >= 0 and y >= 0 and x ** 2 == y ** 2 => x == y", unasked=False)
def equal_by_squares(d, x, y):
    """Numbers that are not negative are equal if their squares are."""
    return d.qed(by=[below_by_squares(x, y), below_by_squares(y, x)])


@lemma("x, y", "(x <= y => minimum(x, y) == x) and (y <= x => minimum(x, y) == y)", sees="minimum(x, y)")
def minimum_by_cases(d):
    """The minimum is the smaller number."""
    return d.qed()


@lemma("x, y", "(x <= y => maximum(x, y) == y) and (y <= x => maximum(x, y) == x)", sees="maximum(x, y)")
def maximum_by_cases(d):
    """The maximum is the larger number."""
    return d.qed()


@lemma("x", "exp(x) > 0 and 1 + x <= exp(x) and exp(x) - 1 <= x * exp(x)", sees="exp(x)")
def exp_basics(d, x):
    """The exponential is positive, and lies above its tangents."""
    return d.qed(by=[exp_tangent(x), exp(x) * exp_tangent(-x)])


@lemma("x", "log(exp(x)) == x")
def log_of_exp(d):
    """The logarithm undoes it."""
    return d.qed()


@lemma("x", "x == 0 => exp(x) == 1")
def exp_of_zero(d):
    """At 0 it is 1."""
    return d.qed()


@lemma("x, y", "exp(x + y) == exp(x) * exp(y)")
def exp_of_sum(d):
    """The exponential turns sums into products."""
    return d.qed()


@lemma("x, y", "x <= y => exp(x) <= exp(y)")
def exp_monotone(d, x, y):
    """The exponential increases."""
    return d.qed(by=[exp(x) * exp_tangent(y - x), exp(x) * d.have(x <= y)])


@lemma("x", "x < 1 => exp(x) * (1 - x) <= 1", unasked=False)
def exp_below_reciprocal(d, x):
    """Below 1, the exponential is at most 1/(1 − x)."""
    return d.qed(by=exp(x) * exp_tangent(-x))


@lemma("x, y", "0 <= x <= y => exp(x) - x <= exp(y) - y", unasked=False)
def exp_tail_monotone(d, x, y):
    """The excess of the exponential over its tangent grows."""
    slope = (y - x) * d.have(exp(x) >= 1, by=exp_tangent(x))
    return d.qed(by=[exp(x) * exp_tangent(y - x), slope])


@lemma("x", "0 <= x <= 1 => exp(x) <= 1 + x + x ** 2")
def exp_below_parabola(d, x):
    """On the unit interval, the exponential lies below 1 + x + x²."""
    rest, powers = 1 - x / 8, d.use(exp_below_reciprocal(x / 8))
    for k in 1, 2, 4:
        part = exp(k * x / 8)
        squares = d.use(squares_in_order(part * rest**k, 1), by=powers)
        powers = d.have(exp(2 * k * x / 8) * rest ** (2 * k) <= 1, by=[squares, exp_of_sum(k * x / 8, k * x / 8)])
    polynomial = d.have(1 <= (1 + x + x**2) * rest**8)
    return d.qed(by=[(1 + x + x**2) * powers, exp(x) * polynomial])


@lemma("y, b, x", "0 <= y <= exp(b + x) => y - exp(b) <= x * y", unasked=False)
def by_exponent(d, y, b, x):
    """A small excess in the exponent is a small relative excess."""
    return d.qed(by=[y * exp_tangent(-x), exp(-x) * d.have(y <= exp(b + x))])


@lemma("x", "x > 0 => log(x) <= x - 1 and x - 1 <= x * log(x)", sees="log(x)")
def log_tangents(d, x):
    """The logarithm lies between 1 − 1/x and x − 1."""
    return d.qed(by=[exp_tangent(log(x)), x * exp_tangent(-log(x))])


@lemma("x", "x > 0 => exp(log(x)) == x")
def exp_of_log(d):
    """The exponential undoes the logarithm."""
    return d.qed()


@lemma("x, y", "0 < x and x <= y => log(x) <= log(y)")
def log_monotone(d, x, y):
    """The logarithm increases."""
    return d.qed(by=d.have(log(x / y) <= x / y - 1, by=log_tangents(x / y)))


@lemma("x, y", "x > 0 and y > 0 and log(x) <= log(y) => x <= y", unasked=False)
def below_by_logs(d, x, y):
    """Of two positive numbers, that with the smaller logarithm is the smaller."""
    return d.qed(by=exp_monotone(log(x), log(y)))


@lemma("x, y", "x > 0 and y > 0 => log(x * y) == log(x) + log(y)")
def log_of_product(d):
    """The logarithm turns products into sums."""
    return d.qed()


@lemma("x, y", "x > 0 and y > 0 => log(x / y) == log(x) - log(y)")
def log_of_quotient(d):
    """The logarithm turns quotients into differences."""
    return d.qed()


@lemma("x, y", "x > 0 => log(x ** y) == y * log(x)")
def log_of_power(d):
    """The logarithm turns powers into multiples."""
    return d.qed()


@lemma("x", "0 <= x <= 1 => x <= 2 * log(1 + x)")
def log_above_chord(d, x):
    """On the unit interval, log(1 + x) is at least x/2."""
    above = d.have(
        x / (1 + x) <= log(1 + x), by=1 / (1 + x) * d.have(x <= (1 + x) * log(1 + x), by=log_tangents(1 + x))
    )
    return d.qed(by=[above, d.have(x / 2 <= x / (1 + x))])


@lemma(
    "x",
    "x >= 0 => minimum(1, x) <= 2 * log(1 + x) and minimum(x, 1) <= 2 * log(1 + x)",
    sees="minimum(1, x); minimum(x, 1)",
)
def log_above_minimum(d, x):
    """So, everywhere, twice log(1 + x) is at least the smaller of x and 1."""
    with d.suppose(x <= 1):
        small = d.qed(by=log_above_chord(x))
    with d.suppose(x >= 1):
        large = d.qed(by=[d.use(log_above_chord(1)), d.use(log_monotone(2, 1 + x))])
    return d.qed(by=[small, large])


@lemma("a, c, s", "(for all k: k >= 1 and k >= s => a * k <= c) => a <= 0", unasked=False)
def archimedes(d, a, c, s):
    """A number whose multiples stay bounded is not positive."""
    far = abs(s) + abs(c / a) + 2
    with d.suppose(a > 0):
        k, whole = node("floor", far), integer_part(far)
        bounded = d.use(d.have(d.assumptions[0])(k), by=whole)
        absurd = d.qed(by=[bounded, a * d.have(c / a < k, by=whole)])
    return d.qed(by=absurd)


@lemma(
    "f: function, n: integer",
    "n >= 0 and (for all i from 0 to n - 1: f(i) > 0) => sum(i -> log(f(i)), 0, n - 1) <= sum(i -> f(i), 0, n - 1) - n",
)
def logs_below_sum(d, f, n):
    """The tangent bound on the logarithm, added up."""
    k, positive = integer_variables("k"), d.have(d.assumptions[1])
    with d.suppose(k >= 0, k <= n):
        partial = d.induction(
            total(lambda i: log(f(i)), 0, k - 1) <= total(f, 0, k - 1) - k,
            on=k,
            step=lambda _: [_, positive(k), log_tangents(f(k))],
        )
    return d.qed(by=d.use(partial.at(k=n)))


@lemma(
    "f: function, n: integer",
    """n >= 0 and (for all i from 0 to n - 1: f(i) >= 1)
    => n <= sum(i -> f(i), 0, n - 1) and 1 + sum(i -> f(i), 0, n - 1) - n <= exp(sum(i -> log(f(i)), 0, n - 1))""",
)
def product_above_sum(d, f, n):
    """A product of numbers from 1 on exceeds 1 by at least the sum of their excesses (Weierstrass)."""
    k, large = integer_variables("k"), d.have(d.assumptions[1])
    excess, logs = total(f, 0, k - 1) - k, total(lambda i: log(f(i)), 0, k - 1)

    def step(so_far):
        factor = d.use(large(k))
        below = d.use(f(k) * d.have(1 + excess <= exp(logs), by=so_far), by=factor)
        sign = d.have(excess >= 0, by=so_far)
        return [factor, below, sign, d.have(excess * (f(k) - 1) >= 0, by=[sign, factor])]

    with d.suppose(k >= 0, k <= n):
        partial = d.induction((0 <= excess) & (1 + excess <= exp(logs)), on=k, step=step)
    return d.qed(by=d.use(partial.at(k=n)))


@lemma("x, y, t", "x > 0 and y > 0 and 0 <= t <= 1 => t * x + (1 - t) * y > 0", unasked=False)
def mean_is_positive(d, x, y, t):
    """A mean of positive numbers is positive."""
    with d.suppose(t > 0):
        inside = d.qed(by=[d.have(t * x > 0), d.have((1 - t) * y >= 0)])
    with d.suppose(t == 0):
        end = d.qed()
    return d.qed(by=[inside, end])


@lemma("x", "x >= 0 => exp(x) - 1 - x <= x ** 2 / 2 * exp(x)")
def exp_remainder(d, x):
    """Taylor's bound on the remainder of the first order."""
    j, k = integer_variables("j k")
    h = real_variables("h")

    def step(so_far):
        decay, small = exp(-j * h), d.have(exp(-j * h) <= 1, by=exp_monotone(-j * h, 0))
        return [so_far, d.use(decay * (1 + (j + 1) * h) * exp_tangent(-h)), d.use((j + 1) * h**2 * small)]

    with d.lemma(h >= 0, j >= 0):
        steps = d.induction(1 - j * (j + 1) * h**2 / 2 <= exp(-j * h) * (1 + j * h), on=j, step=step)
    excess = 1 - x**2 / 2 - exp(-x) * (1 + x)
    with d.suppose(k >= 1, k >= x):
        bounded = d.have(excess * k <= x**2 / 2, by=k * d.use(steps.at(j=k, h=x / k)))
    return d.qed(by=exp(x) * d.use(archimedes(excess, x**2 / 2, x), by=d.for_all(bounded, k)))


@lemma("x, k: integer", "0 <= x <= 1 and k >= 1 => x ** k <= x", unasked=False)
def power_below_base(d, x, k):
    """In the unit interval, a power is at most its base."""
    return d.qed(by=d.induction(d.target, on=k, start=1, step=lambda so_far: [x * so_far, d.have(x * x <= x)]))


@lemma("x, y", "2 * x * y <= x ** 2 + y ** 2", unasked=False)
def twice_the_product(d):
    """A product is at most the mean of the squares."""
    return d.qed()


@lemma("x, h", "h >= 0 => (1 + x) * h <= exp(x + h) - exp(x)", unasked=False)
def exp_slope(d, x, h):
    """The exponential rises at least as its tangent does."""
    return d.qed(by=[exp(x) * exp_tangent(h), h * exp_tangent(x)])


@lemma("x, y", "0 <= x <= y => sqrt(x) <= sqrt(y)")
def sqrt_monotone(d, x, y):
    """The root increases."""
    return d.qed(by=d.use(below_by_squares(sqrt(x), sqrt(y))))


@lemma("x, y, z", "x >= 0 and z >= 0 and x ** 2 * y <= x * z => x * y <= z", unasked=False)
def cancelled(d, x):
    """A factor that is not negative may be cancelled, if the larger side is not negative either."""
    with d.suppose(x > 0):
        usual = d.qed(by=1 / x * d.have(d.assumptions[-1]))
    with d.suppose(x == 0):
        zero = d.qed()
    return d.qed(by=[usual, zero])


@lemma("x, y", "x >= 0 and y >= 0 => minimum(x, y) >= 0", unasked=False)
def minimum_of_signs(d):
    """The smaller of two numbers that are not negative is not negative."""
    return d.qed()


@lemma("k: integer", "k >= 0 => k + 1 <= 2 ** k", unasked=False)
def doubling_outgrows(d, k):
    """The powers of 2 outgrow their exponents."""
    return d.qed(by=d.induction(d.target, on=k))


@lemma("x", "sin(x) ** 2 + cos(x) ** 2 == 1 and -1 <= sin(x) <= 1 and -1 <= cos(x) <= 1", sees="sin(x); cos(x)")
def on_the_circle(d):
    """The sine and the cosine are the coordinates of a point on the unit circle."""
    return d.qed()


@lemma("x", "x - 1 < floor(x) <= x", sees="floor(x)")
def floor_between(d, x):
    """The floor lies within 1 below its operand."""
    return d.qed(by=integer_part(x))


@lemma("s: integer, m: integer", "s >= 0 and (m == 0 or m == s) => binomial(s, m) == 1")
def binomial_at_the_ends(d, s, m):
    """Each row of Pascal's triangle begins and ends with 1."""
    return d.qed(by=binomial_edges(s, m))


@lemma(
    "s: integer, m: integer",
    "s >= 1 => binomial(s, m) == binomial(s - 1, m) + binomial(s - 1, m - 1)",
    sees="binomial(s, m), binomial(s - 1, m)",
)
def binomial_recursion(d, s, m):
    """Pascal's rule."""
    return d.qed(by=pascal(s - 1, m))


@lemma("f: function, n: integer", "n >= 0 => sum(i -> abs(f(i)), 1, n) >= 0")
def sum_of_moduli(d, n):
    """A sum of moduli is not negative."""
    return d.qed(by=d.induction(d.target, on=n))
