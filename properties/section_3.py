"""What is true of the determinant of the Gramian, in place of Section 3's remark."""

from hypothesis import strategies as st
from lticheck.properties.corollary_c1 import gramian_bound
from lticheck.properties.notation import norm_bound

from lticheck import claim, det, gramian
from lticheck.strategies import systems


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
