"""`lticheck audit`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from lticheck.cli import options
from lticheck.text import one_line


@click.command("audit", short_help="Test whether the search would notice a slightly false claim.")
@options.over_claims
def command(targets: tuple[str, ...], seed: int, seconds: float | None, json_file: Path | None, **where: Any) -> None:
    """Tighten each passing claim to 0.1% past its sharp constant, and search it as `check` would.

    \b
    Example:
      lticheck audit lemma-1 corollary-C.1
    """
    from lticheck.claims.discovery import select
    from lticheck.claims.model import Settings
    from lticheck.claims.results import Verdict
    from lticheck.cli import running
    from lticheck.report.audit import print_audits, write_audits
    from lticheck.runner import Failure
    from lticheck.search.audit import Audit, power_audit

    crew = running.new_crew(seconds=seconds, **where)
    catalogue = select(targets, crew.describe)
    entries = catalogue.claims
    job = partial(power_audit, settings=Settings(seed=seed, seconds=seconds))
    done = running.run_job(crew, job, entries, "Auditing")
    audits = [
        Audit(id, Verdict.ERROR, message=v.message) if isinstance(v, Failure) else v for id, v in done.items() if v
    ]
    audits = [replace(audit, message=one_line(audit.message)) for audit in audits]
    if json_file:
        with running.writing(json_file, catalogue):
            write_audits(json_file, audits, seed)
    print_audits(audits)
    noticed = all(a.verdict is not Verdict.ERROR and all(probe.refuted for probe in a.probes) for a in audits)
    running.finish(catalogue, interrupted=len(done) < len(entries), as_expected=noticed)
