"""What several commands take. Each command imports its work only when it runs, which keeps --help quick."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from l10n_cli.terminal import Terminal

if TYPE_CHECKING:
    from l10n_cli.checkout import Checkout

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")]
Sources = Annotated[list[Path] | None, typer.Argument(help="Only these source files.", metavar="SOURCE")]
Locales = Annotated[
    list[str] | None, typer.Option("--locale", "-l", metavar="TAGS", help="Only these locales, as in de,pt-BR.")
]
Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="The server. Default: L10N_URL.")]


def open_checkout(as_json: bool) -> "Checkout":
    from l10n_cli.checkout import Checkout

    return Checkout(Terminal(as_json))
