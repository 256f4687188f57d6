"""A run, or one claim of it, for the terminal."""

import os
import shlex
import textwrap
from collections.abc import Collection, Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from lticheck.claims.wording import counted, tightest
from lticheck.report.console import STYLES, plain
from lticheck.report.explanation import flagged, print_claim, print_steps
from lticheck.report.overview import Row, Status, tally
from lticheck.report.run import Run, totals

_WIDEST_NAME = 40
_NARROWEST_WHY = 36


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
        if id in unexpected or (not run.is_outlined(id) and run.results[id].counterexample):
            terminal.print()
            print_claim(terminal, run, id, every_language=own)
            if not all(step.checked for step in run.results[id].steps):
                print_steps(terminal, run, id)
    if run.results or run.unfinished:
        terminal.print("\n" + plain(_totals(run, every_claim)), soft_wrap=True)


def print_rows(terminal: Console, rows: Sequence[Row], unexpected: Collection[str]) -> None:
    """The table of results. Only the last column wraps, and it has a line of its own where room is short."""
    cells = [("result", "status", "why", "bold")]
    for row in rows:
        mark = " !" if any(id in unexpected for id in row.claims) else ""
        cells.append((plain(row.name), f"{row.status}{mark}", plain(row.why), STYLES[row.status]))
    name_width = _column_width(name for name, *_ in cells)
    status_width = _column_width(status for _, status, *_ in cells)
    why_goes_below = terminal.width - name_width - status_width < _NARROWEST_WHY
    indent = " " * (2 if why_goes_below else name_width + status_width)
    for name, status, why, style in cells:
        start = Text.assemble(f"{name}  ".ljust(name_width), (status, style))
        lines = textwrap.wrap(
            why, max(terminal.width - len(indent), 20), break_long_words=False, break_on_hyphens=False
        )
        if lines and not why_goes_below:
            start += " " * (status_width - len(status)) + lines.pop(0)
        terminal.print(Text("\n" + indent).join([start, *map(Text, lines)]), soft_wrap=True)


def _column_width(texts: Iterable[str]) -> int:
    return min(max(map(len, texts)), _WIDEST_NAME) + 2


def _table(run: Run, width: int) -> Table:
    results = run.results.values()
    columns = {
        "claim": [Text(plain(result.id)) for result in results],
        "verdict": [flagged(run, result.id) for result in results],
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
    lines = [totals(run.results.values(), f" in {run.seconds:.1f} s with seed {run.settings.seed}")]
    if run.unchecked:
        lines[0] += f" Not checked: {counted(len(run.unchecked), 'statement')}."
    if run.unexpected:
        lines.append(f"Not as expected (!): {', '.join(run.unexpected)}")
    if run.unfinished:
        lines.append(
            f"Interrupted: {counted(len(run.unfinished), 'claim')} did not finish: {', '.join(run.unfinished)}"
        )
    elif explained := [id for id in run.findings if run.is_outlined(id) and id not in run.unexpected]:
        paths = [] if run.is_bundled(explained[0]) else filter(os.path.exists, run.targets)
        lines.append(f"For a counterexample and its repair: lticheck show {shlex.join([explained[0], *paths])}")
    if not every_claim and len(run.rows) < len(run.items):
        lines.append("For every step, repair and axiom: --all")
    if closing := closing_line(run.rows):
        lines.append(closing)
    return "\n".join(lines)


def closing_line(rows: Sequence[Row]) -> str:
    """The last word goes to what is false, and never to what was expected."""
    numbered = [row for row in rows if not row.is_aside]
    false = [row.name for row in numbered if row.status is Status.FALSE]
    ending = f" False: {', '.join(false)}." if false else ""
    return f"{counted(len(numbered), 'result')}: {tally(numbered)}.{ending}" if len(numbered) > 1 else ""
