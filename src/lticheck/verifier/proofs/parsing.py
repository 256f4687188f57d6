"""Reading the notation in which the theory is written, and in which `printing.py` prints."""

import json
import re
from fractions import Fraction
from functools import partial, reduce

from ..limits import Refused, require
from .terms import SIGNATURES, Term, bind, make, number, operands, substitute, variable

NAME = r"[A-Za-z_]\w*(?:\.shape\[\d\]|\.\w+)*"
BINDING = {"=>": 1, "or": 2, "and": 3, "+": 5, "-": 5, "*": 6, "/": 6, "@": 6, "**": 8}
BINDING |= dict.fromkeys(("<=", "<", "==", "!=", ">=", ">"), 4)
COMPARISON, NEGATION = 4, 7
ON_MATRICES = {"+": "matrix_add", "-": "matrix_subtract", "@": "matmul", "**": "matrix_power", "==": "matrix_equal"}
_DIGITS = r"(?:0x[0-9a-f]+|\d+)"
_TOKEN = re.compile(rf'{_DIGITS}(?:/{_DIGITS})?|{NAME}|"(?:\\.|[^"\\])*"|->|=>|[<>=!]=|\*\*|\S', re.ASCII)


def parse(text: str, variables: list[Term]) -> Term:
    parser = _Parser(text, variables)
    term = parser.term()
    parser.expect("")
    return term


def declared(text: str) -> list[Term]:
    """The variables of a list such as "X: m x n, k: integer, c". A size is an integer, and a bare name a real."""
    variables = []
    for name, _, kind in (part.strip().partition(": ") for part in text.split(",") if part):
        sizes = [variable(size, "integer") for size in kind.split(" x ") if " x " in kind]
        variables.append(variable(name, "matrix" if sizes else kind or "real", *sizes))
    return variables


class _Parser:
    def __init__(self, text: str, variables: list[Term]) -> None:
        self.tokens = ["", "", *reversed(_TOKEN.findall(text))]
        self.scope = {x.args[0]: x for given in variables for x in given.free}

    def takes(self, token: str) -> bool:
        return self.tokens[-1] == token and self.tokens.pop() == token

    def expect(self, token: str) -> None:
        require(self.takes(token), f"expected {token!r}, not {self.tokens[-1]!r}", Refused)

    def term(self, least: int = 0) -> Term:
        left = self._operand()
        while BINDING.get(symbol := self.tokens[-1], -1) >= least:
            if BINDING[symbol] == COMPARISON:
                left = self._chain(left)
            else:
                self.tokens.pop()
                groups_rightward = symbol in ("=>", "**")
                left = _operation(symbol, left, self.term(BINDING[symbol] + (0 if groups_rightward else 1)))
        return left

    def _chain(self, left: Term) -> Term:
        links = []
        while BINDING.get(self.tokens[-1]) == COMPARISON:
            links.append(_operation(self.tokens.pop(), left, left := self.term(COMPARISON + 1)))
        return reduce(partial(make, "and"), links)

    def _operand(self) -> Term:
        if self.takes("-"):
            is_literal = self.tokens[-1][:1].isdigit() and self.tokens[-2] != "**"
            x = self.term(NEGATION)
            return (
                number(-x.args[0]) if is_literal else make("scale", x, number(-1)) if x.shape else make("negative", x)
            )
        if self.takes("for"):
            self.expect("all")
            return make("forall", self._binder(":"))
        if self.tokens[-2] == "->" or self.tokens[-1] in ("real", "function"):
            return self._binder("->")
        term = self._atom()
        while self.tokens[-1] in ("'", "["):
            term = make("transpose", term) if self.tokens.pop() == "'" else make("element", term, *self._list("]"))
        return term

    def _binder(self, separator: str) -> Term:
        """As in "real x: ...", "k from 1 to n: ..." and "k -> ...". Without a sort, the variable is an integer."""
        sort = self.tokens.pop() if self.tokens[-1] in ("integer", "real", "function") else "integer"
        name, outer = self.tokens.pop(), self.scope
        require(name not in outer, f"{name} is already a variable", Refused)
        self.scope = outer | {name: (x := variable(name, sort))}
        limits = [make("<=", self.term(), x)] if self.takes("from") else []
        limits += [make("<=", x, self.term())] if self.takes("to") else []
        self.expect(separator)
        body, self.scope = self.term(), outer
        return bind(x, make("implies", reduce(partial(make, "and"), limits), body) if limits else body)

    def _list(self, end: str) -> list[Term]:
        terms: list[Term] = []
        while not self.takes(end):
            if terms:
                self.expect(",")
            terms.append(self.term())
        return terms

    def _atom(self) -> Term:
        token = self.tokens.pop()
        if token == "(":
            (term,) = self._list(")")
            return term
        if token == "[":
            rows = []
            while self.takes("["):
                rows.append(self._list("]"))
                self.takes(",")
            self.expect("]")
            return make("assemble", number(len(rows)), number(len(rows[0])), *(x for row in rows for x in row))
        if token[:1].isdigit():
            return number(Fraction(*(int(part, 0) for part in token.split("/"))))
        name = json.loads(token) if token.startswith('"') else token
        if name in self.scope and not (token in SIGNATURES and self.tokens[-1] == "("):
            return make("apply", self.scope[name], *self._list(")")) if self.takes("(") else self.scope[name]
        args = self._list(")") if self.takes("(") else []
        if token == "defined":  # Short for what this function needs of these operands.
            needs = SIGNATURES[args[0].op].needs
            assert needs
            return substitute(needs, operands(args[0]))
        return make("call", name, *args) if token.startswith('"') else make(name, *args)


def _operation(symbol: str, left: Term, right: Term) -> Term:
    if symbol in (">=", ">"):
        return make(symbol.replace(">", "<"), right, left)
    if symbol == "*" and right.shape:
        return make("scale", right, left)
    return make("implies" if symbol == "=>" else ON_MATRICES.get(symbol, "") if left.shape else symbol, left, right)
