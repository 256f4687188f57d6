"""What a range of symbolic length stands for, and a comprehension over one."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison
from lticheck.exact.node import LazyValue
from lticheck.terms.binding import bind, substitute
from lticheck.terms.language import every, index_for, tabulated, total
from lticheck.terms.syntax import Formula, MatrixTerm, Term, fresh, node, of_sort, scalar, simplified
from lticheck.terms.tree import Node


@dataclass(frozen=True, eq=False)
class Sequence:
    """The values of `item` as `index` runs from `first` to `last`."""

    index: Term
    item: Any
    first: Term
    last: Term
    operand_level = 1

    @classmethod
    def between(cls, start: Any, stop: Any) -> "Sequence":
        index = fresh("i", "integer")
        return cls(index, index, of_sort(start, "integer"), simplified(of_sort(stop, "integer") - 1))

    def map(self, function: Callable[[Any], Any], name: str = "") -> "Sequence":
        """`name` is that of the index in print, by default the function's own parameter."""
        index = fresh(name, "integer") if name else index_for(function)
        return Sequence(index, function(self(index)), self.first, self.last)

    def __getitem__(self, key: Any) -> "Sequence":
        if not isinstance(key, slice) or key.stop is not None or key.step is not None or not key.start >= 0:
            raise InputError("of a list of symbolic length, only a tail such as [1:] can be taken")
        return Sequence(self.index, self.item, simplified(self.first + key.start), self.last)

    def __iter__(self) -> NoReturn:
        raise InputError("a loop cannot run over a range of symbolic length; use sum, all, maximum or minimum")

    def __bool__(self) -> NoReturn:
        raise InputError("a list of symbolic length is neither empty nor not")

    def __eq__(self, other: object) -> NoReturn:
        raise InputError("lists of symbolic length cannot be compared")

    def __call__(self, index: Any) -> Any:
        return _substituted(self.item, {self.index: index})

    def sum(self) -> Any:
        return total(self, self.first, self.last)

    def all(self) -> Formula:
        return every(self, self.first, self.last)

    def extreme(self, op: str) -> Term:
        return node(op, bind(self.index, scalar(self.item)), self.first, self.last)

    def nth(self, place: Term) -> Any:
        """Counted from 1."""
        return self(simplified(self.first + place - 1))

    def as_matrix(self) -> MatrixTerm:
        rows = self.last - self.first + 1
        if not isinstance(row := self.item, Sequence):
            return tabulated(simplified(rows), 1, lambda i, _: self.nth(i))
        if self.index in row.first.free | row.last.free:
            raise InputError("the rows of a matrix must be equally long")
        return tabulated(simplified(rows), simplified(row.last - row.first + 1), lambda i, j: self.nth(i).nth(j))


def _substituted(item: Any, values: dict[Term, Any]) -> Any:
    if isinstance(item, Sequence):
        return Sequence(item.index, *(_substituted(part, values) for part in (item.item, item.first, item.last)))
    if isinstance(item, Node):
        return substitute(item, values)
    if not isinstance(item, int | Fraction | LazyValue | Comparison):
        raise InputError("a list of symbolic length holds numbers, matrices or comparisons")
    return item
