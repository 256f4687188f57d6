"""Matrices of symbolic size, given by a formula for their entries. Indices start at 1."""

from collections.abc import Callable, Sequence
from typing import Any

from lticheck.errors import InputError
from lticheck.proofs.language import every, indicator, total
from lticheck.proofs.printing import latex_name
from lticheck.proofs.terms import ENTRY, Formula, Term, bind, fresh, node, of_sort, scalar


class SymbolicMatrix:
    def __init__(self, rows: Any, columns: Any, entry: Callable[[Term, Term], Any]) -> None:
        self.rows, self.columns, self.entry = of_sort(rows, "integer"), of_sort(columns, "integer"), entry
        self._label: tuple[Any, ...] = ()

    def called(self, name: str, *arguments: Any, latex: str = "") -> "SymbolicMatrix":
        """The same matrix, printed as name(arguments)."""
        result = SymbolicMatrix(self.rows, self.columns, self.entry)
        result._label = (*_templates(name, len(arguments), latex), *map(scalar, arguments))
        return result

    def __getitem__(self, position: tuple[Any, Any]) -> Term:
        """It remembers the shape, so that a goal cannot speak of an entry that is not there."""
        i, j = (of_sort(index, "integer") for index in position)
        return node("named", ENTRY, ENTRY, self._inside(i, j), i, j, self.rows, self.columns)

    def _inside(self, i: Any, j: Any) -> Term:
        """The entry at indices that are in range by construction."""
        i, j = scalar(i), scalar(j)
        value = scalar(self.entry(i, j))
        if not self._label:
            return value
        text, latex, *arguments = self._label
        slots = f"{{{len(arguments)}}}, {{{len(arguments) + 1}}}"
        return node("named", f"{text}[{slots}]", "{{" + latex + "}}_{{" + slots + "}}", value, *arguments, i, j)

    @property
    def term(self) -> Term:
        """The matrix as one argument of a Function."""
        i, j = fresh("i", "integer"), fresh("j", "integer")
        entries = bind(i, bind(j, scalar(self.entry(i, j))))
        if self._label:
            entries = node("named", *self._label[:2], entries, *self._label[2:])
        return node("matrix", self.rows, self.columns, entries)

    @property
    def T(self) -> "SymbolicMatrix":
        return SymbolicMatrix(self.columns, self.rows, lambda i, j: self._inside(j, i))

    def __add__(self, other: "SymbolicMatrix") -> "SymbolicMatrix":
        other.require_shape(self.rows, self.columns)
        return SymbolicMatrix(self.rows, self.columns, lambda i, j: self._inside(i, j) + other._inside(i, j))

    def __sub__(self, other: "SymbolicMatrix") -> "SymbolicMatrix":
        other.require_shape(self.rows, self.columns)
        return SymbolicMatrix(self.rows, self.columns, lambda i, j: self._inside(i, j) - other._inside(i, j))

    def scaled_by(self, factor: Any) -> "SymbolicMatrix":
        return SymbolicMatrix(self.rows, self.columns, lambda i, j: scalar(factor) * self._inside(i, j))

    __mul__ = __rmul__ = scaled_by

    def __matmul__(self, other: "SymbolicMatrix") -> "SymbolicMatrix":
        other.require_shape(self.columns, other.columns)
        if self.columns is scalar(1):
            return SymbolicMatrix(self.rows, other.columns, lambda i, j: self._inside(i, 1) * other._inside(1, j))
        return SymbolicMatrix(
            self.rows,
            other.columns,
            lambda i, j: total(lambda l: self._inside(i, l) * other._inside(l, j), 1, self.columns),
        )

    def every_entry(self, statement: Callable[[Term, Term], Formula]) -> Formula:
        return every(lambda i: every(lambda j: statement(i, j), 1, self.columns), 1, self.rows)

    def equals(self, other: "SymbolicMatrix") -> Formula:
        other.require_shape(self.rows, self.columns)
        return self.every_entry(lambda i, j: self._inside(i, j) == other._inside(i, j))

    def require_shape(self, rows: Any, columns: Any) -> None:
        if self.rows is not scalar(rows) or self.columns is not scalar(columns):
            raise InputError(f"mismatched shapes: expected {rows} x {columns}, got {self.rows} x {self.columns}")


def _templates(name: str, count: int, latex: str = "") -> list[str]:
    """Format strings for name(arguments), as text and as LaTeX."""
    slots = f"({', '.join(f'{{{place}}}' for place in range(count))})" if count else ""
    return [form.replace("{", "{{").replace("}", "}}") + slots for form in (name, latex or latex_name(name))]


def named(name: str, value: Term, *arguments: Term) -> Term:
    """The same value, printed as name(arguments)."""
    return node("named", *_templates(name, len(arguments)), scalar(value), *arguments)


def diagonal(n: Any, entry: Callable[[Term], Any]) -> SymbolicMatrix:
    return SymbolicMatrix(n, n, lambda i, j: indicator(i == j) * entry(i))


def identity(n: Any) -> SymbolicMatrix:
    return SymbolicMatrix(n, n, lambda i, j: indicator(i == j))


def shift(n: Any) -> SymbolicMatrix:
    """Ones just above the diagonal."""
    return SymbolicMatrix(n, n, lambda i, j: indicator(j == i + 1))


def unit(n: Any, place: Any) -> SymbolicMatrix:
    """The column with a single 1."""
    return SymbolicMatrix(n, 1, lambda i, j: indicator(i == place))


def side_by_side(columns: Sequence[SymbolicMatrix]) -> SymbolicMatrix:
    """A matrix from its columns."""
    for column in columns:
        column.require_shape(columns[0].rows, 1)

    def entry(i: Term, j: Term) -> Term:
        first, *others = (indicator(j == place) * column._inside(i, 1) for place, column in enumerate(columns, 1))
        return sum(others, first)

    return SymbolicMatrix(columns[0].rows, len(columns), entry)
