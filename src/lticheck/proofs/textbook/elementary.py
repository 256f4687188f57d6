"""Axioms of elementary analysis."""

from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.strategies import reals

QUARTERS = st.integers(-16, 16).map(lambda quarters: Fraction(quarters, 4))


exp_tangent = axiom("exp-tangent")
exp_cubic = axiom("exp-cubic")
log_increases = axiom("log-increases")
power_increases = axiom("power-increases", x=st.just(2), y=st.just(2))
am_gm = axiom("am-gm")
sine_bounds = axiom("sine-bounds", examples=200, x=reals(0, 3))
angle_sum = axiom("angle-sum", examples=80)
integer_part = axiom("integer-part")
least_value = axiom("least-value")


@least_value.instances(
    values=st.lists(QUARTERS, min_size=1, max_size=3), k=st.integers(-1, 3), gap=QUARTERS | st.just(Fraction(1, 64))
)
def _short_lists(values, k, gap):
    m = min(values) - gap
    return least_value.holds_at(f=lambda i: values[i] if 0 <= i < len(values) else -9, last=len(values) - 1, k=k, m=m)


greatest_value = axiom("greatest-value")


@greatest_value.instances(values=st.lists(QUARTERS, min_size=1, max_size=3), k=st.integers(0, 4), m=QUARTERS)
def _short_lists_from_one(values, k, m):
    return greatest_value.holds_at(
        f=lambda i: values[i - 1] if 1 <= i <= len(values) else 9, first=1, last=len(values), k=k, m=m
    )
