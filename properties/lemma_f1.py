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


@claim(
    "lemma-F.1:signs",
    where="Lemma F.1, for random signs",
    latex=r"\|u\| = 1 \implies \sum_i \log\cosh(s (H'u)_i) \le s^2 \|H\|_2^2 / 2",
    expect="passed",
    sharp=1,
    examples=250,
    H=matrices((1, 5), (1, 5)),
    u=lambda H: matrices(len(H), 1, orthogonal=True),
    s=reals(-10, 10),
)
def random_signs(H, u, s):
    """For a vector w of independent random signs, which is 1-sub-Gaussian, Hw is ‖H‖²-sub-Gaussian."""
    weights = [s * (H.T @ u)[i, 0] for i in range(H.shape[1])]
    return sum(log((exp(x) + exp(-x)) / 2) for x in weights) <= s**2 * norm(H) ** 2 / 2
