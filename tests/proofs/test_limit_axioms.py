"""The axioms that speak of a whole sequence, at sequences whose limits sympy knows."""

import operator
from itertools import product

import pytest
import sympy

from lticheck.verifier.proofs.axioms import AXIOMS

from .test_theory import INFINITE

K = sympy.Symbol("k", positive=True)
HALF = sympy.Rational(1, 2)
FROM_TWO_ON = range(2, 6)
SEQUENCES = [sympy.S(0), 1 + 1 / K, 1 / K, K, K + 1, -1 / K]
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
OPERATIONS |= {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
OPERATIONS |= {"negative": operator.neg, "log": sympy.log}


def meaning(term, values, indices=()):
    """Of the checker's own term. A quantifier is tried at a few integers, which settles it for these sequences."""
    op, args = term.op, term.args

    def of(part, *more):
        return meaning(part, values, (*more, *indices))

    match op:
        case "number":
            return sympy.Rational(str(args[0]))
        case "variable":
            return sympy.sympify(values[args[0]])
        case "bound":
            return indices[args[0]]
        case "apply":
            return of(args[0]).subs(K, of(args[1]))
        case "and":
            return bool(of(args[0]) and of(args[1]))
        case "or":
            return bool(of(args[0]) or of(args[1]))
        case "implies":
            return bool(not of(args[0]) or of(args[1]))
        case "forall":
            return all(of(args[0].args[-1], sympy.S(k)) for k in FROM_TWO_ON)
        case "sum":
            return sum((of(args[0].args[-1], sympy.S(k)) for k in range(of(args[1]), of(args[2]) + 1)), sympy.S(0))
        case "tends" | "diverges":
            limit = sympy.limit(of(args[0].args[-1], K), K, sympy.oo)
            return int(limit == (of(args[1]) if op == "tends" else sympy.oo))
    return OPERATIONS[op](*map(of, args))


def grid(**choices):
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


RATES = grid(b=[HALF, 1, 2], p=[-1, 0, HALF], q=[-1, 0, 1])
EXAMPLES = {
    "sum-of-zeros": grid(f=SEQUENCES[:3], a=[2], b=[1, 4]),
    "limit-constant": grid(c=[0, HALF]),
    "limit-sum": grid(f=SEQUENCES[1:4], g=SEQUENCES[1:3], a=[0, 1], b=[0, 1], c=[-2]),
    "limit-decay": RATES,
    "limit-growth": RATES,
    "limit-quotient": [
        x | {"g": (x["f"] - x["x"]) * x["h"]}
        for x in grid(f=SEQUENCES[1:3], h=SEQUENCES[1:3], x=[0, 1], a=[-1, 0, 1], b=[0, 1], n=[2])
    ],
    "limit-infinite": [
        x | {"f": x["g"] * x["u"] / x["h"]}
        for x in grid(g=[1 + 1 / K, 1 / K, sympy.S(-1)], h=[1 + 1 / K], u=[K, 1 / K], a=[-1, 0, 1], b=[1], n=[2])
    ],
}


@pytest.mark.parametrize("name", INFINITE)
def test_it_holds_and_its_premise_is_met(name):
    statement = AXIOMS[name].statement
    assert [values for values in EXAMPLES[name] if not meaning(statement, values)] == []
    if statement.op == "implies":
        premise, conclusion = statement.args
        assert any(meaning(premise, values) for values in EXAMPLES[name])
        assert not all(meaning(conclusion, values) for values in EXAMPLES[name])
