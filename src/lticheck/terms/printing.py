"""Terms and formulas as LaTeX, and as text that reads like Python."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import chain, count
from typing import Any

from lticheck.exact.latex import bmatrix, decimal
from lticheck.terms.tree import ATOM, RECORDS, Node, Record, finite_range, record_of

GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|[xX]i|[pP]i|rho|[sS]igma|tau|[pP]hi"
    "|chi|[pP]si|[oO]mega"
)
SHAPE = re.compile(r"(.*)\.shape\[(.)\]")
_LARGE_OPERATORS = {"sum": r"\sum", "matrix_sum": r"\sum", "least": r"\min", "greatest": r"\max"}
_LARGE_OPERATORS |= {"finite_product": r"\prod"}
_LONGEST_BITS = 2000
Bound = tuple[str, ...]


def size_name(name: str) -> str:
    """`X.shape[0]` is n_X, and `X.shape[1]` is m_X."""
    return SHAPE.sub(lambda size: f"{'nm'[int(size[2])]}_{size[1]}", name)


def latex_name(name: str) -> str:
    """rho becomes \\rho, A2 becomes A_{2}, S.A becomes A, and A.shape[0] becomes n_{A}."""
    name = size_name(name.removeprefix("S."))
    name = re.sub(r"[^\w']", "", re.sub(r"(\w+)\.(\w+)", r"\2_\1", name).replace("[", "_"))
    name = "".join(map(ascii_letter, "lambda" if name == "lam" else name))
    stem, index, primes = re.fullmatch(r"(.[^_]*?)(_.*?|\d*)('*)", name or "x").groups()  # type: ignore[union-attr]
    stem = rf"\{stem}" if GREEK.fullmatch(stem) else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    index = index.replace("_", "")
    return rf"\hat{{{stem}}}{primes}" if index == "hat" else f"{stem}_{{{index}}}{primes}" if index else stem + primes


def ascii_letter(letter: str) -> str:
    """A Greek letter's name, unless it looks like a Latin one. Any other shows its code."""
    if letter.isascii():
        return letter
    *script, word = unicodedata.name(letter, "?").replace("LAMDA", "LAMBDA").split()
    word = word.lower() if letter.islower() else word.title()
    return word if script[:1] == ["GREEK"] and GREEK.fullmatch(word) else f"u{ord(letter):04X}"


def _parameter(value: Any) -> str:
    """A run of indices is a slice."""
    if not isinstance(value, tuple):
        return str(value)
    start = value[0] if value and isinstance(value[0], int) else 0
    return f"{start}:{start + len(value)}" if value == tuple(range(start, start + len(value))) else str(list(value))


