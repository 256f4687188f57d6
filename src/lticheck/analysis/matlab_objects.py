"""The properties of the objects in a MATLAB file.

MathWorks does not document this part of the format; the layout is the one that the mat-io project describes. A variable
holds only a reference to its object. All objects share one list of cells: an index, an empty cell, the properties'
values and, last, each class's defaults. The index is 32-bit words: a version, a count, eight offsets, the names, and
then the tables that the offsets lead to.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

_KNOWN_VERSIONS = (2, 3, 4)
_REFERENCE_MARK = 0xDD000000
_NAMES_START = 40
_FIRST_VALUE = 2
_HELD_IN_A_CELL = 1


@dataclass(frozen=True)
class SavedObject:
    classname: str
    reference: Any


class ObjectTable:
    """Raises ValueError or LookupError at whatever does not have the known layout."""

    def __init__(self, cells: Any) -> None:
        index = cells[0].tobytes()
        version, _, *offsets = np.frombuffer(index[:_NAMES_START], "<u4").tolist()
        if version not in _KNOWN_VERSIONS:
            raise ValueError(f"objects of version {version}")
        self._cells = cells
        self._names = ["", *index[_NAMES_START : offsets[0]].decode().split("\0")]
        self._objects = np.frombuffer(index[offsets[2] : offsets[3]], "<u4").reshape(-1, 6)
        self._property_lists = _property_lists(np.frombuffer(index[offsets[3] : offsets[4]], "<u4"))

    def properties(self, reference: np.ndarray) -> dict[str, Any]:
        """Of one object, and not of an array of them."""
        mark, *shape, number, _ = reference.ravel().tolist()
        class_number, _, _, saved_by_its_own_method, list_number, _ = self._objects[number].tolist()
        if mark != _REFERENCE_MARK or shape != [2, 1, 1] or saved_by_its_own_method:
            raise ValueError("not one plain object")
        defaults = self._cells[-1].ravel()[class_number]
        found = {name: defaults[name].item() for name in defaults.dtype.names or () if defaults.size}
        for name, kind, value in self._property_lists[list_number].tolist():
            found[self._names[name]] = self._cells[_FIRST_VALUE + value] if kind == _HELD_IN_A_CELL else np.array(value)
        return found


def _property_lists(words: np.ndarray) -> list[np.ndarray]:
    """Each is a count and then a name, a kind and a value for each property, padded to an even number of words."""
    lists, start = [], 0
    while start < len(words):
        end = start + 1 + 3 * int(words[start])
        lists.append(words[start + 1 : end].reshape(-1, 3))
        start = end + end % 2
    return lists
