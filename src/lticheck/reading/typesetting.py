"""A statement in print. Everything here comes from the formula that is checked."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from lticheck.claims.results import Line, Symbol
from lticheck.reading.statement import Statement
from lticheck.terms.neutral import with_plain_complex_parts
from lticheck.terms.notation import Maths, glossed
from lticheck.terms.printing import Printer
from lticheck.terms.syntax import Formula, MatrixTerm, sort_of
from lticheck.terms.tree import Node, conjuncts, record_of, subtrees

_LEAST_NAMED_DEPTH = 3
_LEAST_SHARED_DEPTH = 7
_MOST_NODES = 1500


def typeset(statement: Statement, path: tuple[Formula, ...] = ()) -> tuple[Line, ...]:
    """`path` holds the conditions under which the body builds this formula, if it is not the general one."""
    sections = {
        "with": list(dict.fromkeys(statement.assumptions)),
        "in the case": list(dict.fromkeys(part for condition in path for part in conjuncts(condition))),
        "claim": list(conjuncts(statement.conclusion)),
    }
    sections = {label: list(map(with_plain_complex_parts, parts)) for label, parts in sections.items()}
    nodes = {item for parts in sections.values() for part in parts for item in subtrees(part)}
    if len(nodes) > _MOST_NODES:
        return ()
    names = abbreviations({with_plain_complex_parts(x): name for x, name in statement.names.items()}, nodes)
    text, latex, maths = (_printed(statement, sections, printer) for printer in printers(names))
    return tuple(
        Line(label, text[label], latex[label], maths[label], tuple(notation(sections.get(label, ()))))
        for label in text
        if text[label]
    )


def printers(names: dict[Any, str]) -> tuple[Printer, Printer, Printer]:
    """For text that reads like Python, for LaTeX and for a terminal."""
    return Printer(latex=False, names=names), Printer(latex=True, names=names), Maths(names)


def notation(items: Iterable[Node]) -> list[Symbol]:
    """The functions in them that a reader may not know by sight."""
    used = (record_of(part) for item in items for part in subtrees(item))
    glosses = (glossed(record, len(operands)) for record, operands in used if record)
    return [Symbol(*gloss) for gloss in dict.fromkeys(glosses) if gloss]


def abbreviations(names: dict[Any, str], nodes: Any = ()) -> dict[Any, str]:
    """The author's names for long terms, and letters for long ones that would be printed again and again."""
    uses = Counter(arg for item in nodes for arg in item.args if isinstance(arg, Node))
    shared = sorted((x for x, count in uses.items() if count > 1 and x.depth >= _LEAST_SHARED_DEPTH), key=_order)
    chosen = {item: f"{'X' if isinstance(item, MatrixTerm) else 'z'}_{k}" for k, item in enumerate(shared, 1)}
    chosen |= {item: name for item, name in names.items() if item.depth >= _LEAST_NAMED_DEPTH}
    return {item: name for item, name in chosen.items() if not item.loose and not isinstance(item, Formula)}


def declared_variables(statement: Statement) -> list[Any]:
    """The integers first. Where two would print alike, the earlier keeps its name."""
    variables = [name for name, _ in statement.bindings(statement.symbols) if name.op == "variable"]
    return sorted(dict.fromkeys(variables), key=lambda name: sort_of(name) != "integer")


def _order(item: Node) -> tuple[int, str, list[str]]:
    return item.depth, item.op, [getattr(arg, "op", "") for arg in item.args]


def _printed(statement: Statement, sections: dict[str, list[Formula]], printer: Printer) -> dict[str, str]:
    def declared(name: Any) -> str:
        sort, label = sort_of(name), printer.show(name)
        if sort == "matrix":
            rows, columns = printer.show(name.rows), printer.show(name.columns)
            return (
                rf"{label} \in \mathbb{{R}}^{{{rows} \times {columns}}}"
                if printer.latex
                else f"{label} ({rows} x {columns})"
            )
        sets = {"integer": r" \in \mathbb{Z}", "real": r" \in \mathbb{R}"}
        return label + sets.get(sort, "") if printer.latex else f"{label} ({sort})"

    lines = {"for some": [f"{printer.show(name)} > 0" for name in statement.constants]}
    lines["for all"] = list(map(declared, declared_variables(statement)))
    lines |= {label: [printer.show(part, len(parts) > 1) for part in parts] for label, parts in sections.items()}
    lines["where"] = printer.definitions()
    return {label: (r",\quad " if printer.latex else "; ").join(parts) for label, parts in lines.items()}
