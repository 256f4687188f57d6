"""Claims that are made in a loop. Python looks a name up when the body runs, so they would all see its last value."""

import ast
import linecache
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator
from traceback import walk_stack
from types import FunctionType
from typing import Any

from lticheck.reading import source

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_UNSET = object()


class Birthplace:
    """The lines that were running when a claim was made, and what its outer names held then."""

    def __init__(self, functions: Iterable[Any]) -> None:
        running = walk_stack(sys._getframe())
        self._lines = [(name, line) for frame, line in running if source.is_authored(name := frame.f_code.co_filename)]
        self._held = [(name, look_up, look_up()) for name, look_up in _outer_names(functions, set())]

    def late_binding(self) -> str:
        """What to tell the author, if a loop has since changed a name that the claim reads."""
        for name, look_up, then in self._held:
            if then is not _UNSET and not _is_same(then, now := look_up()) and name in self._set_by_loops():
                return (
                    f"it was made in a loop with {name} = {reprlib.repr(then)}, but every claim of that loop sees the "
                    f"last value, {reprlib.repr(now)}; give the function the parameter {name}={name}"
                )
        return ""

    def _set_by_loops(self) -> Iterator[str]:
        for filename, line in self._lines:
            try:
                tree = ast.parse("".join(linecache.getlines(filename)))
            except (SyntaxError, ValueError):
                continue
            loops = (x for x in ast.walk(tree) if isinstance(x, _LOOPS) and x.lineno <= line <= (x.end_lineno or 0))
            for node in (node for loop in loops for node in ast.walk(loop)):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id
                elif isinstance(node, ast.FunctionDef):
                    yield node.name


def _is_same(then: Any, now: Any) -> bool:
    return then is now or (type(then) is type(now) and isinstance(then, int | float | str) and then == now)


def _outer_names(functions: Iterable[Any], seen: set[Any]) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Those of the user's helpers too, each with a way to look it up."""
    for function in functions:
        if type(function) is not FunctionType or function in seen:
            continue
        seen.add(function)
        if not source.is_authored(function.__code__.co_filename):
            continue
        found = {name: _in_module(function, name) for name in source.global_names(function.__code__)}
        found |= dict(zip(function.__code__.co_freevars, map(_in_cell, function.__closure__ or ()), strict=True))
        yield from found.items()
        yield from _outer_names((look_up() for look_up in found.values()), seen)


def _in_module(function: FunctionType, name: str) -> Callable[[], Any]:
    return lambda: function.__globals__.get(name, _UNSET)


def _in_cell(cell: Any) -> Callable[[], Any]:
    def look_up() -> Any:
        try:
            return cell.cell_contents
        except ValueError:
            return _UNSET

    return look_up
