"""Matrices given by a formula for their entries, whose indices start at 1 as in a paper."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from lticheck.errors import InputError
from lticheck.quantities.matrices import block, eye, shift_matrix, unit_vector
from lticheck.reading.hooks import on_symbols
from lticheck.terms.binding import instance
from lticheck.terms.language import indicator, tabulated
from lticheck.terms.printing import latex_name
from lticheck.terms.syntax import MatrixTerm, Term, matrix_term, node, of_sort, scalar, variable


def from_one(X: Any) -> MatrixTerm:
    """The same matrix, with `X[1, 1]` for its first entry."""
    return node("from_one", matrix_term(X))  # type: ignore[no-any-return]


class SymbolicMatrix(MatrixTerm):
    """As an annotation, it marks a matrix of any size."""

    def __new__(cls, rows: Any, columns: Any, entry: Callable[[Term, Term], Any]) -> Any:
        made = tabulated(rows, columns, lambda i, j: on_symbols(entry, i, j))
        _require_same_on_numbers(made.args[2], entry)
        return from_one(made)


def _require_same_on_numbers(table: Term, entry: Callable[[Any, Any], Any]) -> None:
    """Python can tell a symbol from a number, and then the formula is not the matrix that was meant."""
    for i, j in product((1, 2), repeat=2):
        differs = False
        with suppress(Exception):  # The entry may lie outside the matrix, or depend on other variables.
            differs = bool(instance(instance(table, i), j) != on_symbols(entry, i, j))
        if differs:
            raise InputError(f"the function gives another entry at ({i}, {j}) than its formula does")


def matrix_variable(name: str, rows: Any, columns: Any) -> MatrixTerm:
    """For a lemma inside a proof. The same name and size give the same variable."""
    return variable(name, "matrix", of_sort(rows, "integer"), of_sort(columns, "integer"))  # type: ignore[no-any-return]


def named(name: str, value: Any, *arguments: Term) -> Any:
    """The same term or matrix, printed as name(arguments)."""
    slots = f"({', '.join(f'{{{place}}}' for place in range(len(arguments)))})" if arguments else ""
    forms = (form.replace("{", "{{").replace("}", "}}") + slots for form in (name, latex_name(name)))
    return node("named", *forms, value if isinstance(value, MatrixTerm) else scalar(value), *arguments)


def diagonal(n: Any, entry: Callable[[Term], Any]) -> MatrixTerm:
    return from_one(tabulated(n, n, lambda i, j: indicator(i == j) * on_symbols(entry, i)))


def identity(n: Any) -> MatrixTerm:
    return from_one(eye(of_sort(n, "integer")))


def shift(n: Any) -> MatrixTerm:
    """Ones just above the diagonal."""
    return from_one(shift_matrix(of_sort(n, "integer")))


def unit(n: Any, place: Any) -> MatrixTerm:
    """The column with a single 1."""
    return from_one(unit_vector(of_sort(n, "integer"), place))


def side_by_side(columns: Sequence[MatrixTerm]) -> MatrixTerm:
    return from_one(block(columns))
