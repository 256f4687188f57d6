"""The user's files that go to a cluster with a job, so that its workers need no shared disk."""

import ast
import fnmatch
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from lticheck.claims.discovery import Entry, declarations, files_among
from lticheck.claims.loading import root_of
from lticheck.errors import InputError

_MOST_BYTES = 10**9
_unpacked_in: list[Path] = []


class Parcel:
    """The claims' files as they are now, and the files and folders near them that they import or name in a string."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        pending = {entry.source for entry in entries if isinstance(entry.source, Path)}
        import_path = dict.fromkeys(chain(*(declarations(source).import_path for source in sorted(pending)), sys.path))
        folders = (Path(x).resolve() for x in import_path if not x.startswith((sys.prefix, sys.base_prefix)))
        self.importable = [folder for folder in folders if folder.is_dir() and not any(folder.glob("*.dist-info"))]
        self.here, self.files = Path.cwd(), dict[Path, bytes]()
        while pending := pending - self.files.keys():
            if (path := pending.pop()).stat().st_size + sum(map(len, self.files.values())) > _MOST_BYTES:
                raise InputError(f"with {path}, the claims' files are over 1 GB; give shared data by absolute path")
            self.files[path] = path.read_bytes()
            pending.update(self._named_in(path) if path.suffix == ".py" else [])

    def _named_in(self, path: Path) -> Iterator[Path]:
        root = root_of(path.parent)
        names = {*path.parent.relative_to(root).parts[:1], *_words(self.files[path])} - {"lticheck", "*"}
        patterns = [f"*{name}" if name.startswith(".") else name for name in names] + [f"{name}.py" for name in names]
        named = re.compile("|".join(map(fnmatch.translate, patterns or [""])))
        above = [root.parent] if re.search(rb"""\.\.[/"']\b|parent\.parent|parents\[""", self.files[path]) else []
        folders = {path.parent, root, self.here, *above, *self.importable}
        return files_among(entry for folder in folders for entry in folder.iterdir() if named.match(entry.name))

    def unpack(self, folder: Path) -> None:
        """Make this process see copies of the files, laid out as the user has them."""
        _unpacked_in.append(folder / "files")
        for path, content in self.files.items():
            located(path).parent.mkdir(parents=True, exist_ok=True)
            located(path).write_bytes(content)
        located(self.here).mkdir(parents=True, exist_ok=True)
        os.chdir(located(self.here))
        sys.path[:0] = [str(located(folder)) for folder in self.importable]


def located(path: Path) -> Path:
    """Where this process has the user's file."""
    return _unpacked_in[0].joinpath(*path.parts[1:]) if _unpacked_in else path


def _words(source: bytes) -> Iterator[str]:
    """The parts of each imported name, and of each string that may be a relative path."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.alias | ast.ImportFrom):
                yield from (node.name if isinstance(node, ast.alias) else node.module or "").split(".")
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and not os.path.isabs(node.value):
                yield from (part for part in re.split(r"[/\\]", node.value) if re.search(r"\w", part))
