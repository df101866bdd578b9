from typing import Annotated

import typer

from l10n_cli.commands.options import AsJson, Locales, Sources, open_checkout


def status(
    sources: Sources = None,
    locale: Locales = None,
    fail_under: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            min=0,
            max=100,
            help="Exit with 1 if a locale is less translated than this (less approved, if l10n.toml takes approved).",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how far each locale is."""
    from l10n_cli import status as work

    raise typer.Exit(work.status(open_checkout(as_json), sources or (), locale or (), fail_under))


def check(
    sources: Sources = None,
    locale: Locales = None,
    warnings: Annotated[bool, typer.Option("--warnings", help="Also list the checks that do not block.")] = False,
    local: Annotated[
        bool, typer.Option("--local", help="Judge the texts in the files here. It needs the translate permission.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List QA failures, with file and line.

    Exits with 1 if a translation on the server fails a blocking check.
    """
    from l10n_cli import check as work

    if local and warnings:
        raise typer.BadParameter("--local runs only the blocking checks.", param_hint="--warnings")
    raise typer.Exit(work.check(open_checkout(as_json), sources or (), locale or (), local=local, warnings=warnings))
