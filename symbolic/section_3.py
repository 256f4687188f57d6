"""Section 3's remark on the determinant of the Gramian: a family along which it outgrows every exponential."""

import math

from hypothesis import assume
from hypothesis import strategies as st
from lticheck.properties import families
from lticheck.symbolic.chains import i, j, k
from lticheck.symbolic.instances import Only
from lticheck.symbolic.matrix_facts import diagonal_above, diagonal_determinant, schur_test, triangular_spectrum
from lticheck.symbolic.quantities import det, gramian, norm, spectral_radius
from lticheck.symbolic.system_facts import gramian_recursion, gramian_start

import lticheck as lt
from lticheck.proofs import family, identity, implies, indicator, log, shift, tends, total


@family(
    "section-3:determinant",
    where="Section 3, before Lemma 1",
    latex=r"\det \Gamma_N(A, I) \le c^n N^{pn} \text{ for some } c = c(M),\ p = p(M)",
    expect="refuted",
    finding="false statement",
    repair=["section-3:log-determinant"],
    uses=["lemma-1", "corollary-C.1"],
    note="The family is A = 2 × shift and H = I, with M = 2. Its determinant is at least 2^(n(n−1)) once N ≥ n. The "
    "paper names no constants, so the degree in N may even grow with n here. Say instead that log det Γ_N is "
    "polynomial in n and log N, which is all that the paper uses.",
)
def determinant_is_exponential(d, n: int, N: int, c, p):
    """Like its norm, the determinant of Γ_N is at most polynomial in N and exponential in n."""
    A, H = d.let("A", 2 * shift(n)), d.let("H", identity(n))
    final = gramian(A, H, N).called("Gamma_N")
    outgrows = tends(lambda m: log(2 ** (m * (m - 1)) / (c**m * m ** (p * m))), math.inf)
    d.given(n >= 1, N >= n, c > 0)
    d.goal(norm(A) <= 2, spectral_radius(A) <= 1, det(final) >= 2 ** (n * (n - 1)), outgrows)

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
    diagonal = d.have(diagonal_above(final, lambda i: 4 ** (n - i)), by=d.for_all(entries.at(k=N), i, j))
    exponents = d.induction(total(lambda i: n - i, 1, k) == k * n - k * (k + 1) / 2, on=k).at(k=n)
    large = d.use(diagonal_determinant(final, 4, lambda i: n - i, n * (n - 1) / 2), by=[diagonal, exponents])
    return d.qed(by=[d.use(schur_test(A, 2)), d.use(triangular_spectrum(A, 1)), large, d.limit(outgrows)])


@determinant_is_exponential.instances(
    examples=80,
    known=[{"n": 5}],
    n=st.integers(1, 8),
    S=lambda n: Only(lt.System(2 * families.jordan(n, 0), lt.eye(n))),
)
def _no_base_of_ten_will_do(n, S):
    """At N = n and M = 2, the bound 10^n fails."""
    assume((lt.norm(S.A) <= 2) & (lt.spectral_radius(S.A) <= 1))
    return lt.det(lt.gramian(S.A, S.H, n)) <= 10**n
