"""What the commands that run claims have in common: selection, progress, Ctrl-C and the exit status."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from lticheck.claims import discovery
from lticheck.claims.discovery import Catalogue, Entry
from lticheck.claims.graph import Graph
from lticheck.claims.loading import forget_files
from lticheck.claims.model import Claim, Settings
from lticheck.claims.results import Result, Verdict
from lticheck.report.console import plain, progress
from lticheck.report.run import Run
from lticheck.runner import Failure, check_claim, map_claims, result_of, tidy

Value = TypeVar("Value")
INTERRUPTED = 130
_PRINTED_LINES = 5


@contextmanager
def loading() -> Iterator[None]:
    """What files print as they load goes to standard error."""
    forget_files()
    with tidy(), redirect_stdout(sys.stderr):
        yield


def select(targets: Sequence[str]) -> Catalogue:
    with loading():
        return discovery.select(targets)


def run_job(
    job: Callable[[Any], Value], entries: Sequence[Entry], *, label: str, jobs: int | None, scheduler: str | None
) -> dict[str, Value | Failure]:
    """`job(claim)` by id, in the order of the entries. After Ctrl-C, the unfinished ones are missing."""
    done = {}
    with suppress(KeyboardInterrupt), progress() as bar:
        task = bar.add_task(label, total=len(entries))
        with closing(map_claims(job, entries, jobs=jobs, scheduler=scheduler)) as finished:
            for outcome in finished:
                done[outcome.entry.id] = outcome
                bar.update(task, advance=1, description=f"{label} (last: {plain(outcome.entry.id)[:32]})".ljust(50))
    for id, outcome in done.items():
        for line in outcome.printed.splitlines()[-_PRINTED_LINES:]:
            click.echo(plain(f"{id} printed: {line}"), err=True)
    if cut_off := [entry.id for entry in entries if entry.id not in done]:
        click.echo(plain(f"Interrupted before the end of {', '.join(cut_off)}"), err=True)
    return {entry.id: done[entry.id].value for entry in entries if entry.id in done}


def check_all(
    catalogue: Catalogue, settings: Settings, *, targets: Sequence[str], jobs: int | None, scheduler: str | None
) -> Run:
    started = time.perf_counter()

    def check(job: Callable[..., Result], entries: Sequence[Entry], label: str) -> dict[str, Result]:
        values = run_job(partial(job, settings), entries, label=label, jobs=jobs, scheduler=scheduler)
        return {entry.id: result_of(entry, values[entry.id]) for entry in entries if entry.id in values}

    for entry in catalogue.entries.values():
        for id in (*entry.item.details.uses, *entry.item.details.repair):
            if id not in catalogue.entries and not discovery.referred_to(id, entry, catalogue.passed_over):
                click.echo(plain(f"Warning: {entry.id} names {id}, which is not in your files or the paper"), err=True)
    latest = results = check(check_claim, catalogue.claims, "Checking")
    # The root cause of a refutation may lie outside the selection.
    known, below = Catalogue(dict(catalogue.entries)), dict[str, Result]()
    while len(results) + len(below) == len(known.claims):
        refuted = [known.entries[id] for id, result in latest.items() if result.verdict is Verdict.REFUTED]
        if not (used := _add_steps(refuted, known, catalogue)).claims:
            break
        below |= (latest := check(_look_for_fault, used.claims, "Tracing the cause"))
    items = {id: entry.item for id, entry in catalogue.entries.items()}
    sources = {id: entry.source for id, entry in known.entries.items()}
    background = Graph({id: entry.item for id, entry in known.entries.items() if id not in items}, below)
    seconds = time.perf_counter() - started
    return Run(items, sources, results, settings, tuple(targets), seconds, tuple(catalogue.problems), background)


def _add_steps(users: list[Entry], known: Catalogue, selection: Catalogue) -> Catalogue:
    """What they use and is not yet known. Steps below one that is expected to fail come too, to save a round."""
    added = Catalogue()
    for user in users:
        for id in user.item.details.uses:
            if id not in known.entries and (step := discovery.referred_to(id, user, selection.passed_over)):
                known.entries[id] = added.entries[id] = step
                users += [step] * (step.item.details.expect == "refuted")
    return added


def _look_for_fault(settings: Settings, claim: Claim) -> Result:
    return (claim.without_proof() if claim.steps and hasattr(claim, "without_proof") else claim).check(settings)


@contextmanager
def writing(path: Path, catalogue: Catalogue) -> Iterator[None]:
    """An output that fails is named at the end, and costs no other."""
    try:
        yield
    except Exception as error:
        catalogue.problems.append(f"cannot write {path}: {error}")


def finish(catalogue: Catalogue, *, interrupted: bool, as_expected: bool = True) -> NoReturn:
    """Name the files that could not be loaded or written, and exit."""
    for problem in catalogue.problems:
        click.echo(plain(f"Error: {problem}"), err=True)
    sys.exit(INTERRUPTED if interrupted else 2 if catalogue.problems else 0 if as_expected else 1)
