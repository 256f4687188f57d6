"""Reading `theory/`: the functions that a formula may use, and the axioms."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, partial, reduce
from pathlib import Path
from typing import Any

from ..limits import Refused, require
from .parsing import declared, parse
from .schemas import schema
from .terms import SIGNATURES, Signature, Term, make, number, variable

__all__ = ["AXIOMS", "SIGNATURES", "Axiom", "axiom"]

_THEORY = Path(__file__).with_name("theory")


def _declare_functions() -> None:
    entries = tomllib.loads((_THEORY / "functions.toml").read_text("utf-8"))
    for name, entry in entries.items():
        gives = "matrix" if "shape" in entry else entry.get("gives", "real")
        reads_entries = "entry" in entry or entry.get("reads_entries", False)
        SIGNATURES[name] = Signature(declared(entry.get("of", "")), gives, reads_entries)
    for name, entry in entries.items():
        SIGNATURES[name].shape = tuple(parse(size, SIGNATURES[name].parameters) for size in entry.get("shape", ()))
    for name, entry in entries.items():
        signature = SIGNATURES[name]
        read = partial(parse, variables=signature.parameters)
        signature.needs = read(entry["needs"]) if "needs" in entry else None
        signature.symmetric = read(entry["symmetric"]) if "symmetric" in entry else None
        signature.definition = read(entry.get("is") or entry["entry"]) if entry.keys() & {"is", "entry"} else None
        signature.if_one = (
            (variable(entry["if_one"][0], "integer"), read(entry["if_one"][1])) if "if_one" in entry else None
        )


@dataclass(frozen=True, eq=False)
class Axiom:
    """`theory/README.md` explains the fields of its entry."""

    name: str
    entry: dict[str, Any]

    @cached_property
    def parameters(self) -> list[Term]:
        return declared(self.entry.get("for", ""))

    @cached_property
    def statement(self) -> Term:
        body = parse(self.entry["holds"], self.parameters)
        sizes = () if self.entry.get("even_if_empty") else dict.fromkeys(n for X in self.parameters for n in X.shape)
        premises = [make("<=", number(1), n) for n in sizes]
        return make("implies", reduce(partial(make, "and"), premises), body) if premises else body


_declare_functions()
AXIOMS = {
    name: Axiom(name, entry)
    for file in sorted(_THEORY.glob("*.toml"))
    if file.stem != "functions"
    for name, entry in tomllib.loads(file.read_text("utf-8")).items()
}


@cache
def axiom(name: str) -> Axiom:
    if name in AXIOMS:
        return AXIOMS[name]
    entry = schema(name)
    require(entry, f"there is no axiom {name[:40]!r}", Refused)
    return Axiom(name, entry)
