"""Random programs mean in a claim what they mean in plain Python, on fractions and on NumPy's arrays."""

import re
import runpy
import warnings
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import strategies as st

from lticheck import InputError, real
from lticheck.exact.trace import Trace, current_trace
from lticheck.reading.arrays import Array
from lticheck.reading.arrays.drawn import as_received
from lticheck.reading.hooks import callee
from lticheck.reading.statement import read
from lticheck.search.draw.arguments import made_exact
from lticheck.strategies import reals
from lticheck.terms.evaluation import evaluate

PRELUDE = """
import functools, itertools, math, operator
import numpy as np
from fractions import Fraction
RATE = 1 - 0.875
step = 0.5
EARLY = 1 + step
step = 0.25
WEIGHTS = [1, 2, 0.5]
TABLE = {0.1: 3, 2: 5, "gain": 0.25}
SETTINGS = {"gain": 0.75}
def blend(a, b=0.25, *rest, scale=2):
    return (a + b * scale) + sum(rest)
class Counter:
    def __init__(self, value):
        self.value = value
    def bump(self, by):
        self.value = self.value * 2 + by
        return self.value
"""
PURE = [
    "(N + N)", "(N - N)", "(N * N)", "(-N)", "abs(N)", "(N * ONE / (N * 0 + 3))", "(N ** 2)", "max(N, N)",
    "min([N, N, N])", "(N if P else N)", "sum(N + i for i in range(K))", "sum([N * i for i in range(K)])",
    "sum(i * j for i in range(2) for j in (N, N))", "max(N - i for i in range(K + 1))", "blend(N)",
    "blend(N, N, N, scale=3)", "(lambda t, u=N: t * u)(N)", "[N, N][1]", "WEIGHTS[-1]", "SETTINGS['gain']",
    "{'a': N, 2: N}[2]", "sum(a * b for a, b in zip(WEIGHTS, (N, N)))", "math.prod([N, N])", "(P + N)",
    "functools.reduce(operator.sub, [N, N, N])", "sum(map(abs, (N, N)))", "(K // 2)", "(K % 3)", "math.floor(N)",
    "math.comb(K + 1, 2)", "np.square(N)", "np.abs(N)", "np.maximum(N, N)",
    "[f() for f in [lambda: i for i in range(3)]][0]", "sum(i for i in range(4) if i != 2)",
]  # fmt: skip
IMPURE = [
    "c.bump(N)", "sum(c.bump(i) for i in range(K))", "len([c.bump(1) for _ in range(K)])", "(c.bump(1) if P else 0)",
    "c.value", "(P and c.bump(1) > 0)", "sum(g)", "next(g, 7)", "len({K, 2, K})", "sum({K: 1, 3: -1}.values())",
    "TABLE.get(N, 0)", "TABLE[0.1]", "(xs.append(N) or len(xs))", "sorted([N, N, N])[1]", "[P, P].count(True)",
    "(N, N)[P]", "{True: N, False: N}[P]", "(K in [1, 3])", "((P, P) == (True, False))", "max(N, N, key=abs)",
    "isinstance(K, int)", "xs[-1]", "sum(z * 1 for z in pairs)",
]  # fmt: skip
TRUTHS = [
    "(N <= N)",
    "(N < N)",
    "(K == 2)",
    "(not P)",
    "(P and P)",
    "(P or P)",
    "(0 <= N < N)",
    "all(N > i for i in range(K))",
]
STATEMENTS = [
    "y = N",
    "y += N",
    "y, x = x, N",
    "for m in (1, 2):\n        y = y * m + N",
    "if RATE < 1:\n        y = N",
]
IMPURE_STATEMENTS = [
    "for m in range(K):\n        y = y + N", "if P:\n        y = N", "xs[0] = N", "ys = xs\n    ys += [N]",
    "c.value = N", "y = (w := N) * w",
    "try:\n        y = ONE / (K - 2)\n    except ZeroDivisionError:\n        y = N",
    "match P:\n        case True:\n            y = N",
]  # fmt: skip
STATE = ["c = Counter(1)", "xs = [x]", "g = (i for i in range(k))", "pairs = map(abs, [x, 1])"]
LEAVES = {
    "N": ["x", "y", "k", "2", "0.1", "1.5", "RATE", "EARLY"],
    "P": ["(x < y)", "(k > 2)", "(x <= 0.1)"],
    "K": ["k", "3", "(k + 1)"],
}


