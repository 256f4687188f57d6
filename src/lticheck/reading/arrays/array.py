"""The array itself, and how a function of NumPy is applied to it.

NumPy's own code does all indexing, broadcasting and rearranging, on an array of objects. The same call on plain
stand-ins gives the result's dtype, and NumPy's own refusals.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lticheck.errors import InputError, Undecided
from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.real import Real, real
from lticheck.exact.trace import note_float
from lticheck.quantities.complex import Complex
from lticheck.reading.arrays import entries as held
from lticheck.reading.arrays import operations, views
from lticheck.reading.arrays.operands import as_entries, as_plain, as_stand_in, leaves, mapped
from lticheck.terms.evaluation import joined

_LIKE_FUNCTIONS = "all any argmax argmin argsort clip cumprod cumsum diagonal dot max mean min"
_LIKE_FUNCTIONS += " nonzero prod ravel repeat squeeze sum swapaxes take trace"
"""The methods that are NumPy's function of the same name."""
_OPERATORS: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.divide,
    "pow": np.power,
}
_OPERATORS |= {"floordiv": np.floor_divide, "mod": np.remainder, "matmul": np.matmul}
_OPERATORS |= {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
_RELATIONS = {"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal}
_RELATIONS |= {"gt": np.greater, "ge": np.greater_equal}
_OPERANDS: tuple[type, ...] = (
    Real,
    Matrix,
    Complex,
    Comparison,
    int,
    float,
    complex,
    Fraction,
    np.generic,
    list,
    tuple,
)
_NOT_EXACT = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, NotImplementedError)


class Array(held.Held):
    __slots__ = ("joined_by",)
    __hash__ = None  # type: ignore[assignment]
    operand_level = 3

    def __init__(self, entries: Any, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)
        self.entries = held.cast(entries, self.dtype)
        self.joined_by = ""
        """Where one truth is wanted, `A == B` joins its entries by "and", and `A != B` by "or"."""

    @classmethod
    def of(cls, value: Any) -> "Array":
        return (
            value
            if isinstance(value, Array)
            else cls(np.array(as_entries(value), object), np.array(as_stand_in(value)).dtype)
        )

    ndim = property(lambda self: self.entries.ndim)
    size = property(lambda self: self.entries.size)
    T = property(lambda self: _applied(np.transpose, self))
    mT = property(lambda self: _applied(np.matrix_transpose, self))
    real = property(lambda self: _applied(np.real, self) if self.dtype.kind == "c" else self)
    imag = property(lambda self: _applied(np.imag, self))

    @property
    def flat(self) -> "Array":
        views.detach(self.entries, (copy := self.flatten()).entries)
        return copy

    def flatten(self, order: Any = "C") -> "Array":
        return Array(self.entries.flatten(order), self.dtype)

    def reshape(self, *shape: Any, **options: Any) -> "Array":
        return Array(self.entries.reshape(*shape, **options), self.dtype)

    def transpose(self, *axes: Any) -> "Array":
        return Array(self.entries.transpose(*axes), self.dtype)

    def copy(self, order: Any = "C") -> "Array":
        return Array(self.entries.copy(order), self.dtype)

    def conj(self) -> Any:
        return _applied(np.conjugate, self) if self.dtype.kind == "c" else self

    conjugate = conj

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        if not copy and dtype == self.dtype:
            return self
        if np.dtype(dtype).kind in "iu" and self.dtype.kind == "f":
            return Array(held.each(int, self.entries), dtype)
        return _applied(np.array, self, dtype=dtype)

    def sort(self, axis: int = -1) -> None:
        self[...] = _applied(np.sort, self, axis=axis)

    def tolist(self) -> Any:
        return self.entries.tolist()

    def item(self, *place: Any) -> Any:
        return self.entries.item(*place)

    def to_matrix(self) -> Matrix:
        return held.to_matrix(self.entries)

    def as_condition(self) -> Any:
        """The one truth that it stands for, if there is one, and otherwise itself."""
        if self.dtype.kind == "b" and (self.joined_by or self.size == 1):
            return joined(self.joined_by or "and", self.entries.flat)
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        if name in _LIKE_FUNCTIONS.split():
            return partial(_applied, getattr(np, name), self)
        member = getattr(np.ndarray, name)
        return partial(_applied, member, self) if callable(member) else _applied(operator.attrgetter(name), self)

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(_applied(np.any, self == value))

    def __getitem__(self, key: Any) -> Any:
        part = self.entries[_index(key)]
        return Array(part, self.dtype) if isinstance(part, np.ndarray) else part

    def __setitem__(self, key: Any, value: Any) -> None:
        views.before_writing(self.entries)
        given = Array.of(value)
        given = given.astype(self.dtype) if self.dtype.kind in "iu" else given
        new = held.cast(given.entries, self.dtype)
        self.entries[_index(key)], self.joined_by = new if new.ndim else new.item(), ""

    def __bool__(self) -> bool:
        if (condition := self.as_condition()) is self and self.size != 1:
            raise InputError("an array of several entries is neither true nor false; write np.all(...) or np.any(...)")
        return bool(self.item() if condition is self else condition)

    def __float__(self) -> float:
        return float(real(held.number(self.item())))

    def __int__(self) -> int:
        return int(held.number(self.item()))

    def __neg__(self) -> Any:
        return _applied(np.negative, self)

    def __pos__(self) -> Any:
        return _applied(np.positive, self)

    def __abs__(self) -> Any:
        return _applied(np.absolute, self)

    def __invert__(self) -> Any:
        return _joining(_applied(np.invert, self), {"and": "or", "or": "and"}.get(self.joined_by, ""))

    def __copy__(self, memo: object = None) -> "Array":
        return self.copy("K")

    __deepcopy__ = __copy__

    def __repr__(self) -> str:
        return f"array({held.each(str, self.entries).tolist()})".replace("'", "")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        note_float("np.asarray")
        return held.rounded(self.entries, self.dtype).astype(dtype or self.dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        return _applied(ufunc if method == "__call__" else getattr(ufunc, method), *operands, **options)

    def __array_function__(self, function: Any, _: Any, arguments: Any, keywords: Any) -> Any:
        return _applied(function, *arguments, **keywords)


def _operate(name: str, ufunc: np.ufunc, left: Any, right: Any) -> Any:
    if left is None or right is None or isinstance(left, str) or isinstance(right, str):
        return NotImplemented
    if not all(isinstance(x, _OPERANDS) or type(x) in (Array, np.ndarray) for x in (left, right)):
        return _applied(getattr(operator, f"__{name}__"), left, right)  # Such as np.matrix, with its own `*`.
    if name != "matmul":
        left, right = _beside(left, right), _beside(right, left)
    ways = [getattr(x, "joined_by", "") for x in (left, right) if np.ndim(as_stand_in(x))]
    keeps_its_way = name in ("and", "or") and (len(ways) == 1 or ways == [name, name])
    way = ways[0] if keeps_its_way else {"eq": "and", "ne": "or"}.get(name, "")
    return _joining(_applied(ufunc, left, right), way)


def _beside(value: Any, other: Any) -> Any:
    """lticheck's matrices hold a number as 1 x 1 and a vector as a column. Neither is meant to be broadcast as such."""
    if not isinstance(value, Matrix | Complex) or not value.shape:
        return value
    if value.shape == (1, 1):
        return value[0, 0]
    return Array.of(value).reshape(-1) if other.ndim == 1 and value.shape[1] == 1 else value


def _joining(result: Any, way: str) -> Any:
    if isinstance(result, Array):
        result.joined_by = way
    return result


def _in_place(name: str, ufunc: np.ufunc, array: Array, other: Any) -> Array:
    result = Array.of(_operate(name, ufunc, array, other))
    if not np.can_cast(result.dtype, array.dtype, "same_kind"):
        raise TypeError(f"a result of {result.dtype} cannot be stored in an array of {array.dtype}")
    array[...] = result
    return array


def _define_operator(name: str, ufunc: np.ufunc) -> None:
    setattr(Array, f"__{name}__", lambda self, other: _operate(name, ufunc, self, other))
    if name in _OPERATORS:
        setattr(Array, f"__r{name}__", lambda self, other: _operate(name, ufunc, other, self))
        setattr(Array, f"__i{name}__", lambda self, other: _in_place(name, ufunc, self, other))


for _name, _ufunc in (_OPERATORS | _RELATIONS).items():
    _define_operator(_name, _ufunc)


def _index(key: Any) -> Any:
    """A mask is decided here, entry by entry."""

    def plain(part: Any) -> Any:
        return held.rounded(part.entries, part.dtype) if isinstance(part, Array) else as_plain(part)

    return mapped(plain, key)


def is_among(values: Iterable[Any]) -> bool:
    """Whether an exact array or a comparison is one of the values, or in a list that is."""
    return any(isinstance(x, Array | Comparison) for x in leaves(values))


def _applied(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return call(function, arguments, keywords, f"numpy.{getattr(function, '__name__', 'ndarray')}", as_plain)


def call(function: Any, arguments: Any, keywords: dict[str, Any], name: str, plain: Callable[[Any], Any]) -> Any:
    """A library's function of exact arrays. `plain` rounds an argument, should there be no exact way."""
    if _is_listed(function) and keywords.keys() <= operations.OPTIONS:
        try:
            with np.errstate(all="ignore"):
                return _exactly(function, arguments, keywords)
        except Undecided:
            raise
        except np.linalg.LinAlgError as error:
            error.library = name  # type: ignore[attr-defined]
            raise
        except _NOT_EXACT:
            pass  # NumPy has the last word on what this call means, and on whether it is an error.
    note_float(name)
    return _in_floats(function, arguments, keywords, plain)


def _is_listed(function: Any) -> bool:
    if isinstance(function, np.ufunc) and function is not np.matmul:
        return function is getattr(np, function.__name__, None)
    return type(function).__hash__ is not None and (
        function in operations.WITH_ARITHMETIC or function in operations.WITHOUT_ARITHMETIC
    )


def _exactly(function: Any, arguments: Any, keywords: dict[str, Any]) -> Any:
    stand_ins = as_stand_in(arguments)
    model = function(*stand_ins, **{key: as_stand_in(x) for key, x in keywords.items()})
    result = _wrapped(_entries_of_result(function, arguments, keywords, model), model)
    for operand, stand_in in zip(arguments, stand_ins, strict=True):
        if isinstance(operand, Array) and isinstance(result, Array) and np.may_share_memory(model, stand_in):
            views.detach(operand.entries, result.entries)
    return result


def _entries_of_result(function: Any, arguments: Any, keywords: dict[str, Any], model: Any) -> Any:
    dtype, arrays = np.asarray(model).dtype, [x for x in arguments if isinstance(x, Array)]
    if any(x.dtype.kind == dtype.kind and not np.can_cast(x.dtype, dtype) for x in arrays):
        raise TypeError("a narrower dtype rounds")
    operands, options = as_entries(arguments), {key: as_entries(x) for key, x in keywords.items()}
    if function in operations.WITHOUT_ARITHMETIC:
        result = operations.WITHOUT_ARITHMETIC[function](*operands, **options)
        is_converted = isinstance(result, np.ndarray) and arrays and arrays[0].dtype != dtype
        return result.copy() if is_converted else result
    if "dtype" in options or (isinstance(function, np.ufunc) and (options or len(operands) != function.nin)):
        raise TypeError("an option that changes the arithmetic")
    operands = [np.array(x, object) if isinstance(x, list) else x for x in operands]
    if dtype.kind == "b":
        return held.each(operations.GIVING_TRUTHS[function.__name__], *operands)
    operands = [_as_numbers(x, dtype) if isinstance(x, np.ndarray | Comparison) else x for x in operands]
    if function in operations.WITH_ARITHMETIC:
        return operations.WITH_ARITHMETIC[function](*operands, **options)
    return held.each(operations.GIVING_NUMBERS[function.__name__], *operands)


def _as_numbers(entries: Any, dtype: np.dtype) -> np.ndarray:
    def change(entry: Any) -> Any:
        return real(entry) if isinstance(entry := held.number(entry), int) and dtype.kind in "fc" else entry

    return held.each(change, entries)


def _wrapped(result: Any, model: Any) -> Any:
    if isinstance(model, tuple | list):
        return type(model)(map(_wrapped, result, model))
    if not isinstance(model, np.ndarray | np.generic):
        return result
    made = Array(result.item() if isinstance(result, np.generic) else result, model.dtype)
    return made if made.ndim else made.item()


def _in_floats(function: Any, arguments: Any, keywords: dict[str, Any], plain: Callable[[Any], Any]) -> Any:
    """The library gets rounded copies. Whatever it writes into one is copied back."""
    given = [*arguments, *keywords.values()]
    copies = list(map(plain, given))
    pairs = zip(leaves(given), leaves(copies), strict=True)
    lent = [(x, copy, copy.copy()) for x, copy in pairs if isinstance(x, Array)]
    result = function(*copies[: len(arguments)], **dict(zip(keywords, copies[len(arguments) :], strict=True)))
    for array, copy, before in lent:
        if copy.shape != before.shape:
            raise InputError("a drawn array cannot be resized in place")
        if (changed := copy != before).any():
            array[changed] = copy[changed]
        if result is copy:
            return array
        for view in leaves([result]):
            if isinstance(view, np.ndarray) and np.may_share_memory(view, copy):
                view.flags.writeable = False  # A write to this view would not reach the array.
                views.detach(array.entries, copy)
    return result
