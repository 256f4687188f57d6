"""What a call inside a claim reaches: the user's code through the hooks, exact code as it is, a library noticed."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from lticheck import strategies
from lticheck.errors import Undecided
from lticheck.exact.arithmetic import divide
from lticheck.exact.rationals import fraction
from lticheck.exact.real import UFUNCS, Real
from lticheck.exact.trace import current_trace, is_numerical, note_float
from lticheck.quantities.system import System
from lticheck.reading import arrays, source
from lticheck.reading.builtins import MEANINGS
from lticheck.reading.logic import refuse_symbols
from lticheck.reading.numbers import EXACT, current_reading, doubt, exact, loading, notice, noticed, rounded, storing
from lticheck.reading.objects import as_key, reading_text
from lticheck.terms.syntax import Term, is_symbolic

_OURS = tuple(
    f"lticheck.{name}" for name in ("exact", "terms", "quantities", "proofs", "closed_forms", "reading", "errors")
)
_EXACT_MODULES = {"builtins", "fractions", "itertools", "functools", "operator", "collections", "copy", "dataclasses"}
_EXACT_MODULES |= {"typing", "contextlib", "enum", "heapq", "bisect", "hypothesis", "logging", "pathlib"}
_INTEGER_MATH = {"perm", "factorial", "gcd", "lcm", "isqrt"}
_MEANT = {function.__name__ for function in MEANINGS}
_USES_ITS_FRAME = (super, locals, globals, vars)
_SAFE_IN_PROOFS = {"list", "tuple", "zip", "enumerate", "reversed", "map", "iter", "next", "reduce", "partial", "items"}
_SAFE_IN_PROOFS |= {"and_", "or_", "neg", "product", "chain", "pairwise", "accumulate", "combinations", "permutations"}
_SAFE_IN_PROOFS |= {"append", "extend", "insert", "print", "dict"}
_BY_KEY = {"get", "pop", "setdefault", "add", "remove", "discard"}
_WRITING_TEXT = {"format", "str", "repr"}
_STORING = {"append", "extend", "insert", "add", "update", "setdefault"}
_BOUNDED = (st.integers, st.floats, *(getattr(strategies, name) for name in strategies.__all__))
_RENAMED = {"min_value": "low", "max_value": "high", "exclude_min": "exclude_low", "exclude_max": "exclude_high"}
hooks: Any = None
"""The module that rewritten code calls. It sets this as it loads."""


class StrategyCall(NamedTuple):
    """A strategy whose options are symbolic, so that it cannot be built."""

    name: str
    options: dict[str, Any]


def callee(function: Any) -> Any:
    kind = type(function)
    if kind is FunctionType and source.is_rewritten(function.__code__):
        return function
    if kind is MethodType:
        return MethodType(callee(function.__func__), function.__self__)
    if kind is functools.partial:
        return functools.partial(callee(function.func), *function.args, **function.keywords)
    stable = kind is FunctionType or kind in (type, np.ufunc) or type(getattr(function, "__self__", 0)) is ModuleType
    return _remembered(function) if stable else _resolve(function)


def _resolve(function: Any) -> Any:
    if not callable(function) or any(function is f for f in _USES_ITS_FRAME):
        return function
    if isinstance(function, FunctionType) and is_users(function):
        return source.rewritten(function, hooks) or functools.partial(_without_source, function)
    if hasattr(function, "cache_info") and hasattr(function, "__wrapped__"):
        return functools.partial(_cached_for_one_run, function)
    owner = getattr(function, "__self__", None)
    holder = function if isinstance(function, type | FunctionType) or isinstance(owner, ModuleType) else owner
    module = getattr(holder, "__module__", None) if holder is function or isinstance(holder, type) else None
    module = module or getattr(function, "__objclass__", type(function if owner is None else owner)).__module__
    name, package = getattr(function, "__name__", type(function).__name__), module.lstrip("_").partition(".")[0]
    if (
        (package in ("builtins", "math", "fractions", "operator", "decimal", "hypothesis", "lticheck"))
        and name in _MEANT
        and function in MEANINGS
    ):
        return MEANINGS[function]
    if module.startswith(("lticheck.strategies", "hypothesis.strategies", "hypothesis.extra")) and owner is None:
        return functools.partial(_strategy, function)
    if module.startswith(_OURS):
        return functools.partial(_ours, function)
    if package in ("math", "numpy") and name in UFUNCS and (package == "math" or isinstance(function, np.ufunc)):
        return functools.partial(_elementary, function, f"{package}.{name}")
    if package in _EXACT_MODULES or (package == "math" and name in _INTEGER_MATH):
        return functools.partial(_exact, function, name) if name not in ("eval", "exec") else _library(function, name)
    if (filename := getattr(sys.modules.get(module), "__file__", None)) is None or source.is_authored(filename):
        return _of_authored_class(function) or _library(function, f"{module}.{name}")
    return _library(function, f"{module}.{name}")


_remembered = functools.lru_cache(maxsize=4096)(_resolve)
forget_callees = _remembered.cache_clear


def _without_source(function: FunctionType, /, *arguments: Any, **keywords: Any) -> Any:
    """Python has folded its constants, and what it computes cannot be seen."""
    note_float(f"{function.__name__}, whose source is not available,")
    if isinstance(result := function(*arguments, **keywords), bool | np.bool_) and not result:
        doubt(f"the source of {function.__name__} is not available, so that may be rounding; save it in a file")
    return result


def _is_generated(code: Any, names: dict[str, Any]) -> bool:
    """By `dataclass` or `namedtuple`."""
    return code.co_qualname.startswith(("__create_fn__", "<module>")) or str(names.get("__name__")).startswith(
        "namedtuple_"
    )


def _of_authored_class(target: Any) -> Any:
    """Calling the user's own class, or an instance of it."""
    if not isinstance(target, type):
        call = type(target).__call__
        return MethodType(callee(call), target) if isinstance(call, FunctionType) else None
    initialise = target.__init__  # type: ignore[misc]
    if type(target) is not type or target.__new__ is not object.__new__ or not isinstance(initialise, FunctionType):
        return target

    def construct(*arguments: Any, **keywords: Any) -> Any:
        made: Any = object.__new__(target)
        (initialise if _is_generated(initialise.__code__, {}) else callee(initialise))(made, *arguments, **keywords)
        return made

    return construct


