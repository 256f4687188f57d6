"""Random terms, random derivations and edited certificates. Whatever the checker accepts is true at examples.

The judge is a model of its own, in which every function is total and a matrix has entries outside it too.
"""

import copy
import json
import operator
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from lticheck import claim, eye, psd_leq, trace, verifier
from lticheck.strategies import integers, matrices, reals
from lticheck.verifier.proofs.axioms import AXIOMS
from lticheck.verifier.proofs.certificates import check
from lticheck.verifier.proofs.parsing import declared, parse
from lticheck.verifier.proofs.printing import declaration, text
from lticheck.verifier.proofs.rules import TAKES, Rules, Sequent
from lticheck.verifier.proofs.terms import NUMBERS, bind, make, number, subterms

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in (1, 2))]
VARIABLES = declared("x, y, k: integer, n: integer, m: integer, f: function, X: n x n, Y: n x m, Z: m x n")
PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul, "negative": operator.neg, "abs": abs}
PLAIN |= {"<=": operator.le, "<": operator.lt, "==": operator.eq, "!=": operator.ne, "maximum": max, "minimum": min}


class Unknown(Exception):
    """The model cannot tell, since it looks at only some values of a quantifier, or knows no such function."""


class Model:
    """A matrix is its rows, its columns and a function of two integers."""

    def __init__(self, seed):
        self.seed, self.value = seed, cache(self._value)

    def any(self, *key, choices=(-1, 0, 0, 1, 1, 2, Fraction(1, 2))):
        return Random(repr((self.seed, *(str(x) for x in key)))).choice(choices)

    def truth(self, formula):
        with suppress(Unknown):
            return self.value(formula, ())
        return None

    def _value(self, term, bound):
        op, args = term.op, term.args
        if op == "number":
            return args[0]
        if op == "bound":
            return bound[args[0]]
        if op == "lambda":
            return lambda x: self.value(args[1], (x, *bound))
        if op in ("and", "or", "implies"):
            first = self.value(args[0], bound)
            return op != "and" if first == (op == "or") else self.value(args[1], bound)
        if op == "forall":
            if args[0].args[0] != "function" and not all(map(self.value(args[0], bound), range(-2, 4))):
                return False
            raise Unknown
        if op == "variable":
            if term.shape:
                return *(self.value(x, ()) for x in term.shape), lambda i, j: self.any(declaration(term), i, j)
            if term.sort == "function":
                return lambda *at: self.any(args[0], *at)
            return self.any(args[0], choices=(-1, 0, 1, 1, 2, 2, 3)) if term.sort == "integer" else self.any(args[0])
        x = [self.value(arg, bound) if not isinstance(arg, str) else arg for arg in args]
        return PLAIN[op](*x) if op in PLAIN else self._operation(op, *x)

    def _operation(self, op, *x):
        match op, *x:
            case "/", a, b:
                return a * (Fraction(1) / b if b else 7)
            case "**", a, b if b % 1 == 0 and abs(b) < 9:
                return (Fraction(a) if b >= 0 else self._operation("/", 1, a)) ** abs(int(b))
            case "indicator", p:
                return int(p)
            case "apply", f, *at:
                return f(*at)
            case "sum", f, a, b if b - a < 30:
                return sum(map(f, range(int(a), int(b) + 1)))
            case "call", name, (m, n, X):
                return self.any(name, m, n, *(X(*at) for at in inside(m, n)))
            case "element", (_, _, X), i, j:
                return X(i, j)
            case "trace", (m, _, X):
                return sum(X(i, i) for i, _ in inside(m, 1))
            case "eye", n:
                return n, n, lambda i, j: int(i == j)
            case "zeros", m, n:
                return m, n, lambda i, j: 0
            case "transpose", (m, n, X):
                return n, m, lambda i, j: X(j, i)
            case "scale", (m, n, X), c:
                return m, n, lambda i, j: c * X(i, j)
            case "matrix_add" | "matrix_subtract", (m, n, X), (_, _, Y):
                return m, n, lambda i, j: X(i, j) + (Y(i, j) if op == "matrix_add" else -Y(i, j))
            case "matmul", (m, n, X), (_, p, Y):
                return m, p, cache(lambda i, j: sum(X(i, l) * Y(l, j) for l, _ in inside(n, 1)))
            case "hstack", (m, n, X), (_, p, Y):
                return m, n + p, lambda i, j: (1 <= j <= n) * X(i, j) + (1 <= j - n <= p) * Y(i, j - n)
            case "matrix_equal", (m, n, X), (_, _, Y):
                return all(X(*at) == Y(*at) for at in inside(m, n))
            case "psd_leq", (m, n, X), (p, q, Y) if m == n == p == q:
                rows = product((-1, 0, 1, 2), repeat=max(int(n), 0)) if n <= 3 else ()
                if any(sum(v[i - 1] * v[j - 1] * (Y(i, j) - X(i, j)) for i, j in inside(n, n)) < 0 for v in rows):
                    return False
        raise Unknown


