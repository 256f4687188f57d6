"""Section 3's remark on the determinant of the Gramian, for isotropic noise."""

from hypothesis import strategies as st
from lticheck.properties.corollary_c1 import gramian_bound
from lticheck.properties.families import jordan
from lticheck.properties.notation import norm_bound

from lticheck import System, claim, det, eye, gramian, maximum, norm
from lticheck.strategies import systems


@claim(
    "section-3:determinant",
    where="Section 3, before Lemma 1",
    latex=r"\det \Gamma_N(A, I) \le e^{2n-2} N^{2n-1} \max\{M^{2n}, 1\}",
    expect="refuted",
    finding="false statement",
    repair=["section-3:log-determinant"],
    uses=["lemma-1", "corollary-C.1"],
    note="The paper names no constants, so this takes the bound that Lemma 1 leads to. No other exponential would do: "
    "for A = 2 × shift the determinant is at least 2^(n(n−1)) (section-3:determinant-growth). Say instead that "
    "log det Γ_N is polynomial in n and log N, which is all that the paper uses.",
    known=[{"S": System(100 * jordan(4, 0), eye(4)), "N": 4}],
    examples=20_000,
    S=systems(),
    N=st.integers(1, 100),
)
def determinant_is_exponential(S, N):
    """Like its norm, the determinant of Γ_N is at most polynomial in N and exponential in n."""
    return det(gramian(S.A, eye(S.n), N)) <= gramian_bound(S.n, N, maximum(norm(S.A), 1))


@claim(
    "section-3:determinant-growth",
    where="Section 3, before Lemma 1",
    latex=r"A = 2 J_n(0),\ N \ge n \implies 2^{n(n-1)} \le \det \Gamma_N(A, I)",
    expect="passed",
    note="Γ_N is diagonal, with entries 1 + 4 + ... + 4^(i−1). This outgrows every exponential in n, at M = 2.",
    sharp=1,
    examples=500,
    n=st.integers(1, 16),
    N=lambda n: st.integers(n, 100),
)
def determinant_outgrows_exponentials(n, N):
    """For twice the shift, with noise on every state, det Γ_N is at least 2^(n(n−1)) once N ≥ n."""
    return 2 ** (n * (n - 1)) <= det(gramian(2 * jordan(n, 0), eye(n), N))


@claim(
    "section-3:log-determinant",
    where="Section 3, repaired",
    latex=r"\det \Gamma_N \le \big(e^{2n-2} N^{2n-1} \max\{M^{2n}, 1\}\big)^n",
    expect="passed",
    uses=["corollary-C.1"],
    sharp=1,
    examples=250,
    S=systems(),
    N=st.integers(1, 1000),
)
def log_determinant_is_polynomial(S, N):
    """det Γ_N is at most the n-th power of the bound (C.1), so its logarithm is O(n² log(eN max(M, 1)))."""
    return det(gramian(S.A, S.H, N)) <= gramian_bound(S.n, N, norm_bound(S)) ** S.n
