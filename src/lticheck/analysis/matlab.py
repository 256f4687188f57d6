"""The variables in a MATLAB file of any version, saved `ss` objects included."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import matio
import numpy as np

from lticheck.analysis.variables import DEEPEST_NESTING, Variables, decoding, unloaded
from lticheck.errors import InputError


def matlab_variables(path: Path) -> Variables:
    with decoding("a MATLAB file as `save -v7` or `save -v7.3` writes it"), warnings.catch_warnings(action="ignore"):
        listed = {name: unloaded(shape) for name, (shape, _) in matio.whosmat(path).items()}
        small = [name for name in listed if listed[name] is None]
        return _fields(listed | matio.load_from_mat(path, variable_names=small, raw_data=True, spmatrix=False), "")


def _fields(fields: dict[str, Any], scope: str) -> Variables:
    found: Variables = {}
    for name, value in fields.items():
        if hasattr(value, "classname"):
            found |= _object(value, scope + name)
        elif isinstance(value, np.ndarray) and value.dtype.names and scope.count(".") < DEEPEST_NESTING:
            for i, element in enumerate(value.ravel(order="F"), 1):
                label = name if value.size == 1 else f"{name}({i})"
                found |= _fields({field: element[field] for field in value.dtype.names}, f"{scope}{label}.")
        else:
            found[scope + name] = value
    return found


def _object(value: Any, name: str) -> Variables:
    with suppress(AttributeError, LookupError, TypeError):
        data = value.properties["Data_"].properties
        # Internal delays add columns to b that are no inputs. The empty H keeps an H from outside the object away.
        if value.classname == "ss" and not data["Delay"]["Internal"].item().size:
            return _fields({role: data[role.lower()] for role in "ABCE"} | {"H": [], "Ts": data["Ts"]}, f"{name}.")
    advice = "for a model, run [A, B, C, ~, E, Ts] = dssdata(sys) in MATLAB and save those"
    return {name: InputError(f"{name} is a MATLAB {value.classname} object, not one ss without delays; {advice}")}
