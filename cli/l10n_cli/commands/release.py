from pathlib import Path
from typing import Annotated, Literal

import typer

from l10n_cli.commands.options import AsJson, Yes, open_checkout

app = typer.Typer(help="Make and fetch immutable zips of what is approved.", no_args_is_help=True)
ReleaseId = Annotated[str, typer.Argument(metavar="ID", help='A release\'s id, or "latest".')]


@app.command()
def create(
    layout: Annotated[
        Literal["app", "locale"], typer.Option(help="Each file at its platform's path, or a folder for each locale.")
    ] = "app",
    fallback: Annotated[
        Literal["source", "last_approved"], typer.Option(help="What a string that is not approved ships as.")
    ] = "source",
    as_json: AsJson = False,
) -> None:
    """Release the approved translations."""
    from l10n_cli import releases

    releases.create(open_checkout(as_json), layout, fallback)


@app.command("list")
def list_releases(as_json: AsJson = False) -> None:
    """List the project's releases, oldest first."""
    from l10n_cli import releases

    releases.show_all(open_checkout(as_json))


@app.command()
def download(
    release: ReleaseId,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: <id>.zip here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save a release's zip, and check its SHA-256."""
    from l10n_cli import releases

    releases.download(open_checkout(as_json), release, output)


@app.command()
def withdraw(release: ReleaseId, yes: Yes = False, as_json: AsJson = False) -> None:
    """End downloads of a release for good."""
    from l10n_cli import releases

    releases.withdraw(open_checkout(as_json), release, yes=yes)
