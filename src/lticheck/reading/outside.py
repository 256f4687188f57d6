"""What a body on symbols may see of the values around it: data that is on the list, and sealed references."""

import inspect
from collections.abc import Callable
from types import MemberDescriptorType, ModuleType
from typing import Any, NoReturn

import numpy as np

from lticheck.errors import InputError
from lticheck.reading import understood


class NotUnderstood(InputError):
    def __init__(self, construct: str) -> None:
        super().__init__(f"{construct} is not among the constructs that a formula can hold")


class Sealed:
    """A module, a function or an object. Its plain fields can be read, and it can be called if the list allows."""

    def __init__(self, target: Any, name: str, resolve: Callable[["Sealed"], Callable[..., Any]]) -> None:
        self.target, self.name, self._resolve = target, name, resolve

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._resolve(self)(*arguments, **keywords)

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(self._resolve(self))

    def _refuse(self, *_: Any) -> NoReturn:
        raise NotUnderstood(f"the object `{self.name}`")

    __bool__ = __eq__ = __ne__ = __hash__ = __iter__ = __len__ = __getitem__ = _refuse

    def field(self, name: str) -> Any:
        """Found without running any code of the object's own."""
        target, kind = self.target, type(self.target)
        if kind is ModuleType:
            return getattr(target, name)
        found = inspect.getattr_static(target, name, NotUnderstood)
        is_slot = isinstance(found, MemberDescriptorType) or type(found).__name__ == "_tuplegetter"
        is_computed = found is NotUnderstood or (hasattr(type(found), "__get__") and not is_slot)
        if is_computed or inspect.isfunction(kind.__getattribute__):
            raise NotUnderstood(f"`{self.name}.{name}`")
        return getattr(target, name)


def admitted(value: Any, name: str, resolve: Callable[[Sealed], Callable[..., Any]]) -> Any:
    """The value with all that is not listed data sealed, however deep in containers it lies."""
    kind = type(value)
    if kind in understood.PLAIN_VALUES or isinstance(value, understood.EXACT_VALUES):
        return value
    if kind is np.ndarray and value.dtype.kind in "biufc":
        return value
    if kind is dict and all(type(key) in (int, str) for key in value):
        return {key: admitted(item, f"{name}[{key!r}]", resolve) for key, item in value.items()}
    if kind in (list, tuple):
        return kind(admitted(item, f"{name}[{i}]", resolve) for i, item in enumerate(value))
    return Sealed(value, name, resolve)
