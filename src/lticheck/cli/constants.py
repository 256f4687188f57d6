"""`lticheck constants`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from lticheck.cli import options


@click.command("constants", short_help="Measure how tight each inequality is.")
@options.over_claims
def command(targets: tuple[str, ...], seed: int, seconds: float | None, json_file: Path | None, **where: Any) -> None:
    """Search for the largest ratio left / right of each inequality, for 4 seconds a claim by default.

    \b
    Example:
      lticheck constants lemma-1:strict-upper my_claims.py --json constants.json
    """
    from lticheck.claims.model import Settings
    from lticheck.cli import running
    from lticheck.report.constants import print_constants, write_constants
    from lticheck.runner import Failure
    from lticheck.search.constants import BestConstant, best_constant

    catalogue = running.select(targets)
    entries = [entry for entry in catalogue.claims if entry.claim.searchable]
    job = partial(best_constant, settings=Settings(seed=seed, seconds=seconds))
    done = running.run_job(job, entries, label="Climbing", **where)
    found = [BestConstant(id, error=v.message) if isinstance(v, Failure) else v for id, v in done.items()]
    if json_file:
        with running.writing(json_file, catalogue):
            write_constants(json_file, found, seed)
    print_constants(found, in_full=bool(targets))
    running.finish(catalogue, interrupted=len(done) < len(entries), as_expected=not any(c.error for c in found))
