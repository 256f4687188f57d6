"""A claim for one choice of its sizes and other discrete draws, compiled from the path of one example."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from lticheck import strategies
from lticheck.exact.comparison import Comparison, Junction, Outcome
from lticheck.exact.node import LazyValue
from lticheck.exact.rationals import fraction
from lticheck.quantities.batches import Batch
from lticheck.quantities.linalg import eig_min, norm
from lticheck.quantities.system import System, parts_of
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.climb.margins import Gauge, Values, parts, room, sides, twins
from lticheck.search.climb.screen.coordinates import Coordinates
from lticheck.search.climb.screen.program import NotCompiled, Program
from lticheck.search.climb.steering import steering_comparison
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.places import Place, entry_count, grid_at, map_grids, places
from lticheck.strategies.grids import Grid, exactly
from lticheck.strategies.smooth import Style
from lticheck.terms.syntax import lift, node, variable
from lticheck.terms.tree import subtrees

_MOST_RERUNS = 3
_LONGEST_TYPED_BITS = 20
"""A drawn number as short as this could be mistaken for one that was typed, so it stays as it is."""
_BOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "low": lambda x, bound: bound <= x,
    "high": lambda x, bound: x <= bound,
    "max_norm": lambda X, bound: norm(X) <= bound,
    "min_eigenvalue": lambda X, bound: bound <= eig_min(X),
}
"""The options of a strategy that may be computed from earlier arguments."""


def case_key(genome: Genome) -> tuple[Any, ...]:
    """Equal for the examples of one case. The count of coordinates tells the block sizes of a staircase apart."""
    choices = (tuple(X.shape for X in gene.value) if gene.has_grids else gene.value for gene in genome)
    return *choices, Coordinates(genome, Style()).size


class Case:
    """A branch that the example took is a premise here, so the case is the set of examples on that path."""

    traced = 2
    """About how many examples it took to compile it."""

    def __init__(self, subject: Subject, genome: Genome, random: Random, *, on_its_path: bool = False) -> None:
        trial = _generic_trial(subject, genome, random, on_its_path)
        self._places = places(trial.genome)
        known, inputs = self._variables(trial)
        conclusion, *conditions = path_of(trial, known)
        self.branches = branch_count(trial) > 0
        members = (gene for gene in trial.genome if gene.kind == "member")
        conditions += [lift(c, known) for gene in members for c in gene.domain.unmapped_premises(gene.member)]
        self.genome = tuple(_with_fixed_bounds(gene, known, inputs, conditions) for gene in trial.genome)
        self._compile(conclusion, conditions, inputs, len(self._places))
        self._scalars = [not getattr(self.genome[g].member, "shape", isinstance(self.genome[g].member, System))
                         for g, _ in self._places]  # fmt: skip

    def _compile(self, conclusion: Any, conditions: list[Any], inputs: dict[Any, int], count: int) -> None:
        self.conclusion = conclusion
        premises = list(dict.fromkeys(part for c in conditions for part in parts(c, "and")))
        roots = [side for formula in (conclusion, *premises) for side in sides(formula)]
        self.program = Program(inputs | _long_floats(roots, inputs), count, roots)
        if not any(self.program.varies(side) for side in sides(conclusion)):
            raise NotCompiled("the conclusion compares only counts")
        self.premises = [premise for premise in premises if any(map(self.program.varies, sides(premise)))]
        fixed = (premise for premise in premises if premise not in self.premises)
        self.is_empty = any(room(premise, self.program.constant, Gauge())[0] < 0 for premise in fixed)
        """Whether its sizes and integers, with the ranks of a generic example, already break a premise."""
        self.twins = twins(conclusion, self.premises)
        self.equations = [premise for premise in self.premises if premise.op == "=="]
        """The relations whose sides are equal at any counterexample."""
        if conclusion.op == "!=":
            self.equations.append(conclusion)

    def coordinates(self, style: Style) -> Any:
        return Coordinates(self.genome, style)

    def _variables(self, trial: Trial) -> tuple[dict[int, Any], dict[Any, int]]:
        """What `lift` needs to name the drawn matrices; and the position of each input."""
        known, inputs = {}, {}
        for position, (g, k) in enumerate(self._places):
            member, X = trial.genome[g].member, grid_at(trial.genome, (g, k))
            drawn = list(parts_of(member).values() or [member])[k]
            if isinstance(drawn, LazyValue) and drawn.shape:
                known[id(drawn)] = variable(f"input {position}", "matrix", *X.shape)
                inputs[known[id(drawn)]] = position
            elif drawn is None or isinstance(drawn, LazyValue):
                # A number may have been copied into a list or an array. A generic one is known by its value.
                if X[0, 0].height_bits() > _LONGEST_TYPED_BITS:
                    inputs[node("number", fraction(X[0, 0]))] = position
            else:
                raise NotCompiled(f"{type(member).__name__} is no number, matrix or system")
        return known, inputs

    @property
    def exact_work(self) -> float:
        """A rough estimate of the milliseconds that an exact example takes, and at least 1."""
        return max(1.0, self.program.overhead / 200 + self.program.microseconds / 40)

    def inputs(self, grids: Sequence[Batch]) -> list[Batch]:
        """For the program."""
        return [X[:, 0, 0] if scalar else X for X, scalar in zip(grids, self._scalars, strict=True)]

    def values(self, grids: Sequence[Batch]) -> Values:
        return self.program(self.inputs(grids))


def path_of(trial: Trial, known: dict[int, Any]) -> list[Any]:
    """As formulas: the conclusion of an example, and then each premise that it met and each branch that it took."""
    if trial.conclusion is None or trial.trace.numerical or not steering_comparison(trial).relations():
        raise NotCompiled("the example gave no formula with two sides")
    conclusion, roles = steering_comparison(trial), ["premise", "branch"]
    if not trial.conclusion.relations():  # A plain bool changes only where one of the branches does.
        roles = ["premise"]
        if trial.conclusion.outcome() is Outcome.TRUE:
            conclusion = Junction("and", *_as_taken(trial, "branch"))
    return [lift(comparison, known) for comparison in (conclusion, *_as_taken(trial, *roles))]


def _as_taken(trial: Trial, *roles: str) -> list[Comparison]:
    return [d.comparison if d.truth else ~d.comparison for d in trial.trace.decisions if d.role in roles]


def branch_count(trial: Trial) -> int:
    return sum(decision.role == "branch" for decision in trial.trace.decisions)


def _generic_trial(subject: Subject, genome: Genome, random: Random, on_its_path: bool) -> Trial:
    """No two of its numbers are equal. Some bodies cannot run outside their premises, so it has several tries."""
    generator = np.random.default_rng(random.getrandbits(64))
    z = generator.normal(0, 0.3, 4 * entry_count(genome) + 100)

    def at(z: np.ndarray, like: Genome) -> Genome:
        coordinates = Coordinates(like, Style(stretched=True))
        return coordinates.genome_at(z[: coordinates.size])

    def nudged(X: Grid, _: Place) -> Grid:
        return X + exactly(1e-7 * generator.random()) * (-1 if X[0, 0] > 0 else 1) if X.size == 1 else X

    examples: list[Callable[[Genome], Genome]] = [
        partial(at, z),
        partial(at, abs(z)),
        lambda _: map_grids(genome, nudged),
    ]
    for example in reversed(examples) if on_its_path else examples:
        trial = subject.run(tried := example(genome), random, unjudged=True)
        for _ in range(_MOST_RERUNS):  # A bound may have moved with earlier arguments, or a list may have grown.
            if trial.conclusion is not None and (
                len(trial.genome) > len(tried) or any(map(_computed_bounds, trial.genome))
            ):
                trial = subject.run(tried := example(trial.genome), random, unjudged=True)
        if trial.conclusion is not None:
            break
    return trial


def _computed_bounds(gene: Gene) -> dict[str, LazyValue]:
    options = gene.domain.options if gene.kind == "member" and isinstance(gene.member, LazyValue) else {}
    return {name: bound for name, bound in options.items() if name in _BOUNDS and isinstance(bound, LazyValue)}


def _with_fixed_bounds(gene: Gene, known: dict[int, Any], inputs: dict[Any, int], conditions: list[Any]) -> Gene:
    """A smooth map cannot follow a bound that depends on the inputs. That joins the conditions instead."""
    bounds = _computed_bounds(gene)
    moving = [name for name, bound in bounds.items() if any(term in inputs for term in subtrees(lift(bound, known)))]
    if not moving:
        return gene
    conditions += [lift(_BOUNDS[name](gene.member, bounds[name]), known) for name in moving]
    return gene._replace(domain=getattr(strategies, gene.domain.name)(**gene.domain.options | dict.fromkeys(moving)))


def _long_floats(roots: list[Any], inputs: dict[Any, int]) -> dict[Any, int]:
    """Drawn floats that came through `.map` or `composite`, and so stand in the formula as floats."""
    by_value = {float(term.args[0]): position for term, position in inputs.items() if term.op == "number"}
    terms = subtrees(node("list", *roots)) if by_value else ()
    return {term: by_value[term.args[0]] for term in terms if term.op == "float" and term.args[0] in by_value}
