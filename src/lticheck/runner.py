"""Running a job on each of many claims, in worker processes."""

import io
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from lticheck.claims.discovery import Entry
from lticheck.claims.model import Claim, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.executors import WorkerLost, run_tasks
from lticheck.search.store import home

Value = TypeVar("Value")
_KEPT_CHARACTERS = 2000


@dataclass(frozen=True)
class Failure:
    """Stands in for the value of a job that raised, or whose worker died."""

    message: str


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
    with closing(run_tasks(partial(_work, job), _schedule(entries), jobs=jobs, scheduler=scheduler)) as finished:
        for entry, done in finished:
            yield Done(entry, Failure(done.reason)) if isinstance(done, WorkerLost) else done


def check_claim(settings: Settings, claim: Claim) -> Result:
    return claim.check(settings)


def result_of(entry: Entry, value: Result | Failure) -> Result:
    if isinstance(value, Result):
        return value
    return Result(id=entry.id, verdict=Verdict.ERROR, evidence=entry.claim.evidence, message=value.message)


@contextmanager
def tidy() -> Iterator[None]:
    """Keep Hypothesis's caches out of the working folder."""
    before = storage_directory(intent_to_write=False).home_directory
    set_hypothesis_home_dir(home() / "hypothesis")
    try:
        yield
    finally:
        set_hypothesis_home_dir(before)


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


def _work(job: Callable[[Any], Value], entry: Entry) -> Done[Value]:
    with tidy(), redirect_stdout(_Tail()) as printed:
        try:
            claim = entry.claim
            with entry.imports():
                return Done(entry, job(claim), printed.text)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest.fail raises no Exception.
            return Done(entry, Failure(describe_error(error, str(entry.source))), printed.text)


class _Tail(io.TextIOBase):
    """Keeps the end of what is written: a claim runs thousands of times."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_KEPT_CHARACTERS:]
        return len(text)
