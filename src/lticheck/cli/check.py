"""lticheck check"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lticheck.cli import options
from lticheck.files import write_whole

if TYPE_CHECKING:
    from lticheck.report.run import Run


@click.command(epilog="Example: lticheck check lemma-1 my_claims.py --time 10 --html report.html")
@options.over_claims
@options.fresh
@click.option("--html", type=options.Output(), help="Write a report as one self-contained page.")
@click.option("--markdown", type=options.Output(), help="Write the findings as Markdown.")
@click.option(
    "--certificates",
    type=options.Output(folder=True),
    help="Write a certificate for each counterexample and each proof.",
)
@click.option("--all", "every_claim", is_flag=True, help="Also print a row of figures for every claim.")
@click.option("--list", "list_only", is_flag=True, help="List the claims and check nothing.")
def command(
    targets: tuple[str, ...],
    seed: int,
    seconds: float | None,
    fresh: bool,
    jobs: int | None,
    scheduler: str | None,
    every_claim: bool,
    list_only: bool,
    **files: Path | None,
) -> None:
    """Check the paper's claims, or your own.

    With no argument, the whole paper. An id also selects its id:part claims. A path is a Python file or a folder.

    The exit status is 0 when every verdict is as expected, 1 when one is not, and 2 for bad input.
    """
    outputs = {option: path for option, path in files.items() if path}
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise click.UsageError("two outputs have the same name")
    if list_only and outputs:
        raise click.UsageError("--list checks nothing, so it writes no file")

    from lticheck.claims.discovery import select
    from lticheck.claims.model import Settings
    from lticheck.cli.running import check_all, finish, new_crew, writing
    from lticheck.report.console import console
    from lticheck.report.terminal import print_run

    crew = new_crew(jobs=jobs, scheduler=scheduler, seconds=seconds)
    catalogue = select(targets, crew.describe)
    if list_only:
        width = max(map(len, catalogue.entries), default=0)
        for id, entry in catalogue.entries.items():
            click.echo(f"{id:{width}}  {entry.item.statement}")
        finish(catalogue, interrupted=False)

    settings = Settings(
        seed=seed, seconds=seconds, fresh=fresh, certificates=bool({"certificates", "html"} & set(outputs))
    )
    run = check_all(crew, catalogue, settings, targets)
    # The files come first: a reader who closes the pipe must not cost them.
    try:
        for option, path in outputs.items():
            with writing(path, catalogue):
                _write(option, path, run)
    finally:
        print_run(console(), run, every_claim=every_claim)
    finish(catalogue, interrupted=bool(run.unfinished), as_expected=not run.unexpected)


def _write(option: str, path: Path, run: "Run") -> None:
    from lticheck.cli.running import warn
    from lticheck.report.json_files import run_json, write_certificates

    if option == "json_file":
        write_whole(path, run_json(run))
    elif option == "certificates":
        if others := write_certificates(path, run):
            warn(
                f"Warning: {path} also holds certificates that are not of this run: {len(others)}, such as {others[0]}"
            )
    elif option == "markdown":
        from lticheck.report.findings import findings_markdown

        write_whole(path, findings_markdown(run))
    else:
        from lticheck.report.page import page_html

        write_whole(path, page_html(run))
