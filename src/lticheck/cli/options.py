"""Options that several commands share. A bad value is refused before any work."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, math.inf, min_open=True, max_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail("nan is not a number of seconds.", param, ctx)
        return seconds

    def _describe_range(self) -> str:
        return "x>0"


class Output(click.Path):
    """A file or folder that can be written, with any missing folders above it."""

    def __init__(self, *, folder: bool = False) -> None:
        super().__init__(file_okay=not folder, dir_okay=folder, readable=False, writable=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value in ("", "-"):
            self.fail("give a name" + (", such as /dev/stdout." if self.file_okay else "."), param, ctx)
        path = Path(os.fsdecode(super().convert(value, param, ctx))).absolute()
        if self.file_okay and path.suffix == ".py":
            self.fail(f"{value} is a Python file; name the file to write.", param, ctx)
        if path.exists() and not (path.is_file() or path.is_dir()):
            return path
        folder = path.resolve() if self.dir_okay else path.resolve().parent
        existing = next(above for above in (folder, *folder.parents) if above.exists())
        try:
            TemporaryFile(dir=existing).close()
        except OSError as error:
            self.fail(f"cannot write {value}: {error.strerror} ({existing}).", param, ctx)
        return path


targets = click.argument("targets", nargs=-1, metavar="[ID or PATH]...")
seed = click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of the search.")
time = click.option(
    "--time", "seconds", type=Seconds(), help="Search each claim for this long, not for a fixed number of examples."
)
fresh = click.option("--fresh", is_flag=True, help="Use no stored or listed example.")
jobs = click.option("--jobs", type=click.IntRange(1), help="Claims run at once.  [default: all cores]")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
json = click.option("--json", "json_file", type=Output(), help="Write the results as JSON.")


def over_claims(command: Callable[..., None]) -> Callable[..., None]:
    """What every command that runs a selection of claims takes."""
    for option in reversed((targets, seed, time, jobs, scheduler, json)):
        command = option(command)
    return command
