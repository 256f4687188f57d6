"""A state-space object of python-control or SciPy, in place of a function's matrices."""

import inspect
import numbers
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from lticheck.errors import InputError

Value = TypeVar("Value")
_CONTROL, _SCIPY = "control.", "scipy.signal."


def accepts_system(
    matrices: str, *, only_discrete: bool | None = None, names_its_time: bool = False
) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Let one object stand for the function's first arguments, which are these matrices of it.

    A function with a `discrete` option gets it from the object. One that is for a single kind of time says which in
    `only_discrete`. If its name says so too, as that of `dare` does, calling it settles a `dt` of None.
    """

    def declare(function: Callable[..., Value]) -> Callable[..., Value]:
        name, signature = function.__name__, inspect.signature(function)

        @wraps(function)
        def with_system(*arguments: Any, **options: Any) -> Value:
            if not arguments or not _library_of(type(arguments[0])):  # type: ignore[arg-type]
                return function(*arguments, **options)
            system, *others = arguments
            if not all(hasattr(system, letter) for letter in matrices):
                raise InputError(
                    f"{name} needs a state-space model, not a {type(system).__name__}; "
                    "convert it with control.ss or .to_ss"
                )
            if "discrete" in signature.parameters:
                options["discrete"] = _time(system, options.get("discrete"), name, "pass discrete=True or False")
            elif only_discrete is not None:
                _require_time(system, only_discrete, name, names_its_time)
            operands = [*(getattr(system, letter) for letter in matrices), *others]
            try:
                signature.bind(*operands, **options)
            except TypeError as error:
                raise InputError(f"in {name}, the system stands for {', '.join(matrices)}: {error}") from None
            return function(*operands, **options)

        return with_system

    return declare


@cache
def _library_of(kind: type) -> str:
    """Empty for anything but a model. Neither library is imported for this."""
    modules = [base.__module__ for base in kind.__mro__]
    for library in (_CONTROL, _SCIPY):
        if any(module.startswith(library) for module in modules):
            return library
    return ""


def _kind_of_time(discrete: bool) -> str:
    return "discrete time" if discrete else "continuous time"


def _stated_time(system: Any) -> bool | None:
    """Whether it is discrete. A `dt` of None means continuous time to SciPy, and either time to python-control."""
    is_scipys = _library_of(type(system)) == _SCIPY  # type: ignore[arg-type]
    if (dt := system.dt) is None:
        return False if is_scipys else None
    if not isinstance(dt, numbers.Real) or not float(dt) >= 0:
        raise InputError(f"the system's dt must be 0, True or a sample time, not {dt!r}")
    if dt == 0 and is_scipys:
        raise InputError("to SciPy, a system with dt=0 is discrete; for continuous time, leave dt out")
    return bool(dt)


def _time(system: Any, asked: Any, name: str, advice: str) -> bool:
    stated = _stated_time(system)
    if stated is None and asked is None:
        raise InputError(f"{name} depends on the kind of time, which dt=None leaves open; set dt, or {advice}")
    if stated is not None and asked is not None and stated != bool(asked):
        raise InputError(
            f"{name} was asked for {_kind_of_time(bool(asked))}, but the system is in {_kind_of_time(stated)} "
            f"(dt={system.dt})"
        )
    return bool(asked) if stated is None else stated


def _require_time(system: Any, discrete: bool, name: str, names_its_time: bool) -> None:
    if names_its_time and _stated_time(system) is None:
        return
    if _time(system, None, name, "pass its matrices") != discrete:
        raise InputError(
            f"{name} is for {_kind_of_time(discrete)}, but the system is in {_kind_of_time(not discrete)} "
            f"(dt={system.dt})"
        )
