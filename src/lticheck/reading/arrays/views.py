"""Where NumPy gives a view and an exact array has to give a copy, as for `Z.real`. A write would reach only one."""

import weakref

import numpy as np

from lticheck.errors import Undecided
from lticheck.exact.trace import current_trace


def detach(source: np.ndarray, copy: np.ndarray) -> None:
    """Note that the two ought to share their entries, unless they do."""
    if (trace := current_trace.get()) and not np.may_share_memory(source, copy):
        owner = copy if copy.base is None else copy.base  # It lives for as long as any view of it does.
        trace.caches.setdefault(detach, []).append((source, weakref.ref(owner)))


def before_writing(entries: np.ndarray) -> None:
    trace = current_trace.get()
    for source, reference in trace.caches.get(detach, ()) if trace else ():
        if (copy := reference()) is not None and any(np.may_share_memory(entries, x) for x in (source, copy)):
            raise Undecided("an array changes while a view of it is in use that lticheck cannot follow; write .copy()")
