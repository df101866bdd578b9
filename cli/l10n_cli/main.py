import sys

import typer

from l10n_cli.commands import audit
from l10n_cli.errors import ClientError

app = typer.Typer(
    help="The client of an L10n server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Importing rich would take longer than all the rest of --help.
)
app.add_typer(audit.app, name="audit")


def main() -> None:
    """Exits with 1 when a check finds faults, and with 2 when the command could not do its work."""
    try:
        app(prog_name="l10n")
    except ClientError as error:
        print(f"l10n: {error}", file=sys.stderr)
        sys.exit(2)
