"""Putting the hooks into a function whose source is gone: one from `exec`, or from a prompt that keeps no history.

Its arithmetic and calls are read as usual. `and`, `or` and comprehensions stay Python's own, so they branch and loop.
"""

import builtins
import dis
import math
from collections import ChainMap
from collections.abc import Callable
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import Any

from bytecode import Bytecode, Instr

from lticheck.exact.real import long_float, real
from lticheck.reading import source
from lticheck.reading.logic import compare
from lticheck.reading.numbers import OPERATORS, arithmetic, in_place, notice
from lticheck.strategies.space import meant

_OPERATIONS = {"ADD": "add", "SUBTRACT": "sub", "MULTIPLY": "mul", "MATRIX_MULTIPLY": "matmul", "POWER": "pow"}
_OPERATIONS |= {"TRUE_DIVIDE": "truediv", "FLOOR_DIVIDE": "floordiv", "REMAINDER": "mod"}
_RELATIONS = {"LT": "Lt", "LE": "LtE", "EQ": "Eq", "NE": "NotEq", "GT": "Gt", "GE": "GtE"}


class _Hook:
    """Applied by a subscript, which unlike a call is compiled alike by every Python."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __getitem__(self, operands: tuple[Any, ...]) -> Any:
        return self._function(*operands)


class _Routed:
    """Stands for an object while it is called or has an attribute read."""

    def __init__(self, target: Any, hooks: Any) -> None:
        self._parts = _plain(target), hooks

    def __getattribute__(self, name: str) -> Any:
        target, hooks = _parts(self)
        return _routed(hooks.attribute(target, name), hooks)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        target, hooks = _parts(self)
        return hooks.callee(target)(*map(_plain, arguments), **{key: _plain(x) for key, x in keywords.items()})


def _parts(routed: _Routed) -> Any:
    return object.__getattribute__(routed, "_parts")


def _plain(value: Any) -> Any:
    return _parts(value)[0] if type(value) is _Routed else tuple(map(_plain, value)) if type(value) is tuple else value


def _routed(value: Any, hooks: Any) -> Any:
    is_error = isinstance(value, type) and issubclass(value, BaseException)
    is_data = hasattr(type(value), "operand_level")
    return _Routed(value, hooks) if callable(value) and not (is_error or is_data or value is super) else value


def patched(function: FunctionType, hooks: Any) -> FunctionType:
    class Names(dict[str, Any]):
        def __missing__(self, name: str) -> Any:
            return _routed(ChainMap(function.__globals__, vars(builtins))[name], hooks)

    cells = (
        CellType(_routed(x, hooks)) if callable(x := cell.cell_contents) else cell
        for cell in function.__closure__ or ()
    )
    code = source.register(_patched(function.__code__, hooks))
    return source.like(function, code, Names(__name__=function.__module__), tuple(cells))


def _patched(code: CodeType, hooks: Any) -> CodeType:
    steps = Bytecode.from_code(code)
    steps[:] = [new for step in list(steps) for new in (_replaced(step, hooks) if isinstance(step, Instr) else [step])]
    if "PUSH_EXC_INFO" in (step.opname for step in dis.get_instructions(code)):
        computed = [isinstance(step, Instr) and step.name in ("CALL", "CALL_KW", "BINARY_SUBSCR") for step in steps]
        steps[:] = [
            new
            for step, ends in zip(list(steps), computed, strict=True)
            for new in [step, *(_applied(hooks.checked, 1, step) if ends else ())]
        ]
    return steps.to_code()


def _replaced(step: Instr, hooks: Any) -> list[Instr]:
    if step.name == "UNARY_INVERT":
        return _applied(hooks.inversion, 1, step)
    if step.name in ("LOAD_ATTR", "LOAD_METHOD"):
        return [*_applied(partial(_Routed, hooks=hooks), 1, step), step]
    kind = getattr(step.arg, "name", "") if step.name in ("BINARY_OP", "COMPARE_OP") else ""
    if step.name == "BINARY_OP" and isinstance(step.arg, int):
        kind = dis._nb_ops[step.arg][0].removeprefix("NB_")  # type: ignore[attr-defined]
    if (name := _OPERATIONS.get(kind.removeprefix("INPLACE_"))) in OPERATORS:
        return _applied(partial(in_place if kind.startswith("INPLACE_") else arithmetic, name), 2, step)
    if relation := _RELATIONS.get(kind.removesuffix("_CAST")):
        return _applied(partial(compare, relation), 2, step) + [Instr(x) for x in ["TO_BOOL"] if kind.endswith("_CAST")]
    if step.name not in ("LOAD_CONST", "RETURN_CONST"):
        return [step]
    if isinstance(step.arg, CodeType):
        step.arg = _patched(step.arg, hooks)
    place = step.location
    width = (place.end_col_offset or math.inf) - (place.col_offset or 0) if place else math.inf
    if not _has_floats(step.arg):
        return [step]
    return _applied(partial(_constant, step.arg, width), 0, step) + [Instr("RETURN_VALUE")] * (
        step.name == "RETURN_CONST"
    )


def _applied(function: Callable[..., Any], operands: int, step: Any) -> list[Instr]:
    subscript = ("BINARY_SUBSCR",) if "BINARY_SUBSCR" in dis.opmap else ("BINARY_OP", 26)
    parts: list[Any] = [("BUILD_TUPLE", operands), ("LOAD_CONST", _Hook(function)), ("SWAP", 2), subscript]
    return [Instr(*part, location=step.location) for part in parts]


def _has_floats(value: Any) -> bool:
    return any(map(_has_floats, value)) if isinstance(value, tuple) else isinstance(value, float | complex)


def _constant(value: Any, width: float) -> Any:
    """Python has already folded 1 / 3 and 1 + 1e-17. Only the width of the text shows that it did."""
    if isinstance(value, tuple):
        return tuple(_constant(part, math.inf) for part in value)
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    if width <= len(repr(value)) and not (typed := real(value)).has_float:
        return typed
    if (
        guess := real(repr(value)) if float(f"{value:.14g}") == value else meant(value)
    ).has_float or value.is_integer():
        notice("a constant that Python folded, in code whose source is not available,")
        return value
    return long_float(value, guess.rational())
