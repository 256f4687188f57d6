"""Checking an automatic proof."""

import operator
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, permutations
from itertools import product as all_pairs
from typing import Any

from .counterexamples import FORMAT, NOTATION, TRUE_FOR
from .fields import NAME, field, number, quoted
from .limits import MOST_EXACT_BITS, Refused, Unproved, budget, require
from .reals import ONE, ZERO, length, sign

ANY_SIGN, NOT_NEGATIVE, POSITIVE, NULL = (frozenset(signs) for signs in ((-1, 0, 1), (0, 1), (1,), (0,)))
SIGNS = {"<=": NOT_NEGATIVE, "<": POSITIVE, "==": NULL, "!=": ANY_SIGN - NULL}
SIGNS |= {"psd_leq": NOT_NEGATIVE, "matrix_equal": NULL}


class Poly:
    """A number, or a matrix of some shape: a sum of monomials, each sorted scalar atoms and a word in matrices.

    The letter (atom, 1) is the transpose of (atom, 0). The empty word is 1 or an identity.
    """

    def __init__(self, terms: Iterable[tuple[Any, Fraction]], shape: Any = None) -> None:
        total: dict[Any, Fraction] = {}
        for monomial, weight in terms:
            budget.spend(1 + (len(monomial[0]) + len(monomial[1])) // 8 + length(weight) ** 2 // 500_000)
            total[monomial] = total[monomial] + weight if monomial in total else weight
        self.terms, self.shape = {monomial: weight for monomial, weight in total.items() if weight}, shape
        self.key = frozenset(self.terms.items()), shape and (shape[0].key, shape[1].key)

    def __add__(self, other: Any) -> "Poly":
        require(self.key[1] == poly(other).key[1], "sizes do not fit")
        return Poly([*self.terms.items(), *poly(other).terms.items()], self.shape)

    def __mul__(self, other: Any) -> "Poly":
        require(not (self.shape and (other := poly(other)).shape), "sizes do not fit")
        return self.product(poly(other), self.shape or poly(other).shape)

    def __matmul__(self, other: "Poly") -> "Poly":
        require(self.columns.key == other.rows.key, "sizes do not fit")
        return self.product(other, (self.rows, other.columns))

    def product(self, other: "Poly", shape: Any) -> "Poly":
        pairs = ((x, y) for x in self.terms.items() for y in other.terms.items())
        return Poly((((tuple(sorted(s + t)), v + w), a * b) for ((s, v), a), ((t, w), b) in pairs), shape)

    def __sub__(self, other: Any) -> "Poly":
        return self + poly(other) * -1

    @property
    def rows(self) -> "Poly":
        require(self.shape, "a number stands for a matrix")
        return self.shape[0]  # type: ignore[no-any-return]

    @property
    def columns(self) -> "Poly":
        return self.T.rows

    @property
    def T(self) -> "Poly":
        return Poly((((s, reversed_word(w)), c) for (s, w), c in self.terms.items()), self.shape and self.shape[::-1])

    def constant(self) -> Any:
        return None if self.shape or self.terms.keys() - {((), ())} else self.terms.get(((), ()), ZERO)


def poly(x: Any) -> Poly:
    return x if isinstance(x, Poly) else Poly([(((), ()), Fraction(x))])


def reversed_word(word: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple((atom, 1 - turned) for atom, turned in reversed(word))


def identity(n: Any) -> Poly:
    require(not poly(n).shape, "a matrix stands for a size")
    return Poly(poly(1).terms.items(), (poly(n), poly(n)))


def below(x: Any, y: Any, relation: str = "<=") -> tuple[Poly, frozenset[int]]:
    """A fact: the signs that y - x may have. For a matrix they are its quadratic form's, and NULL makes it zero."""
    return poly(y) - x, SIGNS[relation]


def equal(x: Any, y: Any) -> tuple[Poly, frozenset[int]]:
    return below(x, y, "==")


def semidefinite(X: Poly) -> tuple[Poly, frozenset[int]]:
    return below(X * 0, X)


class ProofCheck:
    """Replays laws and witnesses. A law is a list of rules, each some premises followed by what they imply."""

    def __init__(self, certificate: Any) -> None:
        budget.start(40, MOST_EXACT_BITS)
        self.atoms: dict[Any, int] = {}
        self.known: dict[Any, frozenset[int]] = {}
        self.rules: list[Any] = []
        self.nodes: list[Any] = []
        self.values: list[Any] = []
        for node in field(certificate, "terms", list):
            require(type(node) is list and node and type(node[0]) is str, "a term names no operation", Refused)
            first = {"number": len(node), "variable": 3}.get(node[0], 1)
            self.nodes.append((node[0], self.places(node[first:]), node[1:first]))
            self.values.append(self.value(node[0], [self.values[i] for i in node[first:]], *node[1:first]))

    def places(self, items: list[Any]) -> list[int]:
        budget.spend(10 + len(items))
        require(all(type(i) is int and 0 <= i < len(self.values) for i in items), "a bad reference", Refused)
        return items

    def atom(self, *key: Any, shape: Any = None) -> Poly:
        name = self.atoms.setdefault(tuple(x.key if isinstance(x, Poly) else x for x in key), len(self.atoms))
        return Poly([(((), ((name, 0),)) if shape else ((name,), ()), ONE)], shape)

    def of(self, op: str, *x: Any) -> Poly:
        return self.value(op, list(map(poly, x)))  # type: ignore[no-any-return]

    def value(self, op: str, x: list[Any], *labels: Any) -> Any:
        """A formula has no value of its own."""
        if op in (*SIGNS, "and", "or"):
            require(len(x) == 2 and all((y is None) == (op in ("and", "or")) for y in x), f"a bad {op}", Refused)
            require(op in ("and", "or") or bool((x[1] - x[0]).shape) == op[0].isalpha(), f"a bad {op}", Refused)
            return None
        require(op in TERM_OPERANDS, f"an unknown operation, {quoted(op, 40)}", Refused)
        kinds = "".join("?" if y is None else "M" if y.shape else "R" for y in x)
        require(re.fullmatch(TERM_OPERANDS[op], kinds), f"{op} has bad operands", Refused)
        if op in ("det", "inv", "trace", "eig_min", "eig_max", "spectral_radius", "matrix_power"):
            require(x[0].rows.key == x[0].columns.key, "sizes do not fit")
        if op in ARITHMETIC:
            return ARITHMETIC[op](*x)
        match op:
            case "number":
                require(len(labels) == 1 and type(value := number(labels[0])) is Fraction, "a bad number", Refused)
                return poly(value)
            case "variable":
                good = len(labels) == 2 and labels[1] in (("matrix",) if x else ("real", "integer"))
                require(good and type(labels[0]) is str and re.fullmatch(NAME, labels[0]), "a bad variable", Refused)
                require((op, labels[0]) not in self.atoms, f"two variables are called {quoted(labels[0])}", Refused)
                return self.atom(op, labels[0], shape=tuple(x) or None)
            case "/":
                return x[0] * (1 / divisor if (divisor := x[1].constant()) else self.atom(op, x[1]))
            case "**" | "matrix_power" if (k := x[1].constant()) is not None and k.denominator == 1 and abs(k) <= 32:
                require(k >= 0 or op == "**", "a negative power of a matrix")
                factors = [x[0] if k >= 0 else self.of("/", 1, x[0])] * abs(int(k))
                return (
                    reduce(operator.mul, factors, poly(1))
                    if op == "**"
                    else reduce(operator.matmul, factors, identity(x[0].rows))
                )
            case "abs" if x[0].constant() is not None:
                return poly(abs(x[0].constant()))
            case "trace":
                parts = (Poly([((s, ()), c)]) * self.trace(word, x[0].rows) for (s, word), c in x[0].terms.items())
                return Poly(term for part in parts for term in part.terms.items())
            case "element" if all(y.constant() == 1 for y in (*x[0].shape, *x[1:])):
                return self.of("trace", x[0])
        return self.atom(op, *x, shape=self.shape(op, x))

    def trace(self, word: tuple[Any, ...], size: Poly) -> Poly:
        budget.spend(len(word) ** 2 // 8)
        if word:
            return self.atom("trace", min(w[i:] + w[:i] for w in (word, reversed_word(word)) for i in range(len(w))))
        return size if (size.constant() or 0) > 0 else self.atom("trace", size)

    def shape(self, op: str, x: list[Poly]) -> Any:
        if op in ("hstack", "vstack", "embedded"):
            return self.blocks(op, x).shape
        if op == "injection":
            require(x[0].constant() in range(len(x) - 1), "no such block")
            return reduce(operator.add, x[1:]), x[1 + int(x[0].constant())]
        return x[0].T.shape if op in ("inv", "pinv", "matrix_power") else None

    def injections(self, *sizes: Any) -> list[Poly]:
        return [self.of("injection", k, *sizes) for k in range(len(sizes))] if len(sizes) > 1 else [identity(sizes[0])]

    def units(self, size: Poly) -> list[Poly]:
        require(size.constant() in range(1, 5), "only a small matrix of fixed size has entries")
        return self.injections(*[1] * int(size.constant()))

    def blocks(self, op: str, x: list[Poly]) -> Poly:
        grid = [x] if op == "hstack" else [[X] for X in x] if op == "vstack" else [[x[0], x[1] * -1], [x[1], x[0]]]
        lefts, rights = self.injections(*(row[0].rows for row in grid)), self.injections(*(X.columns for X in grid[0]))
        parts = (E @ X @ F.T for E, row in zip(lefts, grid, strict=True) for F, X in zip(rights, row, strict=True))
        return reduce(operator.add, parts)

    def definition(self, op: str, R: Poly, x: list[Poly]) -> list[Any]:
        of, X = self.of, x[0] if x else R
        match op:
            case "/":
                return [(below(0, x[1], "!="), equal(R * x[1], X))]
            case "sqrt":
                return [(below(0, X), fact) for fact in (equal(R * R, X), below(0, R))]
            case "abs":
                signs = [(below(0, X), equal(R, X)), (below(X, 0), equal(R, X * -1))]
                return [(equal(R * R, X * X),), (below(X, R),), (below(X * -1, R),), *signs]
            case "maximum" | "minimum":
                return [
                    (equal((R - X) * (R - x[1]), 0),),
                    *(((below(y, R) if op == "maximum" else below(R, y)),) for y in x),
                ]
            case "trace" if X.key == identity(X.rows).key:
                return [(below(0, X.rows), equal(R, X.rows))]
            case "inv":
                return [(below(0, of("det", X), "!="), equal(Y, identity(X.rows))) for Y in (R @ X, X @ R)]
            case "pinv":
                pairs = (X @ R @ X, X), (R @ X @ R, R), ((X @ R).T, X @ R), ((R @ X).T, R @ X)
                return [(equal(*pair),) for pair in pairs]
            case "norm":
                facts = [below(0, R), *(below(Y @ Y.T, identity(Y.rows) * R * R) for Y in (X, X.T))]
                if X.rows.key == X.columns.key:
                    facts += [below(X * sign, identity(X.rows) * R) for sign in (1, -1)]
                unit = [(below(1, X.rows), equal(R, 1))] if X.key == identity(X.rows).key else []
                return [*((fact,) for fact in facts), (equal(X, X * 0), equal(R, 0)), *unit]
            case "frobenius_norm":
                return [(equal(R * R, of("trace", X.T @ X)),), (below(0, R),)]
            case "sigma_min":
                bounds = [(below(Y.rows, Y.columns), below(identity(Y.rows) * R * R, Y @ Y.T)) for Y in (X, X.T)]
                return [(below(0, R),), *bounds]
            case "eig_min":
                return [(below(identity(X.rows) * R, X),)]
            case "eig_max":
                return [(equal(R, of("eig_min", X * -1) * -1),)]
            case "spectral_radius":
                return [(below(0, R),), (below(R, of("norm", X)),)]
            case "hstack" | "vstack" | "embedded":
                return [(*(below(0, size) for Y in x for size in Y.shape), equal(R, self.blocks(op, x)))]
            case "injection":
                parts = [of(op, k, *x[1:]) for k in range(len(x) - 1)]
                facts = [equal(R.T @ E, identity(R.columns) if E.key == R.key else R.T @ E * 0) for E in parts]
                facts += [equal(reduce(operator.add, (E @ E.T for E in parts)), identity(R.rows))]
                return [(*(below(0, size) for size in x[1:]), fact) for fact in facts]
            case "variable":
                places = all_pairs(enumerate(self.units(R.rows), 1), enumerate(self.units(R.columns), 1))
                return [
                    (equal(R, reduce(operator.add, (e @ f.T * of("element", R, i, j) for (i, e), (j, f) in places))),)
                ]
            case "element":
                places = all_pairs(enumerate(self.units(X.rows), 1), enumerate(self.units(X.columns), 1))
                return [
                    (equal(i, x[1]), equal(j, x[2]), equal(R, of("trace", e.T @ X @ f))) for (i, e), (j, f) in places
                ]
            case "det":
                terms = [
                    reduce(operator.mul, (of("element", X, i + 1, j + 1) for i, j in enumerate(order)))
                    * (-1) ** sum(i > j for i, j in combinations(order, 2))
                    for order in permutations(range(len(self.units(X.rows))))
                ]
                return [(equal(R, reduce(operator.add, terms)),)]
        raise Refused(f"no definition of {quoted(op, 40)} is known")

    def law(self, name: str, x: list[Poly]) -> list[Any]:
        of, norm = self.of, partial(self.of, "norm")
        subject: Any = name, "".join("M" if y.shape else "R" for y in x), *x
        match subject:
            case "norm-triangle", "MM", X, Y:
                return [(below(norm(X + Y), norm(X) + norm(Y)),)]
            case "norm-product", "MM", X, Y:
                return [(below(norm(X @ Y), norm(X) * norm(Y)),)]
            case "norm-scaled", "RM", c, X:
                return [(equal(norm(X * c), of("abs", c) * norm(X)),), (equal(norm(X.T), norm(X)),)]
            case "norm-least", "MRR", X, c, b:
                return [(below(X.T @ X * c, identity(X.columns) * b), below(c * norm(X) * norm(X), b))]
            case "norm-symmetric", "MR", X, b:
                return [(equal(X, X.T), *(below(X * s, identity(X.rows) * b) for s in (1, -1)), below(norm(X), b))]
            case "norm-of-row", "M", X:
                return [(equal(X.rows, 1), equal(norm(X) * norm(X), of("trace", X @ X.T)))]
            case "eigenvalue-greatest", "MR", X, b:
                return [(below(identity(X.rows) * b, X), below(b, of("eig_min", X)))]
            case "singular-value-greatest", "MR", X, b:
                least = of("sigma_min", X)
                return [(below(identity(Y.rows) * b, Y @ Y.T), below(b, least * least)) for Y in (X, X.T)]
            case "singular-value-weyl", "MM", X, Y:
                return [(below(of("sigma_min", X), of("sigma_min", Y) + norm(X - Y)),)]
            case "definite-invertible", "M", X:
                least = of("sigma_min", X)
                return [
                    (below(of("eig_min", X + X.T), least * 2),),
                    (below(0, least, "<"), below(0, of("det", X), "!=")),
                ]
            case "semidefinite-spectrum", "M", X:
                both, definite = (equal(X, X.T), semidefinite(X)), below(0, of("eig_min", X), "<")
                return [
                    (*both, below(X, identity(X.rows) * of("trace", X))),
                    (*both, below(0, of("det", X), "!="), definite),
                ]
            case "trace-of-product", "MM", X, Y:
                return [(equal(X, X.T), semidefinite(X), semidefinite(Y), below(0, of("trace", X @ Y)))]
            case "right-inverse", "MM", X, Y:
                return [(equal(X @ Y, identity(X.rows)), below(0, of("det", X), "!="))]
        raise Refused(f"no law {quoted(name, 40)} of these operands is known")

    def signs(self, value: Poly) -> frozenset[int]:
        if not value.terms or value.constant() is not None:
            return frozenset({sign(value.constant() or ZERO)}) & self.known.get(value.key, ANY_SIGN)
        return self.known.get(value.key, ANY_SIGN)

    def learn(self, value: Poly, signs: frozenset[int]) -> None:
        self.known[value.key] = self.signs(value) & signs
        if not value.shape or signs == NULL:
            self.known[(value * -1).key] = self.signs(value * -1) & frozenset(-s for s in signs)

    def fact(self, i: int) -> tuple[Poly, frozenset[int]]:
        op, parts, _ = self.nodes[i]
        require(op in SIGNS, "a step does not show a comparison", Refused)
        return self.values[parts[1]] - self.values[parts[0]], SIGNS[op]

    def holds(self, i: int) -> bool:
        budget.spend(5)
        op, parts, _ = self.nodes[i]
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, parts))
        return self.signs(self.fact(i)[0]) <= self.fact(i)[1]

    def visible(self, top: int) -> frozenset[int]:
        """The signs that can be read off from how a term is built."""
        inside, found = {top}, dict[int, frozenset[int]]()
        budget.spend(top // 8)
        for i in range(top, -1, -1):
            inside.update(self.nodes[i][1] if i in inside else ())
        for i in sorted(inside):
            (op, parts, _), signs = self.nodes[i], ANY_SIGN
            pairs = list(all_pairs(*(found[k] for k in parts))) if len(parts) == 2 else []
            if op in ("+", "matrix_add") and all(x * y >= 0 for x, y in pairs):
                signs = frozenset(x or y for x, y in pairs)
            elif op in ("*", "scale"):
                signs = frozenset(x * y for x, y in pairs if x == y or parts[0] != parts[1])
            elif op in ("transpose", "trace", "eye"):
                signs = NOT_NEGATIVE if op == "eye" else found[parts[0]]
            elif op == "matmul" and NULL in (found[parts[0]], found[parts[1]]):
                signs = NULL
            elif op == "matmul" and (left := self.nodes[parts[0]])[0] == op:
                signs = found[left[1][1]] if self.values[left[1][0]].key == self.values[parts[1]].T.key else signs
            given = self.signs(self.values[i])  # A quadratic form that vanishes does not make a matrix zero.
            found[i] = (
                signs & given if not self.values[i].shape or NULL in (signs, given) or given == ANY_SIGN else given
            )
        return found[top]

    def witness(self, goal: int, term: int) -> None:
        (gap, signs), value, before = self.fact(goal), self.values[term], dict(self.known)
        budget.spend(len(before) // 8)
        if gap.shape:
            rest = gap - value
            require(
                self.visible(term) <= signs and not (rest if signs == NULL else rest + rest.T).terms, "a wrong witness"
            )
        else:
            self.learn(gap, ANY_SIGN - signs)
            require(self.visible(term) <= POSITIVE and value.key == poly(0).key, "a wrong witness")
        self.known = before
        self.learn(gap, signs)

    def step(self, step: Any) -> None:
        require(type(step) is list and len(step) > 1 and type(step[0]) is str, "a step names no rule", Refused)
        name, places = step[0], self.places(step[1:])
        x = [self.values[i] for i in places]
        require(None not in x[name == "witness" :], "a formula stands for a term", Refused)
        op, operands = self.nodes[places[0]][0], [self.values[i] for i in self.nodes[places[0]][1]]
        if name == "witness" and len(x) == 2:
            self.witness(*places)
        elif name == "definition":
            self.rules += self.definition(op, x[0], operands)
        elif (
            name == "congruence" and len(x) == 2 and op == self.nodes[places[1]][0] and op not in ("variable", "number")
        ):
            others = [self.values[i] for i in self.nodes[places[1]][1]]
            require(len(others) == len(operands), "a bad congruence", Refused)
            self.rules.append((*map(equal, operands, others), equal(*x)))
        else:
            sizes = [below(1, size) for y in x for size in y.shape or ()]
            self.rules += [(*sizes, *rule) for rule in self.law(name, x)]
        while ready := [rule for rule in self.rules if all(self.signs(gap) <= signs for gap, signs in rule[:-1])]:
            self.rules = [rule for rule in self.rules if rule not in ready]
            for rule in ready:
                self.learn(*rule[-1])
        budget.spend(len(self.rules))

    def text(self, i: int, outermost: bool = True) -> str:
        budget.spend(200)
        op, parts, labels = self.nodes[i]
        if labels:
            text = str(labels[0].encode("ascii", "backslashreplace").decode())
            return text if outermost or op == "variable" or text.isdigit() else f"({text})"
        texts = [self.text(k, op not in PROOF_NOTATION) for k in parts]
        if op not in PROOF_NOTATION:
            return f"{op}({', '.join(texts)})"
        return ("{}" if outermost or op == "transpose" else "({})").format(PROOF_NOTATION[op].format(*texts))


ARITHMETIC: dict[str, Any] = {"+": operator.add, "-": operator.sub, "*": operator.mul, "negative": lambda x: x * -1}
ARITHMETIC |= {"matrix_add": operator.add, "matrix_subtract": operator.sub, "scale": operator.mul, "eye": identity}
ARITHMETIC |= {"matmul": operator.matmul, "transpose": lambda X: X.T, "zeros": lambda *shape: Poly([], shape)}
TERM_OPERANDS = dict.fromkeys(("+", "-", "*", "/", "**", "maximum", "minimum", "zeros"), "RR")
TERM_OPERANDS |= dict.fromkeys(("negative", "sqrt", "abs", "eye"), "R") | {"number": "", "variable": "(RR)?"}
TERM_OPERANDS |= dict.fromkeys(("matrix_add", "matrix_subtract", "matmul", "embedded"), "MM")
TERM_OPERANDS |= dict.fromkeys(("transpose", "trace", "det", "inv", "pinv", "norm", "sigma_min", "rank"), "M")
TERM_OPERANDS |= dict.fromkeys(("eig_min", "eig_max", "spectral_radius", "frobenius_norm"), "M") | {"element": "MRR"}
TERM_OPERANDS |= {"scale": "MR", "matrix_power": "MR", "injection": "R{3,17}", "hstack": "M{2,16}", "vstack": "M{2,16}"}
PROOF_NOTATION = {op: f"{{}} {op} {{}}" for op in ("+", "-", "*", "/", "**", "and", "or", *TRUE_FOR)}
PROOF_NOTATION |= {op: NOTATION[op] for op in ("matrix_add", "matrix_subtract", "scale", "matmul", "matrix_power")}
PROOF_NOTATION |= {"transpose": "{}'", "negative": "-{}", "matrix_equal": "{} == {}"}


def verify_proof(certificate: Any) -> tuple[int, list[str]]:
    require(field(certificate, "format", int) == FORMAT, f"this verifier reads proofs of format {FORMAT}", Refused)
    lines = [f"Quoted {key}: {quoted(field(certificate, key, str))}" for key in ("claim", "statement")]
    try:
        check = ProofCheck(certificate)
        *premises, goal = check.places([*field(certificate, "premises", list), field(certificate, "conclusion", int)])
        lines.append("For all:")
        for i, (op, shape, labels) in enumerate(check.nodes):
            size = " x ".join(map(check.text, shape)) if op == "variable" else ""
            lines += (
                [f"  {check.text(i)}: {size} real matrix" if size else f"  {check.text(i)}: {labels[1]}"]
                if op == "variable"
                else []
            )
        lines += ["With:", *(f"  {check.text(i)}" for i in premises)] * bool(premises)
        lines += ["It holds, wherever it is defined, that:", f"  {check.text(goal)}"]
        lines.append("The semidefinite order and eigenvalues are those of a matrix's symmetric part.")
        for i in premises:
            check.learn(*check.fact(i))
        for step in field(certificate, "proof", list):
            check.step(step)
        require(check.holds(goal), "the steps do not reach the conclusion")
    except Unproved as cause:
        return 1, [*lines, f"FAILED: {cause}"]
    except RecursionError:
        raise Refused("it is nested too deeply") from None
    return 0, [*lines, "The verifier cannot know that this is the author's claim: compare them.", "VERIFIED (a proof)"]
