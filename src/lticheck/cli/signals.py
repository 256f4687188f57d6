"""Ctrl-C, SIGTERM and SIGHUP all stop a command in the same way, and cost nothing that has finished."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_ECHO_SECONDS = 1.0
"""`timeout` and its like signal a process and then its group, which is one request and not two."""


class Stop:
    """A request to stop. It arrives as a KeyboardInterrupt, unless finished results are being saved."""

    def __init__(self) -> None:
        self._number, self._received_at, self._is_held = 0, -math.inf, False

    @property
    def exit_status(self) -> int:
        return 128 + (self._number or signal.SIGINT)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """A signal that the caller has switched off, as `nohup` does, stays off. Only the main thread gets signals."""
        with ExitStack() as restore:
            for number in _STOPPING if threading.current_thread() is threading.main_thread() else ():
                if signal.getsignal(number) is not signal.SIG_IGN:
                    restore.callback(signal.signal, number, signal.signal(number, self._receive))
            yield

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """A request ends this block, and only it. Afterwards there are results to lose, so it takes a second one."""
        self._is_held = False
        try:
            yield
            self._is_held = True
        except KeyboardInterrupt:
            self._is_held = True

    def raise_if_requested(self) -> None:
        if self._number:
            raise KeyboardInterrupt

    def _receive(self, number: int, _: Any) -> None:
        if time.monotonic() - self._received_at < _ECHO_SECONDS:
            return
        is_first, self._number, self._received_at = not self._number, number, time.monotonic()
        if not (is_first and self._is_held):
            raise KeyboardInterrupt
