"""The files of a paper's folder that serve `analyze` and `figures`. With no folder, the bundled paper is meant."""

import runpy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from lticheck.claims.discovery import BUNDLED, shown
from lticheck.claims.loading import siblings_of
from lticheck.claims.model import describe_error
from lticheck.errors import InputError


def path_of(folder: Path, name: str) -> Path:
    if not (path := folder.resolve() / f"{name}.py").is_file():
        raise InputError(f"there is no file {shown(path)}")
    return path


@contextmanager
def paper_file(folder: Path | None, name: str) -> Iterator[Mapping[str, Any]]:
    """The names that the file defines. Inside, its code can import its neighbours, and an error names its line."""
    if folder is None:
        yield vars(import_module(f"{BUNDLED[0]}.{name}"))
        return
    path = path_of(folder, name)
    with siblings_of(path):
        try:
            yield runpy.run_path(str(path))
        except (Exception, SystemExit) as error:
            raise InputError(describe_error(error, str(path))) from None
