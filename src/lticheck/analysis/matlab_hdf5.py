"""A MATLAB file of version 7.3, which is HDF5, as the values that SciPy gives for the older versions.

HDF5 can name other files: in a link, as a virtual dataset's source, or as a dataset's storage. MATLAB writes none of
these. Every group and dataset is therefore opened through `_member` or `_referred_to`, which refuse them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import numpy as np
from scipy.sparse import csc_array

from lticheck.analysis.matlab_objects import ObjectTable, SavedObject
from lticheck.analysis.variables import DEEPEST_NESTING, unloaded
from lticheck.errors import InputError

Node: TypeAlias = h5py.Group | h5py.Dataset
_NUMERIC = {"double", "single", "logical", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))}


@contextmanager
def hdf5_contents(path: Path) -> Iterator[tuple[dict[str, Any], Callable[[], ObjectTable]]]:
    """The variables, and a function that reads the table of objects."""
    with h5py.File(path, "r", locking=False) as file:
        values = {name: _value(_member(file, name)) for name in file if not name.startswith("#")}
        yield values, lambda: ObjectTable(_Cells(_member(_member(file, "#subsystem#"), "MCOS")))


class _Cells:
    """The cells that hold the objects. Each is read when it is asked for, and the first whatever its length."""

    def __init__(self, dataset: h5py.Dataset) -> None:
        self._dataset, self._references = dataset, dataset[()].ravel()

    def __getitem__(self, position: int) -> Any:
        node = _referred_to(self._dataset, self._references[position])
        return _value(node, opens_cells=True) if position else node[()]


def _member(group: h5py.Group, name: str) -> Node:
    link = group.get(name, getlink=True)
    if link is not None and not isinstance(link, h5py.HardLink):  # A soft link may lead through an external one.
        raise _refusal(f"{group.name}/{name}", "a link")
    return _self_contained(group[name])


def _referred_to(holder: Node, reference: Any) -> Node:
    if not isinstance(reference, h5py.Reference):  # A text would be looked up as a path, links and all.
        raise ValueError(f"{holder.name} holds no references")
    return _self_contained(holder.file[reference])


def _self_contained(node: Node) -> Node:
    if isinstance(node, h5py.Dataset) and (node.is_virtual or node.external):
        raise _refusal(str(node.name), "a virtual dataset" if node.is_virtual else "stored in another file")
    return node


def _refusal(name: str, what: str) -> InputError:
    cause = f"{name.lstrip('/')} is {what}, and lticheck follows nothing that may lead out of the file"
    return InputError(f"{cause}; save the matrices themselves in it")


def _value(node: Node, depth: int = 0, opens_cells: bool = False) -> Any:
    kind = np.array(node.attrs.get("MATLAB_class", "")).astype(str).item()
    if "MATLAB_sparse" in node.attrs:
        return _sparse(node)
    if node.attrs.get("MATLAB_empty"):
        return np.empty((0, 0))
    is_group = isinstance(node, h5py.Group)
    if "MATLAB_object_decode" in node.attrs and kind != "function_handle":
        return SavedObject(kind, None if is_group or unloaded(node.shape) is not None else node[()])
    if is_group and kind == "struct" and depth <= DEEPEST_NESTING:
        return _struct(node, depth + 1)
    shape = (1, 1) if is_group else node.shape[::-1]
    if kind == "cell" and opens_cells:
        return _cells(node, depth)
    if kind not in _NUMERIC or is_group:
        return np.broadcast_to(f"a MATLAB {kind or 'value with no class'}", shape)
    return _numbers(node).T if (placeholder := unloaded(shape)) is None else placeholder


def _numbers(dataset: h5py.Dataset) -> np.ndarray:
    array = np.asarray(dataset[()])
    return array["real"] + 1j * array["imag"] if array.dtype.names else array


def _cells(dataset: h5py.Dataset, depth: int) -> np.ndarray:
    references = dataset[()].T
    cells = np.empty(references.shape, object)
    for place, reference in np.ndenumerate(references):
        cells[place] = _value(_referred_to(dataset, reference), depth)
    return cells


def _struct(group: h5py.Group, depth: int) -> np.ndarray:
    """In an array of structs, each field is an array of references and has no class."""
    members = {name: _member(group, name) for name in group}
    is_array = bool(members) and all("MATLAB_class" not in member.attrs for member in members.values())
    shape = next(iter(members.values())).shape[::-1] if is_array else (1, 1)
    if (placeholder := unloaded(shape)) is not None:
        return placeholder
    struct = np.empty(shape, [(name, object) for name in members])
    for name, member in members.items():
        if is_array:
            struct[name] = _cells(member, depth)
        else:
            struct[name][0, 0] = _value(member, depth)
    return struct


def _sparse(group: h5py.Group) -> Any:
    """A matrix of zeros has only the starts of its columns."""
    starts = _member(group, "jc")
    shape = int(group.attrs["MATLAB_sparse"]), len(starts) - 1
    if (placeholder := unloaded(shape)) is not None:
        return placeholder
    if not starts[-1]:
        return csc_array(shape)
    return csc_array((_numbers(_member(group, "data")), _member(group, "ir")[()], starts[()]), shape=shape)
