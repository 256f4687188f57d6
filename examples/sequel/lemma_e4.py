"""Lemma E.4: a stable chain can have an exponentially large Riccati solution. The chain has m = n − 1 states."""

from notation import regulator

from lticheck import claim, eye, shift_matrix, unit_vector
from lticheck.strategies import integers, reals


@claim(
    "lemma-E.4",
    where="Lemma E.4, for system (E.5)",
    uses=["riccati-map:monotone"],
    examples=100,
    m=integers(1, search_to=7),
    rho=reals(0, 1, exclude_low=True, exclude_high=True),
)
def last_state_is_costly(m, rho):
    """For a chain with poles at ρ and couplings 2, driven at its last state, P's last entry is at least 4^(m−1)."""
    P, _ = regulator(rho * eye(m) + 2 * shift_matrix(m), unit_vector(m, m))
    return P[m - 1, m - 1] >= 4 ** (m - 1)
