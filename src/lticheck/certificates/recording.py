"""Writing down a counterexample's inputs, expression graph and statements. Nothing is proved here."""

from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from lticheck.claims.example import Example
from lticheck.exact.comparison import Comparison, Junction, Outcome, Relation
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue
from lticheck.exact.rationals import rational
from lticheck.exact.real import TracedInt
from lticheck.verifier.counterexamples import FORMAT
from lticheck.verifier.operations import OPERATIONS

_LONGEST_DECIMAL = 1900
"""In bits. Python can be set to refuse decimal integers of over 640 digits."""
_ROLES = {"premise": "assumed", "branch": "a branch taken", "count": "a count"}


class Unsupported(Exception):
    """An expression holds something that the verifier does not know."""


def number_text(value: fmpq | Fraction) -> str:
    parts = [int(value.numerator)] if value.denominator == 1 else [int(value.numerator), int(value.denominator)]
    return "/".join(str(k) if k.bit_length() < _LONGEST_DECIMAL else hex(k) for k in parts)


def matrix_text(value: fmpq_mat) -> list[list[str]]:
    return [[number_text(entry) for entry in row] for row in value.tolist()]


class Record:
    """`data` is the certificate without its witnesses; `live[i]` is the lazy value behind node i."""

    def __init__(self, example: Example) -> None:
        self.data = blank(example)
        self.live: list[LazyValue] = []
        self._positions: dict[int, int] = {}
        self._seen: dict[str, int] = {}
        self._kept: list[LazyValue] = []
        for name, value in example.inputs.items():
            self._add_input(name, value.node if isinstance(value, TracedInt) else value)
        self.data["gaps"] += [f"the premises of {name}, drawn from {text}" for name, text in example.opaque.items()]
        self._state("conclusion", example.conclusion, False, "")
        if not self.data["conclusion"]:
            reason = "the claim returned a plain bool, which does not show how it was computed"
            self.data["conclusion"].append({"about": "", "unchecked": reason})
            self.data["gaps"] = [gap for gap in self.data["gaps"] if "plain bool" not in gap]
        for premise in example.premises:
            self._state("premises", premise.comparison, True, f"{premise.argument}: {premise.text}")
        for decision in example.decisions:
            comparison = decision.comparison if decision.truth else ~decision.comparison
            self._state(
                "premises" if decision.role == "premise" else "decisions", comparison, True, _ROLES[decision.role]
            )

    def _add_input(self, name: str, value: Any) -> None:
        exact = value.rational() if isinstance(value, LazyValue) and not value.has_float else None
        if exact is None or (isinstance(value, Matrix) and not value.shape[0]):
            short = isinstance(value, bool | str | None) or (isinstance(value, int) and abs(value) < 10**100)
            shown = f"{name} = {value!r}" if short else name
            self.data["notes"].append(f"{shown} is written out where the expressions use it")
        elif id(value) in self._positions:
            self.data["notes"].append(f"{name} is {list(self.data['inputs'])[self._positions[id(value)]]}")
        else:
            while name in self.data["inputs"]:
                name += "_"
            self.data["inputs"][name] = matrix_text(exact) if isinstance(value, Matrix) else number_text(exact)
            self._positions[id(value)] = len(self.live)
            self.live.append(value)

    def _state(self, section: str, comparison: Comparison, truth: bool, about: str) -> None:
        for part in _sufficient_parts(comparison, truth):
            if not isinstance(part, Relation):
                gap = f"a plain bool in the {section}"
                self.data["gaps"] += [gap] if gap not in self.data["gaps"] else []
                continue
            try:
                sides = {
                    "left": self._position(part.left),
                    "relation": part.symbol,
                    "right": self._position(part.right),
                }
            except Unsupported as reason:
                self.data[section].append({"about": about, "unchecked": str(reason)})
                continue
            if (key := f"{section} {sides}") not in self._seen:
                self._seen[key] = 0
                self.data[section].append({"about": about, **sides})

    def _position(self, top: LazyValue) -> int:
        waiting = [top]
        while waiting:
            node = waiting.pop()
            if id(node) in self._positions:
                continue
            operands = [arg.node if isinstance(arg, TracedInt) else arg for arg in node.args]
            if missing := [arg for arg in operands if isinstance(arg, LazyValue) and id(arg) not in self._positions]:
                waiting += [node, *reversed(missing)]
                continue
            entry = [node.op.name, *self._operands(node)]
            # Equal expressions share a node, so that the verifier sees them to be equal.
            self._positions[id(node)] = position = self._seen.setdefault(repr(entry), len(self.live))
            self._kept.append(node)  # Or its id could pass to another.
            if position == len(self.live):
                self.data["nodes"].append(entry)
                self.live.append(node)
        return self._positions[id(top)]

    def _operands(self, node: LazyValue) -> list[Any]:
        name, args = node.op.name, node.args
        if name not in OPERATIONS:
            raise Unsupported(f"the verifier does not know the operation {name}")
        if name == "constant":
            return [number_text(node.rational())]
        if name == "float":
            return [number_text(rational(arg)) for arg in args]
        if name == "matrix" and isinstance(node, Matrix):
            return [*map(int, node.shape), *map(number_text, node.exact().entries())]
        if any(isinstance(arg, int) and arg.bit_length() >= _LONGEST_DECIMAL for arg in args):
            raise Unsupported(f"an integer in {name} is too long")
        args = args[:2] if name == "staircase_basis" else args  # The verifier finds the pivots for itself.
        return list(map(self._operand, args))

    def _operand(self, value: Any) -> Any:
        if isinstance(value, TracedInt):
            return {"node": self._positions[id(value.node)]}
        return (
            self._positions[id(value)]
            if isinstance(value, LazyValue)
            else list(value)
            if isinstance(value, tuple)
            else value
        )


def blank(example: Example) -> dict[str, Any]:
    head = {"format": FORMAT, "claim": example.claim, "statement": example.statement}
    head |= {"formula": list(example.formula), "family": example.of_family, "inputs": {}}
    lists: dict[str, Any] = {key: [] for key in ("premises", "decisions", "conclusion", "gaps", "notes", "nodes")}
    return head | lists | {"digits": 40, "exact_bits": 4000, "witnesses": {}}


def _sufficient_parts(comparison: Comparison, truth: bool) -> list[Comparison]:
    """Relations and plain bools that all have this truth, and together give it to the comparison."""
    if not isinstance(comparison, Junction):
        return [comparison]
    if (comparison.kind == "and") == truth:
        return [leaf for part in comparison.parts for leaf in _sufficient_parts(part, truth)]
    wanted = Outcome.TRUE if truth else Outcome.FALSE
    relations_first = sorted(comparison.parts, key=lambda part: not part.relations())
    return _sufficient_parts(next(part for part in relations_first if part.outcome() is wanted), truth)
