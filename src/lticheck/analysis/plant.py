"""Which of a source's variables make the plant, and whether it runs in continuous or in discrete time."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from shlex import quote
from typing import Any

import numpy as np

from lticheck.analysis.entries import checked_entries, exact_matrix, is_zero, shape_of
from lticheck.analysis.facts import shortened
from lticheck.analysis.formats import file_variables
from lticheck.analysis.variables import LONGEST_SIDE, Variables, nested_variables, object_variables
from lticheck.errors import InputError

ROLES = ("A", "H", "B", "E", "C")
_OF_A_FILTER = re.compile(r"[QRPK](.?|_.*)|z|(?i:.*(meas|kalman|cov).*)")
_DISCRETE = re.compile(r"(.*[._])?((a|f|phi)_?(d|dt|dis|disc\w*|zoh|sampled)(\d*|_\w*)|phi)", re.IGNORECASE)
_CONTINUOUS = re.compile(r"(.*[._])?a_?(c|ct|cont\w*)", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """What the user says of a source."""

    names: Mapping[str, str] | None = None
    """The variables to use for some of the roles. "none" leaves one out."""
    discrete: bool | None = None
    sample_time: Any = None


@dataclass(frozen=True)
class Plant:
    matrices: dict[str, np.ndarray]
    """By role: A, at least one of H and B, and perhaps E and C."""
    names: dict[str, str]
    """By role, the variable that it was read from."""
    discrete: bool
    sample_time: Fraction | None
    """Set if a continuous-time plant is to be sampled."""
    assumed: tuple[str, ...]


def paths_of(source: Any) -> list[str]:
    """Empty unless the source is a path or a list of paths."""
    items = source if isinstance(source, list | tuple) else [source]
    return list(map(os.fspath, items)) if all(isinstance(item, str | os.PathLike) for item in items) else []


def read_plant(source: Any, choices: Choices) -> Plant:
    """From files, a mapping of names to matrices, a System, or a python-control or SciPy state-space object."""
    if paths := list(map(Path, paths_of(source))):
        variables = file_variables(paths)
    else:
        variables = nested_variables(source) if isinstance(source, Mapping) else object_variables(source)
    try:
        return _Selection(variables, choices, [path.stem for path in paths if path.stem in variables]).plant()
    except InputError as error:
        raise InputError(f"{', '.join(map(str, paths))}: {error}" if paths else str(error)) from None


class _Selection:
    """Whatever is wrong or left open joins `questions`, so that one message can give it all."""

    def __init__(self, variables: Variables, choices: Choices, files: list[str]) -> None:
        self.variables, self.choices, self.named, self.files = variables, choices, choices.names or {}, files
        self.shapes = {name: shape_of(value) for name, value in variables.items()}
        self.scalars = {name for name, shape in self.shapes.items() if math.prod(shape) == 1}
        self.assumed: list[str] = []
        self.questions: list[str] = []
        wanted = {role: name for role, name in self.named.items() if name.lower() != "none"}
        self.A = self._anywhere("A", wanted.pop("A", "A"))
        self.chosen = {role: self._beside(name) or self._anywhere(role, name) for role, name in wanted.items()}
        self.chosen["A"] = self.A
        self.n, columns = (*self.shapes[self.A], 1, 1)[:2]
        if self.n != columns or not self.n:
            fix = "correct it (a header or an index of numbers counts as data), or name another with --a"
            raise InputError(f"{self.A} is {self.n}x{columns}, but must be square; {fix}")
        if self.n > LONGEST_SIDE:
            raise InputError(f"{self.A} has {self.n:,} states, past the limit of {LONGEST_SIDE:,}; reduce the model")

    def plant(self) -> Plant:
        self._refuse_parameters_of_a_model()
        for role in ROLES[1:]:
            self._choose(role)
        matrices = {role: X for role in ROLES if role in self.chosen and (X := self._matrix(role)) is not None}
        discrete = self._is_discrete("H" in matrices)
        if self.questions:
            raise InputError(". Also, ".join(self.questions))
        if "H" not in matrices and "B" not in matrices:
            raise self._missing("input matrix B or H", "add its file, or name it with --b NAME")
        for role in (role for role in "HB" if role in matrices):
            self._note_idle_inputs(self.chosen[role], matrices[role])
        self.assumed += [f"The file {name} has no role." for name in self.files if name not in self.chosen.values()]
        names = {role: self.chosen[role] for role in matrices}
        return Plant(matrices, names, discrete, self.choices.sample_time, tuple(self.assumed))

    def _refuse_parameters_of_a_model(self) -> None:
        """Numbers called A and B are often the coefficients of a transfer function that is saved beside them."""
        objects = {name: x for name, x in self.variables.items() if isinstance(x, InputError) or hasattr(x, "dt")}
        if objects and self.n == 1 and "A" not in self.named and self.A not in objects:
            name, model = next(iter(objects.items()))
            advice = model if isinstance(model, InputError) else f"pass {name} itself, in state-space form"
            raise InputError(
                f"{self.A} is one number, and may be only a parameter of {shortened(list(objects))}. Which is the "
                f"plant? For the numbers, add --a {quote(self.A)}. Otherwise: {advice}"
            )

    def _note_idle_inputs(self, name: str, inputs: np.ndarray) -> None:
        if margins := getattr(self.variables[name], "empty_margins", ()):
            columns = shortened(list(map(str, margins)))
            self.assumed.append(f"In the file of {name}, column {columns} is empty, and is left out.")
        if idle := [str(j) for j, column in enumerate(inputs.T, 1) if is_zero(column)]:
            self.assumed.append(f"In {name}, column {shortened(idle)} is all zeros: that input acts on no state.")

    def _anywhere(self, role: str, spelling: str) -> str:
        """The least nested match. An object stands for its matrix. With no A, a pair such as Ad and Bd will do."""
        sought = re.compile(rf"(.*\.)?{re.escape(spelling)}(\.{role})?", re.IGNORECASE)
        matches = [name for name in self.variables if sought.fullmatch(name) and f"{name}.{role}" not in self.variables]
        ranks = {name: (name.count("."), not name.endswith(spelling)) for name in matches}
        best = [name for name in ranks if ranks[name] == min(ranks.values())]
        if role not in self.named and self.scalars.issuperset(best):  # A scalar may be only a parameter.
            best += [x for x in self.variables if x not in self.scalars and (x in ranks or self._twin(x, "B"))]
            best += [x for x in ranks if x not in best and x.endswith(".A") and f"{_scope(x)}B" in self.variables]
        if len(best) > 1:
            raise InputError(f"{role} could be {shortened(best)}; pick one, as in --{role.lower()} {quote(best[0])}")
        if not best:
            raise self._missing(f"matrix {spelling}", f"name it with --{role.lower()} NAME")
        return best[0]

    def _beside(self, spelling: str) -> str | None:
        """In the struct that holds A, or else in one around it. The exact letter case wins."""
        near = [name for name in self.variables if self.A.startswith(_scope(name))]
        matches = [name for name in near if name.lower() == (_scope(name) + spelling).lower()]
        return max(matches, key=lambda name: (len(name), name.endswith(spelling)), default=None)

    def _twin(self, A: str, role: str) -> str | None:
        """The variable that is named as A is: Bd for Ad, or rig_B for rig_A."""
        letters = {"A": role, "a": role.lower()} if len(A) > len(_scope(A)) + 1 else {}
        twins = (A[:i] + letters[x] + A[i + 1 :] for i, x in enumerate(A) if x in letters and "." not in A[i:])
        return next((name for name in twins if name in self.variables), None)

    def _missing(self, what: str, fix: str) -> InputError:
        unread = [f". Also, {value}" for value in self.variables.values() if isinstance(value, InputError)]
        present = shortened(list(self.variables), 12) or "nothing"
        return InputError(f"there is no {what}, only {present}; {fix}{''.join(unread[:2])}")

    def _choose(self, role: str) -> None:
        twin, plain = (None if x in self.chosen.values() else x for x in (self._twin(self.A, role), self._beside(role)))
        if role in self.chosen or not (name := twin or plain):
            return
        options = "".join(f"--{role.lower()} {quote(x)}, " for x in (twin, plain) if x) + f"or --{role.lower()} none"
        of_another = plain and _DISCRETE.fullmatch(self.A) and self._beside("A")  # Beside A and Ad, B is A's.
        eigenvalues = role == "E" and self.shapes.get(f"{_scope(name)}V") == self.shapes[name]  # [V, E] = eig(A)
        if role in self.named:
            self.assumed.append(f"{name} is left out, as asked.")
        elif role != "C" and (of_another or eigenvalues or (twin and (plain or role != "B"))):
            self.questions.append(f"{name} may not go with {self.A}; add {options}")
        elif role == "H" and self._may_be_measured(name):
            roles = f"add --c {quote(name)} if it is measured. For a noise input, add {options} to leave it out"
            self.questions.append(f"{name} could be a filter's measurement matrix; {roles}")
        else:
            self.chosen[role] = name

    def _may_be_measured(self, H: str) -> bool:
        """Whether it has a column for each state, and either too few rows for an input or a filter's data beside it."""
        shape, n = self.shapes[H], self.n
        free = {x.removeprefix(_scope(H)): size for x, size in self.shapes.items() if x not in self.chosen.values()}
        squares = [x for x in free if free[x] == (n, n) != (1, 1) and x.upper() not in (*ROLES, "D") and "." not in x]
        return shape[-1:] == (n,) and (0 < shape[0] != n or any(squares) or any(map(_OF_A_FILTER.fullmatch, free)))

    def _matrix(self, role: str) -> np.ndarray | None:
        """None for an empty or null matrix, which is how tools write that there is none."""
        name, option = self.chosen[role], f"--{role.lower()}"
        try:
            absent = role != "A" and (self.variables[name] is None or 0 in self.shapes[name])
            return None if absent else self._fitted(role, name)
        except InputError as error:
            if role == "C" and role not in self.named and name not in self.files:  # Often a damping matrix.
                self.assumed.append(f"Observability is left out: {error}.")
            elif role == "A":
                self.questions.append(str(error))
            else:
                as_input = f"--h {name} for an input, " if role == "E" else ""
                self.questions.append(f"{error}. If it has another role, add {as_input}{option} NAME or {option} none")
            return None

    def _fitted(self, role: str, name: str) -> np.ndarray:
        if role == "E" and (*self.shapes[name], 1, 1)[:2] != (self.n, self.n):
            raise InputError(f"{name} is not {self.n}x{self.n}, as the E of E x' = A x + B u would be")
        X = checked_entries(self.variables[name], name)
        (states, others), side = (X.T.shape, "column") if role == "C" else (X.shape, "row")
        if states == 1 < others == self.n:
            self.assumed.append(f"{name} is a vector. It is read as a {'row' if role == 'C' else 'column'}.")
            return X.T
        if states != self.n:
            fix = "transpose it" if others == self.n else "correct it"
            size = "x".join(map(str, X.shape))
            raise InputError(f"{name} is {size}, but needs a {side} for each of the {self.n} states; {fix}")
        return X

    def _is_discrete(self, has_noise: bool) -> bool:
        asked, sampled = self.choices.discrete, self.choices.sample_time is not None
        (stated, doubt), by_name = self._stated_discrete(), bool(_DISCRETE.fullmatch(self.A))
        discrete = (has_noise or by_name) if stated is None else stated
        doubt = doubt or (self._doubt_of_discrete() if discrete and not by_name else "")
        if sampled and (asked or (stated and asked is None and not doubt)):
            raise InputError("the plant is in discrete time already, so it takes no sample time; leave that out")
        kind, other = ("discrete", "continuous") if discrete else ("continuous", "discrete")
        if sampled or asked is not None:
            if stated not in (None, bool(asked)) and not doubt:
                self.assumed.append(f"{other.capitalize()} time, as asked, though the source says {kind} time.")
            return bool(asked)
        if doubt:
            self.questions.append(f"{doubt}; add --continuous, --sample-time T or --discrete")
        elif stated is None:
            cause = "it has the noise matrix H" if has_noise else "that is the default of MATLAB and python-control"
            assumed = f"{kind.capitalize()} time is assumed, since {f'A is called {self.A}' if by_name else cause}"
            self.assumed.append(f"The source gives no dt or Ts. {assumed}. If that is wrong, add --{other}.")
        return discrete

    def _stated_discrete(self) -> tuple[bool | None, str]:
        """What the nearest dt and Ts say, or else why they settle nothing."""
        names, kinds = [x for x in map(self._beside, ("dt", "Ts")) if x and self.variables[x] is not None], set()
        for name in [x for x in names if x in self.scalars and len(x) == max(map(len, names))]:
            self.chosen["dt"], step = name, None
            with suppress(InputError):
                step = exact_matrix(checked_entries(self.variables[name], name))[0, 0]
            if step is None or (step < 0 and step != -1):
                return None, f"{name} must be 0 or a sample time"
            kinds.add(step != 0)
        return (None, "dt and Ts disagree on the kind of time") if len(kinds) > 1 else (min(kinds, default=None), "")

    def _doubt_of_discrete(self) -> str:
        """A workspace often keeps a continuous plant beside its sampled form and that form's sample time."""
        scope = _scope(self.chosen.get("dt", self.A))
        squares = [x for x in self.shapes if self.shapes[x] == (self.n, self.n) and x not in self.chosen.values()]
        for x in squares:
            if x.startswith(scope) and (
                _DISCRETE.fullmatch(x) or x.removeprefix(_scope(x)) in ("A", "Ak", "Az", "F", "G")
            ):
                options = f"--a {quote(x)}" + (f" --b {quote(B)}" if (B := self._twin(x, "B")) else "")
                return f"{self.A} could be continuous, with {x} as its sampled form (for that one, add {options})"
        return f"{self.A} is named as if continuous" if _CONTINUOUS.fullmatch(self.A) else ""


def _scope(name: str) -> str:
    """The structs that hold a variable, with the dot after them."""
    return name[: name.rfind(".") + 1]
