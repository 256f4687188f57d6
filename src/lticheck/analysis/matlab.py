"""The variables in a MATLAB file: versions 4 to 7 through SciPy, and 7.3 through h5py."""

import warnings
from functools import partial
from typing import Any

import h5py
import numpy as np
import scipy.io
import scipy.sparse
from scipy.io.matlab import MatlabObject, MatlabOpaque, matfile_version

from lticheck.analysis.variables import DEEPEST_NESTING, Name, Variable, decoding
from lticheck.errors import InputError

_KIND = "a MATLAB file as `save -v7` or `save -v7.3` writes it"
_NUMERIC = {"double", "single", "logical", "sparse"} | {f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)}


def matlab_variables(file: Any) -> dict[Name, Variable]:
    with decoding(_KIND):
        if matfile_version(file)[0] == 2:
            return _group_variables(h5py.File(file, "r"), ())
        return _classic_variables(file)


def _classic_variables(file: Any) -> dict[Name, Variable]:
    try:
        listing = scipy.io.whosmat(file)
    except TypeError:  # SciPy cannot list a file that holds an object, but can load it.
        return _field_variables(_load(file), ())
    found = {(name,): Variable(shape, partial(_load_one, file, name)) for name, shape, _ in listing}
    holders = [name for name, _, kind in listing if kind not in _NUMERIC]
    # Loading the last variable shows whether the file was cut, perhaps before an E or a Ts.
    return found | _field_variables(
        _load(file, holders + [name for name, *_ in listing[-1:] if _small(found[name,])]), ()
    )


def _small(variable: Variable) -> bool:
    return bool(np.prod(variable.shape, dtype=float) < 10**7)


def _load(file: Any, names: list[str] | None = None) -> dict[str, Any]:
    with decoding(_KIND), warnings.catch_warnings(action="ignore"):
        loaded = scipy.io.loadmat(file, variable_names=names)
    return {name: value for name, value in loaded.items() if not name.startswith("__")}


def _load_one(file: Any, name: str) -> Any:
    return _load(file, [name])[name]


def _field_variables(fields: dict[str, Any], scope: Name) -> dict[Name, Variable]:
    found: dict[Name, Variable] = {}
    for name, value in fields.items():
        if isinstance(value, MatlabObject | MatlabOpaque):
            found[*scope, name] = Variable((), dict, getattr(value, "classname", None) or "object")
        elif isinstance(value, np.ndarray) and value.dtype.names and len(scope) < DEEPEST_NESTING:
            for i, element in enumerate(value.ravel(order="F"), 1):
                label = name if value.size == 1 else f"{name}({i})"
                found |= _field_variables({field: element[field] for field in value.dtype.names}, (*scope, label))
        else:
            found[*scope, name] = Variable.of(value)
    return found


def _group_variables(group: h5py.Group, scope: Name) -> dict[Name, Variable]:
    found: dict[Name, Variable] = {}
    for name in group:
        # A link could lead into another file.
        if name.startswith("#") or not isinstance(group.get(name, getlink=True), h5py.HardLink):
            continue
        node = group[name]
        kind = node.attrs.get("MATLAB_class", "struct" if isinstance(node, h5py.Group) else "double")
        kind = kind.decode() if isinstance(kind, bytes) else str(kind)
        if "MATLAB_sparse" in node.attrs:
            shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
            found[*scope, name] = Variable(shape, partial(_load_sparse, node, shape))
        elif node.attrs.get("MATLAB_empty"):
            found[*scope, name] = Variable.of(np.zeros((0, 0)))
        elif kind in _NUMERIC:
            found[*scope, name] = Variable(node.shape[::-1], partial(_load_dense, node))
        elif kind == "struct":
            found |= _group_variables(node, (*scope, name)) if len(scope) < DEEPEST_NESTING else {}
        else:
            found[*scope, name] = Variable((), dict, "" if kind in ("char", "cell") else kind)
    return found


def _load_dense(node: h5py.Dataset) -> np.ndarray:
    """MATLAB stores columns first, so HDF5 shows the transpose."""
    with decoding(_KIND):
        if node.external or node.is_virtual:
            raise InputError(f"{node.name[1:]} is stored in another file; save it in this one")
        values = np.asarray(node[()])
        return (values["real"] + 1j * values["imag"] if values.dtype.names else values).T


def _load_sparse(node: h5py.Group, shape: tuple[int, int]) -> Any:
    if "data" not in node:
        return np.zeros(shape)
    with decoding(_KIND):
        return scipy.sparse.csc_array(tuple(_load_dense(node[part]).ravel() for part in ("data", "ir", "jc")), shape)
