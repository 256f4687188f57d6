"""An example written out as Python, LaTeX and MATLAB."""

import math
import re
from collections.abc import Iterator
from typing import Any

from flint import fmpq

from lticheck import quantities
from lticheck.claims.results import Witness
from lticheck.exact import latex
from lticheck.exact.comparison import Relation
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import Node
from lticheck.exact.precision import REFINED, SECOND, working_precision
from lticheck.exact.rationals import decimal_bounds, rational
from lticheck.exact.real import Real, TracedInt
from lticheck.quantities.system import System
from lticheck.search.trials import Trial
from lticheck.terms.printing import Printer, latex_name
from lticheck.terms.syntax import lift
from lticheck.terms.tree import ATOM

_LONGEST_DECIMAL_BITS = 13_000


def describe(trial: Trial, relation: Relation | None = None) -> Witness:
    parts = [part for name, value in trial.arguments.items() for part in _named_parts(name, value)]
    left, right = (None, None) if relation is None else _sides(relation)
    return Witness(
        python=python_source(trial.arguments),
        latex=r",\quad ".join(f"{latex_name(name)} = {_latex(value)}" for name, value in parts),
        matlab="\n".join(f"{name} = {_matlab(value)};" for name, value in parts),
        n=trial.n,
        relation="" if relation is None else relation.symbol,
        left=left,
        right=right,
    )


def _sides(relation: Relation) -> list[tuple[str, str]]:
    """With enough digits to show the sides apart, if they are."""
    balls = [side.ball(max(relation.bits, SECOND)) for side in (relation.left, relation.right)]
    with working_precision(max(relation.bits, SECOND)):
        shared = (
            0
            if balls[0].overlaps(balls[1])
            else -(balls[0] - balls[1]).abs_lower().log() + balls[0].abs_upper().max(balls[1].abs_upper()).log()
        )
    return [decimal_bounds(ball, min(max(10, int(float(shared) / math.log(10)) + 4), 400)) for ball in balls]


def python_source(arguments: dict[str, Any]) -> str:
    lines = "\n".join(f"{name} = {_python(value)}" for name, value in arguments.items())
    used = sorted(set(re.findall(r"(?<![\w.])(\w+(?=\()|E\b(?! =)|PI\b)", lines)) & set(dir(quantities)))
    return f"from lticheck import {', '.join(used)}\n{lines}" if used else lines


def _python(value: Any) -> str:
    if isinstance(value, System):
        return f"System({', '.join(f'{name}={_python(X)}' for name, X in value.matrices().items())})"
    if isinstance(value, Node):
        return _python_node(value)
    if isinstance(value, quantities.Complex):
        return f"Complex({_python(value.real)}, {_python(value.imag)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_python(item)}" for key, item in value.items()) + "}"
    if type(value) in (list, tuple):
        items = ", ".join(map(_python, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    return _python_number(fmpq(value)) if type(value) in (int, TracedInt) else repr(value)


def _python_node(node: Node) -> str:
    if (exact := node.rational()) is None:
        return _Code(latex=False).show(lift(node))
    if isinstance(node, Real):
        return f"real({_python_number(exact)})"
    return f"matrix([{', '.join('[' + ', '.join(map(_python_number, row)) + ']' for row in exact.tolist())}])"


class _Code(Printer):
    """Python's own 1/3 would be a float."""

    def number(self, value: Any) -> tuple[int, str]:
        return super().number(value) if value.denominator == 1 else (ATOM, f"real({_python_number(rational(value))})")


def _python_number(x: fmpq) -> str:
    if x.height_bits() > _LONGEST_DECIMAL_BITS:  # Python refuses so long a decimal integer.
        return f"real({int(x.p):#x}) / {int(x.q):#x}"
    return str(x) if x.q == 1 else f'"{x}"'


def _named_parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, System):
        yield from ((key if name == "S" else f"{key}_{name}", X) for key, X in value.matrices().items())
    elif isinstance(value, quantities.Complex):
        yield from ((f"{name}_re", value.real), (f"{name}_im", value.imag))
    elif isinstance(value, list | tuple | dict) and value:
        for i, item in enumerate(value.values() if isinstance(value, dict) else value, 1):
            yield from _named_parts(f"{name}_{i}", item)
    else:
        yield name, value


def _entries(value: Node) -> list[list[fmpq | float]]:
    """Exact where they are rational, and otherwise rounded."""
    exact = value.rational()
    if isinstance(value, Matrix):
        return (value.floats() if exact is None else exact).tolist()  # type: ignore[no-any-return]
    return [[float(value.ball(REFINED)) if exact is None else exact]]


def _latex(value: Any) -> str:
    if not isinstance(value, Node):
        return (
            str(value)
            if type(value) in (int, TracedInt)
            else rf"\text{{{re.sub(r'[^A-Za-z0-9 .,:+=()-]', ' ', repr(value))}}}"
        )
    rows = [[latex.number(x) for x in row] for row in _entries(value)]
    return latex.bmatrix(rows) if isinstance(value, Matrix) else rows[0][0]


def _matlab(value: Any) -> str:
    if not isinstance(value, Node):
        return str(value).lower() if isinstance(value, int) else "'" + repr(value).replace("'", "''") + "'"
    body = "; ".join(", ".join(map(str, row)) for row in _entries(value))
    return f"[{body}]" if isinstance(value, Matrix) else body
