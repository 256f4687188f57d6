"""A run, or one claim of it, for the terminal."""

import io
import textwrap
from collections.abc import Collection, Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from lticheck.claims.model import Unchecked
from lticheck.claims.results import Result, Witness
from lticheck.claims.wording import counted, example_title, sides, summary, tightest
from lticheck.report.console import in_memory, plain
from lticheck.report.overview import Row, Status, tally
from lticheck.report.run import Run

_STYLES = {"proved": "bold green", "passed": "cyan", "refuted": "bold red", "undecided": "yellow", "error": "magenta"}
_STYLES |= {"conditional": "green", "suspect": "red"}
_STYLES |= {"proved once amended": "green", "proved given": "green", "only tested": "cyan", "false": "bold red"}
_STYLES |= {"not checked": "dim"}
_WIDEST_NAME = 40
_NARROWEST_WHY = 36
_LABEL_WIDTH = 16
_TEXT_WIDTH = 120


def print_run(terminal: Console, run: Run, *, every_claim: bool = False) -> None:
    """The results, then every surprise and every example against a user's claim in full, then the totals."""
    if run.rows:
        print_rows(terminal, run.rows, run.unexpected)
    if every_claim and run.results:
        terminal.print()
        terminal.print(_table(run, terminal.width))
    if every_claim and run.unchecked:
        terminal.print("\nNot checked:", style="bold")
        for item in run.unchecked:
            terminal.print(plain(f"  {item.id}: {item.reason}"), soft_wrap=True)
    unexpected = run.unexpected
    for id in run.results:
        own = not run.is_bundled(id)
        if id in unexpected or (own and run.results[id].counterexample):
            terminal.print()
            print_claim(terminal, run, id, every_language=own)
            if not all(step.checked for step in run.results[id].steps):
                _print_steps(terminal, run.results[id])
    if run.results or run.unfinished:
        terminal.print("\n" + plain(_totals(run, every_claim)), soft_wrap=True)


def print_rows(terminal: Console, rows: Sequence[Row], unexpected: Collection[str]) -> None:
    """The table of results. Only the last column wraps, and it has a line of its own where room is short."""
    marked = [f"{row.status}{' !' * any(id in unexpected for id in row.claims)}" for row in rows]
    cells = [("result", "status", "why", "bold")]
    cells += [(plain(r.name), mark, plain(r.why), _STYLES[r.status]) for r, mark in zip(rows, marked, strict=True)]
    names, statuses = (min(max(len(cell[k]) for cell in cells), _WIDEST_NAME) + 2 for k in (0, 1))
    below = terminal.width - names - statuses < _NARROWEST_WHY
    indent = " " * (2 if below else names + statuses)
    for name, status, why, style in cells:
        start = Text.assemble(f"{name}  ".ljust(names), (status, style))
        lines = textwrap.wrap(
            why, max(terminal.width - len(indent), 20), break_long_words=False, break_on_hyphens=False
        )
        if lines and not below:
            start += " " * (statuses - len(status)) + lines.pop(0)
        terminal.print(Text("\n" + indent).join([start, *map(Text, lines)]), soft_wrap=True)


def _table(run: Run, width: int) -> Table:
    results = run.results.values()
    columns = {
        "claim": [Text(plain(result.id)) for result in results],
        "verdict": [_flagged(run, result.id) for result in results],
        "evidence": [Text(result.evidence) for result in results],
        "examples": [Text(f"{result.examples:,}") for result in results],
        "screened": [Text(f"{result.screened:,}") for result in results],
        "ties": [Text(f"{result.ties:,}") for result in results],
        "undecided": [Text(f"{result.undecided:,}") for result in results],
        "tightest": [Text(tightest(result)) for result in results],
        "seconds": [Text(f"{result.seconds:.2f}") for result in results],
    }
    # A narrow terminal loses whole columns, so that no id or number is ever cut.
    hidden = []
    for spare in ("screened", "seconds", "ties", "undecided", "tightest", "examples"):
        if sum(max(len(name), *map(len, cells)) + 2 for name, cells in columns.items()) - 2 > width:
            del columns[spare]
            hidden.append(spare)
    caption = f"Too narrow for {', '.join(hidden)}; a pipe or --json has them." if hidden else None
    table = Table(box=None, pad_edge=False, caption=caption, caption_justify="left")
    for position, name in enumerate(columns):
        table.add_column(name, justify="left" if position < 3 else "right", overflow="fold", no_wrap=position > 0)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*row)
    return table


def _totals(run: Run, every_claim: bool) -> str:
    counts = run.tally or "no verdict"
    lines = [f"{counted(len(run.results), 'claim')} in {run.seconds:.1f} s with seed {run.settings.seed}: {counts}."]
    if run.unchecked:
        lines[0] += f" Not checked: {counted(len(run.unchecked), 'statement')}."
    if run.unexpected:
        lines.append(f"Not as expected (!): {', '.join(run.unexpected)}")
    if run.unfinished:
        lines.append(
            f"Interrupted: {counted(len(run.unfinished), 'claim')} did not finish: {', '.join(run.unfinished)}"
        )
    elif explained := [id for id in run.findings if run.is_bundled(id) and id not in run.unexpected]:
        lines.append(f"For a counterexample and its repair: lticheck show {explained[0]}")
    if not every_claim and len(run.rows) < len(run.items):
        lines.append("For every step, repair and axiom: --all")
    return "\n".join([*lines, *filter(None, [closing_line(run.rows)])])


