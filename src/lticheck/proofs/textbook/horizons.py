"""Axioms that tie the infinite horizon to the finite ones."""

import math

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.proofs.textbook.feedback import positive_system
from lticheck.quantities import block, gramian, matrix
from lticheck.strategies import matrices

gramian_limit = axiom("gramian-limit")
_ROW, _INDEX = st.lists(st.integers(1, 2), min_size=2, max_size=2), st.integers(1, 2)


@gramian_limit.instances(examples=10, first=_ROW, second=_ROW, i=_INDEX, j=_INDEX, other=st.booleans())
def _quickly_settled(first, second, i, j, other):
    """Here the limit is reached to many digits, and is far from 0. `other` takes the sequence of another H."""
    A, H = matrix([first, second]) / 16, matrix([1, 2])
    G = 2 * H if other else H
    x = gramian(A, G, math.inf)[i - 1, j - 1]
    return gramian_limit.holds_at(A=A, H=H, i=i, j=j, f=lambda k: gramian(A, G, k)[i - 1, j - 1], x=x)


peak_gain_of_energy = axiom("peak-gain-of-energy")


@peak_gain_of_energy.instances(
    examples=40,
    n=st.integers(1, 3),
    X=lambda n: matrices(n, n + 2),
    slip=st.sampled_from(["", "", "gain", "sign", "two inputs"]),
)
def _positive_systems(n, X, slip):
    A, b, v, gain = positive_system(X)
    gamma = gain / 2 if slip == "gain" else -gain if slip == "sign" else gain * 101 / 100
    b, v = (block([b, b]), block([v, v])) if slip == "two inputs" else (b, v)
    return peak_gain_of_energy.holds_at(A=A, b=b, v=v, gamma=gamma, unbounded=slip != "gain")
