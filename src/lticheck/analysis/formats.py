"""The variables in a plant's files. A file of one matrix gives it the file's own name."""

import io
import json
import re
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from lticheck.analysis.tables import SEMICOLON_ROWS, table
from lticheck.analysis.variables import Variables, decoding, nested_variables, unloaded
from lticheck.errors import InputError

_LARGEST_TEXT = 250 * 2**20
_TABLES = (".csv", ".tsv", ".txt")
_OCTAVE = re.compile(rb"Octave-1-|(.*\n)?[#%] (Created by Octave|name: .*\n[#%] type: )")


def file_variables(paths: list[Path]) -> Variables:
    found: Variables = {}
    try:
        contents = {}
        for path in paths:
            contents[path] = _content(path)
        commas_may_be_decimal = any(map(SEMICOLON_ROWS.search, contents.values()))
        for path in paths:
            variables = _read(path, contents[path], commas_may_be_decimal)
            if repeated := found.keys() & variables.keys():
                raise InputError(f"an earlier file gives {min(repeated)} too; leave one of them out")
            found |= variables
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return found


def _content(path: Path) -> bytes:
    """All of a text file, or the start of a binary one."""
    if not path.is_file():
        raise InputError("this is not a regular file" if path.exists() else "there is no such file")
    with path.open("rb") as file:
        content = file.read(_LARGEST_TEXT + 1 if path.suffix.lower() in (*_TABLES, ".mtx", ".json") else 200)
    if not 0 < len(content) <= _LARGEST_TEXT:
        raise InputError(f"it is over {_LARGEST_TEXT >> 20} MB; save it as .npz" if content else "the file is empty")
    if _OCTAVE.match(content):
        raise InputError("it is in Octave's own text or binary format; load it there, and run save -v7 plant.mat")
    return content


def _read(path: Path, content: bytes, commas_may_be_decimal: bool) -> Variables:
    suffix = path.suffix.lower()
    if suffix == ".mat":
        from lticheck.analysis.matlab import matlab_variables

        return matlab_variables(path)
    if suffix in (".m", ".mlx"):
        raise InputError("it is a MATLAB or Octave script, which is never executed; run it, then save -v7 plant.mat")
    with decoding("UTF-8 text" if suffix in _TABLES else f"a {suffix} file"):
        if suffix in _TABLES:
            return {path.stem: table(content.decode("utf-8-sig"), commas_may_be_decimal)}
        if suffix == ".mtx":
            return {path.stem: _matrix_market(content.decode("utf-8-sig"))}
        if suffix == ".json":
            return _json(content)
        if suffix == ".npy":
            return {path.stem: _npy(path)}
        if suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return {item.stem: _npy(item) for item in zipfile.Path(archive).iterdir() if item.suffix == ".npy"}
    raise InputError("lticheck reads .mat, .npz and .json files, and one matrix a file from .csv, .txt, .npy and .mtx")


def _json(content: bytes) -> Variables:
    """Decimals stay text, so that they are read as printed."""
    try:
        document = json.loads(content, parse_float=str, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if error.doc.startswith(("//", "/*", "#", "%"), error.pos):
            raise InputError(f"line {error.lineno} has a comment, which JSON forbids; save it without") from None
        raise
    document = document[0] if isinstance(document, list) and len(document) == 1 else document
    if not isinstance(document, dict):
        raise InputError('it must hold one JSON object, such as {"A": [[0, 1], [0, 0]], "B": [0, 1]}')
    return nested_variables(document)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key {key[:40]!r} appears {count} times in one object; keep one")
    return dict(pairs)


def _npy(path: Path | zipfile.Path) -> Any:
    with path.open("rb") as file:
        first = np.lib.format.read_magic(file) == (1, 0)
        shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(file)
        if dtype.hasobject:
            return InputError(f"{path.stem} is a pickled object, which is never loaded; save a plain, dense array")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False) if unloaded(shape) is None else unloaded(shape)


def _matrix_market(text: str) -> Any:
    """Entries become their shortest decimals, so that 0.1 is a tenth as in other text."""
    import scipy.io

    rows, columns, _, layout, field, _ = scipy.io.mminfo(io.StringIO(text))
    if (placeholder := unloaded((rows, columns))) is not None:
        return placeholder
    # SciPy skips whatever follows a number, and so would read 0,5 as 0 and 1D3 as 1.
    number = r"-?\d+" if field == "integer" else r"-?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?"
    place = r"\d+\s+\d+\s+" if layout == "coordinate" else ""
    for line in re.findall(r"(?m)^[ \t]*([^%\s].*)", text)[1:]:
        if not re.fullmatch(place + number, line.strip()):
            raise InputError(f"the line {line.strip()[:40]!r} is not one {field} entry of a real matrix; correct it")
    entries = scipy.io.mmread(io.StringIO(text), spmatrix=False)
    return scipy.sparse.coo_array(entries).toarray().astype(str).tolist()
