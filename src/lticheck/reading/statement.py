"""A claim as one formula: its variables, what its strategies promise, its premises and its conclusion."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hypothesis import assume
from hypothesis.strategies import SearchStrategy

from lticheck.errors import InputError
from lticheck.exact.comparison import Outcome
from lticheck.exact.trace import Trace, current_trace
from lticheck.quantities.complex import Complex
from lticheck.quantities.matrices import eye
from lticheck.quantities.system import System, parts_of
from lticheck.quantities.widening import widened
from lticheck.reading.calls import StrategyCall
from lticheck.reading.interpreter import Interpreter
from lticheck.reading.numbers import Reading, current_reading
from lticheck.strategies.matrix_space import matrix_premises
from lticheck.strategies.plain_numbers import number_range
from lticheck.strategies.plant_space import gain_premises, inputs, plant_premises
from lticheck.strategies.real_space import number_premises
from lticheck.strategies.space import Space
from lticheck.strategies.special_matrices import complex_premises, definite_premises, stable_premises
from lticheck.strategies.system_space import system_premises
from lticheck.terms.evaluation import Evaluator, is_evaluable, joined
from lticheck.terms.language import all_of, implies
from lticheck.terms.syntax import Formula, MatrixTerm, Term, formula, variable
from lticheck.terms.tree import conjuncts

Source = SearchStrategy[Any] | Callable[..., SearchStrategy[Any]]
_DEEPEST = 150
_BOUNDS = {"low", "high", "exclude_low", "exclude_high"}
_SQUARE = {"definite_matrices": definite_premises, "stable_matrices": stable_premises}


@dataclass(frozen=True)
class Statement:
    symbols: dict[str, Any]
    """For each argument, a variable or a system of them."""
    ranges: list[Formula]
    """What the strategies promise. Drawing an example guarantees these, so they are not evaluated."""
    premises: list[Formula]
    conclusion: Formula
    names: dict[Any, str] = field(default_factory=dict)
    """Abbreviations, for print."""
    constants: tuple[Term, ...] = ()
    """In an asymptotic statement: positive numbers that may be chosen before the arguments."""

    @property
    def assumptions(self) -> list[Formula]:
        return [part for statement in (*self.ranges, *self.premises) for part in conjuncts(statement)]

    @property
    def testable(self) -> list[Formula]:
        """The parts of the conclusion that an example can decide."""
        return list(filter(is_evaluable, conjuncts(self.conclusion))) if all(map(is_evaluable, self.premises)) else []

    def bindings(self, arguments: Mapping[str, Any]) -> Iterator[tuple[Any, Any]]:
        """Each variable and each size with what the arguments make of it."""
        for name, symbol in self.symbols.items():
            value = arguments[name]
            for part, mine in (parts_of(symbol) or {"": symbol}).items():
                given = getattr(value, part) if part else value
                yield mine, given
                if isinstance(mine, MatrixTerm):
                    yield from zip((mine.rows, mine.columns), given.shape, strict=True)

    def values(self, arguments: Mapping[str, Any]) -> dict[Any, Any]:
        return dict(reversed([pair for pair in self.bindings(arguments) if pair[0].op == "variable"]))

    def evaluator(self) -> Callable[..., Any]:
        """A claim's body that evaluates this formula."""
        whole = is_evaluable(self.conclusion)
        parts = [self.conclusion] if whole else self.testable

        def evaluate(**arguments: Any) -> Any:
            evaluator = Evaluator(self.values(arguments))
            for premise in self.premises:
                assume(evaluator.value(premise))
            return joined("and", map(evaluator.value, parts))

        return evaluate


def needs(source: Source) -> list[str]:
    """The parameters that have no default. Those of a dependent strategy are earlier arguments."""
    parameters = () if isinstance(source, SearchStrategy) else inspect.signature(source).parameters.values()
    return [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]


def read(
    body: Callable[..., Any],
    sources: Mapping[str, Source],
    constants: tuple[Term, ...] = (),
    conclude: Callable[[Any], Formula] = formula,
) -> Statement:
    """The general formula, in which `conclude` makes the conclusion from what the body returns.

    Raises InputError, with the line, if the body uses anything that `understood` does not list, if it loops or branches
    on its arguments, or if a strategy is opaque.
    """
    symbols: dict[str, Any] = {}
    ranges: list[Formula] = []
    with _reading() as (interpreter, premises):
        for name, source in sources.items():
            if not isinstance(source, SearchStrategy):
                source = interpreter.call(source, **{need: symbols[need] for need in needs(source)})
            symbols[name], promised = _symbol(name, source)
            ranges += [formula(promise) for promise in promised if promise is not True]
        result = interpreter.call(body, **symbols, **{constant.args[0]: constant for constant in constants})
    statement = Statement(symbols, ranges, premises, conclude(result), interpreter.names, constants)
    whole = all_of(*statement.premises, statement.conclusion)
    if strangers := whole.free.difference(statement.values(symbols), constants):
        raise InputError(f"{min(map(str, strangers))} is not an argument of the claim")
    if whole.depth > _DEEPEST:
        raise InputError("the formula is nested too deeply")
    return statement


