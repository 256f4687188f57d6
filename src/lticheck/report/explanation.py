"""One claim in full, for the terminal: its statement, its counterexample and its proof."""

import io
import textwrap
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from lticheck.claims import wording
from lticheck.claims.model import Unchecked
from lticheck.claims.results import StepRecord, Witness
from lticheck.report.console import STYLES, in_memory, plain
from lticheck.report.run import Run

_LABEL_WIDTH = 16
_TEXT_WIDTH = 120
_NO_NUMBER = " " * 8


def flagged(run: Run, id: str) -> Text:
    return _status(run, id) + (" !" if id in run.unexpected else "")


def _status(run: Run, id: str) -> Text:
    return Text.assemble((run.status(id), STYLES[run.status(id)]))


def print_claim(terminal: Console, run: Run, id: str, *, every_language: bool = True) -> None:
    item, result = run.items[id], run.results.get(id)
    heading = Text.assemble((plain(id), "bold"), ": ", _status(run, id))
    if result:
        heading += f" ({result.evidence})"
    if id in run.unexpected:
        heading += f", but expected: {item.details.expect}"
    terminal.print(heading, soft_wrap=True)
    for label, text in _prose(run, id):
        _print_field(terminal, label, text)
    if result and result.counterexample:
        _print_witness(terminal, wording.example_title(result), result.counterexample, every_language)


def print_workings(terminal: Console, run: Run, id: str) -> None:
    """The notation, the derivation and the example that limits a constant, where there are any."""
    if result := run.results.get(id):
        symbols = {f"{symbol.text}: {symbol.meaning}": None for symbol in wording.glossary(result)}
        _print_list(terminal, "Notation", list(symbols))
        print_steps(terminal, run, id)
        if (constant := result.constant) and constant.example:
            title = f"Fails with {constant.name} = {constant.fails_with.maths}"
            _print_witness(terminal, title, constant.example, every_language=False)


def claim_text(run: Run, id: str) -> str:
    terminal = in_memory(text := io.StringIO(), _TEXT_WIDTH)
    print_claim(terminal, run, id, every_language=False)
    print_workings(terminal, run, id)
    return text.getvalue()


def _prose(run: Run, id: str) -> Iterator[tuple[str, str]]:
    item, result = run.items[id], run.results.get(id)
    details = item.details
    if run.is_outlined(id):
        yield from (
            (row.name, f"{row.status}. {row.why}") for row in run.rows if id in row.stated_by and row.name != id
        )
    yield "Statement", item.statement
    for line in (*result.derived, *result.formula) if result else ():
        yield wording.capitalised(line.label), line.maths
    yield "In short", details.latex
    yield "As printed", details.quote
    yield "Place", run.place(id)
    if isinstance(item, Unchecked):
        yield "Not checked", item.reason
    if result:
        yield "Cause" if result.verdict == "error" else "Evidence", wording.summary(result)
    yield "Finding", details.finding if run.graph.is_refuted(id) else ""
    yield "As a repair", run.strength(id)
    yield "Note", details.note
    yield "Standing", run.graph.standing(id)
    for repair in details.repair:
        statement = run.items[repair].statement if repair in run.items else ""
        yield "Repair", f"{repair} ({run.repair_status(repair)}) {statement}"


def _wrapped(terminal: Console, text: str, margin: int) -> list[str]:
    width = max(20, min(terminal.width, _TEXT_WIDTH) - margin)
    return textwrap.wrap(plain(text), width, break_long_words=False, break_on_hyphens=False)


def _print_field(terminal: Console, label: str, text: str) -> None:
    for line in _wrapped(terminal, text, _LABEL_WIDTH + 2):
        terminal.print(Text.assemble((f"  {label:{_LABEL_WIDTH}}", "dim"), line), soft_wrap=True)
        label = ""


def _print_hanging(terminal: Console, first: str, rest: str, text: str, style: str = "") -> None:
    for line in _wrapped(terminal, text, len(rest)):
        terminal.print(Text.assemble((first, "dim"), (line, style)), soft_wrap=True)
        first = rest


def _print_list(terminal: Console, title: str, lines: list[str]) -> None:
    if lines:
        terminal.print(f"\n  {title}", style="dim")
    for line in lines:
        _print_hanging(terminal, " " * 4, " " * 6, line)


def _print_code(terminal: Console, title: str, text: str) -> None:
    """Never wrapped, so that it can be copied."""
    terminal.print(f"\n  {title}", style="dim")
    terminal.print(textwrap.indent(plain(text), "    "), soft_wrap=True)


def _print_witness(terminal: Console, title: str, witness: Witness, every_language: bool) -> None:
    _print_list(terminal, title, [line.maths for line in (witness.values, witness.comparison) if line and line.maths])
    if witness.python:
        _print_code(terminal, "Python, exact", witness.python)
    if every_language and witness.python:
        _print_code(terminal, "MATLAB", witness.matlab)
        _print_code(terminal, "LaTeX", witness.latex)


def print_steps(terminal: Console, run: Run, id: str) -> None:
    """A bar runs down the side of each supposition, and a corner ends it."""
    result, depth = run.results[id], 0
    if result.steps:
        count = wording.counted(sum(step.is_inference for step in result.steps), "step")
        terminal.print(f"\n  {run.proof_titles(id)[1]} ({count})", style="dim")
    for step in result.steps:
        _close_scopes(terminal, depth, step.depth)
        depth, bars = step.depth, "│ " * step.depth
        if step.is_inference:
            _print_hanging(terminal, f"{f'({step.number})':>7} {bars}", f"{_NO_NUMBER}{bars}  ", step.maths)
            margin = f"{_NO_NUMBER}{bars}    "
            _print_hanging(terminal, margin, margin, _reason(step), "dim" if step.checked else "bold red")
        else:
            _print_hanging(
                terminal, _NO_NUMBER + bars, f"{_NO_NUMBER}{bars}  ", f"{wording.opening(step)} {step.maths}"
            )
    _close_scopes(terminal, depth, 0)
    _print_hanging(terminal, _NO_NUMBER, _NO_NUMBER, wording.closing(result))
    facts = [f"{name}: {statement}" for name, statement in result.facts.items()]
    _print_list(terminal, wording.facts_title(result), facts)


def _close_scopes(terminal: Console, depth: int, to: int) -> None:
    for level in reversed(range(to, depth)):
        terminal.print(f"{_NO_NUMBER}{'│ ' * level}└ end of the supposition", style="dim")


def _reason(step: StepRecord) -> str:
    sources = [*(id + step.used_at(id) for id in step.cites), *(f"({number})" for number in step.uses)]
    return wording.rule(step) + (f", from {wording.listed(sources)}" if sources else "")


def print_dependencies(terminal: Console, run: Run, id: str) -> None:
    """The claims that the written proof uses, as a tree in which each is unfolded once."""
    paths = run.graph.paths(id)
    roots = run.graph.root_causes(id) if run.graph.is_refuted(id) else []
    if paths:
        terminal.print(f"\n  {run.proof_titles(id)[0]}", style="dim")
    for used in sorted(paths, key=lambda used: [list(paths).index(step) for step in (*paths[used], used)]):
        line = Text.assemble("    " + "  " * len(paths[used]), plain(used), "  ")
        line += flagged(run, used) if used in run.graph.items else "no such claim"
        if run.graph.is_refuted(used) and (finding := run.graph.items[used].details.finding):
            line += f" ({finding})"
        if used in roots:
            line += Text("  ← root cause", "bold red")
        terminal.print(line, soft_wrap=True)
