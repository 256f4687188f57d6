"""The named values in a file or a state-space object."""

import json
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lticheck.errors import InputError

Name = tuple[str, ...]
"""A variable's name, after those of the structs that hold it."""

DEEPEST_NESTING = 4
_LARGEST_JSON = 250 * 2**20


@dataclass(frozen=True)
class Variable:
    """Its shape is known before it is loaded, so that one too large is refused at once."""

    shape: tuple[int, ...]
    load: Callable[[], Any]
    matlab_class: str = ""
    """Set for a MATLAB object, which cannot be loaded."""

    @classmethod
    def of(cls, value: Any) -> "Variable":
        return cls(_shape(value), lambda: value)


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple):
        return (len(value), len(value[0])) if value and isinstance(value[0], list | tuple) else (len(value),)
    return tuple(getattr(value, "shape", ()))


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """The libraries raise errors of a dozen types on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error)[:200] or type(error).__name__
        raise InputError(f"it is cut short, damaged or not {kind} ({cause}); correct it, or save it again") from None


def nested_variables(values: Mapping[Any, Any], scope: Name = ()) -> dict[Name, Variable]:
    found: dict[Name, Variable] = {}
    for key, value in values.items():
        if not isinstance(value, Mapping):
            found[*scope, str(key)] = Variable.of(value)
            continue
        found[*scope, str(key)] = Variable((), lambda: {})
        if len(scope) < DEEPEST_NESTING:
            found |= nested_variables(value, (*scope, str(key)))
    return found


def json_variables(file: Any) -> dict[Name, Variable]:
    """Decimals stay text, so that they are read as printed."""
    content = file.read(_LARGEST_JSON + 1)
    if len(content) > _LARGEST_JSON:
        raise InputError(f"it is over {_LARGEST_JSON >> 20} MB; save the matrices alone, or as .npz")
    with decoding("JSON"):
        document = json.loads(content, parse_float=str, object_pairs_hook=_without_repeats)
    if isinstance(document, list) and len(document) == 1:
        (document,) = document
    if not isinstance(document, dict):
        raise InputError('it must hold one JSON object, such as {"A": [[0, 1], [0, 0]], "B": [0, 1]}')
    return nested_variables(document)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key {key[:40]!r} appears {count} times in one object; keep one")
    return dict(pairs)


def npz_variables(file: Any) -> dict[Name, Variable]:
    with decoding("a NumPy .npz archive"):
        archive = zipfile.ZipFile(file)
        members = [member for member in archive.namelist() if member.endswith(".npy")]
        return {(member.removesuffix(".npy"),): _npy_variable(archive, member) for member in members}


def _npy_variable(archive: zipfile.ZipFile, member: str) -> Variable:
    with archive.open(member) as stream:
        first = np.lib.format.read_magic(stream) == (1, 0)
        shape, _, dtype = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(
            stream
        )
    return Variable(shape, partial(_refuse_pickle, member) if dtype.hasobject else partial(_load_npy, archive, member))


def _load_npy(archive: zipfile.ZipFile, member: str) -> np.ndarray:
    with decoding("a NumPy .npz archive"), archive.open(member) as stream:
        return np.lib.format.read_array(stream, allow_pickle=False)


def _refuse_pickle(member: str) -> None:
    raise InputError(
        f"{member.removesuffix('.npy')} is a pickled Python object, which is never loaded; "
        "save a plain array (for a sparse matrix, its .toarray()), and leave out what is None"
    )


def object_variables(system: Any) -> dict[Name, Variable]:
    """Of a System, or a state-space object of python-control or SciPy."""
    if not hasattr(system, "A"):
        raise InputError(
            f"cannot analyse a {type(system).__name__}; give a file, a state-space object (convert a transfer function "
            "with control.ss or .to_ss), a System, or matrices as in {'A': A, 'B': B}"
        )
    values = {name: getattr(system, name) for name in ("A", "B", "H", "E", "dt") if hasattr(system, name)}
    if values.get("dt", 0) is None and type(system).__module__.startswith("scipy."):
        values["dt"] = 0  # To python-control, None means "either".
    if type(system).__module__.startswith("lticheck."):
        values["dt"] = True
    return nested_variables(values)
