"""What the templates can see."""

from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from lticheck.claims import wording
from lticheck.report.constants_table import ABOUT_CONSTANTS, constant_rows
from lticheck.report.overview import tally
from lticheck.report.run import Run, versions

CLASSES = {
    "": ("Refuted claims", "Each has a counterexample."),
    "false statement": ("False statements", "The statement does not hold as printed."),
    "false step": ("False steps", "A step in a proof is wrong. The result that it serves may well be right."),
    "unstated condition": ("Unstated conditions", "The statement needs a condition that is not written down."),
    "misprint": ("Misprints", "The intended statement is evident."),
}


def render(template: str, run: Run, filters: dict[str, Callable[..., Any]], **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("lticheck.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= filters
    environment.globals |= {
        "run": run,
        "title": run.title,
        "tally": tally,
        "wording": wording,
        "classes": CLASSES,
        "constants": constant_rows(run.items, run.results),
        "about_constants": ABOUT_CONSTANTS,
        "versions": versions(),
        **values,
    }
    return environment.get_template(template).render().encode(errors="backslashreplace").decode()
