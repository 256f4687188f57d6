"""The sums a(m) = Σ C(m, j)² ρ^(2j) in Lemma E.1's limit. They are Legendre polynomials, and obey his recurrence."""

from lticheck.symbolic.chains import j, rho
from lticheck.symbolic.lemmas import x, y

from lticheck import binomial
from lticheck.proofs import integer_variables, real_variables, total
from lticheck.proofs.textbook.series import binomial_edges, binomial_ratios, pascal

m, J = integer_variables("m J")
z = real_variables("z")


def partial(m, last):
    return total(lambda j: binomial(m, j) ** 2 * rho ** (2 * j), 0, last)


def a(m):
    return partial(m, m)


def recurrence(d):
    """It holds for each power of ρ², by Pascal's rule and the ratios of neighbours."""

    def combined(f, weight, last):
        """With f for the coefficients and weight 1, or for their partial sums and weight ρ²."""
        before = f(m - 1, last) - 2 * weight * f(m - 1, last - 1) + weight**2 * f(m - 1, last - 2)
        return (m + 1) * f(m + 1, last) - (2 * m + 1) * (f(m, last) + weight * f(m, last - 1)) + m * before

    with d.lemma(m >= 1, rho > 0):
        right, middle, left = (binomial(m - 1, j - back) for back in range(3))
        ratios = [
            (middle + left) * d.have(j * right == (m - j) * middle, by=binomial_ratios(m - 1, j - 1)),
            (middle + right) * d.have((j - 1) * middle == (m - j + 1) * left, by=binomial_ratios(m - 1, j - 2)),
        ]
        row = d.have((m - 1) * middle**2 == middle * (right + left) + (m + 1) * right * left, by=ratios)
        rules = [pascal(m - 1, j), pascal(m - 1, j - 1), pascal(m, j)]
        each = d.have(combined(lambda m, j: binomial(m, j) ** 2, 1, j) == 0, by=[row, *rules])
        edges = [binomial_edges(m, -1), binomial_edges(m - 1, -1), binomial_edges(m - 1, -2)]
        first = [each.at(j=0), rho**2 * each.at(j=1), *edges]
        summed = d.induction(
            combined(partial, rho**2, J) == 0, on=J, start=1, base=first, step=rho ** (2 * J + 2) * each.at(j=J + 1)
        )
        beyond = [binomial_edges(m, m + 1), binomial_edges(m - 1, m), binomial_edges(m - 1, m + 1)]
        onward = (m + 1) * a(m + 1) == (2 * m + 1) * (1 + rho**2) * a(m) - m * (1 - rho**2) ** 2 * a(m - 1)
        return d.have(onward, by=[summed.at(J=m + 1), *beyond])


def bracketed(m, ratio):
    return 1 + rho**2 <= ratio <= (1 + rho) ** 2 and m * (1 + rho) ** 2 <= (m + 1) * ratio


def ratio_of_sums(d, index):
    """a(m + 1)/a(m) is at most (1 + ρ)², and at least both 1 + ρ² and m/(m + 1) times (1 + ρ)²."""
    high, mean, low = (1 + rho) ** 2, 1 + rho**2, (1 - rho) ** 2

    with d.lemma(
        m >= 0, rho > 0, rho < 1, bracketed(m, x), (m + 2) * y == (2 * m + 3) * mean - (m + 1) * high * low / x
    ):
        at_least = d.have(low <= high * low / x, by=low / x * d.have(x <= high))
        at_most = d.have(high * low / x <= mean, by=mean / x * d.have(mean <= x))
        bounds = [(m + 1) * at_least, (m + 1) * at_most, low / x * d.have(m * high <= (m + 1) * x)]
        onward = d.have(bracketed(m + 1, y), by=bounds)
    rule = recurrence(d)

    def step(so_far):
        return d.use(onward.at(x=a(m + 1) / a(m), y=a(m + 2) / a(m + 1)), by=[so_far, rule.at(m=m + 1)])

    with d.lemma(m >= 0, rho > 0, rho < 1):
        along = d.induction(a(m) > 0 and bracketed(m, a(m + 1) / a(m)), on=m, step=step)
    return d.use(along.at(m=index))
