"""An example written out as Python, LaTeX and MATLAB."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Context
from typing import Any, NamedTuple

from flint import fmpq

from lticheck import quantities
from lticheck.claims.results import Line, Witness
from lticheck.claims.wording import OTHERS_FAIL
from lticheck.exact import latex
from lticheck.exact.comparison import Relation
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import LazyValue
from lticheck.exact.real import Real, TracedInt
from lticheck.quantities.system import System
from lticheck.reading.typesetting import abbreviations
from lticheck.search.certify.judging import Status
from lticheck.search.certify.rounding import entries, is_long, is_short, rounded, safe_rounding
from lticheck.search.certify.sides import Naming, Terms, comparison, enclosures, is_alternative, terms_of
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.draw.arguments import named_leaves
from lticheck.terms.matlab import RESERVED, Matlab, with_helpers
from lticheck.terms.neutral import without_neutral_parts
from lticheck.terms.printing import ascii_letter
from lticheck.terms.programs import NoCode, Python, identifier
from lticheck.terms.syntax import lift, sort_of
from lticheck.terms.tree import subtrees

_LONGEST_DECIMAL_BITS = 13_000
_READABLE_BITS = 64
_IN_THE_CODE = "as in the exact code"
_MOST_NODES = 600
_RULE = "The claim needs {} {} {}."
_ALTERNATIVE = "One alternative of the claim is {} {} {}."


class _Part(NamedTuple):
    """A number or a matrix among the arguments."""

    python: str
    name: str
    """In MATLAB."""
    value: Any


def describe(trial: Trial, relation: Relation | None, subject: Subject, unlisted: Iterable[str] = ()) -> Witness:
    """The line of values leaves out the arguments in `unlisted`. The programs have them all."""
    parts, unused = _parts(trial.arguments), _unused_matrices(trial, subject).union(unlisted)
    shown = [(name, value) for name, value in _leaves(trial.arguments) if name not in unused]
    terms = _tidied(terms_of(relation, trial, subject), trial) if relation is not None else None
    naming = Naming(subject.statement, _leaves(trial.arguments), terms)
    witness = Witness(
        python=python_source(trial.arguments),
        latex=r",\quad ".join(f"{naming.label(name)[1]} = {_latex(x)}" for name, x in _leaves(trial.arguments)),
        matlab="\n".join(f"{part.name} = {_matlab(part.value)};" for part in parts),
        n=trial.n,
        values=_values(shown, naming, safe_rounding(trial, subject)),
    )
    if relation is None:
        return witness
    left, right = enclosures(relation)
    said, among_others = comparison(relation, terms, naming), is_alternative(relation, trial.conclusion)
    if among_others and trial.status is Status.VIOLATED:
        text = said.text + OTHERS_FAIL
        said = replace(said, text=text, maths=text, latex=rf"{said.latex} \text{{{OTHERS_FAIL}}}")
    witness = replace(witness, relation=relation.symbol, left=left, right=right, comparison=said)
    rule = _ALTERNATIVE if among_others else _RULE
    return witness if terms is None else _with_sides(witness, terms, parts, trial.arguments, rule)


def _tidied(terms: Terms | None, trial: Trial) -> Terms | None:
    """A body may reuse an argument's name for something else."""
    if terms is None:
        return None
    names = {without_neutral_parts(x): name for x, name in terms.names.items() if name not in trial.arguments}
    return Terms(without_neutral_parts(terms.left), without_neutral_parts(terms.right), names, terms.sizes)


