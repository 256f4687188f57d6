"""Lemma F.1: Hw is ‖H‖²-sub-Gaussian, for two laws of w whose moment generating functions are known."""

from lticheck import claim, exp, log, norm
from lticheck.strategies import integers, matrices, reals


@claim(
    "lemma-F.1",
    where="Lemma F.1, for Gaussian noise",
    latex=r"w \sim \mathcal{N}(0, I),\ \|u\| = 1 \implies \log \mathbb{E}\, e^{s u'Hw} \le s^2 \|H\|_2^2 / 2",
    expect="proved",
    note="The unit vector u has n entries, where the proof prints r.",
    sharp=1,
    examples=250,
    n=integers(1, search_to=5),
    r=integers(1, search_to=5),
    H=lambda n, r: matrices(n, r),
    u=lambda n: matrices(n, 1, orthogonal=True),
    s=reals(),
)
def gaussian_noise(n, r, H, u, s):
    """For standard Gaussian w, the vector Hw is ‖H‖²-sub-Gaussian."""
    variance = (u.T @ H @ H.T @ u)[0, 0]
    return s**2 * variance / 2 <= s**2 * norm(H) ** 2 / 2


def log_cosh(x):
    return log((exp(x) + exp(-x)) / 2)


@claim(
    "lemma-F.1:signs",
    where="Lemma F.1, for random signs",
    latex=r"\|u\| = 1 \implies \sum_i \log\cosh(s (H'u)_i) \le s^2 \|H\|_2^2 / 2",
    expect="proved",
    sharp=1,
    examples=250,
    n=integers(1, search_to=5),
    r=integers(1, search_to=5),
    H=lambda n, r: matrices(n, r),
    u=lambda n: matrices(n, 1, orthogonal=True),
    s=reals(),
)
def random_signs(n, r, H, u, s):
    """For a vector w of independent random signs, which is 1-sub-Gaussian, Hw is ‖H‖²-sub-Gaussian."""
    return sum(log_cosh(s * (H.T @ u)[i, 0]) for i in range(r)) <= s**2 * norm(H) ** 2 / 2