def read_at(body: Callable[..., Any], symbols: Mapping[str, Any]) -> Formula:
    """The formula of a body that has no strategies, as a fact's has not. What it assumes becomes its premises."""
    with _reading() as (interpreter, premises):
        conclusion = formula(interpreter.call(body, **symbols))
    return implies(all_of(*premises), conclusion) if premises else conclusion


@contextmanager
def _reading() -> Iterator[tuple[Interpreter, list[Formula]]]:
    """A branch on constants, or a rank of one, leaves no mark in the formula. So each has to be beyond doubt."""
    premises: list[Formula] = []
    trace = Trace(in_body=True)
    tokens = current_reading.set(Reading(premises)), current_trace.set(trace)
    try:
        yield Interpreter(), premises
    finally:
        current_reading.reset(tokens[0])
        current_trace.reset(tokens[1])
    if trace.numerical or trace.unsure:
        raise InputError(trace.unsure or f"{trace.numerical} computes in floats")
    for decision in trace.decisions:
        if widened(decision.comparison).outcome() is not (Outcome.TRUE if decision.truth else Outcome.FALSE):
            raise InputError("a branch or a count depends on the last bits of a float")


def _symbol(name: str, strategy: Any) -> tuple[Any, list[Any]]:
    """A symbol for what the strategy draws, and all that is promised of it."""
    if isinstance(strategy, Space | StrategyCall):
        kind, options = strategy.name, strategy.options
    elif found := number_range(strategy):
        kind, options = {"integer": "integers", "real": "reals"}[found[0]], found[1]
    else:
        kind, options = "", {}
    promised: list[Any] = []

    def size(label: str, allowed: Any) -> Any:
        if not isinstance(allowed, tuple | list | None):
            promised.append(allowed >= 1)
            return allowed
        return limited(variable(label, "integer"), allowed or (1,))

    def limited(size: Any, allowed: Any) -> Any:
        ends = allowed if isinstance(allowed, tuple | list) else (allowed, allowed)
        promised.extend(premise for _, premise in number_premises(size, *ends))
        return size

    if kind in ("integers", "reals", "floats"):
        symbol = variable(name, "integer" if kind == "integers" else "real")
        premises = number_premises(symbol, **{key: options[key] for key in options.keys() & _BOUNDS})
    elif kind in ("matrices", "perturbations", "complex_matrices"):
        rows = size(f"{name}.shape[0]", options["system"].n if "system" in options else options.get("rows"))
        if (columns := options.get("columns")) is None:
            shape = rows, rows
        elif any(map(options.get, ("symmetric", "semidefinite", "hermitian"))):
            shape = rows, rows if columns is rows else limited(rows, columns)
        else:
            shape = rows, size(f"{name}.shape[1]", columns)
        if kind == "complex_matrices":
            symbol = Complex(*(variable(f"{name}.{part}", "matrix", *shape) for part in ("real", "imag")))
            premises = complex_premises(symbol, **options)
        else:
            premises = matrix_premises(symbol := variable(name, "matrix", *shape), **options)
    elif kind == "systems":
        n, r = (size(f"{name}.{part}", options.get(part)) for part in "nr")
        symbol = System(variable(f"{name}.A", "matrix", n, n), variable(f"{name}.H", "matrix", n, r))
        premises = system_premises(symbol, **options)
    elif kind in _SQUARE:
        symbol = variable(name, "matrix", n := size(f"{name}.shape[0]", options.get("n")), n)
        premises = _SQUARE[kind](symbol, **options)
    elif kind == "plants":
        n, m, p = (size(f"{name}.{part}", options.get(part)) for part in "nmp")
        A, B, C = (variable(f"{name}.{X}", "matrix", *shape) for X, *shape in (("A", n, n), ("B", n, m), ("C", p, n)))
        premises = plant_premises(symbol := System(A, eye(n), B, C), **options)
    elif kind == "stabilizing_gains":
        symbol = variable(name, "matrix", *inputs(options["system"]).shape[::-1])
        premises = gain_premises(symbol, **options)
    else:
        raise InputError(f"the premises of {name} are hidden in its strategy")
    return symbol, [*promised, *(premise for _, premise in premises)]
