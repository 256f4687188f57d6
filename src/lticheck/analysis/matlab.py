"""The variables in a MATLAB file of any version, saved `ss` objects included. SciPy decodes those before 7.3."""

import io
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy.io.matlab import MatlabOpaque, loadmat, matfile_version, varmats_from_mat, whosmat

from lticheck.analysis.matlab_objects import ObjectTable, SavedObject
from lticheck.analysis.variables import DEEPEST_NESTING, Variables, decoding, unloaded
from lticheck.errors import InputError

_HEADER_TEXT_BYTES = 124


def matlab_variables(path: Path) -> Variables:
    kind = "a MATLAB file as `save -v7` or `save -v7.3` writes it"
    with decoding(kind), warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        major_version, _ = matfile_version(file)
        if major_version == 2:
            from lticheck.analysis.matlab_hdf5 import hdf5_contents

            with hdf5_contents(path) as (values, objects):
                return _fields(values, "", cache(objects))
        if major_version == 0:
            return _values(file)
        pieces = varmats_from_mat(file)
        values = {name: value for label, piece in pieces if label for name, value in _values(piece).items()}
        return _fields(values, "", cache(lambda: _object_table(dict(pieces)[""])))


def _values(file: BinaryIO) -> dict[str, Any]:
    """An array past the size limit is not loaded."""
    try:
        listed = {name: unloaded(shape) for name, shape, _ in whosmat(file)}
    except TypeError:  # SciPy cannot list an object. Before version 1.18 it keeps the name only inside the object.
        ((name, value),) = _loaded(file).items()
        return {value["s0"].item().decode() if "s0" in value.dtype.names else name: value}
    return listed | _loaded(file, [name for name in listed if listed[name] is None])


def _loaded(file: BinaryIO, names: list[str] | None = None) -> dict[str, Any]:
    values = loadmat(file, variable_names=names, spmatrix=False)
    return {name: values[name] for name in values if name not in ("__header__", "__version__", "__globals__")}


def _object_table(unnamed: BinaryIO) -> ObjectTable:
    """The variable with no name holds the bytes of a second file, which lacks the header's text."""
    (inner,) = (array.tobytes() for array in _loaded(unnamed).values())
    (_, first), *_ = varmats_from_mat(io.BytesIO(b" " * _HEADER_TEXT_BYTES + inner[:4] + inner[8:]))
    (struct,) = _loaded(first).values()
    *_, cells = struct["MCOS"].item().item()
    return ObjectTable(cells.ravel())


def _fields(fields: dict[str, Any], scope: str, objects: Callable[[], ObjectTable]) -> Variables:
    found: Variables = {}
    for name, value in fields.items():
        if isinstance(value, MatlabOpaque):
            *_, classname, reference = value.item()
            value = SavedObject(np.array(classname).astype(str).item(), reference)
        if hasattr(value, "classname"):
            found |= _object(value, scope + name, objects)
        elif isinstance(value, np.ndarray) and value.dtype.names and scope.count(".") < DEEPEST_NESTING:
            for i, element in enumerate(value.ravel(order="F"), 1):
                label = name if value.size == 1 else f"{name}({i})"
                found |= _fields({field: element[field] for field in value.dtype.names}, f"{scope}{label}.", objects)
        else:
            found[scope + name] = value
    return found


def _object(value: Any, name: str, objects: Callable[[], ObjectTable]) -> Variables:
    if value.classname == "ss":
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            data = objects().properties(objects().properties(value.reference)["Data_"])
            # Internal delays add columns to b that are no inputs. The empty H keeps an H from outside the object away.
            if not data["Delay"]["Internal"].item().size:
                model: Variables = {role: data[role.lower()] for role in "ABCE"} | {"H": [], "Ts": data["Ts"]}
                return _fields(model, f"{name}.", objects)
    advice = f"if it is a model, run [A, B, C, ~, E, Ts] = dssdata({name}) in MATLAB and save those"
    return {name: InputError(f"{name} is a MATLAB {value.classname} object, not one ss without delays; {advice}")}
