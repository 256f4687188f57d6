"""Every random choice among the search's moves is a row of a table, so that each can be measured by leaving it out."""

from collections.abc import Callable
from random import Random
from typing import Any, Generic, TypeVar

Move = TypeVar("Move")
TABLES: dict[str, "Table[Any]"] = {}


class Table(Generic[Move]):
    """Each row is a name, a weight and a move."""

    def __init__(self, name: str, *rows: tuple[str, int, Move]) -> None:
        self.weights = {row: float(weight) for row, weight, _ in rows}
        self._moves = {row: move for row, _, move in rows}
        TABLES[name] = self

    def pick(self, random: Random, fits: Callable[[Move], bool] = lambda move: True) -> Move:
        rows = [row for row, move in self._moves.items() if fits(move)]
        return self._moves[random.choices(rows, [self.weights[row] for row in rows])[0]]
