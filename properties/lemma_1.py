"""Lemma 1: the powers of a non-explosive matrix grow polynomially. M is the least bound allowed, ‖A‖."""

from fractions import Fraction

from lticheck.properties.families import jordan, unit

from lticheck import E, System, claim, eye, maximum, norm, real, sharp_constant
from lticheck.strategies import integers, systems

# Every non-explosive A is part of some system, for H = I makes it controllable.
POWERS = {"S": systems(), "k": integers(1, search_to=10**6)}


def power_bound(n, k, M):
    """The right side of (5)."""
    return (E * k) ** (n - 1) * maximum(M**n, 1)


@claim(
    "lemma-1",
    where="Lemma 1, (5)",
    latex=r"\|A^k\|_2 \le (ek)^{n-1} \max\{M^n, 1\}, \quad k \ge 1",
    expect="proved",
    uses=["lemma-1:schur", "lemma-1:nilpotent", "lemma-1:strict-upper", "lemma-1:counting", "lemma-1:binomial"],
    note="Two steps of the printed proof are false, but the bound has room for both repairs. "
    "lemma-1:without-e says how much.",
    sharp={
        "constant": lambda S: E ** (1 - S.n),
        "constant, for n ≥ 3 alone": lambda S: E ** (1 - S.n) if S.n >= 3 else 2,
        "exponent of k, for n ≥ 2 alone": lambda S, k: real(k) ** Fraction(-1, 2) if S.n >= 2 else 2,
    },
    examples=1200,
    **POWERS,
)
def powers_grow_polynomially(S, k):
    """If no eigenvalue of A lies outside the unit circle and ‖A‖ ≤ M, then ‖Aᵏ‖ ≤ (ek)^(n−1) max(Mⁿ, 1) for k ≥ 1."""
    return norm(S.A**k) <= power_bound(S.n, k, norm(S.A))


@claim(
    "lemma-1:k-zero",
    where="Lemma 1, (5)",
    quote=r"the powers of matrix $A$ are bounded by: $\|A^k\|_2 \leq (ek)^{n-1}\max\{M^n,1\}$",
    latex=r"\|A^k\|_2 \le (ek)^{n-1} \max\{M^n, 1\}, \quad k = 0",
    expect="refuted",
    finding="unstated condition",
    repair=["lemma-1"],
    note="The lemma gives no range for k. At k = 0 its right side is 0 for n ≥ 2, while ‖I‖ = 1. Add k ≥ 1; "
    "the Gramian's first term, HH′, then needs its own bound M².",
    known=[{"S": System(jordan(2, 0), unit(2, 2))}],
    S=systems(),
)
def zeroth_power(S):
    """The bound of Lemma 1 also holds at k = 0."""
    return norm(S.A**0) <= power_bound(S.n, 0, norm(S.A))


@claim(
    "lemma-1:sharper",
    where="Appendix C",
    latex=r"\|A^k\|_2 \le (ek)^{n-1} \max\{M^{n-1}, 1\}, \quad k \ge 1",
    expect="proved",
    uses=["lemma-1:nilpotent", "lemma-1:strict-upper-doubled", "lemma-1:binomial-doubled"],
    enough_for="Corollary C.1",
    note="This is the bound that Appendix C works towards, and the one that Corollary C.1 needs.",
    sharp=lambda S: E ** (1 - S.n),
    examples=500,
    **POWERS,
)
def one_power_of_the_norm_less(S, k):
    """Lemma 1 holds with M^(n−1) in place of Mⁿ."""
    n, M = S.n, norm(S.A)
    return norm(S.A**k) <= (E * k) ** (n - 1) * maximum(M ** (n - 1), 1)


@sharp_constant(
    "lemma-1:without-e",
    where="Lemma 1",
    expect="proved",
    printed=E,
    fails_with=0.999,
    example={"S": System(eye(2), eye(2)), "k": 1},
    sharp=1,
    examples=500,
    **POWERS,
)
def powers_without_e(S, k, c=1):
    """Lemma 1 needs no factor e: if A is non-explosive and ‖A‖ ≤ M, then ‖Aᵏ‖ ≤ (k max(M, 1))^(n−1) for k ≥ 1."""
    return norm(S.A**k) <= (c * k * maximum(norm(S.A), 1)) ** (S.n - 1)


@claim(
    "lemma-1:newton",
    where="Lemma 1, by another route",
    expect="proved",
    note="Newton's form of Cayley–Hamilton suggests this bound. It holds at k = 0 too.",
    sharp=1,
    examples=500,
    S=systems(),
    k=integers(0, search_to=10**6),
)
def newton_bound(S, k):
    """If A is non-explosive, then ‖Aᵏ‖ ≤ (1 + (1 + ‖A‖) k)^(n−1) for all k ≥ 0."""
    return norm(S.A**k) <= (1 + (1 + norm(S.A)) * k) ** (S.n - 1)
