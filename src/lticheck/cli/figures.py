"""lticheck figures"""

from contextlib import closing
from pathlib import Path

import click


@click.command(epilog="Example: lticheck figures --out figures --trials 200")
@click.argument("numbers", nargs=-1, type=click.IntRange(1), metavar="[NUMBER]...")
@click.option(
    "--paper",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Simulate the experiments.py of this paper.  [default: the bundled paper]",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="figures",
    show_default=True,
    help="Folder for the images, the CSV files and the saved points.",
)
@click.option("--trials", type=click.IntRange(2, 10**6), default=1000, show_default=True, help="Trials per point.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of the random numbers.")
@click.option("--jobs", type=click.IntRange(1), help="Points computed at once.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Compute on the Dask cluster at this address.")
def command(
    numbers: tuple[int, ...],
    paper: Path | None,
    out: Path,
    trials: int,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Simulate a paper's figures: all, or those with these numbers.

    Each point is saved as it finishes, and the same command resumes an interrupted run.
    """
    from lticheck.claims.papers import paper_file
    from lticheck.files import write_whole
    from lticheck.report import figures as render
    from lticheck.report.console import console, plain, progress
    from lticheck.statistics.sweeps import Sweep, chosen_figures

    with paper_file(paper, "experiments") as names:
        figures, readings = chosen_figures(names.get("FIGURES"), numbers), list(map(str, names.get("READINGS", ())))
        for series in (series for figure in figures for series in figure.series):
            for n in series.dimensions:  # A mistake in the paper's code shows here, with its line.
                series.point(n, seed)
    sweep, terminal = Sweep(figures, out / "points.json", trials=trials, seed=seed), console()
    total, saved = len(sweep.points), len(sweep.points) - len(sweep.missing)
    terminal.print(f"{total} points of {trials:,} trials" + (f"; {saved} already saved" if saved else ""))
    with progress() as bar, closing(sweep.run(jobs=jobs, scheduler=scheduler)) as finished:
        task = bar.add_task("Simulating", total=total, completed=saved)
        for _ in finished:
            bar.advance(task)

    curves = {figure.name: sweep.curves(figure) for figure in figures}
    for figure in figures:
        write_whole(out / f"{figure.name}.png", render.image(figure, curves[figure.name], trials))
        write_whole(out / f"{figure.name}.csv", render.points_csv(curves[figure.name]))
    write_whole(out / "growth.csv", render.growth_csv(curves))
    terminal.print(render.growth_table(curves))
    if readings:
        terminal.print("\nReadings, where the paper is silent:", *(plain(f"- {text}") for text in readings), sep="\n")
    terminal.print(plain(f"\nThis is statistical evidence, not proof. Images and CSV files are in {out}"))
    if sweep.missing:
        raise click.ClickException(f"workers died on {len(sweep.missing)} of the points; run again to add them")
