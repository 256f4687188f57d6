"""Checking certificates of either kind, from files and folders."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .counterexamples import ONE_INSTANCE, verify_counterexample
from .fields import quoted
from .limits import MOST_BYTES, Refused, require
from .proofs.report import verify_proof


def verify(certificate: Any) -> tuple[int, list[str]]:
    """The exit status, and the lines that say what was and was not verified. Raises Refused."""
    if type(certificate) is not dict or "proof" not in certificate:
        return verify_counterexample(certificate)
    status, lines = verify_proof(certificate)
    if status or "instance" not in certificate:
        return status, lines
    # A family's proof may come with one member, as a counterexample for particular constants.
    status, instance = verify_counterexample(certificate["instance"])
    return status, [
        *lines[:-1],
        "Quoted as one member, and checked on its own. The proof does not rest on it:",
        *(f"  {line.removesuffix(ONE_INSTANCE)}" for line in instance),
        instance[-1] if status else lines[-1],
    ]


def verify_file(path: Path) -> tuple[int, list[str]]:
    try:
        require(not path.is_dir(), "the folder holds no .json file", Refused)
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        require(len(data) <= MOST_BYTES, f"it is longer than {MOST_BYTES:,} bytes", Refused)
        try:
            certificate = json.loads(data, parse_int=lambda text: int(text) if len(text) < 640 else None)
        except (ValueError, RecursionError) as cause:
            raise Refused(
                "it is nested too deeply" if type(cause) is RecursionError else f"not JSON: {cause}"
            ) from None
        return verify(certificate)
    except (Refused, OSError) as cause:
        return 2, [f"UNREADABLE: {cause}"]


def verify_paths(arguments: Iterable[str]) -> int:
    statuses = []
    for given in map(Path, arguments):
        for path in (given.is_dir() and sorted(given.glob("*.json"))) or [given]:
            status, lines = verify_file(path)
            text = "\n".join([f"Certificate {quoted(str(path))}", *lines, ""])
            print(text.encode(encoding := sys.stdout.encoding or "utf-8", "backslashreplace").decode(encoding))
            statuses.append(status)
    print(f"{statuses.count(0)} verified, {statuses.count(1)} not verified, {statuses.count(2)} unreadable")
    return max(statuses)
