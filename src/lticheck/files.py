"""Writing files: results whole or not at all, and caches where that can be done."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4


def write_whole(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device must not be replaced.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def cached(kernel: Any) -> Any:
    """Keep a Numba kernel on disk. Where Numba finds no folder to write to, each process compiles it."""
    with suppress(RuntimeError):
        kernel.enable_caching()
    return kernel