def _with_sides(witness: Witness, terms: Terms, parts: list[_Part], arguments: dict[str, Any], rule: str) -> Witness:
    """The programs go on to evaluate both sides, where the language can."""
    sides = {"left": terms.left, "right": terms.right}
    nodes = {item for side in sides.values() for item in subtrees(side)}
    if len(nodes) > _MOST_NODES:
        return witness
    names, symbols = abbreviations(terms.names, nodes), {x.args[0]: x for x in nodes if x.op == "variable"}
    labels = (label for label, _ in _leaves(arguments))
    inputs = {symbols[label]: part for label, part in zip(labels, parts, strict=True) if label in symbols}
    sizes = {name: str(size) for name, size in terms.sizes.items()}
    try:
        python = Python(sizes | {x: part.python for x, part in inputs.items()}, names, dir(quantities), arguments)
        lines, (left, right) = python.assignments(sides)
        last = f"print({left}, {right})  # {rule.format(left, witness.relation, right)}"
        witness = replace(witness, python=python_source(arguments, [*lines, last]))
    except NoCode as missing:
        witness = replace(
            witness, python=f"{witness.python}\n# The sides use {identifier(str(missing))}, which has no code."
        )
    try:
        matlab = Matlab(sizes | {x: part.name for x, part in inputs.items()}, names, [part.name for part in parts])
        lines, (left, right) = matlab.assignments(sides)
        last = f"fprintf('%.10g %.10g\\n', {left}, {right})  % In floats. {rule.format(left, witness.relation, right)}"
        ending = [*(f"{line};" for line in with_helpers(lines)), last]
    except NoCode as missing:
        ending = [f"% The sides use {identifier(str(missing))}, which has no code."]
    return replace(witness, matlab="\n".join([witness.matlab, *ending]))


def python_source(arguments: dict[str, Any], further: Sequence[str] = ()) -> str:
    names = sorted(arguments, key=lambda name: name in ("matrix", "real"))  # The others may need those functions.
    lines = "\n".join([*(f"{name} = {_python(arguments[name])}" for name in names), *further])
    used = set(re.findall(r"(?<![\w.])\w+(?=\()", lines)) & set(dir(quantities))
    used |= set(re.findall(r"(?<![\w.])(E|PI)\b", lines)) - arguments.keys()
    imports = []
    if "math.floor(" in lines:
        imports.append("import math")
    if used:
        imports.append(f"from lticheck import {', '.join(sorted(used))}")
    return "\n".join([*imports, lines])


def _python(value: Any) -> str:
    if isinstance(value, System):
        return f"System({', '.join(f'{name}={_python(X)}' for name, X in value.matrices().items())})"
    if isinstance(value, LazyValue):
        return _python_node(value)
    if isinstance(value, quantities.Complex):
        return f"Complex({_python(value.real)}, {_python(value.imag)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_python(item)}" for key, item in value.items()) + "}"
    if type(value) in (list, tuple):
        items = ", ".join(map(_python, value))
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    return _python_number(fmpq(value)) if type(value) in (int, TracedInt) else repr(value)


def _python_node(node: LazyValue) -> str:
    if (exact := node.rational()) is None:
        return _expression(node)
    if isinstance(node, Real):
        return f"real({_python_number(exact)})"
    rows = (f"[{', '.join(map(_python_number, row))}]" for row in exact.tolist())
    return f"matrix([{', '.join(rows)}])"


def _expression(node: LazyValue) -> str:
    try:
        return Python({}, {}, dir(quantities)).show(lift(node))
    except NoCode:
        return str(lift(node))


def _python_number(x: fmpq) -> str:
    if x.height_bits() > _LONGEST_DECIMAL_BITS:  # Python refuses so long a decimal integer.
        return f"real({int(x.p):#x}) / {int(x.q):#x}"
    return str(x) if x.q == 1 else f'"{x}"'


def _parts(arguments: dict[str, Any]) -> list[_Part]:
    """In the order of `named_leaves`, under names that differ from each other and from MATLAB's own."""
    parts: list[_Part] = []
    for part in (part for name, value in arguments.items() for part in _named_parts(name, name, value)):
        name = identifier("".join(map(ascii_letter, part.name)))
        while name in RESERVED or any(name == other.name for other in parts):
            name += "_"
        parts.append(part._replace(name=name))
    return parts


def _named_parts(python: str, name: str, value: Any) -> Iterator[_Part]:
    if isinstance(value, System):
        for key, X in value.matrices().items():
            yield _Part(f"{python}.{key}", key if name == "S" else f"{key}_{name}", X)
    elif isinstance(value, quantities.Complex):
        yield from (
            _Part(f"{python}.real", f"{name}_re", value.real),
            _Part(f"{python}.imag", f"{name}_im", value.imag),
        )
    elif isinstance(value, list | tuple | dict):
        for i, (place, item) in enumerate(value.items() if isinstance(value, dict) else enumerate(value), 1):
            yield from _named_parts(f"{python}[{place!r}]", f"{name}_{i}", item)
    else:
        yield _Part(python, name, value)


