"""Terms and formulas as plain text and as LaTeX."""

import re

from lticheck.proofs.language import is_limit
from lticheck.proofs.terms import ENTRY, Node, instance, variable

_GREEK = re.compile(
    r"(?<![A-Za-z\\])(alpha|beta|[gG]amma|[dD]elta|epsilon|theta|kappa|lambda|mu|rho|sigma|tau|phi|omega)(?![A-Za-z])"
)
_ATOM = 9
_TURNED = {"<=": (">=", r"\ge"), "<": (">", ">")}
# For each operation: how tightly it binds, how tightly its operands must, its text and its LaTeX.
_FORMS = {
    "implies": (0, (1, 0), "{0} => {1}", r"{0} \implies {1}"),
    "or": (1, (1, 1), "{0} or {1}", r"{0} \;\lor\; {1}"),
    "and": (2, (2, 2), "{0} and {1}", r"{0} \;\land\; {1}"),
    "<=": (3, (4, 4), "{0} <= {1}", r"{0} \le {1}"),
    "<": (3, (4, 4), "{0} < {1}", "{0} < {1}"),
    "==": (3, (4, 4), "{0} = {1}", "{0} = {1}"),
    "!=": (3, (4, 4), "{0} != {1}", r"{0} \ne {1}"),
    "+": (4, (4, 4), "{0} + {1}", "{0} + {1}"),
    "-": (4, (4, 5), "{0} - {1}", "{0} - {1}"),
    "negative": (4, (5,), "-{0}", "-{0}"),
    "*": (5, (5, 5), "{0}*{1}", r"{0} \, {1}"),
    "/": (5, (5, 6), "{0}/{1}", r"\frac{{{0}}}{{{1}}}"),
    "**": (6, (7, 7), "{0}^{1}", "{{{0}}}^{{{1}}}"),
    "sqrt": (_ATOM, (0,), "sqrt({0})", r"\sqrt{{{0}}}"),
    "indicator": (_ATOM, (0,), "[{0}]", r"\left[{0}\right]"),
    "pi": (_ATOM, (), "pi", r"\pi"),
    "e": (_ATOM, (), "e", "e"),
    **{op: (_ATOM, (0,), op + "({0})", "\\" + op + r"\left({0}\right)") for op in ("log", "sin", "cos")},
}


def text(item: Node) -> str:
    return _Printer(latex=False).show(item)


def latex(item: Node) -> str:
    return _Printer(latex=True).show(item)


def latex_name(name: str) -> str:
    """rho becomes \\rho, and A2 becomes A_{2}."""
    name = re.sub(r"[^\w']", "", "lambda" if name == "lam" else name)
    stem, subscript = re.fullmatch(r"(.*?)(?:_(.*)|(?<=.)(\d*))?", name).group(1), ""  # type: ignore[union-attr]
    subscript = name[len(stem) :].replace("_", "")
    stem = rf"\{stem}" if _GREEK.fullmatch(stem) else stem if len(stem.rstrip("'")) == 1 else rf"\mathit{{{stem}}}"
    return f"{stem}_{{{subscript}}}" if subscript else stem


class _Printer:
    def __init__(self, latex: bool) -> None:
        self.latex = latex

    def show(self, item: Node, at_least: int = 0) -> str:
        strength, shown = self._form(item)
        if strength >= at_least:
            return shown
        return rf"\left({shown}\right)" if self.latex else f"({shown})"

    def _form(self, item: Node) -> tuple[int, str]:
        op, args = item.op, item.args
        if op == "==" and is_limit(item):  # type: ignore[arg-type]
            return 3, self.show(args[0])
        if op not in _FORMS:
            return getattr(self, "_" + op)(item)
        strength, needs, *templates = _FORMS[op]
        if self.latex and op in ("/", "**"):
            needs = (0, 0) if op == "/" else (7, 0)
        parts = [self.show(arg, need) for arg, need in zip(args, needs, strict=True)]
        if op in _TURNED and args[0].op == "number":
            return strength, f"{parts[1]} {_TURNED[op][self.latex]} {parts[0]}"
        if self.latex and op == "*" and parts[1].lstrip("{").removeprefix(r"\frac{")[0].isdigit():
            return strength, rf"{parts[0]} \cdot {parts[1]}"
        return strength, templates[self.latex].format(*parts)

    def _open(self, binder: Node, at_least: int = 0) -> tuple[str, str]:
        name, taken = binder.hint, {free.args[0] for free in binder.free}
        while name in taken:
            name += "'"
        bound = variable(name, binder.args[0])
        return self.show(bound), self.show(instance(binder, bound), at_least)  # type: ignore[arg-type]

    def _number(self, item: Node) -> tuple[int, str]:
        value = item.args[0]
        strength = 4 if value < 0 else _ATOM if value.denominator == 1 else 5
        if self.latex and value.denominator != 1:
            return strength, rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
        return strength, str(value)

    def _variable(self, item: Node) -> tuple[int, str]:
        return _ATOM, latex_name(item.args[0]) if self.latex else item.args[0]

    def _lambda(self, item: Node) -> tuple[int, str]:
        return _ATOM, (r"\left({} \mapsto {}\right)" if self.latex else "({} -> {})").format(*self._open(item))

    def _forall(self, item: Node) -> tuple[int, str]:
        return 0, (r"\forall {}:\; {}" if self.latex else "for all {}: {}").format(*self._open(item.args[0]))

    def _sum(self, item: Node) -> tuple[int, str]:
        name, body = self._open(item.args[0], 5 if self.latex else 0)
        first, last = map(self.show, item.args[1:])
        if self.latex:
            return 4, rf"\sum_{{{name}={first}}}^{{{last}}} {body}"
        return _ATOM, f"sum({body}, {name} = {first}..{last})"

    def _named(self, item: Node) -> tuple[int, str]:
        if item.args[0] == ENTRY:
            return self._form(item.args[2])
        return _ATOM, item.args[self.latex].format(*map(self.show, item.args[3:]))

    def _matrix(self, item: Node) -> tuple[int, str]:
        return _ATOM, self.show(item.args[2])

    def _apply(self, item: Node) -> tuple[int, str]:
        return _ATOM, f"{self.show(item.args[0])}({', '.join(map(self.show, item.args[1:]))})"

    def _call(self, item: Node) -> tuple[int, str]:
        function, parts = item.args[0], [self.show(arg) for arg in item.args[1:]]
        if self.latex and function.latex:
            return _ATOM, function.latex.format(*parts)
        return _ATOM, f"{latex_name(function.name) if self.latex else function.name}({', '.join(parts)})"
