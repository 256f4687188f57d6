"""All that lticheck uses of Hypothesis beyond its documented interface."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy
from hypothesis.strategies._internal.lazy import unwrap_strategies

REJECTIONS = (UnsatisfiedAssumption, StopTest)


class Provider(HypothesisProvider):
    """Answers the draws of any strategy. Its `draw_` and `span_` methods are those of a documented backend."""

    def _maybe_draw_constant(self, *arguments: Any, **options: Any) -> None:
        """Hypothesis would read every imported source file for constants, and cache them in the working folder."""


def drawing_context(provider: Callable, random: Random, body: Any, **options: Any) -> tuple[Any, Callable, Any]:
    """A context like that of one example of `@given`, its function that draws from a strategy, and its provider."""
    data = ConjectureData(random=random, provider=provider, provider_kw={"random": random, **options})  # type: ignore[arg-type]
    return BuildContext(data, wrapped_test=body), data.draw, data.provider


def bounds_of(strategy: SearchStrategy[Any]) -> tuple[type, Any, Any] | None:
    """The type and the ends of `st.integers` or `st.floats`. An excluded float is given as its neighbour."""
    inner: Any = unwrap_strategies(strategy)
    if type(inner).__name__ == "IntegersStrategy":
        return int, inner.start, inner.end
    return (float, inner.min_value, inner.max_value) if type(inner).__name__ == "FloatStrategy" else None


@contextmanager
def caches_in(folder: Path) -> Iterator[None]:
    before: Any = storage_directory(intent_to_write=False)
    set_hypothesis_home_dir(folder)
    try:
        yield
    finally:
        set_hypothesis_home_dir(getattr(before, "path", before))  # A plain path in older versions.
