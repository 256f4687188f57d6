"""The steps of Appendix C. D stands for a Schur form; the paper's may be complex, and these are real."""

from math import comb

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import E, claim, diag, maximum, norm, real, spectral_radius
from lticheck.strategies import integers, matrices, systems

BINOMIAL = r"\sum_{t=0}^{n-1} \binom{k}{t} \le \Big(\frac{ek}{n-1}\Big)^{n-1}"


def diagonal_part(D):
    return diag([D[i, i] for i in range(len(D))])


def binomial_bound(n, k):
    return sum(comb(k, t) for t in range(n)) <= (E * k / (n - 1)) ** (n - 1)


@claim(
    "lemma-1:strict-upper",
    where="Appendix C, before the counting argument",
    quote=r"Notice that $\|D-\Lambda\|_2 \leq \|D\|_2$",
    latex=r"\|D - \Lambda\|_2 \le \|D\|_2",
    expect="refuted",
    finding="false step",
    repair=["lemma-1:strict-upper-doubled", "lemma-1:binomial-doubled"],
    note="D − Λ is not a submatrix of D, and clearing the diagonal can raise the norm once n ≥ 3. "
    "Use ‖D − Λ‖ ≤ 2‖D‖ for n ≥ 3: the factor 2ᵗ that this adds to the count fits under (5).",
    known=[{"D": [[0, 1, 1], [0, -1, 1], [0, 0, 0]]}],
    examples=20_000,
    D=matrices(triangular=True),
)
def clearing_the_diagonal(D):
    """Clearing the diagonal of a non-explosive triangular matrix does not raise its norm."""
    assume(spectral_radius(D) <= 1)
    return norm(D - diagonal_part(D)) <= norm(D)


@claim(
    "lemma-1:strict-upper-doubled",
    where="Appendix C, repaired",
    latex=r"\|D - \Lambda\|_2 \le 2 \|D\|_2, \text{ and } \le \|D\|_2 \text{ for } n \le 2",
    expect="proved",
    sharp=1,
    examples=400,
    D=matrices(triangular=True),
)
def clearing_the_diagonal_at_most_doubles(D):
    """Clearing the diagonal of a triangular matrix at most doubles its norm, and does not raise it if n ≤ 2."""
    return norm(D - diagonal_part(D)) <= (1 if len(D) <= 2 else 2) * norm(D)


@claim(
    "lemma-1:counting",
    where="Appendix C, the counting argument",
    latex=r"\|A^k\|_2 \le \sum_{t=0}^{n-1} \binom{k}{t} \max\{M^t, 1\}",
    expect="proved",
    uses=["lemma-1:nilpotent", "lemma-1:strict-upper"],
    note="The printed proof has a false step. This one takes projectors in place of a triangular form.",
    sharp=1,
    examples=600,
    S=systems(),
    k=integers(1, search_to=10**6),
)
def counting_bound(S, k):
    """If A is non-explosive and ‖A‖ ≤ M, then ‖Aᵏ‖ is at most the sum of C(k, t) max(Mᵗ, 1) over t < n."""
    M = norm(S.A)
    return norm(S.A**k) <= sum(comb(k, t) * maximum(M**t, 1) for t in range(S.n))


@claim(
    "lemma-1:binomial",
    where="Appendix C, the last display",
    quote=r"$\sum_{t=0}^{n-1}{\binom{k}{t}} \leq \left(\frac{ek}{n-1}\right)^{n-1}$",
    latex=BINOMIAL,
    expect="refuted",
    finding="false step",
    repair=["lemma-1:binomial-large-k", "lemma-1:binomial-doubled"],
    note="The textbook bound is for k ≥ n − 1. At n = 3 and k = 1 it reads 2 ≤ e²/4. Lemma 1 needs only the weaker "
    "bound (ek)^(n−1), which holds for every k ≥ 1.",
    known=[{"n": 3, "k": 1}],
    n=st.integers(2, 60),
    k=st.integers(1, 10**6),
)
def binomial_sum(n, k):
    """For n ≥ 2 and k ≥ 1, the first n binomial coefficients C(k, t) sum to at most (ek/(n − 1))^(n−1)."""
    return binomial_bound(n, k)


@claim(
    "lemma-1:binomial-large-k",
    where="Appendix C, the last display, repaired",
    latex=BINOMIAL + r", \quad k \ge n - 1",
    expect="proved",
    too_weak_for="Lemma 1 at k < n − 1",
    sharp=2 / E,
    examples=500,
    n=integers(2, search_to=60),
    k=lambda n: integers(n - 1, search_to=10**6),
)
def binomial_sum_for_large_k(n, k):
    """The bound on the binomial sum holds for k ≥ n − 1."""
    return binomial_bound(n, k)


@claim(
    "lemma-1:binomial-doubled",
    where="Appendix C, repaired",
    latex=r"\sum_{t=0}^{n-1} \binom{k}{t} b^t \le (ek)^{n-1}, \quad b = 2 \text{ for } n \ge 3,\ "
    r"b = 1 \text{ for } n \le 2",
    expect="proved",
    enough_for="Lemma 1",
    note="With ‖D − Λ‖ ≤ bM, this completes the proof of Lemma 1, with M^(n−1) in place of Mⁿ.",
    sharp=1,
    examples=500,
    n=integers(1, search_to=60),
    k=integers(1, search_to=10**6),
)
def weighted_binomial_sum(n, k):
    """For k ≥ 1, the first n binomial coefficients sum to at most (ek)^(n−1), even with weights 2ᵗ if n ≥ 3."""
    base = 1 if n <= 2 else 2
    return real(sum(comb(k, t) * base**t for t in range(n))) <= (E * k) ** (n - 1)
