"""Running the paper's proofs, and keeping the steps that they give."""

import click
from lticheck.symbolic import STEPS

from lticheck import Settings
from lticheck.claims.discovery import bundled
from lticheck.proofs import store


@click.command()
@click.option("--again", is_flag=True, help="Also search the lines whose steps are up to date.")
def main(again: bool) -> None:
    """Write the steps of each line of the paper's proofs to steps.xz."""
    failed = False
    with store.bundling(STEPS):
        for entry in bundled().claims:
            claim = entry.claim
            if claim.details.expect == "proved" or getattr(claim, "steps", None):
                result = claim.check(Settings(fresh=again))
                if result.verdict != claim.details.expect:
                    failed = True
                    click.echo(f"{claim.id} is {result.verdict}: {result.message}")
    click.echo(f"wrote {STEPS}, {STEPS.stat().st_size // 1000} kB")
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
