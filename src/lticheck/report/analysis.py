"""`analyze`, and its result as text, as a notebook table and as JSON."""

import json
import math
import re
import textwrap
from collections.abc import Callable
from dataclasses import asdict, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from lticheck.analysis.examination import Options, examine
from lticheck.analysis.facts import Facts
from lticheck.report.analysis_text import sections
from lticheck.report.console import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH = 100
_INSIDE_A_NUMBER = re.compile(r"(?<=\d,) (?=[\d.e+-]+\])")
_MOST_STATES_WRITTEN = 100
_KEYS = [field.name for field in fields(Facts) if field.name not in ("A", "G", "rtol")]
_KEYS += ["controllable", "least_coupling", "below_rounding_level"]


class Analysis(Facts):
    def __repr__(self) -> str:
        parts = sections(self)
        margin = 4 + max(len(label) for lines in parts.values() for label, _ in lines)

        def wrapped(label: str, text: str) -> str:
            unbroken = _INSIDE_A_NUMBER.sub("\0", plain(text).replace("\n", "\\n"))
            indents: dict[str, Any] = {"initial_indent": f"  {label}".ljust(margin), "subsequent_indent": " " * margin}
            filled = textwrap.fill(unbroken, _WIDTH, break_long_words=False, break_on_hyphens=False, **indents)
            return filled.replace("\0", " ")

        return "\n\n".join("\n".join([title, *(wrapped(*line) for line in lines)]) for title, lines in parts.items())

    def _repr_html_(self) -> str:
        rows, cell = [], '<td style="text-align:left;vertical-align:top;padding-right:1em">{}</td>'
        for title, lines in sections(self).items():
            rows.append(f'<tr><th colspan="2" style="text-align:left;padding-top:1em">{escape(title)}</th></tr>')
            rows += [f"<tr>{''.join(cell.format(escape(plain(text))) for text in line)}</tr>" for line in lines]
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'

    def to_json(self) -> str:
        """Enclosures are pairs of decimal strings, rounded outward. A complex number is [real, imaginary]."""
        document = {"format": 1} | {key: _jsonable(getattr(self, key)) for key in _KEYS}
        if self.nearest and self.n <= _MOST_STATES_WRITTEN and (system := self.nearest_system()):
            document["nearest"] |= dict(zip("AG", map(_jsonable, system), strict=True))  # type: ignore[operator]
        lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def plot(self) -> "Figure":
        """σ_min([A - sI, G]) over the complex plane, in floats."""
        from lticheck.report.analysis_plot import landscape

        return landscape(self)


def analyze(
    source: Any, H: Any = None, *, announce: Callable[[str], None] = lambda part: None, **options: Any
) -> Analysis:
    """Certified facts about a plant: files, a state-space object, a System, a dict of matrices, or the pair A, H.

    The options are `names`, `discrete`, `sample_time`, `rtol`, `seconds`, `epsilon`, `delta`, `simulate` and `paper`.
    """
    return Analysis(**vars(examine(source if H is None else {"A": source, "H": H}, Options(**options), announce)))


def _jsonable(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return _jsonable(asdict(value))
    match value:
        case dict():
            return {key: _jsonable(item) for key, item in value.items()}
        case list() | tuple() | np.ndarray():
            return list(map(_jsonable, value))
        case complex():
            return _jsonable([value.real, value.imag])
        case Decimal():
            return f"{value:g}"
        case Fraction() | float() if isinstance(value, Fraction) or not math.isfinite(value):
            return str(value)
    return value
