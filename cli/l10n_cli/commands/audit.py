from typing import Annotated

import typer

app = typer.Typer(help="Work with the audit log.", no_args_is_help=True)
_KEY_HELP = "A public key in hexadecimal, or a file with the output of `l10n-admin audit keys`. May be repeated."


@app.command()
def verify(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="An NDJSON export, or - for standard input.")],
    key: Annotated[list[str], typer.Option(help=_KEY_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check an export of the audit log, offline. Exits with 1 unless all of it is as the server signed it."""
    from l10n_cli import audit_export

    result = audit_export.check_file(file, [found for given in key for found in audit_export.read_keys(given)])
    print(audit_export.as_json(result) if as_json else audit_export.as_text(result))
    raise typer.Exit(1 if result.chain.break_count else 0)
