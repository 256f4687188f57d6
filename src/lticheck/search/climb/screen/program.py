"""Terms as a straight list of calls to their records' `on_floats`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from lticheck.quantities.adjoints import ADJOINTS
from lticheck.quantities.batches import Batch, laid_out
from lticheck.terms.evaluation import evaluate
from lticheck.terms.syntax import MatrixTerm
from lticheck.terms.tree import Node, record_of

_LARGEST_INTEGER = 2**53
_WORK = {
    name: work
    for work, names in {
        (5, 0.005): "matmul",
        (12, 0.03): "det inv logdet matrix_power controllability_matrix",
        (30, 0.08): "norm eig_min eigenvalue",
        (45, 0.18): "sigma_min singular_value nuclear_norm spectral_radius spectral_abscissa gramian sqrtm expm",
        (120, 0.35): "pinv infinite_gramian accumulated_gramian dlyap lyap unreachable coupling staircase_basis",
        (280, 0.7): "h2_norm continuous_h2_norm",
        (560, 1.6): "dare care continuous_hinf_norm hankel_singular_value continuous_hankel_singular_value",
        (1200, 3.5): "hinf_norm transient",
        (150, 15.0): "distance",
    }.items()
    for name in names.split()
}
"""Microseconds for each call, and for each entry of each example. A clock would make a seed's run vary."""
_BY_FORMULA = {"norm": 4, "eig_min": 4, "spectral_radius": 16}
"""Up to so many entries, these take a quarter of the work."""
_MATRICES_KEPT = 3
"""How far below a number the margins may look up a matrix."""
_NEUTRAL = {("+", 0): (0, 1), ("-", 0): (1,), ("*", 1): (0, 1)}
"""For an operator and a number, the sides on which that number changes nothing."""


class NotCompiled(Exception):
    """The formula has no batched evaluator, so the exact search has it alone."""


class Step(NamedTuple):
    op: str
    slot: int
    function: Callable[..., Any]
    operands: list[int]
    microseconds: float
    """An estimate of the work for each example."""
    overhead: float
    """And for each call."""


