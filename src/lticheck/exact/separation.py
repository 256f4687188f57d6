"""How near zero an algebraic expression can be without being zero.

Liouville's inequality: a non-zero algebraic number of degree at most D and Weil height at most h bits has modulus at
least 2^(-D h). Heights add under products, and add with one more bit under sums.
"""

from lticheck.exact.node import LazyValue
from lticheck.exact.precision import LAST

_DEEPEST = 40


class _NotCheaplyAlgebraic(Exception):
    pass


def separation_bits(left: LazyValue, right: LazyValue) -> int | None:
    """A number b such that the two are equal if they differ by less than 2^-b, or None if no small one is known."""
    degrees: dict[int, int] = {}
    heights: dict[int, float] = {}

    def height(node: LazyValue) -> float:
        if id(node) not in heights:
            heights[id(node)] = first_height(node)
        return heights[id(node)]

    def first_height(node: LazyValue) -> float:
        if (exact := node.rational()) is not None:
            return float(exact.height_bits())
        if size := node.algebraic_size():
            degrees[id(node)] = size[0]
            return size[1]
        match node.op.name, node.args:
            case "add" | "subtract", (a, b):
                return height(a) + height(b) + 1
            case "multiply" | "divide", (a, b):
                return height(a) + height(b)
            case "maximum" | "minimum" | "negate" | "abs", operands:
                return max(map(height, operands))
            case "integer_power", (base, exponent) if abs(exponent) < LAST:
                return height(base) * abs(exponent)
            case "sqrt", (base,):
                degrees[id(node)] = 2
                return height(base) / 2
            case "power", (base, exponent) if (power := exponent.rational()) is not None and power.height_bits() < 16:
                degrees[id(node)] = int(power.q)
                return height(base) * abs(float(power))
        raise _NotCheaplyAlgebraic

    if max(left.depth, right.depth) > _DEEPEST:
        return None
    try:
        bits = height(left) + height(right) + 2  # One bit for the difference, one for the rounding of these floats.
    except _NotCheaplyAlgebraic:
        return None
    for degree in degrees.values():
        bits *= degree
    return int(bits) + 1 if bits < LAST * 3 // 4 else None
