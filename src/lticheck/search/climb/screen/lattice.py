"""A claim whose examples are many whole numbers or booleans, such as a graph or a matrix of signs.

Python computes with those itself, so they leave no trace in a formula. Changing one choice at a time shows which of the
formula's numbers it moves, and by how much.
"""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from lticheck.quantities.batches import Batch
from lticheck.search.certify.trials import Subject
from lticheck.search.climb.screen.case import Case, path_of
from lticheck.search.climb.screen.program import NotCompiled
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.places import with_gene
from lticheck.search.draw.primitives import simplest_integer
from lticheck.strategies.smooth import Style
from lticheck.terms.syntax import node, variable
from lticheck.terms.tree import Node, record_of

_FEWEST_CHOICES, _MOST_CHOICES = 4, 400
_FEWEST_EXAMPLES = 4096
"""The explorer soon tries all of fewer."""
_MOST_TRIED = 6
"""A choice among more values is tried at both ends, and taken to act linearly between them."""
_REACH = 20
"""How far a choice strays from its simplest value."""
_CHECKS = 2


def lattice_key(genome: Genome) -> tuple[Any, ...]:
    """Equal for the examples of one case. An argument that is a single choice is most likely a size or a horizon."""
    choices = Counter(gene.owner for gene in genome)
    return tuple((gene.kind, gene.domain, gene.value if choices[gene.owner] == 1 else None) for gene in genome)


def has_many_choices(genome: Genome) -> bool:
    return _are_many([count for gene in genome if (count := len(_values_of(gene))) > 1])


def _are_many(counts: list[int]) -> bool:
    return _FEWEST_CHOICES <= len(counts) <= _MOST_CHOICES and math.prod(counts) >= _FEWEST_EXAMPLES


class LatticeCase(Case):
    """Any real numbers stay as they are.

    It is its own coordinates: a point holds, for each free choice, the position of its value among `_values`.
    """

    overhead = 30.0
    branches = False

    def __init__(self, subject: Subject, genome: Genome, random: Random) -> None:
        self._subject, self._random, self.genome, self.traced = subject, random, genome, 0
        self._follows_integers = False
        try:
            self._measure_choices()
        except NotCompiled:  # Sums and products of the choices make a longer formula, but they show a count's premise.
            self._follows_integers = True
            self._measure_choices()

    def _measure_choices(self) -> None:
        genome, random = self.genome, self._random
        self._values = {g: values for g, gene in enumerate(genome) if len(values := _values_of(gene)) > 1}
        self._require_enough_choices()
        base = self._path(genome)
        tried = {g: self._paths_along(g, base) for g in self._values}
        self._values = {g: values for g, values in self._values.items() if tried[g]}
        self._require_enough_choices()
        self.size, self.counts = len(self._values), np.array([len(values) for values in self._values.values()])
        checks = np.array([[random.randrange(count) for count in self.counts] for _ in range(_CHECKS)])
        paths = [base, *(path for g in self._values for path in tried[g].values())]
        common, numbers = _common_form((*paths, *(self._path(self.genome_at(point)) for point in checks)))
        table = np.array(list(numbers.values()), float).reshape(len(numbers), len(paths) + _CHECKS).T
        self._base, self._shifts = table[0], self._shifts_from(table, [list(tried[g]) for g in self._values])
        if not np.allclose(np.array(self.grids(checks)).T.reshape(_CHECKS, -1), table[-_CHECKS:]):
            raise NotCompiled("the effects of the choices do not add up")
        self._compile(common.args[0], list(common.args[1:]), {x: i for i, x in enumerate(numbers)}, len(numbers))

    def _require_enough_choices(self) -> None:
        if not _are_many([len(values) for values in self._values.values()]):
            raise NotCompiled("few whole numbers are free")

    def _path(self, genome: Genome) -> Any:
        self.traced += 1
        trial = self._subject.run(genome, self._random, unjudged=True, follows_integers=self._follows_integers)
        if _choices(trial.genome) != _choices(genome):
            raise NotCompiled("the strategies made other choices")
        if self._follows_integers:  # A branch on a choice is part of that choice's effect.
            trial.trace.decisions = [decision for decision in trial.trace.decisions if decision.role != "branch"]
        return node("list", *path_of(trial, {}))

    def _paths_along(self, g: int, base: Any) -> dict[int, Any]:
        """By the position of one choice's value. There are none if the choice changes more than numbers."""
        values, paths = self._values[g], {}
        with suppress(NotCompiled):
            for k in range(len(values)) if len(values) <= _MOST_TRIED else (0, len(values) - 1):
                is_base = values[k] == self.genome[g].value
                paths[k] = base if is_base else self._path(with_gene(self.genome, g, values[k]))
                _common_form((base, paths[k]))
            return paths
        return {}

    def _shifts_from(self, table: np.ndarray, tried: list[list[int]]) -> np.ndarray:
        """A row for each value of each choice: what it adds to the formula's numbers."""
        shifts, row = [], 1
        for positions, count in zip(tried, self.counts, strict=True):
            found = table[row : row + len(positions)] - table[0]
            shifts.append(found if len(positions) == count else np.linspace(found[0], found[-1], count))
            row += len(positions)
        return np.concatenate(shifts).round(12)

    def coordinates(self, style: Style) -> "LatticeCase":
        return self

    def _positions(self, z: Batch) -> Batch:
        return np.clip(np.rint(z), 0, self.counts - 1).astype(int)  # type: ignore[no-any-return]

    def grids(self, z: Batch) -> list[Batch]:
        chosen = np.zeros((len(self._shifts), len(z)))
        chosen[self._positions(z) + np.cumsum(self.counts) - self.counts, np.arange(len(z))[:, None]] = 1
        return list(self._base[:, None] + self._shifts.T @ chosen)

    def inputs(self, grids: Sequence[Batch]) -> list[Batch]:
        return list(grids)

    def genome_at(self, z: np.ndarray) -> Genome:
        chosen = {g: values[k] for (g, values), k in zip(self._values.items(), self._positions(z), strict=True)}
        return tuple(gene.edited(chosen[g]) if g in chosen else gene for g, gene in enumerate(self.genome))


