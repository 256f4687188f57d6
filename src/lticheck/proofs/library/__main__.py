"""Running the library's written proofs, and keeping the steps that they give."""

import json
import time

import click

from lticheck import verifier
from lticheck.claims.model import describe_error
from lticheck.errors import InputError, Unproved
from lticheck.proofs.lemma import STEPS, Lemma
from lticheck.proofs.lemma_proofs import prove
from lticheck.proofs.library import lemmas
from lticheck.verifier.proofs.certificates import check


def is_up_to_date(lemma: Lemma) -> bool:
    try:
        return bool((kept := lemma.kept()) and check(kept, wherever_defined=True))
    except (verifier.Unproved, verifier.Refused):
        return False


def refreshed(lemma: Lemma) -> bool:
    start = time.process_time()
    try:
        text = json.dumps(prove(lemma), separators=(",", ":"))
    except (Unproved, InputError, verifier.Unproved, verifier.Refused) as error:
        cause = InputError(str(error)).with_traceback(error.__traceback__)
        click.echo(f"NOT PROVED {lemma.name}: {describe_error(cause, lemma.body.__code__.co_filename)}")
        return False
    lemma.path.write_text(text + "\n", "utf-8")
    click.echo(f"proved {lemma.name} in {time.process_time() - start:.1f} s, {len(text) // 1000 + 1} kB")
    return True


@click.command()
@click.argument("names", nargs=-1)
@click.option("--again", is_flag=True, help="Also run the proofs whose steps are up to date.")
def main(names: tuple[str, ...], again: bool) -> None:
    """Prove the lemmas or topics NAMES, or all, unless their steps are up to date."""
    if unknown := set(names).difference(*((x.name, x.topic) for x in lemmas())):
        raise click.UsageError(f"the library has no lemma or topic {min(unknown)}")
    chosen = [x for x in lemmas() if not names or x.name in names or x.topic in names]
    failed = [x for x in chosen if (again or not is_up_to_date(x)) and not refreshed(x)]
    for path in set(STEPS.glob("*.json")).difference(x.path for x in lemmas()):
        path.unlink()
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
