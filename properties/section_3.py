"""Section 3's remark on the determinant of the Gramian, and what is true in its place."""

from hypothesis import assume
from lticheck.properties.corollary_c1 import gramian_bound
from lticheck.properties.notation import norm_bound

from lticheck import claim, det, eye, family, gramian, spectral_radius
from lticheck.strategies import integers, matrices, systems


@family(
    "section-3:determinant",
    where="Section 3, before Lemma 1",
    quote=r"the determinant of the Gramian $\det(\Gamma_N)$ can only increase at most polynomially with the number "
    r"of samples $N$ and exponentially with state dimension $n$",
    finding="false statement",
    repair=["section-3:log-determinant"],
    uses=["lemma-1", "corollary-C.1"],
    note="The family is A = 2 × shift and H = I, with M = 2. Its determinant is at least 2^(n(n−1)) once N ≥ n. The "
    "paper names no constants, so the degree in N may even grow with n here. Say instead that log det Γ_N is "
    "polynomial in n and log N, which is all that the paper uses.",
    A=matrices(max_norm=2),
    N=integers(1, search_to=1000),
)
def determinant_is_exponential(A, N, c, p):
    """Like its norm, the determinant of Γ_N is at most polynomial in N and exponential in n, even for M = 2."""
    assume(spectral_radius(A) <= 1)
    n = len(A)
    return det(gramian(A, eye(n), N)) <= c**n * N ** (p * n)


@claim(
    "section-3:log-determinant",
    where="Section 3, repaired",
    latex=r"\det \Gamma_N \le \big(e^{2n-2} N^{2n-1} \max\{M^{2n}, 1\}\big)^n",
    expect="proved",
    uses=["corollary-C.1"],
    sharp=1,
    examples=250,
    S=systems(),
    N=integers(1, search_to=1000),
)
def log_determinant_is_polynomial(S, N):
    """det Γ_N is at most the n-th power of the bound (C.1), so its logarithm is O(n² log(eN max(M, 1)))."""
    return det(gramian(S.A, S.H, N)) <= gramian_bound(S.n, N, norm_bound(S)) ** S.n
