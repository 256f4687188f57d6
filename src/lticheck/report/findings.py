"""A run's findings as Markdown. It holds no timings, so that a rerun changes it only where a result changes."""

import re

from lticheck.report.console import plain
from lticheck.report.run import Run
from lticheck.report.templating import render


def findings_markdown(run: Run) -> str:
    return render("findings.md", run, {"text": _text, "code": _code, "fenced": _fenced})


def _text(text: str) -> str:
    """Prose on one line, in which nothing is markup. An underscore inside a word is none anyway."""
    line = re.sub(r"[\\`*\[\]<>|$~&]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", plain(" ".join(text.split())))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def _code(text: str) -> str:
    line = plain(" ".join(text.split())).replace("|", "\\|")
    fence, padding = _fence(line, 1), " " * ("`" in line)
    return f"{fence}{padding}{line}{padding}{fence}"


def _fenced(text: str, language: str) -> str:
    return f"{_fence(text, 3)}{language}\n{plain(text)}\n{_fence(text, 3)}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
