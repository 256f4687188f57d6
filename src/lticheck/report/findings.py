"""A run's findings as Markdown. It holds no timings, so that a rerun changes it only where a result changes."""

import re

from lticheck.report.console import plain
from lticheck.report.run import Run
from lticheck.report.templating import render, text_and_maths


def findings_markdown(run: Run) -> str:
    return render("findings.md", run, {"text": _text, "code": _code, "maths": _maths, "quoted": _quoted})


def _text(text: str) -> str:
    """Prose on one line, in which nothing is markup. An underscore inside a word is none anyway."""
    line = re.sub(r"[\\`*\[\]<>|$~&]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", plain(" ".join(text.split())))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def _quoted(quote: str) -> str:
    """A quote's mathematics is typeset, and the spaces around it stay."""
    written = []
    for piece, is_maths in text_and_maths(quote):
        if is_maths:
            written.append(_maths(piece))
        else:
            written.append(re.sub(r"\S(.*\S)?", lambda words: _text(words[0]), piece))
    return f"“{''.join(written)}”"


def _code(text: str) -> str:
    return _ticked(text.replace("|", "\\|"))


def _maths(latex: str) -> str:
    """Inline, in the form that GitHub typesets and that other readers show as code."""
    return f"${_ticked(latex)}$"


def _ticked(text: str) -> str:
    line = plain(" ".join(text.split()))
    if "`" not in line:
        return f"`{line}`"
    fence = max(re.findall("`+", line), key=len) + "`"
    return f"{fence} {line} {fence}"
