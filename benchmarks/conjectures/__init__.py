"""Conjectures that measure the search. None holds a hint: the witnesses of the false ones are kept apart.

A set NAME, `tuning` or `held_out`, is the modules NAME_false and NAME_true, and witnesses_NAME. The last has WITNESSES,
the arguments of a counterexample by claim id, and PREMISES, a predicate for each claim with bare Hypothesis strategies.
"""

import inspect
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from lticheck import real
from lticheck.claims.model import Claim
from lticheck.exact.comparison import Outcome, as_comparison

SETS = ("tuning", "held_out")


def modules_of(set_name):
    return sorted(path.stem for path in Path(__file__).parent.glob(f"{set_name}_*.py"))


def claims_in(module):
    values = vars(import_module(f"{__name__}.{module}")).values()
    return {value.id: value for value in values if isinstance(value, Claim)}


def strategy_of(source, earlier):
    """A claim's strategy for one argument, which may depend on the earlier ones."""
    if isinstance(source, SearchStrategy):
        return source
    return source(**{name: earlier[name] for name in inspect.signature(source).parameters})


def violates(claim, arguments):
    """Whether the conclusion is certainly false. A failed `assume` raises."""
    exact = {name: real(value) if isinstance(value, float) else value for name, value in arguments.items()}
    with patch.dict(claim.body.__globals__, assume=_require):
        return as_comparison(claim.body(**exact)).outcome() is Outcome.FALSE


def _require(premise):
    """Hypothesis's own `assume` is deprecated outside its tests."""
    if not premise:
        raise UnsatisfiedAssumption
