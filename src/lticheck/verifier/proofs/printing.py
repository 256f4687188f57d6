"""A term as text. Nothing is shortened, and `parsing.py` reads the same term back."""

import json
import re
from collections.abc import Iterable
from itertools import chain, count

from ..limits import proof_budget
from .parsing import BINDING, COMPARISON, NAME, NEGATION, ON_MATRICES
from .terms import SIGNATURES, Term, subterms

_SYMBOLS = {op: symbol for symbol, op in ON_MATRICES.items()} | {"implies": "=>", "scale": "*"}
_KEYWORDS = {"and", "or", "for", "all", "from", "to", "integer", "real", "function", "defined"}
_KEYWORDS |= {"apply", "assemble", "bound", "call", "forall", "lambda", "number", "variable"}
_ATOM = 9


def text(term: Term, beside: Iterable[Term] = ()) -> str:
    """No bound variable gets the name of a variable, here or in the terms printed beside it."""
    taken = {x.args[0] for x in subterms(term, *beside) if x.op in ("variable", "call")}
    return _Printer(taken).show(term, (), 0)


def declaration(name: Term) -> str:
    if name.shape:
        return f"{text(name)}: {text(name.shape[0])} x {text(name.shape[1])} real matrix"
    return f"{text(name)}: {name.sort}"


def _digits(value: int) -> str:
    """Python refuses to print a very long integer in decimal."""
    return str(value) if value.bit_length() < 1900 else hex(value)


class _Printer:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken

    def show(self, term: Term, bound: tuple[str, ...], least: int) -> str:
        """`bound` names the bound variables, innermost first. What binds less than `least` is put in parentheses."""
        binding, shown = self._bare(term, bound)
        proof_budget.spend(5 + len(shown) // 50)
        return shown if binding >= least else f"({shown})"

    def _list(self, terms: Iterable[Term], bound: tuple[str, ...]) -> str:
        return ", ".join(self.show(x, bound, 0) for x in terms)

    def _bare(self, term: Term, bound: tuple[str, ...]) -> tuple[int, str]:
        op, args = term.op, term.args
        match op:
            case "number":
                shown = _digits(args[0].numerator) + (f"/{_digits(args[0].denominator)}" if term.sort == "real" else "")
                return (_ATOM if shown.isalnum() else COMPARISON + 1), shown
            case "variable":
                is_plain = re.fullmatch(NAME, args[0], re.ASCII) and args[0] not in {*SIGNATURES, *_KEYWORDS}
                return _ATOM, args[0] if is_plain else json.dumps(args[0])
            case "bound":
                return _ATOM, bound[args[0]]
            case "lambda" | "forall":
                sort, body = args if op == "lambda" else args[0].args
                names = chain({"integer": "ijkl", "real": "xyz"}.get(sort, "fg"), (f"t{k}" for k in count()))
                name = next(x for x in names if x not in self.taken and x not in bound)
                inside = self.show(body, (name, *bound), 0)
                if op == "forall":
                    return 0, f"for all {sort} {name}: {inside}"
                return 0, f"{name} -> {inside}" if sort == "integer" else f"{sort} {name} -> {inside}"
            case "apply":
                return _ATOM, f"{self.show(args[0], bound, _ATOM)}({self._list(args[1:], bound)})"
            case "call":
                return _ATOM, f"{json.dumps(args[0])}({self._list(args[1:], bound)})"
            case "assemble":
                width = args[1].args[0]
                rows = (f"[{self._list(args[k : k + width], bound)}]" for k in range(2, len(args), width))
                return _ATOM, f"[{', '.join(rows)}]"
            case "negative":
                inside = self.show(args[0], bound, NEGATION + 1)
                return NEGATION, f"-({inside})" if inside[0].isdigit() else f"-{inside}"
            case "transpose":
                return _ATOM, f"{self.show(args[0], bound, _ATOM)}'"
            case "element":
                return _ATOM, f"{self.show(args[0], bound, _ATOM)}[{self._list(args[1:], bound)}]"
        if (symbol := _SYMBOLS.get(op, op)) not in BINDING:
            return _ATOM, f"{op}({self._list(args, bound)})" if args else op
        (left, right), binding = args[::-1] if op == "scale" else args, BINDING[symbol]
        groups_left = symbol not in ("=>", "**") and binding != COMPARISON
        first = self.show(left, bound, binding if groups_left else binding + 1)
        return binding, f"{first} {symbol} {self.show(right, bound, binding if symbol == '=>' else binding + 1)}"
