"""Each axiom of algebra, each definition and each axiom about blocks is true at examples, as the checker states it."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from lticheck import InputError, eye, matrix, real
from lticheck.errors import Undecided
from lticheck.exact.comparison import Outcome, as_comparison
from lticheck.exact.node import Undefined
from lticheck.proofs.instances import evaluable
from lticheck.proofs.translation import from_checker
from lticheck.reading.statement import Statement
from lticheck.terms.binding import rewrite
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.syntax import node, scalar
from lticheck.terms.tree import RECORDS, conjuncts
from lticheck.verifier.proofs.axioms import AXIOMS, SIGNATURES, axiom
from lticheck.verifier.proofs.terms import make
from lticheck.verifier.proofs.unfolding import Unfolder

SCHEMAS = [f"{kind}-{count}" for kind, count in product(("partition", "side-by-side", "stacked"), (2, 3))]
SCHEMAS += [f"{kind}-{size}" for kind, size in product(("entries", "listed", "entry"), ("1x1", "1x2", "3x2"))]
SCHEMAS += [f"determinant-{n}x{n}" for n in range(1, 5)]
INFINITE = [name for name in AXIOMS if name.startswith("limit-")] + ["sum-of-zeros"]
"""No evaluation settles a limit or a premise about all integers. `test_limit_axioms.py` has these."""
NAMES = [name for name, law in AXIOMS.items() if "says" not in law.entry and name not in INFINITE] + SCHEMAS
REALS = [0, 1, -1, 2, Fraction(1, 2), Fraction(-1, 2)]


def drawn(parameters, random, fixed=()):
    """Half of the square matrices are definite or stable, so that premises are met."""
    values = dict(fixed)
    for x in map(from_checker, parameters):
        if x.args[1] == "matrix":
            m, n = (values.setdefault(size, random.randint(1, 2)) for size in x.args[2:])
            X = matrix([random.choices(REALS, k=n) for _ in range(m)])
            gram, one = X @ X.T, eye(m)
            options = {
                "A": [X / 8, -gram - one],
                "Q": [gram + one],
                "R": [gram + one],
                "S": [X / 8],
                "X": [X, gram],
                "D": [X, 0 * X],
            }
            values[x] = random.choice(options.get(x.args[0], [X])) if m == n else random.choice([X / 8, 0 * X])
        elif x.args[1] == "function":
            values[x] = lambda k: k**3 + 2 * k + 1
        else:
            values[x] = random.randint(-1, 3) if x.args[1] == "integer" else real(random.choice(REALS))
    return values


def outcome(formula, values):
    """None where it is undefined. Two sides that no precision tells apart count as equal."""
    with suppress(Undefined, Undecided, InputError, ZeroDivisionError):
        return as_comparison(evaluate(formula, values)).outcome(patient=False) is not Outcome.FALSE
    return None


def outcomes(formula, values):
    """Of each part whose premises are met."""
    for part in conjuncts(formula):
        if part.op != "implies":
            yield part, outcome(part, values)
        elif outcome(part.args[0], values):
            yield from outcomes(part.args[1], values)


def conclusions(formula):
    return {x for part in conjuncts(formula) for x in (conclusions(part.args[1]) if part.op == "implies" else [part])}


@pytest.mark.parametrize("name", NAMES)
def test_an_axiom_holds_and_each_part_is_met(name):
    law, random, held = axiom(name), Random(0), set()
    statement = evaluable(Statement({}, [], [], from_checker(law.statement)), cut_off=True).conclusion
    sizes = [int(x) for x in name.rpartition("-")[2].split("x")] if name[-2:-1] == "x" else []
    fixed = list(zip(map(from_checker, law.parameters[0].shape), sizes, strict=False)) if sizes else []
    assert is_evaluable(statement)
    for attempt in range(2000):
        for part, holds in outcomes(statement, values := drawn(law.parameters, random, fixed)):
            assert holds is not False, (part, values)
            held |= {part} if holds else set()
        if held == conclusions(statement) and attempt >= 40:
            return
    pytest.fail(f"no example met {conclusions(statement) - held}")


def with_zeros_outside(root):
    """A definition may multiply an entry outside its matrix by 0, and lticheck evaluates no such entry."""

    def guarded(x, _):
        return node("cases", RECORDS["element"].domain(*x.args), x, scalar(0)) if x.op == "element" else None

    return rewrite(root, guarded)


@pytest.mark.parametrize("op", [op for op, x in SIGNATURES.items() if x.definition and op in RECORDS])
def test_a_definition_agrees_with_the_function_that_lticheck_evaluates(op):
    parameters, random, compared = SIGNATURES[op].parameters, Random(0), 0
    x, y = (parameters[-2:] * 2)[:2]
    operands = [make("<", x, y) if p.sort == "formula" else p for p in parameters]
    term = make(op, *operands)
    mine, its = (
        from_checker(term),
        evaluable(Statement({}, [], [], with_zeros_outside(from_checker(Unfolder()(term))))).conclusion,
    )
    for _ in range(100):
        ends = zip(map(from_checker, parameters[1:]), (0, 1, random.randint(0, 1), 2), strict=False)
        values = drawn([p for p in parameters if p.sort != "formula"], random) | dict(ends if op == "slice" else ())
        if (needs := SIGNATURES[op].needs) and not outcome(from_checker(needs), values):
            continue
        if term.sort == "formula":
            found = outcome(mine, values), outcome(its, values)
            same = None if None in found else found[0] == found[1]
        else:
            same = outcome(mine == its, values)
        assert same is not False, values
        compared += bool(same)
    assert compared >= 3


def test_the_checker_knows_each_function_that_a_general_formula_can_hold():
    translated = {"float", "entry", "select", "from_one", "assemble", "forall"}
    assert RECORDS.keys() - SIGNATURES.keys() - translated == {"staircase_basis", "unit_columns"}


@pytest.mark.parametrize("op", [op for op, record in RECORDS.items() if record.domain and op in SIGNATURES])
def test_the_checker_needs_at_least_what_an_evaluation_does(op):
    """The search has its own note of each domain, to steer by."""
    signature, random, inside = SIGNATURES[op], Random(0), 0
    numbers = [x for x in signature.parameters if "->" not in x.sort]
    wanted = RECORDS[op].domain(*map(from_checker, signature.parameters))
    for _ in range(150):
        values = drawn(numbers, random)
        if not signature.needs or outcome(from_checker(signature.needs), values):
            assert wanted is True or outcome(wanted, values) is not False, values
            inside += 1
    assert inside
