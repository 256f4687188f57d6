"""A run's findings as Markdown. It holds no timings, so that a rerun changes it only where a result changes."""

import re

from lticheck.report.console import plain
from lticheck.report.run import Run
from lticheck.report.templating import render


def findings_markdown(run: Run) -> str:
    return render("findings.md", run, {"text": _text, "code": _code, "maths": _maths})


def _text(text: str) -> str:
    """Prose on one line, in which nothing is markup. An underscore inside a word is none anyway."""
    line = re.sub(r"[\\`*\[\]<>|$~&]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", plain(" ".join(text.split())))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def _code(text: str) -> str:
    return _ticked(text.replace("|", "\\|"))


def _maths(latex: str) -> str:
    """Inline, in the form that GitHub typesets and that other readers show as code."""
    return f"${_ticked(latex)}$"


def _ticked(text: str) -> str:
    line = plain(" ".join(text.split()))
    fence, padding = _fence(line), " " * ("`" in line)
    return f"{fence}{padding}{line}{padding}{fence}"


def _fence(text: str) -> str:
    return "`" * max([1, *(len(run) + 1 for run in re.findall("`+", text))])