def _ours(function: Any, *arguments: Any, **keywords: Any) -> Any:
    result = function(*(callee(x) if type(x) is FunctionType and is_users(x) else x for x in arguments), **keywords)
    return result if type(result) in EXACT else noticed(result, getattr(function, "__name__", "a call"))


def is_users(function: FunctionType) -> bool:
    made = hasattr(function, "is_hypothesis_strategy_function") or _is_generated(
        function.__code__, function.__globals__
    )
    return source.is_authored(function.__code__.co_filename) and not made


def _exact(function: Any, name: str, *arguments: Any, **keywords: Any) -> Any:
    if name not in _SAFE_IN_PROOFS:
        refuse_symbols([*arguments, *keywords.values()], name)
    owner = getattr(function, "__self__", None)
    if name in _WRITING_TEXT and not all(isinstance(x, int | str) for x in [*arguments, *keywords.values()]):
        hooks.text("")
    elif type(owner) is str and name != "join":
        reading_text()
    if owner is not None:
        (storing if name in _STORING else loading)(owner)
    if name in _BY_KEY and arguments:
        arguments = as_key(arguments[0], owner), *arguments[1:]
    if name not in ("issubclass", "cast", "callable"):
        arguments, keywords = tuple(map(_passed, arguments)), {key: _passed(x) for key, x in keywords.items()}
    return noticed(function(*arguments, **keywords), name)


def _passed(argument: Any) -> Any:
    is_function = isinstance(argument, FunctionType | MethodType | type | np.ufunc) or inspect.isbuiltin(argument)
    return callee(argument) if is_function or isinstance(argument, functools.partial) else argument


def _elementary(function: Any, name: str, *arguments: Any, **keywords: Any) -> Any:
    """`math.sqrt` and its like mean lticheck's own."""
    numbers = list(map(exact, arguments))
    if keywords or not all(isinstance(x, int | Fraction | Real | Term) for x in numbers):
        return _library(function, name)(*arguments, **keywords)
    ours = UFUNCS[function.__name__]
    return divide(*map(ours, numbers)) if name == "math.log" and len(numbers) == 2 else ours(*numbers)


def _library(function: Any, name: str) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        reading = current_reading.get()
        refuse_symbols([*arguments, *keywords.values()], name)
        try:
            if arrays.is_among([*arguments, *keywords.values()]):
                return arrays.call(function, arguments, keywords, name, _for_library)
            if not (function is np.array or function is np.asarray or reading):
                notice(name)
            result = function(*map(_for_library, arguments), **{key: _for_library(x) for key, x in keywords.items()})
        except Exception as error:
            if not isinstance(error, Undecided):
                error.__dict__.setdefault("library", name)
            raise
        return result if isinstance(result, np.ndarray) and result.dtype.kind == "i" else noticed(result, name)

    return call


def _for_library(value: Any) -> Any:
    if isinstance(value, FunctionType) and is_users(value):
        return functools.wraps(value)(lambda *arguments, **keywords: rounded(callee(value)(*arguments, **keywords)))
    return rounded(value)


def _strategy(function: Any, *arguments: Any, **keywords: Any) -> Any:
    options = dict(inspect.signature(function).bind(*arguments, **keywords).arguments) if function in _BOUNDED else {}
    options = {_RENAMED.get(key, key): value for key, value in options.items()}
    if is_symbolic([x.A if isinstance(x, System) else x for x in options.values()]):
        return StrategyCall(function.__name__, options)
    if function is st.floats and any(isinstance(x, Real) for x in options.values()):  # No float is such a bound.
        return strategies.reals(**{key: options[key] for key in options.keys() & _RENAMED.values()})

    def plain(x: Any) -> Any:
        is_fraction = isinstance(x, Real) and not function.__module__.startswith("lticheck") and x.op.name == "constant"
        return fraction(x.rational()) if is_fraction else x

    refuse_symbols([*arguments, *keywords.values()], function.__name__)
    return function(*map(plain, arguments), **{key: plain(x) for key, x in keywords.items()})


def _cached_for_one_run(function: Any, *arguments: Any, **keywords: Any) -> Any:
    """A value kept from an earlier example would hide how it was computed."""
    run = current_reading.get() or current_trace.get()
    caches = run.caches if run else {}
    if function not in caches:
        caches[function] = functools.cache(callee(function.__wrapped__))
    return caches[function](*arguments, **keywords)


@contextmanager
def watching_floats() -> Iterator[None]:
    """Notices any of the user's code that runs without the hooks, such as an operator of their own class."""

    def watch(frame: FrameType, event: str, _: Any) -> None:
        code = frame.f_code
        if event == "call" and not is_numerical() and not source.is_rewritten(code):
            called_directly = frame.f_back is not None and source.is_rewritten(frame.f_back.f_code)
            package = str(frame.f_globals.get("__name__")).lstrip("_").partition(".")[0]
            foreign = called_directly and package not in (*_EXACT_MODULES, "lticheck", "frozen_importlib", "importlib")
            if (source.is_authored(code.co_filename) or foreign) and not _is_generated(code, frame.f_globals):
                note_float(f"{code.co_qualname}, which lticheck could not read,")

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)
