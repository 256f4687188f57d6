"""What a comparison costs, by a count that is the same on every machine. A unit is about a second."""

from typing import Any

import sympy as sp

from lticheck.exact.node import LazyValue
from lticheck.exact.real import Real

_A_RUN, _A_NODE, _AN_ENTRY, _A_FORMULA_STEP = 3e-4, 2e-5, 2e-7, 4e-6
_BY_ELIMINATION = {"matmul", "matrix_power", "inv", "det", "rank", "pinv", "gramian", "controllability_matrix"}
_BY_EQUATION = {"infinite_gramian", "dlyap", "lyap"}
_BY_SEARCH = {"distance", "hinf_norm", "continuous_hinf_norm", "transient"}
_A_LONG_FACTORIAL = 20_000
"""It takes a hundredth of a unit, and a longer one grows as the square."""


def cost_of_value(value: Real | None) -> float:
    return _A_RUN + (0 if value is None else sum(map(_cost_of_node, value.descendants())))


def _cost_of_node(node: LazyValue) -> float:
    rows = max((size for x in (node, *node.args) if isinstance(x, LazyValue) for size in x.shape), default=0)
    steps = max((abs(x) for x in node.args if isinstance(x, int)), default=0) if node.op.grows else 0
    return _A_NODE + _AN_ENTRY * rows**2 * (1 + steps) + _for_each_cube(node) * rows**3


def _for_each_cube(node: LazyValue) -> float:
    if node.op.name in _BY_SEARCH:
        return 5e-5
    if node.op.name in _BY_ELIMINATION:
        return 1e-7
    return 1e-5 if node.op.name in _BY_EQUATION or (node.args and not node.op.on_rationals) else 0


def cost_of_formula(expression: Any, size: int) -> float:
    """No sum or product in it is longer than about `size`."""
    inside = _A_FORMULA_STEP + sum(cost_of_formula(part, size) for part in expression.args)
    if isinstance(expression, sp.binomial | sp.factorial):
        return inside + (size / _A_LONG_FACTORIAL) ** 2 / 100
    return float(
        inside * (1 + size) ** len(expression.limits) if isinstance(expression, sp.Sum | sp.Product) else inside
    )
