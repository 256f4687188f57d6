"""The terminal. Text is never read as markup, and output is plain when piped."""

import io
import sys

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from lticheck.text import plain as plain

PIPED_WIDTH = 160
STYLES = {
    **dict.fromkeys(["proved once amended", "proved given", "conditional"], "green"),
    **dict.fromkeys(["only tested", "passed"], "cyan"),
    **dict.fromkeys(["false", "refuted"], "bold red"),
    **dict.fromkeys(["not checked", "unchecked", "not run"], "dim"),
    **{"proved": "bold green", "suspect": "red", "undecided": "yellow", "error": "magenta"},
}
"""For the status of a result and the verdict of a claim."""


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else PIPED_WIDTH)


def in_memory(file: io.StringIO, width: int) -> Console:
    return Console(file=file, markup=False, highlight=False, emoji=False, width=width)


def progress() -> Progress:
    """A bar on standard error that vanishes when done, and never shows when piped."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    piped = not sys.stderr.isatty()  # Older versions of Rich end even a disabled bar with a line break.
    return Progress(*columns, console=Console(stderr=True, quiet=piped), transient=True, disable=piped)
