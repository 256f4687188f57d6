"""A claim for one choice of its sizes and other discrete draws, compiled from the path of one example."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from lticheck.exact.node import Node
from lticheck.exact.rationals import fraction
from lticheck.quantities.batches import Batch, laid_out
from lticheck.quantities.system import System, parts_of
from lticheck.search.genes import Gene, Genome
from lticheck.search.places import grid_at, map_grids, places
from lticheck.search.screen.margins import REACH, Values, parts, sides, twins
from lticheck.search.screen.program import NotCompiled, Program
from lticheck.search.steering import steering_comparison
from lticheck.search.trials import Subject, Trial
from lticheck.strategies.grids import from_floats
from lticheck.strategies.smooth import SmoothMap, Style, interval
from lticheck.terms.syntax import lift, node, variable
from lticheck.terms.tree import subtrees

_UNBOUNDED = 1e100


def discrete_choices(genome: Genome) -> tuple[Any, ...]:
    return tuple(tuple(X.shape for X in gene.value) if gene.has_grids else gene.value for gene in genome)


class Coordinates:
    """Free numbers for all the entries of a genome, through its strategies' smooth maps."""

    def __init__(self, genome: Genome, style: Style) -> None:
        self._genome, self._maps, self.size = genome, [], 0
        for gene in genome:
            if gene.has_grids:
                smooth = _smooth_map(gene, style)
                self._maps.append((smooth, slice(self.size, self.size + smooth.size)))
                self.size += smooth.size
                if gene.value[0].size > 1:  # One change of basis makes only one matrix triangular.
                    style = style._replace(triangular=False)
        if not self.size:
            raise NotCompiled("nothing continuous is drawn")

    def grids(self, z: Batch) -> list[Batch]:
        return [laid_out(X) for smooth, span in self._maps for X in smooth.grids(z[:, span])]

    def genome_at(self, z: np.ndarray) -> Genome:
        found = dict(zip(places(self._genome), self.grids(z[None]), strict=True))
        return map_grids(self._genome, lambda _, place: from_floats(found[place][0]))


def _smooth_map(gene: Gene, style: Style) -> SmoothMap:
    if gene.kind == "float":
        low, high = (end if abs(end) < _UNBOUNDED else math.copysign(math.inf, end) for end in gene.domain)
        return interval(low, high, style)
    if (smooth := gene.domain.smooth(gene.value, style)) is None:
        raise NotCompiled(f"{gene.domain!r} has no smooth map")
    return smooth  # type: ignore[no-any-return]


class Case:
    """A branch that the example took is a premise here, so the case is the set of examples on that path."""

    def __init__(self, subject: Subject, genome: Genome, random: Random) -> None:
        coordinates = Coordinates(genome, Style(stretched=True))
        generic = coordinates.genome_at(np.array([random.gauss(0, 0.3) for _ in range(coordinates.size)]))
        trial = subject.run(generic, random, unjudged=True)
        if trial.conclusion is None or trial.trace.numerical or not steering_comparison(trial).relations():
            raise NotCompiled("the example gave no formula with two sides")
        self.genome, self._places = trial.genome, places(trial.genome)
        decisions = [d for d in trial.trace.decisions if d.role != "count"]
        self.branches = any(d.role == "branch" for d in decisions)
        if not trial.conclusion.relations():  # Its branches are its conclusion.
            decisions = [d for d in decisions if d.role == "premise"]
        known, inputs = self._variables(trial)
        self.conclusion = lift(steering_comparison(trial), known)
        conditions = [lift(d.comparison if d.truth else ~d.comparison, known) for d in decisions]
        members = (gene for gene in trial.genome if gene.kind == "member")
        conditions += [lift(c, known) for gene in members for c in gene.domain.unmapped_premises(gene.member)]
        self.premises = list(dict.fromkeys(part for c in conditions for part in parts(c, "and")))
        roots = [side for formula in (self.conclusion, *self.premises) for side in sides(formula)]
        self.program = Program(inputs | _long_floats(roots, inputs), roots, REACH)
        if not any(self.program.varies(side) for side in sides(self.conclusion)):
            raise NotCompiled("the conclusion compares only counts")
        self.twins = twins(self.conclusion, self.premises)
        self.has_equation = any(premise.op == "==" for premise in self.premises)
        self._scalars = [not getattr(self.genome[g].member, "shape", isinstance(self.genome[g].member, System))
                         for g, _ in self._places]  # fmt: skip

    def _variables(self, trial: Trial) -> tuple[dict[int, Any], dict[Any, int]]:
        """What `lift` needs to name the drawn matrices; and the position of each input."""
        known, inputs = {}, {}
        for position, (g, k) in enumerate(self._places):
            member, X = trial.genome[g].member, grid_at(trial.genome, (g, k))
            drawn = list(parts_of(member).values() or [member])[k]
            if isinstance(drawn, Node) and drawn.shape:
                known[id(drawn)] = variable(f"input {position}", "matrix", *X.shape)
                inputs[known[id(drawn)]] = position
            elif drawn is None or isinstance(drawn, Node):
                # A number may have been copied into a list or an array. A generic one is known by its value.
                inputs[node("number", fraction(X[0, 0]))] = position
            else:
                raise NotCompiled(f"{type(member).__name__} is no number, matrix or system")
        return known, inputs

    def values(self, grids: Sequence[Batch]) -> Values:
        return self.program([X[:, 0, 0] if scalar else X for X, scalar in zip(grids, self._scalars, strict=True)])


def _long_floats(roots: list[Any], inputs: dict[Any, int]) -> dict[Any, int]:
    """Drawn floats that came through `.map` or `composite`, and so stand in the formula as floats."""
    by_value = {float(term.args[0]): position for term, position in inputs.items() if term.op == "number"}
    terms = subtrees(node("list", *roots)) if by_value else ()
    return {term: by_value[term.args[0]] for term in terms if term.op == "float" and term.args[0] in by_value}
