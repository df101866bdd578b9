"""Documents for translation agencies and their tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import Checkout
from l10n_cli.errors import ClientError, Exit
from l10n_cli.push_report import listed
from l10n_cli.repository import MAX_FILE_BYTES, Repository
from l10n_cli.terminal import shortened

_WHY_SKIPPED = {"conflict": "it was edited on the server since the export; --overwrite replaces that"}


@dataclass(frozen=True, slots=True)
class ExportOptions:
    files: Sequence[Path]
    locales: Sequence[str]
    output: Path
    version: str
    needs_work: bool
    inline_codes: bool
    force: bool


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    source: str = ""
    locale: str = ""


def export_documents(checkout: Checkout, options: ExportOptions) -> Exit:
    """Each goes to <output>/<locale>/<source's path>.xlf, so no two share a name."""
    stored, folder = checkout.project.files(), Repository(options.output)
    if options.output.is_symlink() and not folder.root.is_relative_to(checkout.repository.root):
        raise ClientError(f"{options.output} is a link that leads out of the repository. Choose another --output.")
    documents = [
        Document(
            (options.output / locale.content_form / f"{source.path}.xlf").as_posix(), source.path, locale.content_form
        )
        for source in checkout.pushed(checkout.sources(options.files), stored)
        for locale in checkout.required_locales(options.locales)
    ]

    def export(document: Document) -> Document:
        name = f"{document.locale}/{document.source}.xlf"
        if (old := folder.read(name)) is not None and not options.force:
            raise ClientError("It exists, and may hold a translator's work. --force replaces it.", "file_exists")
        body = {
            "file": stored[document.source]["file_id"],
            "locale": document.locale,
            "version": options.version,
            "needs_work": options.needs_work,
            "inline_codes": options.inline_codes,
        }
        folder.replace(
            name, old, checkout.connection.send("POST", f"{checkout.project.url}/xliff/export", body=body).content
        )
        return document

    written = checkout.each_file("Exporting", documents, export)
    checkout.terminal.say(*(f"Wrote {document.path}" for document in written))
    return checkout.finish({"files": written})


def import_documents(
    checkout: Checkout, paths: Sequence[Path], locale: str | None, *, partial: bool, overwrite: bool
) -> Exit:
    found = [
        Document(str(file))
        for path in paths
        for file in (
            sorted(p for p in path.rglob("*") if p.suffix.lower() in (".xlf", ".xliff")) if path.is_dir() else [path]
        )
    ]
    if not found:
        raise ClientError("There is no .xlf or .xliff file there.", "file_missing")
    tag = checkout.required_locales([locale])[0].content_form if locale else None

    def send(document: Document) -> tuple[str, replies.XliffImport]:
        with Path(document.path).open("rb") as file:
            if len(content := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise ClientError(f"It is larger than {MAX_FILE_BYTES >> 20} MiB. Split it.", "upload_too_large")
        query: dict[str, str | bool | None] = {"locale": tag, "partial": partial, "overwrite": overwrite}
        return document.path, checkout.connection.ask("POST", f"{checkout.project.url}/xliff/import", query, content)

    # One after the other, as two deliveries may hold the same string.
    imported = [result for document in found for result in checkout.each_file("Importing", [document], send)]
    for path, report in imported:
        counts = {"written": report["written"], "unchanged": report["unchanged"], "skipped": report["skipped"]}
        checkout.terminal.say(f"{path} ({report['locale']}): {listed(counts) or 'no units'}")
        checkout.terminal.note(
            *shortened([f"  unit {u['unit']}: {why}" for u in report["units"] if (why := _remark(u))])
        )
    return checkout.finish({"files": [{"path": path, **report} for path, report in imported]})


def _remark(unit: replies.XliffUnit) -> str:
    if unit["result"] == "skipped" and (reason := unit.get("reason", "no_target")) != "no_target":
        return f"skipped: {_WHY_SKIPPED.get(reason, reason)}"
    if blocking := [check["detail"] or check["name"] for check in unit["checks"] if check["blocking"]]:
        return f"blocked by QA: {' '.join(blocking)}"
    return f"stored as {unit['state']}, lower than it asks ({unit['clamped']})" if unit["clamped"] else ""
