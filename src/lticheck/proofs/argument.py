"""What a proof hands to the checker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Argument:
    write: Callable[[], dict[str, Any]]
    """Makes its certificate."""
    facts: frozenset[Any]
