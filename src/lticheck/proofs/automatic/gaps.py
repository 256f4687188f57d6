"""The difference of a comparison's sides. A witness is built from these."""

from collections.abc import Iterator
from typing import Any

from lticheck.terms.syntax import Formula, sort_of
from lticheck.verifier.proofs.witnesses import GAP_SIGNS, NONNEGATIVE, Signs

__all__ = ["GAP_SIGNS", "gap", "gaps"]


def gap(comparison: Formula) -> Any:
    return comparison.args[1] - comparison.args[0]


def gaps(comparison: Formula) -> Iterator[tuple[Any, Signs]]:
    """What a true comparison says. Integers that differ, differ by 1."""
    if comparison.op in GAP_SIGNS:
        yield gap(comparison), GAP_SIGNS[comparison.op]
    if comparison.op == "<" and sort_of(gap(comparison)) == "integer":
        yield gap(comparison) - 1, NONNEGATIVE
