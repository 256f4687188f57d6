"""A counterexample as live expressions: what a certificate is made from."""

from dataclasses import dataclass
from typing import Any

from lticheck.exact.comparison import Comparison
from lticheck.exact.trace import Decision


@dataclass(frozen=True)
class Premise:
    argument: str
    text: str
    comparison: Comparison


@dataclass(frozen=True)
class Example:
    claim: str
    statement: str
    inputs: dict[str, Any]
    """Matrices, lazy reals and integers, by the names that a certificate gives them. The expressions hold these."""
    premises: list[Premise]
    """What the strategies promise of the arguments."""
    opaque: dict[str, str]
    """The strategy of each argument whose premises are hidden in code, such as a `.map`."""
    decisions: list[Decision]
    """Every comparison, rank and index that the claim decided on the way."""
    conclusion: Comparison
    """False for this example. A `Truth` where the claim returned a plain bool."""
    formula: tuple[str, ...] = ()
    """The claim's general formula, as text."""
    of_family: bool = False
