import asyncio
from base64 import b64encode
from typing import Annotated, Literal

from fastapi import Query
from starlette.responses import Response

from l10n_gateway.call import FILE_MEDIA_TYPES, Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.routes.exports import State
from l10n_gateway.routes.uploads import PARSE_REFUSALS, DryRun
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_REFUSALS, LocaleQuery, PathId, Uuid, require_parameter
from l10n_proto.catalog.v1 import translated_files_pb2 as pb
from l10n_proto.workflow.v1.snapshots_pb2 import ExportTerms, Selection
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum, upload_parts

routes = Routes("Files")
_ERRORS = {422: f"{LOCALE_REFUSALS}, {PARSE_REFUSALS}", 503: LANGUAGE_CORE}
_MERGE_HEADERS = {
    "ETag": '"r<revision>", as for an export of the same locale and state.',
    "L10n-Changed": "How many of the file's translations were replaced.",
    "L10n-Added": "How many translations were added to it.",
    "L10n-Kept": "How many of its texts the server has never seen, with unseen=keep.",
    "L10n-Skipped": "How many translations have no place in it.",
}


@routes.add(
    "POST /v1/projects/{project_id}/files/{file_id}/translations",
    Terms(
        {200: pb.TranslationImportReport},
        "translate in the locale",
        _ERRORS | {409: "conflict"},
        Keyed.OPTIONAL,
        accepts=FILE_MEDIA_TYPES,
    ),
)
async def import_translated_file(
    call: Call,
    project_id: PathId,
    file_id: PathId,
    locale: LocaleQuery,
    state: Annotated[
        Literal["draft", "reviewed", "approved"],
        Query(description="Each text gets this state as far as your permissions, QA and the legal quorum allow."),
    ] = "draft",
    overwrite: Annotated[bool, Query(description="Replace texts that were edited here, too.")] = False,
    source_copies: Annotated[
        Literal["import", "skip"], Query(description="skip counts a text that is the source's own as empty.")
    ] = "import",
    dry_run: DryRun = False,
) -> Response:
    """Imports an existing translation of the file, in one transaction, and accounts for each of its entries."""
    content = await call.upload()
    header = pb.ImportTranslatedFileRequest.Header(
        project_id=project_id,
        file_id=file_id,
        locale=locale,
        state=to_enum(TranslationState, state),
        overwrite=overwrite,
        dry_run=dry_run,
        skip_source_copies=source_copies == "skip",
    )
    parts = upload_parts(pb.ImportTranslatedFileRequest, header, content)
    imported = await call.ask(parts, pb.ImportTranslatedFileResponse, BULK_SECONDS)
    return await asyncio.to_thread(json_response, imported.report)


@routes.add(
    "POST /v1/projects/{project_id}/files/{file_id}/merge",
    Terms(
        {200: ["application/octet-stream", "application/json", pb.MergeReport]},
        "export",
        _ERRORS | {404: "not_in_release", 410: "release_withdrawn"},
        accepts=FILE_MEDIA_TYPES,
        headers=_MERGE_HEADERS,
    ),
)
async def merge_file(
    call: Call,
    project_id: PathId,
    file_id: PathId,
    locale: LocaleQuery,
    state: State = None,
    release: Annotated[
        Uuid | None, Query(description="Take this release's texts. An empty body gets the release's file as it is.")
    ] = None,
    unseen: Annotated[
        Literal["replace", "keep"], Query(description="What becomes of a text that the server has never seen.")
    ] = "replace",
    report: Annotated[bool, Query(description="Answer a report that holds the file, in place of the file.")] = False,
) -> Response:
    """Answers the translated file that it is sent, with changed values spliced in and new ones added.

    Its order, comments and unknown keys stay, and so does each text for which there is no selected translation.
    """
    require_parameter(not (release and state), "release", "does not go with state")
    content = await call.upload()
    terms = ExportTerms(
        project_id=project_id, file_id=file_id, locale=locale, selection=to_enum(Selection, state), merge=True
    )
    header = pb.MergeFileRequest.Header(terms=terms, keep_unseen=unseen == "keep", release_id=release or "")
    first, rest = await call.open(upload_parts(pb.MergeFileRequest, header, content), pb.MergeFileResponse)
    merged = first.header.report
    facts = (f'"r{merged.revision}"', merged.changed, merged.added, len(merged.kept), len(merged.skipped))
    headers = dict(zip(_MERGE_HEADERS, map(str, facts), strict=True))
    if not report:
        media_type = "application/json" if first.header.is_json else "application/octet-stream"
        return download(rest, media_type, headers | {"Content-Length": str(first.header.size)})
    if (result := b"".join([part.chunk async for part in rest])) != content:
        merged.content_base64 = b64encode(result).decode()
    return await asyncio.to_thread(json_response, merged, headers=headers)


@routes.add(
    "POST /v1/projects/{project_id}/files/{file_id}/lines",
    Terms({200: pb.FindLinesResponse}, "read", _ERRORS, accepts=FILE_MEDIA_TYPES),
)
async def find_lines(
    call: Call,
    project_id: PathId,
    file_id: PathId,
    locale: Annotated[
        str | None, Query(min_length=1, max_length=255, description="If absent, the body is a source.")
    ] = None,
) -> Response:
    """The line of each key, by its path, in the copy of the file or of its translation that is sent."""
    header = pb.FindLinesRequest.Header(project_id=project_id, file_id=file_id, locale=locale)
    parts = upload_parts(pb.FindLinesRequest, header, await call.upload())
    return await asyncio.to_thread(json_response, await call.ask(parts, pb.FindLinesResponse, BULK_SECONDS))
