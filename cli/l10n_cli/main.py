import io
import sys
from typing import Annotated

import typer

from l10n_cli.commands import audit, drafts, release, review, setup, sync, xliff
from l10n_cli.errors import ClientError
from l10n_cli.terminal import Terminal

app = typer.Typer(
    help="Keeps a repository's string files in step with an L10n server. Begin with: l10n init, l10n push, l10n pull.",
    epilog="Settings: L10N_URL, L10N_TENANT and L10N_API_KEY, or `l10n login`.\n\n"
    "Exit codes: 0 done; 1 a check found faults; 2 not done, and the message says why; 3 the server is down or busy.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Importing rich would take longer than all the rest of --help.
)
for command in (
    setup.init,
    sync.push,
    sync.pull,
    review.status,
    review.check,
    drafts.translate,
    setup.login,
    setup.logout,
):
    app.command()(command)
app.add_typer(xliff.app, name="xliff")
app.add_typer(release.app, name="release")
app.add_typer(audit.app, name="audit")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"l10n {version('l10n')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A key may be in any script, and a console may not be.
    try:
        try:
            app(prog_name="l10n")
        except OSError as error:
            raise ClientError(f"{error.filename or 'A file'}: {error.strerror}.", "file_error") from None
    except ClientError as error:
        terminal = Terminal(as_json="--json" in sys.argv)
        terminal.note(f"l10n: {error}", colour="red")
        terminal.result({"error": {"code": error.code, "message": str(error)}})
        sys.exit(error.exit_code)
