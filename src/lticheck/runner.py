"""Running a job on each of many claims, in worker processes."""

import io
import operator
import os
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, closing, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from loky import cpu_count

from lticheck.claims.discovery import Entry
from lticheck.claims.loading import Declarations, describe_file
from lticheck.claims.model import Claim, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.claims.shipping import Parcel, located
from lticheck.executors import on_cluster
from lticheck.hypothesis_internals import caches_in
from lticheck.supervisor import Worker, WorkerLost, supervise
from lticheck.text import one_line

Value = TypeVar("Value")
_KEPT_CHARACTERS = 2000


@dataclass(frozen=True)
class Failure:
    """Stands in for the value of a job that raised, was stopped, or lost its worker."""

    message: str
    seconds: float = 0.0


@dataclass(frozen=True)
class Done(Generic[Value]):
    entry: Entry
    value: Value | Failure
    printed: str = ""
    """The end of what the claim printed."""


class Crew:
    """The workers of one run. Users' files run only in them, so nothing that a file does can end or fake the run."""

    def __init__(self, *, jobs: int | None = None, scheduler: str | None = None, seconds: float | None = None) -> None:
        self._jobs, self._scheduler, self._seconds = jobs, scheduler, seconds
        self._new_worker = partial(Worker, operator.call, _prepare, seconds=seconds)
        self._workers = [self._new_worker()]

    def start(self) -> None:
        """Let the first worker do its imports while this process does its own."""
        self._workers[0].start()

    def describe(self, path: Path) -> Declarations:
        found = self._workers[0].run(partial(_describe, path))
        if isinstance(found, WorkerLost):
            return Declarations(problems=[one_line(found.reason)], ends_its_process=True)
        return found  # type: ignore[no-any-return]

    def map(self, job: Callable[[Any], Value], entries: Iterable[Entry]) -> Generator[Done[Value], None, None]:
        """Yield `job(claim)` for each entry as it finishes. The job and its value must pickle."""
        ordered = _schedule(entries)
        tasks = [partial(_do_job, job, entry) for entry in ordered]
        if self._scheduler is None:
            count = min(self._jobs or cpu_count(), len(tasks))
            self._workers += [self._new_worker() for _ in range(len(self._workers), count)]
            finished = supervise(self._workers[:count], tasks)
        else:
            resident = partial(Worker, operator.call, Parcel(ordered).unpack, seconds=self._seconds)
            finished = on_cluster(resident, tasks, self._jobs, self._scheduler)
        with closing(finished):
            for task, done in finished:
                lost = isinstance(done, WorkerLost)
                yield Done(task.args[1], Failure(one_line(done.reason), done.seconds)) if lost else done

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def map_claims(job: Callable[[Any], Value], entries: Iterable[Entry]) -> Generator[Done[Value], None, None]:
    """`Crew.map`, with a crew of its own on all cores."""
    with closing(Crew()) as crew:
        yield from crew.map(job, entries)


def check_claim(settings: Settings, claim: Claim) -> Result:
    return claim.check(settings)


def result_of(entry: Entry, value: Result | Failure) -> Result:
    if isinstance(value, Result):
        return replace(value, message=one_line(value.message))
    evidence = entry.described.evidence
    return Result(id=entry.id, verdict=Verdict.ERROR, evidence=evidence, message=value.message, seconds=value.seconds)


def _prepare(_: Path) -> None:
    os.dup2(2, 1)  # Standard output is the report's alone.
    import_module("lticheck.proofs")


def _tidy() -> AbstractContextManager[None]:
    """Keep Hypothesis's caches out of the working folder."""
    from lticheck.search.store import home  # It brings NumPy and SciPy, which only a worker needs.

    return caches_in(home() / "hypothesis")


def _schedule(entries: Iterable[Entry]) -> list[Entry]:
    """On a first run, one worker compiles the distance's kernel while the others keep to claims that do without it.

    Facts come last: they are short, and a worker has already tested those that its derivations cite.
    """
    ordered = sorted(entries, key=_rank)
    first = next((e for e in ordered if "distance_to_uncontrollability" in e.described.body_names), None)
    return sorted(ordered, key=lambda entry: entry is not first)


def _rank(entry: Entry) -> tuple[bool, bool, bool, bool]:
    claim = entry.described
    late = claim.evidence is Evidence.SYMBOLIC or "distance_to_uncontrollability" in claim.module_names
    return entry.id.startswith("fact:"), late, claim.evidence is Evidence.CERTIFIED, claim.details.expect == "refuted"


def _describe(path: Path) -> Declarations:
    """What the file prints goes to standard error, here and not again."""
    with _tidy(), redirect_stdout(sys.stderr):
        return describe_file(path)


def _do_job(job: Callable[[Any], Value], entry: Entry) -> Done[Value]:
    here = entry if isinstance(entry.source, str) else Entry(entry.id, located(entry.source))
    with _tidy(), redirect_stdout(_Tail()) as printed:
        try:
            with redirect_stdout(_Tail()):
                claim = here.claim
            with here.imports():
                return Done(entry, job(claim), printed.text)
        except BaseException as error:  # pytest.fail raises no Exception.
            return Done(entry, Failure(describe_error(error, str(here.source))), printed.text)


class _Tail(io.TextIOBase):
    """Keeps the end of what is written: a claim runs thousands of times."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_KEPT_CHARACTERS:]
        return len(text)