def _leaves(arguments: dict[str, Any]) -> list[tuple[str, Any]]:
    """Under the names that the claim's formula gives them."""
    return [leaf for name, value in arguments.items() for leaf in named_leaves(name, value)]


def _unused_matrices(trial: Trial, subject: Subject) -> set[str]:
    """Those that only a strategy speaks of, such as the H of a system in a claim about A."""
    if (statement := subject.statement) is None:
        return set()
    used = {item for part in (*statement.premises, statement.conclusion) for item in subtrees(part)}
    matrices = {X: {X.rows, X.columns} for X in statement.values(trial.arguments) if sort_of(X) == "matrix"}
    sizes = used.difference(*(matrices[X] for X in used & matrices.keys()))  # These show in no used matrix.
    unused = {X.args[0] for X in matrices if X not in used and not matrices[X] & sizes}
    for name, value in trial.arguments.items():
        if isinstance(value, System):  # A strategy may fix one of its matrices, as `plants` does with H = I.
            unused |= {label for label, _ in named_leaves(name, value)} - {X.args[0] for X in matrices}
    return unused if len(unused) < len(_leaves(trial.arguments)) else set()


def _values(leaves: list[tuple[str, Any]], naming: Naming, rounding: Context | None) -> Line:
    texts, typeset = [], []
    for name, value in leaves:
        text, shown = _value(value, rounding) if isinstance(value, LazyValue) else (_python(value), _latex(value))
        if not text:
            text, shown = f" {_IN_THE_CODE}", rf"\text{{ {_IN_THE_CODE}}}"
        elif rounding and is_long(value):
            text, shown = f" ≈ {text}", rf" \approx {shown}"
        else:
            text, shown = f" = {text}", f" = {shown}"
        label, latex_label = naming.label(name)
        texts.append(label + text)
        typeset.append(latex_label + shown)
    return Line("at", ", ".join(texts), r",\quad ".join(typeset), ", ".join(texts))


def _value(value: LazyValue, rounding: Context | None) -> tuple[str, str]:
    """As text and as LaTeX. Nothing, if it can be neither rounded nor read in full."""
    cells = [[_cell(x, rounding) for x in row] for row in entries(value)]
    if not all(text for row in cells for text, _ in row):
        return "", ""
    if isinstance(value, Real):
        return cells[0][0]
    text = "; ".join(" ".join(cell[0] for cell in row) for row in cells)
    return f"[{text}]", latex.bmatrix([[cell[1] for cell in row] for row in cells])


def _cell(x: fmpq | float, rounding: Context | None) -> tuple[str, str]:
    if rounding and not is_short(x):
        short = rounded(x, rounding)
        decimal = f"{short:f}" if -5 < short.adjusted() < 7 else f"{short:e}".replace("e+", "e")
        return decimal, latex.decimal(decimal)
    return (str(x), latex.number(x)) if isinstance(x, fmpq) and x.height_bits() <= _READABLE_BITS else ("", "")


def _latex(value: Any) -> str:
    if type(value) in (int, TracedInt):
        return str(value)
    if not isinstance(value, LazyValue):
        harmless = re.sub(r"[^A-Za-z0-9 .,:+=()-]", " ", repr(value))
        return rf"\text{{{harmless}}}"
    rows = [[latex.number(x) for x in row] for row in entries(value)]
    return latex.bmatrix(rows) if isinstance(value, Matrix) else rows[0][0]


def _matlab(value: Any) -> str:
    if isinstance(value, int):
        return str(value).lower()  # MATLAB spells booleans in lower case.
    if not isinstance(value, LazyValue):
        return "'" + repr(value).replace("'", "''") + "'"
    body = "; ".join(", ".join(map(str, row)) for row in entries(value))
    return f"[{body}]" if isinstance(value, Matrix) else body