def inside(m, n):
    if max(m, n) > 12:
        raise Unknown
    return product(range(1, int(m) + 1), range(1, int(n) + 1))


MODELS = [Model(seed) for seed in range(12)]


def assert_true(assumptions, statement):
    """Returns whether some example met the assumptions."""
    met = [model for model in MODELS if all(model.truth(x) for x in assumptions)]
    for model in met:
        assert model.truth(statement) is not False, ([*map(text, assumptions)], text(statement))
    return bool(met)


SIGNATURES = {"+": "RR", "-": "RR", "*": "RR", "/": "RR", "abs": "R", "maximum": "RR", "**": "RI", "indicator": "F"}
SIGNATURES |= {"trace": "M", "element": "MII", "eye": "I", "transpose": "M", "scale": "MR", "matrix_add": "MM"}
SIGNATURES |= {"matrix_subtract": "MM", "matmul": "MM", "hstack": "MM", "call": "M", "apply": "I", "sum": "RII"}
SIGNATURES |= {"<=": "RR", "<": "RR", "==": "RR", "!=": "RR", "matrix_equal": "MM", "and": "FF", "or": "FF"}
KINDS = {"R": NUMBERS, "I": ("integer",), "M": ("matrix",), "F": ("formula",)}


def random_terms(random, count):
    """Small ones, with no regard for whether their sizes fit."""
    terms = [*VARIABLES, *map(number, (0, 1, 2, -1)), make("<", VARIABLES[0], VARIABLES[1])]
    while len(terms) < count:
        op = random.choice([*SIGNATURES, "matmul", "transpose", "call", "eye"])
        args = [pick(random, [x for x in terms if x.sort in KINDS[kind]]) for kind in SIGNATURES[op]]
        with suppress(verifier.Refused):
            first = {"call": ["g"], "apply": [VARIABLES[5]]}.get(op, [])
            made = make(op, bind(VARIABLES[2], args[0]), *args[1:]) if op == "sum" else make(op, *first, *args)
            terms += [made] * (made not in terms and len(list(subterms(made))) < 16)
    return terms


def pick(random, items):
    return items[int(len(items) * random.random() ** 2)]


@pytest.mark.parametrize("seed", SEEDS)
def test_terms_that_the_checker_identifies_are_equal(seed):
    rules, alike, compared = Rules(), defaultdict(list), 0
    for term in (x for x in random_terms(Random(seed), 2500) if x.sort != "function"):
        unfolded = rules.unfolded(term)
        if term.sort == "formula":
            assert_true([term], unfolded), assert_true([unfolded], term)
        else:
            alike[rules.algebra.key(term)].append(term)
            if not term.shape and not any(x.op == "entries" for x in subterms(unfolded)):
                assert_true([], make("==", term, unfolded))
    for first, *others in alike.values():
        for other in others:
            compared += assert_true([], make("matrix_equal" if first.shape else "==", first, other))
            outside = [make("element", X, number(0), number(2)) for X in (first, other) if X.shape]
            if outside and rules.algebra.key(outside[0]) == rules.algebra.key(outside[1]):
                assert_true([], make("==", *outside))
    assert compared > 100


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_derivation_is_true(seed):
    random, rules, used = Random(seed), Rules(), defaultdict(int)
    terms = random_terms(random, 150)
    formulas, others = ([x for x in terms if (x.sort == "formula") == side] for side in (True, False))
    laws = [x.statement for name, x in AXIOMS.items() if name.startswith(("indicator", "sum", "modulus", "quotient"))]
    laws += [parse(law, VARIABLES) for law in ("trace(X) == sum(i -> X[i, i], 1, n)", "Y @ eye(m) == Y")]
    steps = [Sequent(frozenset(), law) for law in reversed(laws)]
    for _ in range(20_000):
        rule = random.choice([*TAKES, *["witness"] * 6, "congruence"])
        pattern = {"instantiate": "SVT", "witness": "SSFT", "congruence": "SF", "cut": "SS", "enclosure": "F"}
        kinds = pattern.get(rule, TAKES[rule].replace("[VT]", "T"))
        parents = [pick(random, steps) for _ in range(kinds.count("S"))]
        operands = [random.choice({"F": formulas, "V": VARIABLES, "T": others}[kind]) for kind in kinds.strip("S")]
        with suppress(verifier.Unproved, verifier.Refused):
            parents = likelier_parents(random, rules, rule, parents, steps)
            operands = likelier(random, rule, parents, operands, terms)
            if (step := rules.apply(rule, parents, operands)) not in steps and len(step.assumptions) < 4:
                used[rule] += assert_true(step.assumptions, step.statement)
                steps += [step] * (len(list(subterms(step.statement))) < 40)
    assert {rule for rule in TAKES if used[rule] < 3} <= {"enclosure"}, used


