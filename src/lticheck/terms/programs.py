"""Terms as code that evaluates them: exactly in Python, and in floats in MATLAB."""

import keyword
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from lticheck.terms.printing import Bound, Printer
from lticheck.terms.syntax import sort_of
from lticheck.terms.tree import ATOM, Node, Record


class NoCode(Exception):
    """The language has no counterpart of an operation."""


class Program(Printer):
    """`inputs` gives the code for each variable. No abbreviation or index takes one of the `reserved` words."""

    def __init__(self, inputs: Mapping[Any, str], names: Mapping[Any, str], reserved: Collection[str]) -> None:
        super().__init__(latex=False, names=names)
        self._inputs, self._reserved = inputs, {*reserved, *(re.split(r"\W", code)[0] for code in inputs.values())}

    def _label(self, item: Node) -> str:
        if item.op == "variable" and item not in self._inputs:
            raise NoCode(item.args[0])
        return self._inputs[item] if item.op == "variable" else super()._label(item)

    def _unused(self, name: str, bound: Bound, *, is_matrix: bool = False) -> str:
        label = identifier(name)
        return self._unused(f"{label}_", bound) if label in (*bound, *self._reserved, *self._labels.values()) else label

    def assignments(self, sides: Mapping[str, Any]) -> tuple[list[str], list[str]]:
        """The lines that compute the sides, and the names that they give them."""
        shown = [self.show(side) for side in sides.values()]
        lines, labels = self.definitions(), [self._unused(name, ()) for name in sides]
        return [*lines, *(f"{label} = {code}" for label, code in zip(labels, shown, strict=True))], labels

    def _loop(self, item: Node, bound: Bound) -> tuple[str, str, str, str]:
        """The index, the body and the two ends of a sum or an extreme."""
        body, inside = self._open(item.args[0], bound)
        return (
            inside[0],
            self.show(body, 0, inside),
            self.show(item.args[1], 0, bound),
            self.show(item.args[2], 4, bound),
        )

    def _table(self, item: Node, bound: Bound) -> tuple[str, str, str, str, str]:
        """The two indices, the entry and the two sizes of a matrix that is given entry by entry."""
        body, inside = self._open(item.args[2], bound)
        body, inside = self._open(body, inside)
        rows, columns = (self.show(size, 4, bound) for size in item.args[:2])
        return inside[1], inside[0], self.show(body, 0, inside), rows, columns


def identifier(name: str) -> str:
    return re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9_]", "_", name))


_PYTHON = {
    "floor": "math.floor({0})",
    "abs": "abs({0})",
    "element": "{0}[{1} - 1, {2} - 1]",
    "embedded": "block([[{0}, -1 * ({1})], [{1}, {0}]])",
    "accumulated_gramian": "sum((gramian({0}, {1}, _k) for _k in range({2})), 0 * {0})",
    "block_size": "[*staircase({0}, {1}).blocks, 0][{2}]",
}
_PYTHON_WORDS = [*keyword.kwlist, "math", "sum", "abs", "int", "float", "range", "print"]


class Python(Program):
    """`functions` are the names that lticheck exports, and `taken` those of the arguments."""

    def __init__(
        self,
        inputs: Mapping[Any, str],
        names: Mapping[Any, str],
        functions: Collection[str],
        taken: Collection[str] = (),
    ) -> None:
        super().__init__(inputs, names, [*functions, *taken, *_PYTHON_WORDS])
        self._functions = set(functions).difference(taken)

    def styled(self, record: Record) -> Record:
        if record.name in _PYTHON:
            return replace(record, text=_PYTHON[record.name], binding=(ATOM, ATOM, 4, 4))
        if record.name == "implies" or not (record.text or record.name in self._functions):
            raise NoCode(record.name)
        return record

    def number(self, value: Any) -> tuple[int, str]:
        """Python's own 1/3 would be a float."""
        strength, shown = super().number(value)
        if value.denominator == 1:
            return strength, shown
        return ATOM, "(real({}) / {})".format(*shown.split("/")) if "x" in shown else f'real("{shown}")'

    def _form(self, item: Node, bound: Bound) -> tuple[int, str]:
        match item.op:
            case "call" | "forall" | "apply":
                raise NoCode(getattr(item.args[0], "name", item.op))
            case "/" | "**" if not _is_small_integer(item) and not _is_never_an_int(item.args[0]):
                first, second = self.show(item.args[0], 0, bound), self.show(item.args[1], 7, bound)
                return (5, f"real({first}) / {second}") if item.op == "/" else (6, f"real({first})**{second}")
            case "sum" | "matrix_sum" | "least" | "greatest":
                items = "[{1} for {0} in range({2}, {3} + 1)]".format(*self._loop(item, bound))
                shape = ", ".join(self.show(size, 0, bound) for size in item.args[3:])
                name = {"least": "minimum", "greatest": "maximum"}.get(item.op, "sum")
                return ATOM, f"sum({items}, zeros({shape}))" if shape else f"{name}({items})"
            case "entries":
                form = "matrix([[{2} for {1} in range(1, {4} + 1)] for {0} in range(1, {3} + 1)])"
                return ATOM, form.format(*self._table(item, bound))
        return super()._form(item, bound)


def _is_small_integer(item: Node) -> bool:
    """It may serve as an index. Python refuses to print a very long integer."""
    return sort_of(item) == "integer" and bool(item.args[1].args[0] <= 64)


def _is_never_an_int(item: Node) -> bool:
    if item.op in ("+", "-", "*", "negative"):
        return any(map(_is_never_an_int, item.args))
    return sort_of(item) == "real" and item.op not in (
        "bound",
        "cases",
        "sum",
        "least",
        "greatest",
        "maximum",
        "minimum",
        "abs",
        "named",
    )