class Printer:
    """`names` abbreviates subterms. No two different things get the same label."""

    at_least = ">="

    def __init__(self, *, latex: bool, names: Mapping[Any, str] | None = None) -> None:
        self.latex, self._names = latex, dict(names or {})
        self._labels: dict[Node, str] = {}
        self._letters: set[str] = set()
        """The forms printed so far. A constant's, such as e or I, is then no longer free as a name."""

    def show(self, item: Any, at_least: int = 0, bound: Bound = ()) -> str:
        item = self._unwrapped(item)
        if item.op == "variable" or item in self._names:
            return self._label(item)
        strength, shown = self._form(item, bound)
        if strength >= at_least:
            return shown
        return rf"\left({shown}\right)" if self.latex else f"({shown})"

    def defined(self) -> dict[Node, str]:
        """The definitions of the abbreviations used so far, each after those that it uses."""
        done: dict[Node, str] = {}
        while waiting := [item for item in self._labels if item.op != "variable" and item not in done]:
            done |= {item: f"{self._labels[item]} = {self._form(item, ())[1]}" for item in waiting}
        return {item: done[item] for item in sorted(done, key=lambda item: item.depth)}

    def definitions(self) -> list[str]:
        return list(self.defined().values())

    def spelled(self, name: str) -> str:
        return latex_name(name) if self.latex else name.encode("ascii", "backslashreplace").decode()

    @property
    def counts_from_one(self) -> bool:
        """Whether it writes a submatrix as mathematicians do, and not as Python's slice."""
        return self.latex

    def subscripted(self, matrix: str, indices: list[str]) -> str:
        return rf"{{{matrix}}}_{{{indices[0]},\,{indices[1]}}}" if self.latex else f"{matrix}_{{{','.join(indices)}}}"

    def styled(self, record: Record) -> Record:
        """Another notation puts its own templates here."""
        return record

    def _unwrapped(self, item: Node) -> Node:
        """A term that carries its name is an abbreviation like any other. Some wrappers do not show."""
        if item.op in ("from_one", "symmetric_part"):
            return self._unwrapped(item.args[0])
        if item.op != "named" or len(item.args) > 3 or item.loose:
            return item
        if (value := self._unwrapped(item.args[2])).op != "number":
            self._names.setdefault(value, item.args[0])
        return value

    def _label(self, item: Node) -> str:
        if item not in self._labels:
            name = item.args[0] if item.op == "variable" else self._names[item]
            self._labels[item] = self._unused(name, (), is_matrix=hasattr(item, "rows"))
        return self._labels[item]

    def _unused(self, name: str, bound: Bound, *, is_matrix: bool = False) -> str:
        """A second use of a name gets a prime. A matrix gets a number, since its prime would read as a transpose."""
        taken = {*bound, *self._labels.values(), *self._letters}
        others = (f"{name}_{k + 1}" if is_matrix else name + "'" * k for k in count(1))
        return next(label for label in map(self.spelled, chain([name], others)) if label not in taken)

    def _open(self, binder: Node, bound: Bound) -> tuple[Any, Bound]:
        for name in sorted(binder.free, key=lambda name: name.args[0]):
            self._label(name)
        return binder.args[1], (self._unused(binder.hint, bound), *bound)

    def _form(self, item: Node, bound: Bound) -> tuple[int, str]:
        op, args, latex = item.op, item.args, self.latex

        def show(part: Any, at_least: int = 0, inside: Bound = bound) -> str:
            return self.show(part, at_least, inside) if isinstance(part, Node) else _parameter(part)

        if op == "call" and args[0].name == "finite_product":
            op, args = args[0].name, args[1:]
        match op:
            case "bound":
                return ATOM, bound[args[0]]
            case "number":
                return self.number(args[0])
            case "float":
                return 5 if args[0] > 0 else 4, decimal(repr(args[0])) if latex else repr(args[0])
            case "named":
                return ATOM, args[latex].format(*map(show, args[3:]))
            case "entry" if latex:
                row, column = (counted_from_one(self, index, bound) for index in args[1:])
                return ATOM, f"{{{show(args[0], ATOM)}}}_{{{row},{column}}}"
            case "slice" | "select" if self.counts_from_one and (part := _complex_part(item)):
                form = r"\operatorname{{{}}}\left({}\right)" if latex else "{}({})"
                return ATOM, form.format(part, show(args[0]))
            case "slice" | "select" if self.counts_from_one:
                ranges = _ranges(self, item, bound)
                whole = ranges == [":", ":"]
                return ATOM, show(args[0], ATOM) if whole else self.subscripted(show(args[0], ATOM), ranges)
            case "apply":
                return ATOM, f"{show(args[0])}({', '.join(map(show, args[1:]))})"
            case "lambda":
                body, inside = self._open(item, bound)
                form = r"\left({} \mapsto {}\right)" if latex else "(lambda {}: {})"
                return ATOM, form.format(inside[0], show(body, 0, inside))
            case "forall":
                body, inside = self._open(args[0], bound)
                head = inside[0]
                if found := finite_range(item):
                    first, last, body = show(found[0], 0, inside), show(found[1], 0, inside), found[2]
                    head += rf" = {first}, \dots, {last}" if latex else f" = {first}..{last}"
                return 0, (r"\forall {}:\; {}" if latex else "for all {}: {}").format(head, show(body, 0, inside))
            case _ if op in _LARGE_OPERATORS:
                (body, inside), first, last = self._open(args[0], bound), show(args[1]), show(args[2])
                if latex:
                    return 4, rf"{_LARGE_OPERATORS[op]}_{{{inside[0]}={first}}}^{{{last}}} {show(body, 5, inside)}"
                return ATOM, f"{_LARGE_OPERATORS[op][1:]}({show(body, 0, inside)} for {inside[0]} = {first}..{last})"
            case "entries":
                body, inside = self._open(args[2], bound)
                body, inside = self._open(body, inside)
                form = (
                    r"\left[{0}\right]_{{{1} \le {2},\, {3} \le {4}}}"
                    if latex
                    else "[{0} for {1} = 1..{2}, {3} = 1..{4}]"
                )
                return ATOM, form.format(show(body, 0, inside), inside[1], show(args[0]), inside[0], show(args[1]))
            case "assemble":
                rows = [list(map(show, args[i : i + args[1]])) for i in range(2, len(args), args[1])]
                return ATOM, bmatrix(rows) if latex else f"matrix([{', '.join(f'''[{', '.join(r)}]''' for r in rows)}])"
            case "hstack":
                return ATOM, bmatrix([list(map(show, args))]) if latex else f"block([{', '.join(map(show, args))}])"
            case "vstack":
                rows = [list(map(show, row)) for row in self._rows_of_blocks(item)]
                return ATOM, bmatrix(rows) if latex else f"block([[{'], ['.join(map(', '.join, rows))}]])"
            case "scale" if is_negation(item):
                minus = self.styled(RECORDS["negative"])
                return minus.binding[0], (minus.latex if latex else minus.text).format(show(args[0], 5))
            case "==" if args[0].op == "call" and args[0].args[0].binding[0] == 3:  # A predicate, such as a limit.
                return self._form(args[0], bound)
        record, operands = record_of(item)
        assert record
        record = self.styled(record)
        strength, *needs = record.binding
        if latex and op in ("/", "**", "matrix_power"):
            strength, needs = (6, [0, 0]) if op == "/" else (strength, [7, 0])
        if not latex and op == "matmul" and "@" in record.text:  # Python reads A @ 2 * B as (A @ 2) * B.
            needs = [strength, strength + 1]
        if not latex and not record.text:
            strength, needs = ATOM, []
        parts = [show(part, need) for part, need in zip(operands, [*needs, *[0] * len(operands)], strict=False)]
        if op in ("<=", "<") and args[0].op == "number":
            turned = ">" if op == "<" else r"\ge" if latex else self.at_least
            return strength, f"{parts[1]} {turned} {parts[0]}"
        if latex and op in ("*", "scale"):
            first, second = parts if op == "*" else reversed(parts)
            if re.match(r"(\{|\\frac)*\d", second):  # Side by side, two numbers would read as one.
                return strength, rf"{first} \cdot {second}"
        template = record.latex if latex else record.text
        if template and template not in (*bound, *self._labels.values()):
            self._letters.add(template)
            return strength, template.format(*parts)
        return ATOM, f"{latex_name(record.name.replace('_', '')) if latex else record.name}({', '.join(parts)})"

    def _rows_of_blocks(self, stack: Node) -> list[Any]:
        """In LaTeX the blocks stand in columns, so there the rows are opened only if they are cut alike."""
        rows = [row.args if row.op == "hstack" and row not in self._names else (row,) for row in stack.args]
        cuts = {tuple(id(block.columns) for block in row) for row in rows}
        return [(row,) for row in stack.args] if self.latex and len(cuts) > 1 else rows

    def number(self, value: Any) -> tuple[int, str]:
        top, bottom = (str(k) if k.bit_length() < _LONGEST_BITS else hex(k) for k in abs(value).as_integer_ratio())
        shown = top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}" if self.latex else f"{top}/{bottom}"
        if value < 0:
            return 4, f"-{shown}"
        return ATOM if bottom == "1" else 5, shown


