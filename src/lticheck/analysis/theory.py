"""Applying a paper's own `plants.py` to one plant. That file finds here the types that it needs."""

from pathlib import Path

from lticheck.analysis.facts import Bounds, Condition, Estimate, Facts, Findings, rounded
from lticheck.analysis.model import Model
from lticheck.claims.papers import paper_file
from lticheck.errors import InputError

__all__ = ["Bounds", "Condition", "Estimate", "Facts", "Model", "rounded"]

_KINDS = {"conditions": Condition, "estimates": Estimate}


def apply(model: Model, *, function: str, facts: Facts, paper: Path | None) -> Findings:
    """The paper's function yields lists, each of which replaces the last. So one cut short keeps what it has."""
    with paper_file(paper, "plants") as names:
        if names.keys().isdisjoint(_KINDS):
            raise InputError("plants.py defines neither conditions(model, facts) nor estimates(model, facts)")
        for found in names[function](model, facts) if function in names else ():
            if not isinstance(found, list) or not all(isinstance(item, _KINDS[function]) for item in found):
                raise InputError(f"{function} in plants.py must yield lists of {_KINDS[function].__name__}")
            yield {function: found}