def _choices(genome: Genome) -> list[Any]:
    return [gene.owner if gene.has_grids else (gene.owner, gene.kind, gene.value, gene.domain) for gene in genome]


def _values_of(gene: Gene) -> Sequence[Any]:
    if gene.kind != "integer":
        return (False, True) if gene.kind == "boolean" else ()
    (low, high), middle = gene.domain, simplest_integer(*gene.domain)
    first = middle - _REACH if low is None else max(low, middle - _REACH)
    return range(first, 1 + (middle + _REACH if high is None else min(high, middle + _REACH)))


def _common_form(terms: tuple[Any, ...]) -> tuple[Any, dict[Any, list[float]]]:
    """One term for all, with a variable wherever their numbers differ; and each variable's value in each of them."""
    numbers: dict[Any, list[float]] = {}
    forms: dict[tuple[int, ...], Any] = {}

    def common(alike: tuple[Any, ...], may_vary: bool = True) -> Any:
        first = alike[0]
        if all(x is first or (not isinstance(x, Node) and x == first) for x in alike):
            return first
        if not (
            may_vary and all(isinstance(x, Node) and (x.op, len(x.args)) == (first.op, len(first.args)) for x in alike)
        ):
            raise NotCompiled("a choice changes more than the formula's real numbers")
        if (key := tuple(map(id, alike))) in forms:
            return forms[key]
        if first.op == "number":
            forms[key] = variable(f"input {len(numbers)}", "real")
            numbers[forms[key]] = [float(x.args[0]) for x in alike]
        else:
            operands = zip(*(x.args for x in alike), strict=True)
            forms[key] = node(first.op, *(common(xs, _may_vary(first, i)) for i, xs in enumerate(operands)))
        return forms[key]

    return common(terms), numbers


def _may_vary(term: Any, operand: int) -> bool:
    """A program wants its integers, such as an exponent or an index, the same throughout a batch."""
    record = record_of(term)[0]
    return not (record and record.takes and record.takes[min(operand, len(record.takes) - 1)] == "Z")
