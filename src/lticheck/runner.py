"""Running a job on each of many claims, in worker processes."""

import io
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, closing, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from lticheck.claims.discovery import Entry
from lticheck.claims.model import Claim, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.claims.shipping import Parcel, located
from lticheck.executors import in_processes, on_cluster
from lticheck.hypothesis_internals import caches_in
from lticheck.search.store import home
from lticheck.supervisor import Worker, WorkerLost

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


def map_claims(
    job: Callable[[Any], Value], entries: Iterable[Entry], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[Done[Value], None, None]:
    """Yield `job(claim)` for each entry as it finishes. The job and its value must pickle."""
    ordered, work = _schedule(entries), partial(do_job, job)
    if scheduler is None:
        finished = in_processes(work, ordered, jobs)
    else:
        finished = on_cluster(partial(Worker, work, Parcel(ordered).unpack), ordered, jobs, scheduler)
    with closing(finished):
        yield from (as_done(*pair) for pair in finished)


def as_done(entry: Entry, outcome: Done[Value] | WorkerLost) -> Done[Value]:
    return Done(entry, Failure(outcome.reason, outcome.seconds)) if isinstance(outcome, WorkerLost) else outcome


def check_claim(settings: Settings, claim: Claim) -> Result:
    return claim.check(settings)


def result_of(entry: Entry, value: Result | Failure) -> Result:
    if isinstance(value, Result):
        return value
    evidence = entry.claim.evidence
    return Result(id=entry.id, verdict=Verdict.ERROR, evidence=evidence, message=value.message, seconds=value.seconds)


def tidy() -> AbstractContextManager[None]:
    """Keep Hypothesis's caches out of the working folder."""
    return caches_in(home() / "hypothesis")


def _schedule(entries: Iterable[Entry]) -> list[Entry]:
    """On a first run, one worker compiles the distance's kernel while the others keep to claims that do without it.

    Facts come last: they are short, and a worker has already tested those that its derivations cite.
    """
    ordered = sorted(entries, key=_rank)
    first = next((e for e in ordered if "distance_to_uncontrollability" in e.claim.body.__code__.co_names), None)
    return sorted(ordered, key=lambda entry: entry is not first)


def _rank(entry: Entry) -> tuple[bool, bool, bool, bool]:
    evidence = entry.claim.evidence
    may_take_a_distance = "distance_to_uncontrollability" in entry.claim.body.__globals__
    late = evidence is Evidence.SYMBOLIC or may_take_a_distance
    return entry.id.startswith("fact:"), late, evidence is Evidence.CERTIFIED, entry.claim.details.expect == "refuted"


def do_job(job: Callable[[Any], Value], entry: Entry) -> Done[Value]:
    here = entry if isinstance(entry.source, str) else Entry(entry.id, located(entry.source))
    with tidy(), redirect_stdout(_Tail()) as printed:
        try:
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
