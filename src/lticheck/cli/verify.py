"""lticheck verify"""

import click


@click.command(epilog="Example: lticheck check --certificates certs; lticheck verify certs")
@click.argument("paths", nargs=-1, required=True, metavar="FILE_OR_FOLDER...")
def command(paths: tuple[str, ...]) -> None:
    """Re-check certificates with the independent verifier, and print what each one proves.

    Exits with 0 if all are verified, 1 if one fails or is incomplete, and 2 if one is unreadable.
    """
    from lticheck.verifier import verify_paths

    raise SystemExit(verify_paths(paths))
