"""Checking a counterexample, and saying what was checked."""

import re
from collections.abc import Iterable
from typing import Any

from .distance import distance
from .fields import NAME, field, matrix, number, quoted
from .limits import MOST_DIGITS, MOST_EXACT_BITS, Refused, Unproved, budget, contexts, require
from .matrices import Matrix
from .operations import OPERATIONS
from .reals import Interval, enclose, fit, length, sign, subtract, whole

FORMAT = 2
NOTATION = {"add": "{} + {}", "subtract": "{} - {}", "multiply": "{} * {}", "divide": "{} / {}", "negate": "-{}"}
NOTATION |= {"matrix_add": "{} + {}", "matrix_subtract": "{} - {}", "scale": "{} * {}", "matmul": "{} @ {}"}
NOTATION |= dict.fromkeys(("power", "integer_power", "matrix_power"), "{} ** {}")
NOTATION |= {"transpose": "{}'", "entry": "{}[{}, {}]", "select": "{}[{}, {}]", "E": "exp(1)"}
NOTATION |= {"rows": "{}.shape[0]", "columns": "{}.shape[1]"}
TRUE_FOR = {"<=": (-1, 0), "<": (-1,), "==": (0,), "!=": (-1, 1)}


def written(value: Any) -> str:
    """A number or a list of rows that has been read, with every digit that the file has."""
    return f"[{', '.join(map(written, value))}]" if type(value) is list else str(value)


def literal(name: str, args: list[Any]) -> str:
    if name != "matrix":
        return f"float({', '.join(args)})" if name == "float" else str(args[0])
    m, n, *entries = args
    require(len(entries) == m * n, "a matrix has the wrong number of entries", Refused)
    budget.spend(m + n)
    if m == n > 1 and all(x == ("0" if k % (n + 1) else "1") for k, x in enumerate(entries)):
        return f"eye({n})"
    return written([entries[i * n : (i + 1) * n] for i in range(m)]) if entries else f"zeros({m}, {n})"


def shown(x: Any) -> str:
    """A computed value: exact if it is short, and otherwise an interval."""
    budget.spend(5)
    if not isinstance(x, Interval):
        return str(x) if length(x) <= 256 else shown(enclose(x))
    down, up = contexts(12)
    return f"<{down.plus(x.low):g} .. {up.plus(x.high):g}>"


class Graph:
    """The expression graph. Each node is [operation, *operands], and refers to earlier nodes by position."""

    def __init__(self, certificate: Any) -> None:
        require(1 <= field(certificate, "format", int) <= FORMAT, f"this verifier reads formats 1 to {FORMAT}", Refused)
        digits, exact_bits = field(certificate, "digits", int), field(certificate, "exact_bits", int)
        require(20 <= digits <= MOST_DIGITS and 64 <= exact_bits <= MOST_EXACT_BITS, "a bad precision", Refused)
        budget.start(digits, exact_bits)
        self.witnesses = field(certificate, "witnesses", dict)
        self.nodes: list[tuple[str, list[tuple[str, Any]]]] = []
        self.kinds: list[str] = []
        self.texts: list[str] = []
        self.values: dict[int, Any] = {}
        self.same: dict[Any, Interval] = {}
        self.inputs: list[str] = []
        self.definitions: dict[int, str] = {}
        for name, given in field(certificate, "inputs", dict).items():
            require(re.fullmatch(NAME, name), f"a bad input name, {quoted(name)}", Refused)
            self.values[len(self.nodes)] = value = matrix(given) if type(given) is list else number(given)
            name = name.encode("ascii", "backslashreplace").decode()  # A Cyrillic A must not pass for a Latin one.
            self.inputs.append(f"{name} = {written(given)}")
            self.append("input", [], "M" if isinstance(value, Matrix) else "R", name)
        for node in field(certificate, "nodes", list):
            self.read(node)

    def append(self, name: str, operands: list[tuple[str, Any]], kind: str, text: str) -> None:
        budget.spend(20 + 2 * len(operands))
        if len(text) > 100:
            self.definitions[len(self.nodes)], text = text, f"#{len(self.nodes)}"
        self.nodes.append((name, operands))
        self.kinds.append(kind)
        self.texts.append(text)

    def read(self, node: Any) -> None:
        where = f"node {len(self.nodes)}"
        require(type(node) is list and node and type(node[0]) is str, f"{where} names no operation", Refused)
        require(node[0] in OPERATIONS, f"{where} has an unknown operation, {quoted(node[0], 40)}", Refused)
        name, *args = node
        codes, kind = OPERATIONS[name][0].replace("w", "").split(" ")
        codes = codes[:-2] + codes[-2] * (len(args) + 2 - len(codes)) if "*" in codes else codes
        require(len(codes) == len(args) and all(map(self.fits, codes, args)), f"{where} has bad operands", Refused)
        operands = [(code, number(arg) if code == "n" else arg) for code, arg in zip(codes, args, strict=True)]
        operands = [(code.upper(), x["node"]) if type(x) is dict else (code, x) for code, x in operands]
        texts = [self.texts[x] if code in "RMKZ" else str(x) for code, x in operands if code != "n"]
        if "n" in OPERATIONS[name][0]:
            require(all(code in "kn" for code, _ in operands), f"{where} has bad operands", Refused)
            text = literal(name, args)
        elif name in NOTATION:
            text = NOTATION[name].format(*(text if is_atom(text) else f"({text})" for text in texts))
        else:
            text = f"{name}({', '.join(texts)})"
        self.append(name, operands, kind, text)

    def fits(self, code: str, arg: Any) -> bool:
        if code == "l":
            return type(arg) is list and all(type(item) is int and self.fits("k", item) for item in arg)
        if code in "RM":
            return type(arg) is int and 0 <= arg < len(self.kinds) and self.kinds[arg] == code
        if code in "kz" and type(arg) is dict:
            return self.fits("R", arg.get("node"))
        return code == "n" or (type(arg) is int and length(arg) < 2000 and (code == "z" or arg >= 0))

    def below(self, tops: Iterable[int], known: Any = ()) -> list[int]:
        found, waiting = set(), list(tops)
        while waiting:
            if (i := waiting.pop()) not in found and i not in known:
                found.add(i)
                budget.spend(2 + len(self.nodes[i][1]))
                waiting += [x for code, x in self.nodes[i][1] if code in "RMKZ"]
        return sorted(found)

    def operands(self, i: int) -> list[Any]:
        found = [(code, self.values[x] if code in "RMKZ" else x) for code, x in self.nodes[i][1]]
        return [whole(x, 0) if code == "K" else whole(x) if code == "Z" else x for code, x in found]

    def compute(self, i: int) -> Any:
        codes, function = OPERATIONS[self.nodes[i][0]]
        try:
            value = function(*self.operands(i), *([self.witnesses.get(str(i))] if "w" in codes else []))
        except ArithmeticError as cause:
            raise Unproved(f"{self.texts[i]}: {cause if type(cause) is Unproved else 'out of range'}") from None
        if isinstance(value, Interval) and function is not distance and ("w" in codes or "M" not in codes):
            key = function, *((x.n, *x.entries()) if isinstance(x, Matrix) else x for x in self.operands(i))
            return self.same.setdefault(key, value)  # One function of the same operands gives one number.
        return value if isinstance(value, Matrix) else fit(value)

    def sides(self, statement: Any) -> tuple[int, int]:
        left, right = statement.get("left"), statement.get("right")
        good = self.fits("R", left) and self.fits("R", right) and field(statement, "relation", str) in TRUE_FOR
        require(good, "a statement does not compare two real nodes", Refused)
        return left, right

    def text(self, statement: Any) -> str:
        return f" {statement.get('relation')} ".join([self.texts[side] for side in self.sides(statement)])

    def truth(self, statement: Any) -> bool:
        left, right = self.sides(statement)
        for i in self.below((left, right), self.values):
            self.values[i] = self.compute(i)
        return sign(subtract(self.values[left], self.values[right])) in TRUE_FOR[statement["relation"]]