def is_negation(item: Node) -> bool:
    """-X is kept as X times -1."""
    return item.op == "scale" and item.args[1].op == "number" and bool(item.args[1].args[0] == -1)


def counted_from_one(printer: Printer, index: Node, bound: Bound) -> str:
    """A subscript counts from 1, where Python's index counts from 0."""
    if index.op == "number":
        return str(index.args[0] + 1)
    if index.op == "-" and index.args[1].op == "number" and index.args[1].args[0] == 1:
        return printer.show(index.args[0], 0, bound)
    return f"{printer.show(index, 4, bound)} + 1"


def _complex_part(item: Any) -> str:
    """Re or Im, for the blocks in which a function of a complex matrix keeps those parts."""
    whole = item.args[0]
    if whole.op not in ("inv", "expm", "sqrtm") or whole.args[0].op != "embedded":
        return ""
    n = whole.args[0].args[0].shape[0]
    return "Re" if item is whole[:n, :n] else "Im" if item is whole[n:, :n] else ""


def _ranges(printer: Printer, item: Any, bound: Bound) -> list[str]:
    """A submatrix's rows and columns, each from the first to the last. A lone colon stands for all."""
    X, *ends = item.args
    if item.op == "select":
        return [_run(indices, size) for indices, size in zip(ends, (X.rows, X.columns), strict=True)]
    ranges = []
    for start, stop, size in ((*ends[:2], X.rows), (*ends[2:], X.columns)):
        first, last = counted_from_one(printer, start, bound), printer.show(stop, 0, bound)
        ranges.append(":" if first == "1" and stop is size else last if first == last else f"{first}:{last}")
    return ranges


def _run(indices: tuple[int, ...], size: Node) -> str:
    if not indices or indices != tuple(range(indices[0], indices[-1] + 1)):
        return str([index + 1 for index in indices])
    if size.op == "number" and size.args[0] == len(indices):
        return ":"
    return str(indices[0] + 1) if len(indices) == 1 else f"{indices[0] + 1}:{indices[-1] + 1}"


def text(item: Node) -> str:
    return Printer(latex=False).show(item)
