"""What the commands that run claims have in common: selection, progress, interruption and the exit status."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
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
from lticheck.cli.signals import Stop
from lticheck.report.console import progress
from lticheck.report.run import Run
from lticheck.runner import Crew, Failure, check_claim, result_of
from lticheck.text import one_line

Value = TypeVar("Value")
_PRINTED_LINES = 5


def new_crew(**options: Any) -> Crew:
    """Workers that last as long as the command. A new command in the same process reads the files as they are then."""
    context, crew = click.get_current_context(), Crew(**options)
    forget_files()
    context.call_on_close(forget_files)
    context.call_on_close(crew.close)
    crew.start()
    return crew


def warn(message: str) -> None:
    click.echo(one_line(message), err=True)


def _stop() -> Stop:
    return click.get_current_context().ensure_object(Stop)


def run_job(
    crew: Crew, job: Callable[[Any], Value], entries: Sequence[Entry], label: str
) -> dict[str, Value | Failure]:
    """`job(claim)` by id, in the order of the entries. After a request to stop, the unfinished ones are missing."""
    done = {}
    with _stop().collecting(), progress() as bar, closing(crew.map(job, entries)) as finished:
        _stop().raise_if_requested()
        task = bar.add_task(label, total=len(entries))
        for outcome in finished:
            done[outcome.entry.id] = outcome
            bar.update(task, advance=1, description=f"{label} (last: {outcome.entry.id[:32]})".ljust(50))
    for id, outcome in done.items():
        for line in outcome.printed.splitlines()[-_PRINTED_LINES:]:
            warn(f"{id} printed: {line}")
    if cut_off := [entry.id for entry in entries if entry.id not in done]:
        crew.close()
        warn(f"Interrupted before the end of {', '.join(cut_off)}")
    return {entry.id: done[entry.id].value for entry in entries if entry.id in done}


def check_all(crew: Crew, catalogue: Catalogue, settings: Settings, targets: Sequence[str]) -> Run:
    started = time.perf_counter()

    def check(job: Callable[..., Result], entries: Sequence[Entry], label: str) -> dict[str, Result]:
        values = run_job(crew, partial(job, settings), entries, label)
        return {entry.id: result_of(entry, values[entry.id]) for entry in entries if entry.id in values}

    for entry in catalogue.entries.values():
        for id in (*entry.item.details.uses, *entry.item.details.repair):
            if id not in catalogue.entries and not discovery.referred_to(id, entry, catalogue.passed_over):
                warn(f"Warning: {entry.id} names {id}, which is not in your files or the paper")
    for id in catalogue.audit.strays if catalogue.audit else ():
        warn(f"Warning: {id} belongs to no heading of the outline, so it counts towards no result")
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
    problems = tuple(catalogue.problems)
    return Run(items, sources, results, settings, tuple(targets), seconds, problems, background, catalogue.audit)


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
        warn(f"Error: {problem}")
    sys.exit(_stop().exit_status if interrupted else 2 if catalogue.problems else 0 if as_expected else 1)