def expanded(template, random, choices, depth):
    def part(hole):
        kind = hole[0]
        if kind == "K" or not depth or random.random() < 0.3:
            return random.choice(LEAVES[kind])
        return expanded(random.choice(choices[kind]), random, choices, depth - 1)

    return re.sub(r"\b[NPK]\b", part, template)


def program(random, is_pure):
    choices = {"N": PURE if is_pure else PURE + IMPURE * 2, "P": TRUTHS}
    steps = random.choices(STATEMENTS + IMPURE_STATEMENTS * (not is_pure), k=random.randint(0, 2))
    lines = [expanded(line, random, choices, 2) for line in [*steps, "left = start + N + N", "right = start + N"]]
    return "\n    ".join(["(x, k):", "start, y = x, 1 - x", *STATE * (not is_pure), *lines, "return left <= right"])


def loaded(path, text):
    path.write_text(text)
    return runpy.run_path(str(path))


def traced(function, *arguments):
    token = current_trace.set(trace := Trace(in_body=True))
    try:
        return function(*arguments), trace
    finally:
        current_trace.reset(token)


def fraction(value):
    exact = real(value).rational()
    return Fraction(int(exact.p), int(exact.q))


@pytest.mark.parametrize("seed", range(4))
def test_a_formula_and_a_body_have_the_values_of_plain_python(seed, tmp_path):
    random = Random(seed)
    programs = [program(random, is_pure=number % 2) for number in range(120)]
    text = PRELUDE + "".join(f"def f{number}{code}\n" for number, code in enumerate(programs))
    typed = loaded(tmp_path / "typed.py", text.replace("ONE", "1"))
    text = re.sub(r"\d+\.\d+", r"Fraction('\g<0>')", text).replace("ONE", "Fraction(1)")
    plain = loaded(tmp_path / "plain.py", text.replace("left <= right", "left, right"))
    formulas = 0
    for number, code in enumerate(programs):
        body, statement = typed[f"f{number}"], None
        try:
            statement = read(body, {"x": reals(), "k": st.integers(0, 9)})
            formulas += 1
        except InputError:
            pass
        for k in (0, 2, random.randint(1, 9)):
            x = Fraction(random.randint(-20, 20), 10)
            expected = list(plain[f"f{number}"](x, k))
            comparison, trace = traced(callee(body), real(x), k)
            assert not trace.numerical and not trace.unsure, code
            assert [fraction(comparison.left), fraction(comparison.right)] == expected, (code, x, k)
            if statement:
                values = statement.values({"x": real(x), "k": k})
                assert [fraction(evaluate(side, values)) for side in statement.conclusion.args] == expected, (
                    code,
                    x,
                    k,
                )
    assert 40 <= formulas <= 60  # Most programs without state have one, and none with state does.


