"""A table as the Sum of its differences along one size, or as the Product of its ratios."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import sympy as sp

from lticheck.closed_forms.interpolation import SPARE
from lticheck.closed_forms.sequences import next_along
from lticheck.closed_forms.tables import Table
from lticheck.closed_forms.tidying import new_index


def accumulations(table: Table, operation: Any, *, nested: bool = False) -> Iterator[Any]:
    """With `nested`, each step is itself a sum or a product."""
    undo, combine = (operator.sub, operator.add) if operation is sp.Sum else (operator.truediv, operator.mul)
    for axis, size in reversed(list(enumerate(table.sizes))):
        pairs = ((place, entry, table.entries.get(next_along(place, axis))) for place, entry in table.entries.items())
        usable = (x for x in pairs if x[2] is not None and (x[1] or operation is sp.Sum))
        steps = replace(table, entries={place: undo(after, entry) for place, entry, after in usable})
        if len(steps.entries) <= SPARE or not any(steps.entries.values()):
            continue
        start = min(place[axis] for place in steps.entries)
        formulas = chain(steps.products(with_sums=nested), accumulations(steps, operation) if nested else ())
        for step in formulas:
            for first in range(min(start, 0), start + 1):
                yield _accumulated(operation, step, size, first, table)
            for initial in table.slice(axis, start).products(with_sums=False):
                yield combine(initial, _accumulated(operation, step, size, start, table))


def _accumulated(operation: Any, step: Any, size: Any, first: int, table: Table) -> Any:
    index = new_index([*table.point, *step.atoms(sp.Symbol)])
    entries = [_expanded_inside(step.xreplace({size: index - shift})) for shift in (0, 1)]
    shift = int(sp.count_ops(entries[1]) < sp.count_ops(entries[0]))
    limits = index, first + shift, size - 1 + shift
    if operation is sp.Sum:
        outside, inside = entries[shift].as_independent(index, as_Add=False)
        return outside * sp.Sum(inside, limits)
    powers, others = sp.S.One, sp.S.One
    for factor in sp.Mul.make_args(entries[shift]):
        base, exponent = factor.as_base_exp()
        if base.has(index) or not exponent.is_polynomial(index):
            others *= factor
        else:
            powers *= base ** sp.factor(sp.summation(exponent, limits))
    return powers * (sp.Product(others, limits) if others != 1 else 1)


def _expanded_inside(product: Any) -> Any:
    """2(j - 1) + 2 becomes 2j, and the product stays one."""
    return product.replace(lambda x: x.is_Add and x.is_polynomial(), sp.expand)
