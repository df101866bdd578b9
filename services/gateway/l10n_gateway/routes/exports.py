import re
from typing import Annotated, Literal

from fastapi import Query
from starlette.responses import Response

from l10n_gateway.call import Call, download
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    LANGUAGE_CORE,
    LOCALE_REFUSALS,
    MAX_INT64,
    IfNoneMatch,
    PathId,
    entity_tags,
    require_parameter,
)
from l10n_proto.catalog.v1 import files_pb2 as pb
from l10n_proto.workflow.v1.snapshots_pb2 import ExportTerms, Selection
from l10n_runtime.wire import to_enum

routes = Routes("Files")
State = Annotated[
    Literal["approved", "usable"] | None,
    Query(description="Use only approved translations, or all that are safe to ship. If absent, every stored one."),
]


@routes.add(
    "GET /v1/projects/{project_id}/files/{file_id}/export",
    Terms(
        {200: ["application/octet-stream", "application/json"], 304: None},
        "export",
        {404: "revision_not_found", 410: "revision_superseded", 422: LOCALE_REFUSALS, 503: LANGUAGE_CORE},
        headers={"ETag": '"r<revision>". It rises with each version of the file, and each change in the locale.'},
    ),
)
async def export_file(
    call: Call,
    project_id: PathId,
    file_id: PathId,
    locale: Annotated[str | None, Query(min_length=1, max_length=255, description="If absent, the source.")] = None,
    fallback: Annotated[
        Literal["source", "omit"] | None,
        Query(description="What becomes of a key with no translation. Default: source."),
    ] = None,
    state: State = None,
    metadata: Annotated[
        Literal["true", "false"] | None, Query(description="Answer each text's hashes and state, in place of the file.")
    ] = None,
    revision: Annotated[
        int | None, Query(ge=1, le=MAX_INT64, description="Refuse unless this is the current one.")
    ] = None,
    if_none_match: IfNoneMatch = None,
) -> Response:
    """Without a locale, the uploaded bytes. With one, the same file with only its translated values changed."""
    for name, given in ("fallback", fallback), ("state", state), ("metadata", metadata == "true"):
        require_parameter(bool(locale) or not given, name, "needs a locale")
    terms = ExportTerms(
        project_id=project_id,
        file_id=file_id,
        locale=locale,
        selection=to_enum(Selection, state),
        omit=fallback == "omit",
        metadata=metadata == "true",
        expected_revision=revision,
        known_revisions=[int(tag[1:]) for tag in entity_tags(if_none_match) if re.fullmatch("r[0-9]{1,18}", tag)],
    )
    first, rest = await call.open(pb.ExportFileRequest(terms=terms), pb.ExportFileResponse)
    header = first.header
    etag = {"ETag": f'"r{header.revision}"'}
    if header.not_modified:
        return Response(status_code=304, headers=etag)
    media_type = "application/json" if header.is_json else "application/octet-stream"
    return download(rest, media_type, etag | {"Content-Length": str(header.size)})