ON_ARRAYS = [
    "(X + X)", "(X - X)", "(X * X)", "(X / (abs(X) + 1))", "(X @ X)", "(X ** 2)", "(X + 1)", "(0.5 * X)", "(2 - X)",
    "(-X)", "abs(X)", "X.T", "X.dot(X)", "X[0]", "X[-1, 0]", "X[:, 1]", "X[::-1]", "X[None]", "X[..., :1]",
    "X[[0, 1], [1, 0]]", "X[X > 0]", "X[I]", "X[1][0]", "X.sum()", "X.sum(axis=0)", "X.max()", "X.min(axis=-1)",
    "X.mean()", "np.mean(X, axis=0, keepdims=True)", "X.prod()", "X.cumsum()", "np.diag(X)", "np.trace(X)",
    "np.outer(X, X)", "np.kron(X, X)", "np.inner(X, X)", "np.triu(X)", "X.reshape(-1)", "X.reshape(2, 1)",
    "X.flatten()", "X.copy()", "np.hstack([X, X])", "np.vstack((X, X))", "np.block([[X, X]])", "np.array([X, X])",
    "np.asarray(X)", "np.where(X > X, X, 0)", "np.maximum(X, 0.25)", "np.clip(X, -1, 1)", "np.sign(X)", "np.sort(X)",
    "np.argmax(X)", "np.diff(X)", "(X <= X)", "(X != X)", "((X > 0) & (X < 1))", "(~(np.asarray(X) >= 0))",
    "np.all(X <= 1)", "(X == X).any()", "np.any(X > 0, axis=0)", "np.count_nonzero(X)", "np.allclose(X, X)",
    "np.array_equal(X, X)", "np.sqrt(abs(X))", "np.exp(X / 64)", "(X // 2)", "(X % 2)", "np.linalg.norm(X)",
    "np.linalg.norm(X, 1)", "np.linalg.norm(X, np.inf)", "np.linalg.det(X)", "np.linalg.matrix_power(X, 3)",
    "np.linalg.solve(A.T @ A + UNIT, X)", "np.einsum('ij,j->i', X, X)", "X.real", "X.imag", "X.conj()", "(1j * X)",
    "X.astype(int)", "X.astype(float)", "sum(X)", "len(X)", "np.zeros_like(X)", "(X @ UNIT)", "np.cross(X, X)",
    "np.median(X)", "X.std()", "np.round(X)",
]  # fmt: skip
CHANGES = [
    "pass", "A[0, 0] = X", "A += X", "v = A[0]; v *= 2", "A.T[1] = X", "A[A < 0] = 0", "np.fill_diagonal(A, 3)",
    "x.sort()", "I[0] = 0.5", "C = A; C -= 1", "C = A.copy(); C[0] = 9", "np.add(x, 1, out=x)", "x[:] = [1, 0.5]",
    "A[0, 1] += 1",
]  # fmt: skip
ARRAY_NAMES = ["A", "A", "A", "B", "x", "x", "y", "I", "Z", "M", "T"]


def array_expression(template, random, depth):
    def part(_):
        leaf = not depth or random.random() < 0.45
        return random.choice(ARRAY_NAMES) if leaf else array_expression(random.choice(ON_ARRAYS), random, depth - 1)

    return re.sub(r"\bX\b", part, template)


def drawn_arrays(random):
    """Quarters, so that NumPy's own arithmetic does not round."""

    def quarters(*shape):
        return np.array([random.randint(-8, 8) / 4 for _ in range(np.prod(shape))]).reshape(shape)

    arrays = {"A": quarters(2, 2), "B": quarters(2, 2), "x": quarters(2), "y": quarters(2, 1), "T": quarters(2, 2, 2)}
    return arrays | {"I": np.array([1, 0]), "Z": quarters(2, 2) + 1j * quarters(2, 2), "M": quarters(2, 2) > 0}


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_array_has_numpys_meaning(seed, tmp_path):
    random = Random(seed)
    programs = [
        "; ".join(array_expression(line, random, 2) for line in (random.choice(CHANGES), f"return {last}, A, x, I"))
        for last in ON_ARRAYS * 3
    ]
    text = "import numpy as np\nUNIT = np.eye(2)\n"
    text += "".join(f"def f{number}(A, B, x, y, T, I, Z, M):\n    {code}\n" for number, code in enumerate(programs))
    functions, compared, exact = loaded(tmp_path / "arrays.py", text), 0, 0
    for number, code in enumerate(programs):
        arrays = drawn_arrays(random)
        received = [as_received(made_exact(X, (), computed=False)) for X in arrays.values()]
        try:
            with warnings.catch_warnings(action="error"):
                expected = functions[f"f{number}"](*arrays.values())
        except Exception:
            continue
        results, trace = traced(callee(functions[f"f{number}"]), *received)
        compared, exact = compared + 1, exact + (not trace.numerical)
        for result, wanted in zip(results, expected, strict=True):
            result = np.asarray(result if isinstance(result, np.ndarray | np.generic) else Array.of(result))
            assert result.shape == np.shape(wanted), code
            assert np.allclose(result, wanted, rtol=1e-12, atol=1e-12), (code, arrays)
    assert compared > 100 and exact > 0.5 * compared
