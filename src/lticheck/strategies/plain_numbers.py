"""Strategies that draw one number between two bounds, and promise nothing else."""

import math
import re
from typing import Any

from hypothesis import strategies as st

from lticheck.exact.rationals import typed_decimal
from lticheck.hypothesis_internals import bounds_of

_PASSING_ON = {"floats", "integers", "booleans", "fractions", "Fraction", "lists", "tuples", "one_of", "just"}
_PASSING_ON |= {"sampled_from"}
_PASSING_ON |= {"reals", "real", "matrices", "matrix", "systems", "System", "array", "dtype", "fixed_dictionaries"}


class _Integers(st.SearchStrategy[int]):
    def __init__(self, low: int, search_to: int) -> None:
        super().__init__()
        self.low, self.search_to, self._searched = low, search_to, st.integers(low, search_to)

    def do_draw(self, data: Any) -> int:
        return data.draw(self._searched)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return f"integers({self.low})"


def integers(low: int, *, search_to: int) -> st.SearchStrategy[int]:
    """Every integer from `low` on, as far as the statement and a proof go. A search stops at `search_to`."""
    return _Integers(low, search_to)


def search_limit(strategy: st.SearchStrategy[Any]) -> int | None:
    """The `search_to` of `integers`."""
    return strategy.search_to if isinstance(strategy, _Integers) else None


def number_range(strategy: st.SearchStrategy[Any]) -> tuple[str, dict[str, Any]] | None:
    """The sort and the bounds of `integers`, `st.integers` and `st.floats`, named as for `reals`."""
    if isinstance(strategy, _Integers):
        return "integer", {"low": strategy.low}
    if (bounds := bounds_of(strategy)) is None:
        return None
    kind, low, high = bounds
    if kind is int:
        return "integer", {"low": low, "high": high}
    return "real", _float_end("low", low, -math.inf) | _float_end("high", high, math.inf)


def computes_nothing(strategy: st.SearchStrategy[Any]) -> bool:
    """Whether it only passes on what was drawn or listed. `.map`, `composite` and the like run code that may round."""
    names = set(re.findall(r"(\w+)\(", repr(strategy)))
    return names <= _PASSING_ON or (names - _PASSING_ON == {"arrays"} and "reals" not in names)


def _float_end(name: str, end: float, outward: float) -> dict[str, Any]:
    """Hypothesis keeps an excluded bound as its neighbour."""
    beyond = math.nextafter(end, outward)
    if math.isinf(beyond):
        return {}
    return {name: beyond, f"exclude_{name}": True} if end and typed_decimal(beyond) is not None else {name: end}
