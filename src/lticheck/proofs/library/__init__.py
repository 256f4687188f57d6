"""Lemmas that are proved once from the axioms. Each file here is a topic, and each lemma an attribute of this package.

`python -m lticheck.proofs.library` runs the written proofs whose steps in `steps/` are missing or out of date.
"""

import pkgutil
from functools import cache
from importlib import import_module

from lticheck.proofs.lemma import LEMMAS, PREFIX, Lemma, being_proved, is_stated
from lticheck.verifier.proofs.terms import Term

__all__ = ["has", "lemmas", "usable"]


@cache
def _topics() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def lemmas() -> list[Lemma]:
    """All of them, each after those that it cites. No proof is run."""
    for topic in _topics():
        import_module(f"{__name__}.{topic}")
    return list(LEMMAS.values())


def usable() -> list[Lemma]:
    """Those that the prover may take unasked. A lemma's own proof names all that it uses."""
    return [] if being_proved.get() else lemmas()


def has(name: str, statement: Term) -> bool:
    return bool(lemmas()) and is_stated(name, statement)


def __getattr__(name: str) -> Lemma:
    if not name.startswith("_") and name not in _topics() and lemmas() and PREFIX + name in LEMMAS:
        return LEMMAS[PREFIX + name]
    raise AttributeError(f"the library has no lemma {name}; docs/library.md lists them")


def __dir__() -> list[str]:
    return [*__all__, *(lemma.name for lemma in lemmas())]
