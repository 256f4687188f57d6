"""Remark 1: an input of bounded energy cannot excite the far end of the chain either."""

from lticheck.properties.families import WEAK, chain, rival, unit, weak_chain
from lticheck.properties.learning import learnable_with_input
from lticheck.properties.notation import admissible
from lticheck.properties.theorem_4_samples import ACCURACY, CHANCES, learns

from lticheck import claim, gramian, log, matrix, norm
from lticheck.proofs import implies
from lticheck.strategies import integers, reals

CHAINS = {"n": integers(2, search_to=6), "rho": WEAK}


def driven_chain(n, rho):
    """A, B and H."""
    return chain(n, rho), rho * unit(n, n), unit(n, 1)


def gain(n, rho):
    return (rho / (1 - rho)) ** (n - 1)


def response(A, B, N):
    """The matrix that takes u[0], ..., u[N-1] to state 2 at the times 1, ..., N."""
    return matrix([[(A ** (i - j) @ B)[1, 0] if j <= i else 0 for j in range(N)] for i in range(N)])


@claim(
    "remark-1",
    where="Remark 1",
    latex=r"H = e_1,\ B = \rho e_n \implies \sum_{k \le N} x_{k,2}^2 \le \Big(\frac{\rho}{1-\rho}\Big)^{2n-2} "
    r"\sum_{k < N} u_k^2",
    expect="proved",
    note="The bound holds along every path, so for any control law.",
    sharp=1,
    examples=250,
    **CHAINS,
    N=integers(1, search_to=16),
)
def input_barely_reaches_state_2(n, rho, N):
    """With H = e₁ and B = ρeₙ in system (9), no noise reaches state 2, and the gain from the input to state 2 is at
    most (ρ/(1 − ρ))^(n−1).
    """
    A, B, H = driven_chain(n, rho)
    return gramian(A, H, n)[1, 1] == 0 and norm(response(A, B, N)) <= gain(n, rho)


@claim(
    "remark-1:samples",
    where="Remark 1, the first possibility",
    expect="proved",
    uses=["remark-1", "lemma-2", "lemma-B.2", "lemma-B.3"],
    note="It covers every causal input with E u[k]² ≤ M, and so white noise.",
    examples=40,
    **CHAINS,
    N=integers(0, search_to=0),
    M=reals(0),
    epsilon=lambda n, rho: reals(0, rho / (2 * (n + 1)), exclude_low=True),
    delta=CHANCES,
)
def samples_or_energy(n, rho, N, M, epsilon, delta):
    """That system and its rival are robustly controllable and 2ε apart. To learn both, the number of samples times the
    input's energy M has to be exponential in n.
    """
    (A, B, H), both = driven_chain(n, rho), weak_chain(n, rho)
    A2, mu = rival(both, epsilon).A, rho / (n + 1)
    in_class = admissible(A, both.H, 2, mu) and admissible(A2, both.H, 2, mu) and norm(A2 - A) == 2 * epsilon
    needed = log(1 / (3 * delta)) / (2 * epsilon**2 * gain(n, rho) ** 2)
    return in_class and implies(learnable_with_input(A, A2, B, H, M, N, epsilon, delta), N * M >= needed)


def loud(n, rho):
    return (2 / rho) ** (n + 1)


def quiet_rate(C, n, rho, epsilon, delta):
    return 34 * C * n**2 * (n + 1 / epsilon**2) * (1 + log(n / delta) + (n + 1) * log(2 / rho))


@claim(
    "remark-1:large-inputs",
    where="Remark 1, the second possibility",
    expect="proved",
    uses=["theorem-4:samples"],
    note="An input of standard deviation g acts as a standard one through gB, and gives the same estimate of A.",
    examples=40,
    **CHAINS,
    **ACCURACY,
)
def large_inputs_help(n, rho, C, c, N, epsilon, delta):
    """With a white input of standard deviation (2/ρ)^(n+1), least squares learns that system from at most 2c log 2c
    samples, where c is a constant times n² (n + 1/ε²) (1 + log(n/δ) + (n + 1) log(2/ρ)).
    """
    A, B, H = driven_chain(n, rho)
    return learns(A, loud(n, rho) * B, H, quiet_rate(C, n, rho, epsilon, delta), C, c, N, epsilon, delta)
