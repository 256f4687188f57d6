"""lticheck show"""

import difflib
from pathlib import Path

import click

from lticheck.cli import options


@click.command(epilog="Example: lticheck show theorem-5")
@click.argument("id")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@options.seed
@options.time
@options.fresh
@options.jobs
def command(id: str, paths: tuple[Path, ...], seed: int, seconds: float | None, fresh: bool, jobs: int | None) -> None:
    """Explain one claim: its statement, verdict, evidence and repair.

    The claims that its proof uses are checked too. For a claim of your own, add its file or folder. A lemma
    that a proof cites has an id such as library:norm_of_power.
    """
    from lticheck.claims.discovery import from_paths, lookup, with_related
    from lticheck.claims.model import Settings
    from lticheck.cli.running import check_all, finish, new_crew
    from lticheck.report.console import console, plain
    from lticheck.report.explanation import print_claim, print_dependencies, print_workings

    if id.endswith(".py"):
        raise click.UsageError(f"the id comes before the file, and `lticheck check --list {id}` lists the ids")
    if id.startswith("library:"):
        console().print(plain(_lemma(id)), soft_wrap=True)
        return
    crew = new_crew(jobs=jobs, seconds=seconds)
    files = from_paths(paths, crew.describe)
    matching = lookup(id, files)
    subjects = [id] if id in matching else list(matching)
    catalogue = with_related([matching[subject] for subject in subjects], files)
    settings = Settings(seed=seed, seconds=seconds, fresh=fresh)
    run, terminal = check_all(crew, catalogue, settings, [id]), console()
    for subject in subjects:
        print_claim(terminal, run, subject)
        print_dependencies(terminal, run, subject)
        print_workings(terminal, run, subject)
        terminal.print()
    if parts := [part for part in matching if part not in subjects]:
        terminal.print(plain(f"Its parts: {', '.join(parts)}"), soft_wrap=True)
    finish(catalogue, interrupted=bool(run.unfinished), as_expected=not run.unexpected)


def _lemma(id: str) -> str:
    from lticheck.errors import InputError
    from lticheck.proofs import library

    lemmas = {lemma.id: lemma for lemma in library.lemmas()}
    if id not in lemmas:
        near = difflib.get_close_matches(id, lemmas, n=4, cutoff=0.75)
        hint = f" Did you mean {', '.join(near)}?" if near else ""
        raise InputError(f"the library has no lemma {id.partition(':')[2]!r}.{hint}")
    lemma = lemmas[id]
    rows = {
        "For all": lemma.variables,
        "Claim": lemma.holds,
        "Cite it as": f"library.{lemma.name}({', '.join(lemma.sorts)})",
        "Its proof": f"lticheck/proofs/library/{lemma.topic}.py",
        "It cites": ", ".join(sorted(lemma.certificate["given"])),
    }
    return "\n".join([f"{id}: {lemma.statement}", *(f"  {label:<16}{text}" for label, text in rows.items() if text)])
