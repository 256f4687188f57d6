"""Counterexamples kept between runs. A stored one is only a first guess: it is replayed and certified again."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from flint import fmpq
from platformdirs import user_cache_path

from lticheck.files import write_whole
from lticheck.search.draw.genes import Gene, Genome
from lticheck.strategies.grids import grid

FORMAT = 1


def home() -> Path:
    return Path(os.environ.get("LTICHECK_HOME") or user_cache_path("lticheck"))


def _path(key: str) -> Path:
    return home() / "counterexamples" / f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}.json"


def save(key: str, genome: Genome) -> None:
    choices = [{"argument": gene.owner, "kind": gene.kind, "value": _encode(gene)} for gene in genome]
    with suppress(OSError):  # A read-only home must not cost the verdict.
        write_whole(_path(key), json.dumps({"format": FORMAT, "claim": key, "choices": choices}))


def load(key: str) -> list[Genome]:
    """Nothing, if the file is missing or damaged: the search then starts afresh."""
    with suppress(OSError, ValueError, TypeError, LookupError, ZeroDivisionError, AttributeError, RecursionError):
        stored = json.loads(_path(key).read_bytes())
        if stored["format"] == FORMAT:
            return [tuple(Gene(c["argument"], c["kind"], _decode(c["kind"], c["value"])) for c in stored["choices"])]
    return []


def _encode(gene: Gene) -> Any:
    if gene.has_grids:
        return [[[f"{int(x.p):x}/{int(x.q):x}" for x in row] for row in X.tolist()] for X in gene.value]
    return f"{gene.value:x}" if gene.kind == "integer" else gene.value.hex() if gene.kind == "bytes" else gene.value


def _decode(kind: str, value: Any) -> Any:
    if kind in ("member", "float"):
        if not value or not all(X[0] for X in value):
            raise ValueError("an empty matrix")
        return tuple(grid([_fraction(x) for row in X for x in row], len(X), len(X[0])) for X in value)
    return {"integer": lambda text: int(text, 16), "bytes": bytes.fromhex, "boolean": bool, "string": str}[kind](value)


def _fraction(text: str) -> fmpq:
    numerator, denominator = text.split("/")
    return fmpq(int(numerator, 16), int(denominator, 16))
