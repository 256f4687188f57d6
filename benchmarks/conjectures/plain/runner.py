"""Run a module of conjectures, unchanged, on the float stand-ins."""

import ast
import builtins
import inspect
import itertools
import math
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import hypothesis
from hypothesis import HealthCheck, Phase, assume, given, reject, settings, target
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from conjectures import strategy_of
from conjectures.plain import quantities, strategies

STAND_INS = {"lticheck": quantities, "lticheck.strategies": strategies}
FIRST_ROUND = 200


class _KeepBothSides(ast.NodeTransformer):
    """Turn `a <= b` in a returned value into `ordered(a, b)`, so that `target` gets the ratio."""

    def visit_Return(self, node):
        return ast.Return(self.rewritten(node.value))

    def rewritten(self, node):
        match node:
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as op, right):
                return ast.BinOp(self.rewritten(left), op, self.rewritten(right))
            case ast.Compare(left, [ast.LtE() | ast.Lt() | ast.GtE() | ast.Gt() as op], [right]):
                sides = [left, right] if isinstance(op, ast.LtE | ast.Lt) else [right, left]
                strict = ast.Constant(isinstance(op, ast.Lt | ast.Gt))
                return ast.Call(ast.Name("_ordered", ast.Load()), [*sides, strict], [])
        return node


def _import(name, *args):
    return STAND_INS.get(name) or __import__(name, *args)


@cache
def float_claims_in(module):
    path = Path(__file__).parents[1] / f"{module}.py"
    tree = ast.fix_missing_locations(_KeepBothSides().visit(ast.parse(path.read_text())))
    names = {"__name__": module, "__builtins__": vars(builtins) | {"__import__": _import}}
    names["_ordered"] = quantities.ordered
    exec(compile(tree, path, "exec"), names)
    return {value.claim_id: value for value in names.values() if hasattr(value, "claim_id")}


class _Stop(BaseException):
    """Ends a run at once: Hypothesis would replay and shrink an ordinary exception."""


@dataclass
class Attempt:
    tried: int = 0
    """Every example begun, including those that `assume` discarded."""
    judged: int = 0
    failure: dict | None = None
    seconds_to_failure: float | None = None


def _draw_and_judge(claim, data):
    """An example that overflows or is singular in floats is discarded, not counted as a failure."""
    arguments, parameters = {}, inspect.signature(claim.body).parameters
    try:
        for name, source in claim.keywords.items():
            if name in parameters:
                arguments[name] = data.draw(strategy_of(source, arguments))
        conclusion = quantities.Comparison.of(claim.body(**arguments))
    except (ArithmeticError, ValueError):
        reject()
    assume(math.isfinite(conclusion.excess))
    target(conclusion.excess)
    return arguments, conclusion.holds


def attack(claim, seed, seconds, *, stop_on_failure=True):
    """Hypothesis climbs `target` only after half of `max_examples`, so the time is spent in rounds that double."""
    attempt, started = Attempt(), time.perf_counter()

    def test(data):
        attempt.tried += 1
        try:
            arguments, holds = _draw_and_judge(claim, data)
        finally:
            # Stopping before the draws would look like a flaky strategy.
            if time.perf_counter() - started > seconds:
                raise _Stop
        attempt.judged += 1
        if not holds and attempt.failure is None:
            attempt.failure, attempt.seconds_to_failure = arguments, time.perf_counter() - started
            if stop_on_failure:
                raise _Stop

    quiet = settings(
        database=None, deadline=None, phases=[Phase.generate, Phase.target], suppress_health_check=list(HealthCheck)
    )
    with suppress(_Stop), warnings.catch_warnings(action="ignore"):
        for round in itertools.count():
            sized = settings(quiet, max_examples=FIRST_ROUND << min(round, 6))
            with suppress(Unsatisfiable):
                hypothesis.seed(f"{seed} {round}")(sized(given(st.data())(test)))()
    return attempt
