"""`lticheck constants`."""

import io
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lticheck.cli import options

if TYPE_CHECKING:
    from lticheck.claims.model import Claim, Settings
    from lticheck.claims.results import Result
    from lticheck.search.constants import BestConstant


@click.command("constants", short_help="Measure how tight each inequality is.")
@options.over_claims
@click.option(
    "--by", default="", metavar="NAMES", help="The ratio for each value of these integer arguments, as in n,k."
)
@click.option("--plot", type=options.Output(), help="Draw those ratios in this .png, .svg or .pdf file.")
def command(
    targets: tuple[str, ...],
    seed: int,
    seconds: float | None,
    json_file: Path | None,
    by: str,
    plot: Path | None,
    **where: Any,
) -> None:
    """Print the table of best constants. Then search for the largest ratio of each inequality, 4 s a claim.

    \b
    Example:
      lticheck constants lemma-1:strict-upper my_claims.py --json constants.json
      lticheck constants lemma-1:sharper corollary-C.1 --by n,k --plot slack.png
    """
    from lticheck.claims.discovery import select
    from lticheck.claims.model import Settings
    from lticheck.claims.results import Result
    from lticheck.cli import running
    from lticheck.files import write_whole
    from lticheck.report.constants import print_constants, write_constants
    from lticheck.report.constants_table import constant_rows, print_table
    from lticheck.runner import Failure
    from lticheck.search.constants import BestConstant

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("the name must end in .png, .svg or .pdf", param_hint="--plot")
    names = list(dict.fromkeys(by.replace(",", " ").split())) or (["n"] if plot else [])
    crew = running.new_crew(seconds=seconds, **where)
    catalogue = select(targets, crew.describe)
    entries = catalogue.claims
    # A claim that was named comes before the parts that were selected along with it.
    entries.sort(key=lambda entry: targets.index(entry.id) if entry.id in targets else len(targets))
    if sought := [name for name in names if name != "n"]:
        arguments = [x for done in crew.map(_arguments, entries) if isinstance(done.value, list) for x in done.value]
        if unknown := [name for name in sought if name not in arguments]:
            raise click.BadParameter(f"no selected claim has an argument called {unknown[0]}", param_hint="--by")
    checked = running.run_job(crew, partial(_declared_constant, Settings(seed=seed)), entries, "Checking constants")
    results = {id: result for id, result in checked.items() if isinstance(result, Result)}
    print_table(table := constant_rows({entry.id: entry.item for entry in entries}, results))
    job = partial(_best_constant, settings=Settings(seed=seed, seconds=seconds), by=names)
    done = running.run_job(crew, job, entries, "Climbing")
    found = [BestConstant(id, error=v.message) if isinstance(v, Failure) else v for id, v in done.items() if v]
    if json_file:
        with running.writing(json_file, catalogue):
            write_constants(json_file, found, table, seed)
    if (
        by
        and (
            unused := [name for name in names if not any(c.error or any(name in p.by for p in c.parts) for c in found)]
        )
        and found
    ):
        catalogue.problems.append(f"--by {unused[0]}: it is not an integer in any selected claim")
    if plot:
        from lticheck.report.constants_plot import slack_figure

        with running.writing(plot, catalogue):
            slack_figure(found).savefig(image := io.BytesIO(), format=plot.suffix[1:].lower(), dpi=120)
            write_whole(plot, image.getvalue())
    print_constants(found, in_full=bool(targets))
    running.finish(catalogue, interrupted=len(done) < len(entries), as_expected=not any(c.error for c in found))


def _arguments(claim: "Claim") -> list[str]:
    return list(getattr(claim.searchable, "sources", ()))


def _declared_constant(settings: "Settings", claim: "Claim") -> "Result | None":
    from lticheck.proofs.sharp_constants import SharpClaim

    return claim.check(settings) if isinstance(claim, SharpClaim) else None


def _best_constant(claim: "Claim", **options: Any) -> "BestConstant | None":
    from lticheck.search.constants import best_constant

    return best_constant(claim, **options) if claim.searchable else None
