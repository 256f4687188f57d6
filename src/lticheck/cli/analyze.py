"""lticheck analyze"""

import io
from pathlib import Path
from typing import Any

import click

_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command(epilog="Example: lticheck analyze plant.mat --sample-time 0.01 --json plant.out.json --plot plant.png")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--a", "-A", "a", metavar="NAME", help="The state matrix's variable, such as model.F.  [default: A]")
@click.option("--h", "-H", "h", metavar="NAME", help="The noise matrix's variable, or none.  [default: H]")
@click.option("--b", "-B", "b", metavar="NAME", help="The input matrix's variable, or none.  [default: B]")
@click.option("--e", "-E", "e", metavar="NAME", help="The descriptor matrix's variable, or none.  [default: E]")
@click.option("--c", "-C", "c", metavar="NAME", help="The output matrix's variable, or none.  [default: C]")
@click.option("--discrete/--continuous", default=None, help="The plant's kind of time.  [default: from dt or Ts]")
@click.option("--sample-time", metavar="T", help="Sample a continuous-time plant with a zero-order hold.")
@click.option("--rtol", default=1e-6, show_default=True, help="Relative width of the distance's enclosure.")
@click.option("--time", "seconds", default=25.0, show_default=True, metavar="S", help="Seconds for each part.")
@click.option("--epsilon", default=0.1, show_default=True, help="The error in A that the sample counts are for.")
@click.option("--delta", default=0.05, show_default=True, help="The chance of a larger error that they allow.")
@click.option("--simulate", is_flag=True, help="Also simulate how many samples least squares needs.")
@click.option(
    "--paper",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Apply the plants.py of this paper.  [default: the bundled paper]",
)
@click.option("--json", "json_file", type=_OUTPUT, help="Write the result to this file.")
@click.option("--plot", type=_OUTPUT, help="Draw σ_min over the complex plane in this .png, .svg or .pdf file.")
def command(files: tuple[Path, ...], json_file: Path | None, plot: Path | None, **options: Any) -> None:
    """Certify how controllable your own plant is.

    Give a .mat, .npz or .json file, or a .csv, .txt, .npy or .mtx file a matrix. The pair analysed is (A, [H B]).
    """
    from lticheck.files import write_whole
    from lticheck.report.analysis import analyze
    from lticheck.report.console import progress

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("the name must end in .png, .svg or .pdf", param_hint="--plot")
    if json_file and json_file.exists() and any(file.exists() and json_file.samefile(file) for file in files):
        raise click.BadParameter("this would overwrite the plant; choose another name", param_hint="--json")
    names = {role: name for role in "AHBEC" if (name := options.pop(role.lower())) is not None}
    with progress() as bar:
        task = bar.add_task("", total=None)
        result = analyze(files, names=names, announce=lambda part: bar.update(task, description=part), **options)
    click.echo(result)
    if json_file:
        write_whole(json_file, result.to_json())
    if plot:
        result.plot().savefig(image := io.BytesIO(), format=plot.suffix[1:].lower(), dpi=150)
        write_whole(plot, image.getvalue())
    if result.rank is None and (result.distance is None or "distance" in result.unfinished):
        raise click.ClickException("neither the rank nor the distance was found; see the parts not finished")