class Program:
    """Each distinct term has one slot. What depends on no input is computed once, here."""

    def __init__(self, inputs: Mapping[Any, int], count: int, roots: Sequence[Any]) -> None:
        """`inputs` gives the position of each variable among the `count` arguments of a call."""
        self._slots: dict[Any, int] = dict(inputs)
        self._inputs = count
        self._constants: list[Any] = [None] * self._inputs
        self._steps: list[Step] = []
        self._filled: list[Any] = []
        self._filled_size = 0
        for term in _operands_first(roots, inputs):
            self._slots[term] = self._compile(term)
        self._finished = self._last_uses()
        self.microseconds = sum(step.microseconds for step in self._steps)
        self.overhead = sum(step.overhead for step in self._steps)

    def __call__(self, inputs: Sequence[Batch]) -> Callable[[Any], Any]:
        """Returns the look-up of the terms' values."""
        values, size, slots = self._run(inputs, self._finished), len(inputs[0]), self._slots
        return lambda term: x if type(x := values[slots[term]]) is np.ndarray else np.full(size, float(x))

    def _run(self, inputs: Sequence[Batch], finished: Iterable[Iterable[int]]) -> list[Any]:
        if (size := len(inputs[0])) > self._filled_size:
            self._filled, self._filled_size = [_repeated(x, size) for x in self._constants[self._inputs :]], size
        values = [*inputs, *[x[:size] if type(x) is np.ndarray else x for x in self._filled]]
        for (_, slot, function, operands, _, _), unread in zip(self._steps, finished, strict=False):
            values[slot] = function(*[values[i] for i in operands])
            for i in unread:  # The next step reuses the memory, while it is still in the cache.
                values[i] = None
        return values

    def steps_back(self, term: Any) -> list[Step] | None:
        """The steps that lead to a number, last first. None if it has no gradient here."""
        wanted, found = {self._slots[term]}, []
        for step in reversed(self._steps):
            if step.slot in wanted:
                found.append(step)
                wanted.update(step.operands)
        return None if isinstance(term, MatrixTerm) or any(step.op not in ADJOINTS for step in found) else found

    def linearised(self, inputs: Sequence[Batch], group: int, routes: Mapping[Any, list[Step]]) -> Callable[[Any], Any]:
        """As a call, for a batch in groups of examples very near their first. `routes` has each term's steps back."""
        values = self._run([laid_out(X[::group]) if X.ndim > 1 else X[::group] for X in inputs], repeat(()))
        groups = len(inputs[0]) // group
        entries = np.concatenate([X.reshape(groups, group, -1) for X in inputs], axis=2)
        changes, found = entries - entries[:, :1], {}
        for term, steps in routes.items():
            gradients = self._gradients(slot := self._slots[term], steps, values)
            slopes = np.hstack([gradients.get(i, 0 * values[i]).reshape(groups, -1) for i in range(self._inputs)])
            found[term] = (np.reshape(values[slot], (-1, 1, 1)) + changes @ slopes[:, :, None]).ravel()
        return found.__getitem__

    def _gradients(self, slot: int, steps: list[Step], values: list[Any]) -> dict[int, Batch]:
        gradients = {slot: np.ones(len(values[0]))}
        for step in steps:
            parts = ADJOINTS[step.op](gradients.pop(step.slot), values[step.slot], *[values[i] for i in step.operands])
            for i, part in zip(step.operands, parts, strict=False):
                if self._constants[i] is None:
                    gradients[i] = gradients[i] + part if i in gradients else part
        return gradients

    def _last_uses(self) -> list[set[int]]:
        """For each step, the slots that nothing reads after it."""
        kept = {term for term in self._slots if not isinstance(term, MatrixTerm)}
        for _ in range(_MATRICES_KEPT):
            kept |= {x for term in kept for x in term.args if isinstance(x, Node)}
        wanted, found = {self._slots[term] for term in kept if term in self._slots}, []
        for step in reversed(self._steps):
            found.append(set(step.operands) - wanted)
            wanted.update(step.operands)
        return found[::-1]

    def varies(self, term: Any) -> bool:
        return self._constants[self._slots[term]] is None

    def constant(self, term: Any) -> Batch:
        """The value of a term that does not vary, as a batch of one."""
        return np.atleast_1d(np.asarray(self._constants[self._slots[term]], float))

    def _new(self, constant: Any = None) -> int:
        self._constants.append(constant)
        return len(self._constants) - 1

    def _compile(self, term: Any) -> int:
        if term.op == "number":
            whole = (value := term.args[0]).denominator == 1 and abs(value) < _LARGEST_INTEGER
            return self._new(int(value) if whole else np.array([float(value)]))
        record, arguments = record_of(term)
        if record is None or record.on_floats is None:
            raise NotCompiled(f"{term.op} has no evaluator in floats")
        operands = [self._slots[x] if isinstance(x, Node) else self._new(x) for x in arguments]
        if (shortcut := self._shortcut(term.op, operands)) is not None:
            return shortcut
        for i, slot in enumerate(operands if record.takes else ()):
            if type(number := self._constants[slot]) is int and record.takes[min(i, len(record.takes) - 1)] == "R":
                operands[i] = self._new(np.array([float(number)]))
        if all((known := self._constants[slot]) is not None for slot in operands):
            known = record.on_floats(*(self._constants[slot] for slot in operands))
            return self._new(known if record.gives == "integer" else np.atleast_1d(np.asarray(known, float)))
        self._steps.append(Step(term.op, slot := self._new(), record.on_floats, operands, *_work(term, arguments)))
        return slot

    def _shortcut(self, op: str, operands: list[int]) -> int | None:
        """A body that builds matrices entry by entry is mostly products with 0 and 1."""
        for side, slot in enumerate(operands):
            if type(number := self._constants[slot]) is int:
                if op == "*" and not number:
                    return slot
                if side in _NEUTRAL.get((op, number), ()):
                    return operands[1 - side]
        return None


def _work(term: Any, arguments: tuple[Any, ...]) -> tuple[float, float]:
    entries = max(map(_entry_count, (term, *arguments)))
    for_a_call, for_an_entry = _WORK.get(term.op, (1 + len(arguments) / 3, 0.0015))
    return entries * for_an_entry / (4 if entries <= _BY_FORMULA.get(term.op, 1) else 1), for_a_call


def _entry_count(term: Any) -> int:
    return int(evaluate(term.rows * term.columns, {})) if isinstance(term, MatrixTerm) else 1


def _operands_first(roots: Iterable[Any], inputs: Iterable[Any]) -> list[Any]:
    found, waiting = dict.fromkeys(inputs, False), list(roots)
    while waiting:
        if (term := waiting.pop()) not in found:
            found[term] = True
            waiting += [x for x in term.args if isinstance(x, Node)]
    return sorted((term for term, wanted in found.items() if wanted), key=lambda term: term.depth)


def _repeated(value: Any, size: int) -> Any:
    return laid_out(np.broadcast_to(value, (size, *value.shape[1:]))) if isinstance(value, np.ndarray) else value
