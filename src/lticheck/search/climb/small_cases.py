"""The examples that a person would try first: the smallest ones, simple fractions and the claim's own numbers."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import count, cycle
from typing import Any

from flint import fmpq

from lticheck.exact.rationals import rational
from lticheck.search.certify.trials import Trial
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.places import grid_at, places
from lticheck.search.draw.primitives import simplest_integer
from lticheck.search.ledger import Ledger
from lticheck.strategies.entries import FRACTIONS
from lticheck.strategies.grids import grid, unit_diagonal

_MOST_WAITING = 50_000
_READ_EXAMPLES = 3
_MOST_CONSTANTS = 12


def try_simple_numbers(ledger: Ledger) -> Iterator[Trial]:
    """Without end. Each number first stands for all the arguments of a fresh example, and later for some of them."""
    constants: Counter[fmpq] = Counter()
    for _ in range(_READ_EXAMPLES):
        yield (trial := ledger.attempt())
        constants.update(_constants_in(trial))
    own = [x for x, _ in constants.most_common(_MOST_CONSTANTS)]
    numbers = list(dict.fromkeys(x * sign for group in (own, FRACTIONS) for sign in (1, -1) for x in group))
    random = ledger.random
    for turn, number in zip(count(), cycle(numbers)):
        genome = ledger.subject.drawn(random)
        if turn < len(numbers):
            genes = [_set_to(gene, number) for gene in genome]
        else:
            genes = [
                random.choice([gene, _set_to(gene, number), _set_to(gene, random.choice(numbers))]) for gene in genome
            ]
        yield ledger.attempt(genes)


def _constants_in(trial: Trial) -> list[fmpq]:
    """The numbers that an example's premises, branches and conclusion held, but for those that were drawn."""
    comparisons = [decision.comparison for decision in trial.trace.decisions]
    if trial.conclusion is not None:
        comparisons.append(trial.conclusion)
    sides = (side for part in comparisons for x in part.relations() for side in (x.left, x.right))
    found = dict.fromkeys(x.rational() for side in sides for x in side.descendants() if x.op.name == "constant")
    drawn = {x for place in places(trial.genome) for x in grid_at(trial.genome, place).flat}
    return [x for x in found if x not in drawn]


def _set_to(gene: Gene, number: fmpq) -> Gene:
    """A matrix becomes that multiple of the identity. Of a system, only the first matrix changes."""
    if gene.has_grids:
        return gene.edited((unit_diagonal(*gene.value[0].shape) * number, *gene.value[1:]))
    if gene.kind == "integer" and number.q == 1:
        return gene.edited(int(number))
    return gene


def try_small_cases(ledger: Ledger) -> Iterator[None]:
    """Enumerates breadth first, yielding after each attempt. A choice's options may depend on earlier ones."""
    waiting: deque[Genome] = deque([()])
    while waiting:
        prefix = waiting.popleft()
        genome = ledger.attempt(prefix, again=True).genome
        yield
        if len(prefix) < len(genome) and len(waiting) < _MOST_WAITING:
            gene = genome[len(prefix)]
            waiting.extend((*genome[: len(prefix)], gene.edited(value)) for value in _small_values(gene))


def _small_values(gene: Gene) -> list[Any]:
    if gene.kind == "member":
        return list(gene.domain.small_cases())
    if gene.kind == "float":
        return [(grid([rational(x)], 1, 1),) for x in {min(max(x, gene.domain[0]), gene.domain[1]) for x in (0, 1, -1)}]
    if gene.kind == "integer":
        (low, high), origin = gene.domain, simplest_integer(*gene.domain)
        near = (origin + step for step in (0, 1, 2, -1, 3))
        return [k for k in near if (low is None or k >= low) and (high is None or k <= high)]
    return [False, True] if gene.kind == "boolean" else [gene.value]
