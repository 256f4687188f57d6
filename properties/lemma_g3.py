"""Lemma G.3: the pseudo-inverse is the least right inverse."""

from hypothesis import assume

from lticheck import claim, eye, norm, pinv, rank
from lticheck.strategies import integers, matrices


@claim(
    "lemma-G.3",
    where="Lemma G.3",
    latex=r"M M^\sharp = I \implies \|M^\dagger\|_2 \le \|M^\sharp\|_2",
    expect="proved",
    note='Read "row rank" for "column rank". In the last line of the proof, x has s entries and ‖M†x‖ is not squared.',
    sharp=1,
    examples=500,
    s=integers(1, search_to=4),
    t=integers(1, search_to=6),
    M=lambda s, t: matrices(s, t, full_rank=True),
    Z=lambda s, t: matrices(t, s),
)
def least_right_inverse(s, t, M, Z):
    """No right inverse of a matrix of full row rank has a smaller norm than its pseudo-inverse."""
    assume(rank(M) == s)
    right_inverse = pinv(M) + (eye(t) - pinv(M) @ M) @ Z  # Every right inverse has this form.
    return norm(pinv(M)) <= norm(right_inverse)
