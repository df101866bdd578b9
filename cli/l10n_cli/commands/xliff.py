from pathlib import Path
from typing import Annotated, Literal

import typer

from l10n_cli.commands.options import AsJson, Locales, Sources, open_checkout

app = typer.Typer(help="Exchange documents with translation agencies.", no_args_is_help=True)


@app.command("export")
def export_documents(
    sources: Sources = None,
    locale: Locales = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")] = Path("xliff"),
    version: Annotated[Literal["2.0", "1.2"], typer.Option(help="Of XLIFF.")] = "2.0",
    needs_work: Annotated[
        bool, typer.Option("--needs-work", help="Only what is untranslated, outdated, flagged or blocked.")
    ] = False,
    inline_codes: Annotated[
        bool, typer.Option("--inline-codes", help="Write placeholders and tags as codes that tools protect.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace existing documents.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a document for each source file and locale."""
    from l10n_cli import xliff

    options = xliff.ExportOptions(sources or (), locale or (), output, version, needs_work, inline_codes, force)
    raise typer.Exit(xliff.export_documents(open_checkout(as_json), options))


@app.command("import")
def import_documents(
    paths: Annotated[list[Path], typer.Argument(help="Documents, or folders of them.")],
    locale: Annotated[
        str | None, typer.Option("--locale", "-l", metavar="TAG", help="In place of the documents' target language.")
    ] = None,
    partial: Annotated[bool, typer.Option("--partial", help="Skip the units that would refuse a document.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace what was edited on the server since the export.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Send translated documents, each in one transaction."""
    from l10n_cli import xliff

    checkout = open_checkout(as_json)
    raise typer.Exit(xliff.import_documents(checkout, paths, locale, partial=partial, overwrite=overwrite))
