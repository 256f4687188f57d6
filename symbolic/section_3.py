"""Section 3's remark on the determinant of the Gramian: a family along which it outgrows every exponential."""

from lticheck.properties.section_3 import determinant_is_exponential
from lticheck.symbolic.chains import i, j, k
from lticheck.symbolic.consequences import gramian_recursion, gramian_start, log_tangent

from lticheck import gramian, log, shift_matrix
from lticheck.proofs import identity, implies, indicator, shift, total
from lticheck.proofs.textbook.entries import diagonal_above, diagonal_determinant, schur_test, triangular_spectrum


@determinant_is_exponential.instances(example={"c": 10, "p": "1/2"}, A=lambda n: 2 * shift_matrix(n), N=lambda n: n)
def _by_a_doubling_shift(d, n, c, p):
    A, H = d.let("A", 2 * shift(n)), d.let("H", identity(n))
    final = gramian(A, H, n)

    def step(so_far):
        with d.suppose(i < n, j < n):
            inner = d.have(filled(k + 1), by=[gramian_recursion(A, H, k, i, j), so_far(i + 1, j + 1)])
        with d.suppose(i == n):
            last = d.have(filled(k + 1), by=gramian_recursion(A, H, k, i, j))
        return [inner, last, gramian_recursion(A, H, k, i, j)]

    def filled(k):
        """The noise of state n takes n - i steps to reach state i, and doubles at each."""
        entry = gramian(A, H, k)[i, j]
        return implies(i != j, entry == 0) & implies(i == j, entry >= indicator(k > n - i) * 4 ** (n - i))

    with d.suppose(i >= 1, i <= n, j >= 1, j <= n):
        entries = d.induction(filled(k), on=k, generalizing=[i, j], base=gramian_start(A, H, i, j), step=step)
    diagonal = d.have(diagonal_above(final, lambda i: 4 ** (n - i)), by=d.for_all(entries.at(k=n), i, j))
    exponents = d.induction(total(lambda i: n - i, 1, k) == k * n - k * (k + 1) / 2, on=k).at(k=n)
    large = d.use(diagonal_determinant(final, 4, lambda i: n - i, n * (n - 1) / 2), by=[diagonal, exponents])
    ratio = 2 ** (n * (n - 1)) / (c**n * n ** (p * n))
    with d.suppose(d.claimed):
        bounded = d.have(log(ratio) <= 1, by=[d.have(ratio <= 1, by=large), log_tangent(ratio)])
    d.outgrows(log(ratio), by=[d.use(schur_test(A, 2)), d.use(triangular_spectrum(A, 1)), bounded])
