"""Terms as a straight list of calls to their records' `on_floats`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lticheck.quantities.batches import Batch, laid_out
from lticheck.terms.evaluation import evaluate
from lticheck.terms.syntax import MatrixTerm
from lticheck.terms.tree import Node, record_of

_LARGEST_INTEGER = 2**53
_PER_ENTRY = {("spectral_radius", True): 0.3, ("spectral_radius", False): 0.04}
"""Microseconds, for a matrix of over 16 entries or not."""
_NEUTRAL = {("+", 0): (0, 1), ("-", 0): (1,), ("*", 1): (0, 1)}
"""For an operator and a number, the sides on which that number changes nothing."""


class NotCompiled(Exception):
    """The formula has no batched evaluator, so the exact search has it alone."""


class Program:
    """Each distinct term has one slot. What depends on no input is computed once, here."""

    def __init__(self, inputs: Mapping[Any, int], roots: Sequence[Any], reach: int) -> None:
        """`inputs` gives the position of each variable among the arguments of a call.

        Values are kept for the roots and for the terms up to `reach` below them.
        """
        self._slots: dict[Any, int] = dict(inputs)
        self._inputs = max(inputs.values()) + 1
        self._constants: list[Any] = [None] * self._inputs
        self._steps: list[tuple[int, Callable[..., Any], list[int]]] = []
        self._filled: dict[int, list[Any]] = {}
        self.microseconds = self.overhead = 0.0
        """Estimates of the work for each example and for each call. A clock would make a seed's run vary."""
        for term in _operands_first(roots, inputs):
            self._slots[term] = self._compile(term)
        self._finished = self._last_uses(roots, reach)

    def __call__(self, inputs: Sequence[Batch]) -> Callable[[Any], Any]:
        """Returns the look-up of any of the terms' values."""
        size, slots = len(inputs[0]), self._slots
        if size not in self._filled:
            self._filled[size] = [_repeated(value, size) for value in self._constants]
        values = [*inputs, *self._filled[size][self._inputs :]]
        for (slot, function, operands), finished in zip(self._steps, self._finished, strict=True):
            values[slot] = function(*[values[i] for i in operands])
            for i in finished:  # The next step reuses the memory, while it is still in the cache.
                values[i] = None
        return lambda term: values[slots[term]]

    def _last_uses(self, roots: Sequence[Any], reach: int) -> list[set[int]]:
        """For each step, the slots that nothing reads after it."""
        kept = set(roots)
        for _ in range(reach):
            kept |= {x for term in kept for x in term.args if isinstance(x, Node)}
        wanted, found = {self._slots[term] for term in kept if term in self._slots}, []
        for *_, operands in reversed(self._steps):
            found.append(set(operands) - wanted)
            wanted.update(operands)
        return found[::-1]

    def varies(self, term: Any) -> bool:
        return self._constants[self._slots[term]] is None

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
        self._steps.append((slot := self._new(), record.on_floats, operands))
        self._add_work(term, arguments, factorises="M" in record.takes)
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

    def _add_work(self, term: Any, arguments: tuple[Any, ...], *, factorises: bool) -> None:
        entries = max(map(_entry_count, (term, *arguments)))
        if factorises and entries > 4:
            self.microseconds += entries * _PER_ENTRY.get((term.op, entries > 16), 0.08)
        else:
            self.microseconds += 0.002 * entries + 0.05 * (entries > 16)
        self.overhead += (100 if term.op == "spectral_radius" else 15) if factorises else 1 + len(arguments) / 2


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