def likelier_parents(random, rules, rule, parents, steps):
    k = VARIABLES[2]
    if rule == "cases":
        alike = [x for x in steps[-300:] if x.statement is parents[1].statement] or [parents[1]]
        return [random.choice([x for x in steps[-300:] if x.statement.op == "or"] or steps), parents[1], alike[-1]]
    if rule == "induction":
        base, step = (rules.apply("instantiate", parents[:1], [k, x]) for x in (number(0), make("+", k, number(1))))
        return [base, Sequent(step.assumptions | {parents[0].statement}, step.statement)]
    return parents


def likelier(random, rule, parents, operands, terms):
    """Operands of the kind that the rule might accept, rightly or not."""
    shown = parents[0].statement if parents else None
    if rule == "instantiate":
        return [operands[0], random.choice([x for x in terms if x.sort == operands[0].sort])]
    if rule == "witness" and shown.op in ("<=", "<") and random.random() < 0.3:
        return [make("<=", make("+", shown.args[0], number(1)), shown.args[1]), number(0)]
    if rule == "witness" and operands[0].op in ("<=", "<", "==", "!=") and shown.op in ("<=", "<", "==", "!="):
        weighted = make("*", make("-", *shown.args[::-1]), operands[1] if random.random() < 0.5 else number(1))
        return [operands[0], make("+", weighted, make("-", *operands[0].args))]
    if rule == "either":
        return [make("or", *random.sample([shown, operands[0]], 2))]
    if rule == "unfold":
        return [Rules().unfolded(shown)]
    if rule == "induction":
        assumed = sorted(parents[1].assumptions, key=text)
        return [random.choice(assumed), VARIABLES[2], number(0)]
    if rule == "congruence" and shown.op in ("==", "matrix_equal"):
        outer = random.choice([x for x in terms if shown.args[0] in x.args and x.sort != "formula"] or terms[:1])
        changed = make(outer.op, *(shown.args[1] if x is shown.args[0] else x for x in outer.args))
        return [make("matrix_equal" if outer.shape else "==", outer, changed)]
    return operands


def edited(random, certificate):
    changed = copy.deepcopy(certificate)
    for _ in range(random.randint(1, 2)):
        part = random.choice(["terms", "terms", "terms", "proof", "premises", "conclusion"])
        if part == "conclusion":
            changed[part] = random.randrange(len(changed["terms"]))
        elif part == "premises":
            changed[part] = changed[part][:: random.choice([2, -2])]
        else:
            row = random.choice(changed[part])
            row = random.choice([row, *(x for x in row if isinstance(x, list) and x)])
            place, other = random.randrange(len(row)), random.choice(changed[part])
            odd = random.choice([None, "x", [], 1.5, -1, 10**9, "<", "real", "integer", "0", "2", "-1/2"])
            near = row[place] + random.choice([-2, -1, 1]) if isinstance(row[place], int) else other[0]
            row[place] = near if random.random() < 0.6 else odd
    return changed


def bernoulli(d, n, x):
    return d.qed(by=d.induction(d.target, on=n, step=lambda so_far: [(1 + x) * so_far, d.have(n * x**2 >= 0)]))


PAIR = {"A": matrices(), "B": lambda A: matrices(len(A))}
PROVED = [
    claim("bernoulli", n=integers(0, search_to=9), x=reals(-1))(lambda n, x: 1 + n * x <= (1 + x) ** n).proof(
        bernoulli
    ),
    claim("mean", x=reals(1, 2), y=reals(0))(lambda x, y: 2 * y <= x + abs(y) * y / x).proof(lambda d: d.qed()),
    claim("young", **PAIR)(lambda A, B: psd_leq(A @ B.T + B @ A.T, A @ A.T + B @ B.T)).proof(lambda d: d.qed()),
    claim("shift", **PAIR)(lambda A, B: trace(A @ B + eye(len(A))) >= 1 + trace(B @ A)).proof(lambda d: d.qed()),
]


@pytest.mark.parametrize("proved", PROVED, ids=lambda proved: proved.id)
def test_an_edited_certificate_is_refused_or_still_true(proved):
    good, random = json.loads(json.dumps(proved.prove(proved.new_proof()).certificate)), Random(0)
    outcomes = defaultdict(int)
    for _ in range(1000):
        try:
            checked = check(edited(random, good))
        except (verifier.Unproved, verifier.Refused) as cause:
            outcomes[type(cause)] += 1
        else:
            assert_true(checked.premises, checked.conclusion)
    assert min(outcomes[verifier.Unproved], outcomes[verifier.Refused]) > 50
