"""The search for weights that add inequalities up to a contradiction. Its answer goes into a witness."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

MAX_UPDATES = 2_000_000
Equation = dict[int, Any]


def cancelling_weights(
    rows: Sequence[Mapping[Any, Any]],
    strict: Sequence[bool],
    most_updates: int = MAX_UPDATES,
    spend: Callable[[int], None] = lambda updates: None,
) -> dict[int, Any] | None:
    """Non-negative weights under which the sparse rows sum to zero, with a positive weight on some strict row."""
    for index, row in enumerate(rows):
        if strict[index] and not row:
            return {index: 1}
    columns = _useful_columns(rows)
    objective = {index: 1 for column in columns for index in column if strict[index]}
    if not objective:
        return None
    tableau = _Tableau(columns, objective, most_updates)
    weights = _unbounded_ray(tableau, most_updates)
    spend(tableau.updates)
    return weights


def _unbounded_ray(tableau: "_Tableau", most_updates: int) -> dict[int, Any] | None:
    # Every vertex is the origin, so Bland's rule is what stops the pivots from cycling.
    while tableau.updates < most_updates:
        entering = min((index for index, gain in tableau.objective.items() if gain > 0), default=None)
        if entering is None:
            return None
        moved = {basic: -equation[entering] for basic, equation in tableau.basis.items() if entering in equation}
        leaving = min((basic for basic, change in moved.items() if change < 0), default=None)
        if leaving is None:
            return {entering: 1, **moved}
        tableau.pivot(tableau.basis.pop(leaving), entering)
    return None


def useful_rows(rows: Sequence[Mapping[Any, Any]]) -> set[int]:
    return {index for column in _useful_columns(rows) for index in column}


def _useful_columns(rows: Sequence[Mapping[Any, Any]]) -> list[Equation]:
    """An equation for each key, without the rows that hold an entry which nothing can cancel."""
    sides: dict[Any, tuple[Equation, Equation]] = defaultdict(lambda: ({}, {}))
    places = []
    for index, row in enumerate(rows):
        places.append([(both := sides[key], both[value > 0]) for key, value in row.items()])
        for (_, side), value in zip(places[-1], row.values(), strict=True):
            side[index] = value
    pending = list(sides.values())
    while pending:
        negative, positive = pending.pop()
        for index in () if negative and positive else [*negative, *positive]:
            for both, side in places[index]:
                del side[index]
                if not side:
                    pending.append(both)
    return [dict(sorted([*negative.items(), *positive.items()])) for negative, positive in sides.values() if positive]


class _Tableau:
    def __init__(self, equations: list[Equation], objective: Equation, most_updates: int) -> None:
        self.objective, self.updates = objective, 0
        self.basis: dict[int, Equation] = {}
        self.waiting = sorted(equations, key=len, reverse=True)
        while self.waiting and self.updates < most_updates:
            if equation := self.waiting.pop():
                self.pivot(equation, min(equation))

    def pivot(self, equation: Equation, entering: int) -> None:
        scale = equation[entering]
        equation = {index: value / scale for index, value in equation.items()}
        for other in (*self.waiting, *self.basis.values(), self.objective):
            if factor := other.get(entering):
                self.updates += len(equation)
                for index, value in equation.items():
                    if new := other.get(index, 0) - factor * value:
                        other[index] = new
                    else:
                        del other[index]
        self.basis[entering] = equation