def closing_line(rows: Sequence[Row]) -> str:
    """The last word goes to what is false, and never to what was expected."""
    numbered = [row for row in rows if not row.is_aside]
    false = [row.name for row in numbered if row.status is Status.FALSE]
    ending = f" False: {', '.join(false)}." if false else ""
    return f"{counted(len(numbered), 'result')}: {tally(numbered)}.{ending}" if len(numbered) > 1 else ""


def _status(run: Run, id: str) -> Text:
    return Text.assemble((run.status(id), _STYLES.get(run.status(id), "dim")))


def _flagged(run: Run, id: str) -> Text:
    return _status(run, id) + (" !" if id in run.unexpected else "")


def print_claim(terminal: Console, run: Run, id: str, *, every_language: bool = True) -> None:
    item, result = run.items[id], run.results.get(id)
    heading = Text.assemble((plain(id), "bold"), ": ", _status(run, id))
    if result:
        heading += f" ({result.evidence})" + (
            "" if id not in run.unexpected else f", but expected: {item.details.expect}"
        )
    terminal.print(heading, soft_wrap=True)
    for label, text in _prose(run, id):
        _print_field(terminal, label, text)
    if result and result.counterexample:
        _print_witness(terminal, example_title(result), result.counterexample, every_language)


def print_workings(terminal: Console, run: Run, id: str) -> None:
    """The derivation and the tightest example, where there are any."""
    if result := run.results.get(id):
        _print_steps(terminal, result)
        if result.tightness:
            _print_witness(terminal, "Tightest example", result.tightness.witness, every_language=False)


def claim_text(run: Run, id: str) -> str:
    terminal = in_memory(text := io.StringIO(), _TEXT_WIDTH)
    print_claim(terminal, run, id, every_language=False)
    print_workings(terminal, run, id)
    return text.getvalue()


def _prose(run: Run, id: str) -> Iterator[tuple[str, str]]:
    item, result = run.items[id], run.results.get(id)
    details = item.details
    yield "Statement", item.statement
    for line in result.formula if result else ():
        yield line.label.capitalize(), line.text
    yield "As quoted", details.latex
    yield "Place", run.place(id)
    if isinstance(item, Unchecked):
        yield "Not checked", item.reason
    if result:
        yield "Cause" if result.verdict == "error" else "Evidence", summary(result)
    yield "Finding", details.finding if run.graph.is_refuted(id) else ""
    yield "Note", details.note
    yield "Standing", run.graph.standing(id)
    for position, repair in enumerate(details.repair):
        statement = run.items[repair].statement if repair in run.items else ""
        yield "" if position else "Repair", f"{repair} ({run.status(repair)}) {statement}"


def _print_field(terminal: Console, label: str, text: str) -> None:
    width = max(20, min(terminal.width, _TEXT_WIDTH) - _LABEL_WIDTH - 2)
    for line in textwrap.wrap(plain(text), width, break_long_words=False, break_on_hyphens=False):
        terminal.print(Text.assemble((f"  {label:{_LABEL_WIDTH}}", "dim"), line), soft_wrap=True)
        label = ""


def _print_block(terminal: Console, title: str, text: str) -> None:
    """Never wrapped, so that it can be copied."""
    terminal.print(f"\n  {title}", style="dim")
    terminal.print(textwrap.indent(plain(text), "    "), soft_wrap=True)


def _print_witness(terminal: Console, title: str, witness: Witness, every_language: bool) -> None:
    if witness.python:
        _print_block(terminal, title, witness.python)
    if enclosures := sides(witness):
        lines = "\n".join(f"{name:5} {enclosure}" for name, enclosure in enclosures)
        _print_block(terminal, f"The sides of the claimed left {witness.relation} right", lines)
    if every_language and witness.python:
        _print_block(terminal, "LaTeX", witness.latex)
        _print_block(terminal, "MATLAB", witness.matlab)


def _print_steps(terminal: Console, result: Result) -> None:
    if result.steps:
        width = max(len(step.kind) for step in result.steps)
        lines = (
            f"{number:3}. {step.kind:{width}}  {step.text}{'' if step.checked else '   <- not established'}"
            for number, step in enumerate(result.steps, 1)
        )
        _print_block(terminal, "Steps", "\n".join(lines))
    if result.facts:
        facts = "\n".join(f"{name}: {statement}" for name, statement in result.facts.items())
        _print_block(terminal, "Taken on trust", facts)


def print_dependencies(terminal: Console, run: Run, id: str) -> None:
    """The claims that the printed proof uses, as a tree in which each is unfolded once."""
    paths = run.graph.paths(id)
    if paths:
        terminal.print("\n  Its proof uses", style="dim")
    for used in sorted(paths, key=lambda used: [list(paths).index(step) for step in (*paths[used], used)]):
        status = _flagged(run, used) if used in run.items else "no such claim"
        terminal.print(Text.assemble("    " + "  " * len(paths[used]), plain(used), "  ", status), soft_wrap=True)