def is_atom(text: str) -> bool:
    """Whether the text has no operator outside its brackets."""
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]|<[^<>]*>", "", text)) != text:
        text = shorter
    return not re.search(r"[ /-]", text)


ONE_INSTANCE = " (one instance of a family only; the proof for the whole family is not in this file)"
SECTIONS = {"premises": "Premises, each true:", "decisions": "Decided on the way, each true:"}
SECTIONS |= {"conclusion": "The claim's conclusion, each alternative false:"}


def verify_counterexample(certificate: Any) -> tuple[int, list[str]]:
    """The exit status, and the lines that say what was and was not verified. Raises Refused."""
    graph = Graph(certificate)
    lines = [f"Quoted {key}: {quoted(field(certificate, key, str))}" for key in ("claim", "statement")]
    formula = field(certificate, "formula", list)[:10] if certificate["format"] > 1 else []
    lines += [f"Quoted formula: {quoted(line, 2000)}" for line in formula]
    lines += ["Inputs:", *(f"  {line}" for line in graph.inputs)] if graph.inputs else []
    require(field(certificate, "conclusion", list), "it has no conclusion", Refused)
    failed, skipped, used = 0, 0, list[int]()
    for section, title in SECTIONS.items():
        lines += [title] if field(certificate, section, list) else []
        for statement in certificate[section]:
            budget.spend(100)
            about = f"    {quoted(about)}" if (about := field(statement, "about", str)) else ""
            if "unchecked" in statement:
                text = f"{graph.text(statement)}{about}    " if "left" in statement else ""
                lines.append(f"  not checked: {text}{quoted(statement['unchecked'])}")
                used += graph.sides(statement) if text else ()
                skipped += 1
                continue
            left, right = graph.sides(statement)
            lines.append(f"  {graph.text(statement)}{about}")
            used += [left, right]
            try:
                holds = graph.truth(statement)
                require(holds != (section == "conclusion"), f"this is {str(holds).lower()}")
                if section == "conclusion":
                    x, y = graph.values[left], graph.values[right]
                    gap = subtract(x, y)
                    lines += [f"    left = {shown(x)}", f"    right = {shown(y)}", f"    left - right = {shown(gap)}"]
            except ArithmeticError as cause:
                lines.append(f"    FAILED: {cause}")
                failed += 1
    definitions = [f"  #{i} = {graph.definitions[i]}" for i in graph.below(used) if i in graph.definitions]
    lines += ["Where:", *definitions] if definitions else []
    gaps = [f"Not recorded, so not checked: {quoted(gap)}" for gap in field(certificate, "gaps", list)[:100]]
    notes = [f"Quoted note: {quoted(note)}" for note in field(certificate, "notes", list)[:100]]
    lines += [*gaps, *notes, "The verifier cannot know that these expressions are the author's claim: compare them."]
    if failed or skipped:
        verdict = f"FAILED: {failed} of the statements" if failed else f"INCOMPLETE: {skipped} not checked"
        return 1, [*lines, verdict]
    verdict = "VERIFIED IN PART: all that is recorded holds, but see what is not" if gaps else "VERIFIED"
    if certificate["format"] > 1 and field(certificate, "family", bool):
        verdict += ONE_INSTANCE
    return 0, [*lines, verdict]
