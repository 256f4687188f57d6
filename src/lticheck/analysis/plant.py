"""Which of a source's variables make the plant, and whether it runs in continuous or in discrete time."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from lticheck.analysis.entries import checked_entries, exact_matrix
from lticheck.analysis.variables import (
    Name,
    Variable,
    json_variables,
    nested_variables,
    npz_variables,
    object_variables,
)
from lticheck.errors import InputError
from lticheck.exact.rationals import fraction

MOST_STATES = 2000
MOST_INPUTS = 2000
_SPELLINGS = {"A": ("A",), "H": ("H",), "B": ("B",), "E": ("E",), "dt": ("dt", "Ts")}


@dataclass(frozen=True)
class Choices:
    """What the user says of a source."""

    names: Mapping[str, str]
    """For the roles A, H, B and E, the variable to use, or "none"."""
    discrete: bool | None = None
    sample_time: Fraction | None = None


@dataclass(frozen=True)
class Plant:
    matrices: dict[str, np.ndarray]
    """By role: A, at least one of H and B, and perhaps E."""
    names: dict[str, str]
    """By role, the variable that it was read from."""
    discrete: bool
    sample_time: Fraction | None
    """Set if a continuous-time plant is to be sampled."""
    assumed: tuple[str, ...]


def read_plant(source: Any, choices: Choices) -> Plant:
    """From a path, a mapping of names to matrices, a System, or a python-control or SciPy state-space object."""
    if isinstance(source, Mapping):
        return _Selection(nested_variables(source), choices).plant()
    if not isinstance(source, str | os.PathLike):
        return _Selection(object_variables(source), choices).plant()
    path = Path(source)
    try:
        read = _reader(path)
        with path.open("rb") as file:
            return _Selection(read(file), choices, rows_may_be_flat=path.suffix.lower() == ".mat").plant()
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _reader(path: Path) -> Callable[[Any], dict[Name, Variable]]:
    if not path.is_file():
        raise InputError("this is not a regular file" if path.exists() else "there is no such file")
    if not path.stat().st_size:
        raise InputError("the file is empty; save it again")
    if path.suffix.lower() == ".mat":
        from lticheck.analysis.matlab import matlab_variables

        return matlab_variables
    if path.suffix.lower() not in (".json", ".npz"):
        raise InputError("lticheck reads .mat, .npz and .json files; save the matrices as one of these")
    return json_variables if path.suffix.lower() == ".json" else npz_variables


class _Selection:
    def __init__(self, variables: dict[Name, Variable], choices: Choices, *, rows_may_be_flat: bool = False) -> None:
        self.variables, self.choices, self.rows_may_be_flat = variables, choices, rows_may_be_flat
        self.assumed: list[str] = []
        self.chosen: dict[str, Name] = {}

    def plant(self) -> Plant:
        self._choose()
        n = self._states()
        matrices = {role: X for role in "AHBE" if role in self.chosen and (X := self._matrix(role, n)) is not None}
        if "H" not in matrices and "B" not in matrices:
            raise self._missing("input matrix B or H", "--b")
        discrete = self._is_discrete("H" in matrices)
        names = {role: ".".join(self.chosen[role]) for role in matrices}
        return Plant(matrices, names, discrete, self.choices.sample_time, tuple(self.assumed))

    def _choose(self) -> None:
        named = self.choices.names
        wanted = {role: name for role, name in named.items() if name.lower() != "none"}
        first = wanted.get("A", "A")
        if (A := self._anywhere(first, "A")) is None:
            raise self._missing(f"matrix {first}", "--a")
        self.chosen["A"] = A
        for role in "HBE":
            if role in wanted:
                if (name := self._beside(A, wanted[role]) or self._anywhere(wanted[role], role)) is None:
                    raise self._missing(f"matrix {wanted[role]}", f"--{role.lower()}")
                self.chosen[role] = name
        for role in ("H", "B", "E", "dt"):
            found = (self._beside(A, spelling) for spelling in _SPELLINGS[role])
            if (name := next(filter(None, found), None)) is None or name in self.chosen.values():
                continue
            if role not in named:
                self.chosen[role] = name
            else:
                self.assumed.append(f"{'.'.join(name)} is left out, as asked.")

    def _beside(self, A: Name, spelling: str) -> Name | None:
        """In the struct that holds A, or else in one around it. The exact letter case wins."""
        for depth in reversed(range(len(A))):
            matches = [
                name for name in self.variables if name[:-1] == A[:depth] and name[-1].lower() == spelling.lower()
            ]
            if matches:
                return min(matches, key=lambda name: name[-1] != spelling)
        return None

    def _anywhere(self, spelling: str, role: str) -> Name | None:
        def preference(name: Name) -> tuple[int, bool]:
            return len(name), not ".".join(name).endswith(spelling)

        matches = [name for name in self.variables if f".{'.'.join(name)}".lower().endswith(f".{spelling.lower()}")]
        best = [name for name in matches if preference(name) == min(map(preference, matches))]
        if len(best) > 1:
            raise InputError(f"{role} could be {_listed(best)}; pick one, as in --{role.lower()} {'.'.join(best[0])}")
        return best[0] if best else None

    def _missing(self, what: str, option: str) -> InputError:
        if any(variable.matlab_class for variable in self.variables.values()):
            return InputError(
                f"there is no {what}, but a MATLAB object (such as ss), which only MATLAB can read. There, run "
                "[A, B, ~, ~, E, Ts] = dssdata(sys); save('plant.mat', 'A', 'B', 'E', 'Ts')"
            )
        return InputError(f"there is no {what}, only {_listed(list(self.variables))}; name it with {option} NAME")

    def _states(self) -> int:
        name, shape = ".".join(self.chosen["A"]), self.variables[self.chosen["A"]].shape
        if math.prod(shape) != 1 and (len(shape) != 2 or shape[0] != shape[1] or not shape[0]):
            raise InputError(f"{name} is {_size(shape)}, but the state matrix must be square; name another with --a")
        if (n := shape[0] if shape else 1) > MOST_STATES:
            raise InputError(f"{name} has {n:,} states, more than the limit of {MOST_STATES:,}; reduce the model first")
        return n

    def _matrix(self, role: str, n: int) -> np.ndarray | None:
        """None for an empty or null matrix, which is how tools write that there is none."""
        name, variable = ".".join(self.chosen[role]), self.variables[self.chosen[role]]
        if 0 in variable.shape or (role != "A" and not variable.shape and variable.load() is None):
            return None
        if math.prod(variable.shape) > MOST_STATES * MOST_INPUTS or max(variable.shape, default=0) > MOST_INPUTS:
            raise InputError(f"{name} is {_size(variable.shape)}, past the limit of {MOST_INPUTS:,} rows or columns")
        X = checked_entries(variable.load(), name)
        if role in "HB" and self.rows_may_be_flat and n > 1 and X.shape == (1, n):
            self.assumed.append(f"{name} is a row of {n} entries, as SciPy saves a flat array. It is read as a column.")
            return X.T
        if role in "AE" and X.shape != (n, n):
            raise InputError(
                f"{name} is {_size(X.shape)}, but must be {n}x{n}"
                + (f" as the E of E x' = A x + B u; if it is an input matrix, add --h {name}" if role == "E" else "")
                + ("; if it is no part of the model, add --e none" if role == "E" else "")
            )
        if X.shape[0] != n:
            fix = "transpose it" if X.shape[1] == n else "correct it"
            raise InputError(
                f"{name} is {_size(X.shape)}, but needs a row for each of the {n} states; {fix}, "
                f"or pick another with --{role.lower()} NAME, or leave it out with --{role.lower()} none"
            )
        return X

    def _is_discrete(self, has_noise: bool) -> bool:
        stated, asked = self._stated_discrete(), self.choices.discrete
        if self.choices.sample_time is not None:
            if asked or (stated and asked is None):
                raise InputError("the plant is in discrete time already, so it takes no sample time; leave that out")
            asked = False
        if asked is not None:
            if stated not in (None, asked):
                self.assumed.append(f"{_time(asked).capitalize()}, as asked, though the source says {_time(stated)}.")
            return asked
        if stated is None:
            cause = "it has the noise matrix H" if has_noise else "that is the default of MATLAB and python-control"
            self.assumed.append(
                f"The source gives no dt or Ts. {_time(has_noise).capitalize()} is assumed, since {cause}. "
                f"If that is wrong, add --{'continuous' if has_noise else 'discrete'}."
            )
        return has_noise if stated is None else stated

    def _stated_discrete(self) -> bool | None:
        if "dt" not in self.chosen:
            return None
        name, variable = ".".join(self.chosen["dt"]), self.variables[self.chosen["dt"]]
        try:
            if math.prod(variable.shape) != 1 or (value := variable.load()) is None:
                return None
            step = fraction(exact_matrix(checked_entries(value, name))[0, 0])
        except InputError:
            step = None
        if step is not None and (step >= 0 or step == -1):
            return step != 0
        if self.choices.discrete is None:
            raise InputError(f"{name} must be 0 or a sample time; correct it, or add --continuous or --discrete")
        return None


def _time(discrete: bool) -> str:
    return "discrete time" if discrete else "continuous time"


def _size(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape)) if len(shape) > 1 else f"a flat list of {math.prod(shape)}"


def _listed(names: list[Name]) -> str:
    return ", ".join(".".join(name)[:40] for name in names[:12]) + ", ..." * (len(names) > 12) or "nothing"
