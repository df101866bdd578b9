from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_REFUSALS,
    SENDABLE,
    Body,
    Cursor,
    Limit,
    LocaleTag,
    PathId,
    page,
)
from l10n_proto.workflow.v1 import glossary_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum, upload_parts

routes = Routes("Glossary")
Kind = Literal["term", "dnt", "forbidden"]
TermText = Annotated[str, Field(min_length=1, max_length=200), SENDABLE]
_INVALID = f"term_shape, term_invalid, too_many_terms, {LOCALE_REFUSALS}"
_WRITE_ERRORS = {409: "term_exists", 422: _INVALID, 503: LANGUAGE_CORE}
_CSV_TYPES = ("text/csv", "text/tab-separated-values", "text/plain", "application/octet-stream")


class TermPut(Body):
    judged_by_service = frozenset({"source", "target"})

    kind: Kind = Field(description="term: translate source as target. dnt: keep source. forbidden: never use target.")
    locale: LocaleTag | None = Field(None, description="de also covers de-CH. Null, except for a term: every locale.")
    source: TermText | None = None
    target: TermText | None = None
    note: str | None = Field(None, max_length=1000)

    def as_fields(self) -> pb.TermFields:
        return pb.TermFields(**self.model_dump() | {"kind": to_enum(pb.TermKind, self.kind)})


@routes.add("GET /v1/projects/{project_id}/glossary", Terms({200: pb.ListTermsResponse}, "read"))
async def list_terms(
    call: Call, project_id: PathId, kind: Kind | None = None, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Response:
    """The project's glossary, oldest entry first."""
    request = pb.ListTermsRequest(project_id=project_id, kind=to_enum(pb.TermKind, kind), page=page(cursor, limit))
    return json_response(await call.ask(request, pb.ListTermsResponse))


@routes.add(
    "POST /v1/projects/{project_id}/glossary",
    Terms({201: pb.GlossaryEntry}, "glossary-write", _WRITE_ERRORS, Keyed.OPTIONAL),
)
async def create_term(call: Call, project_id: PathId, body: TermPut) -> Response:
    """Adds an entry. Checks Q09, Q10 and Q11 follow it at once."""
    created = await call.ask(pb.CreateTermRequest(project_id=project_id, term=body.as_fields()), pb.CreateTermResponse)
    return json_response(created.entry, 201)


@routes.add("GET /v1/projects/{project_id}/glossary/{term_id}", Terms({200: pb.GlossaryEntry}, "read"))
async def get_term(call: Call, project_id: PathId, term_id: PathId) -> Response:
    """One entry."""
    return json_response(
        (await call.ask(pb.GetTermRequest(project_id=project_id, term_id=term_id), pb.GetTermResponse)).entry
    )


@routes.add(
    "PUT /v1/projects/{project_id}/glossary/{term_id}",
    Terms({200: pb.GlossaryEntry}, "glossary-write", _WRITE_ERRORS, Keyed.REQUIRED),
)
async def replace_term(call: Call, project_id: PathId, term_id: PathId, body: TermPut) -> Response:
    """Replaces an entry with another of the same kind."""
    request = pb.ReplaceTermRequest(project_id=project_id, term_id=term_id, term=body.as_fields())
    return json_response((await call.ask(request, pb.ReplaceTermResponse)).entry)


@routes.add(
    "DELETE /v1/projects/{project_id}/glossary/{term_id}",
    Terms({200: pb.GlossaryEntry}, "glossary-write", keyed=Keyed.OPTIONAL),
)
async def delete_term(call: Call, project_id: PathId, term_id: PathId) -> Response:
    """Deletes an entry, and answers with it."""
    deleted = await call.ask(pb.DeleteTermRequest(project_id=project_id, term_id=term_id), pb.DeleteTermResponse)
    return json_response(deleted.entry)


@routes.add("GET /v1/projects/{project_id}/glossary.csv", Terms({200: "text/csv"}, "read"))
async def export_glossary(call: Call, project_id: PathId) -> Response:
    """The whole glossary, for a spreadsheet."""
    _, rest = await call.open(pb.ExportGlossaryRequest(project_id=project_id), pb.ExportGlossaryResponse)
    return download(rest, "text/csv", {"Content-Disposition": 'attachment; filename="glossary.csv"'})


@routes.add(
    "POST /v1/projects/{project_id}/glossary.csv",
    Terms(
        {200: pb.ImportGlossaryResponse},
        "glossary-write",
        {422: f"malformed, encoding_invalid, {_INVALID}", 503: LANGUAGE_CORE},
        Keyed.OPTIONAL,
        accepts=_CSV_TYPES,
    ),
)
async def import_glossary(
    call: Call,
    project_id: PathId,
    locale: Annotated[str, Query(max_length=255, description="For terms whose rows name no locale.")] = "",
) -> Response:
    """Adds a spreadsheet's rows, or none if one is wrong. The columns are those of the export."""
    content = await call.upload(_CSV_TYPES)
    header = pb.ImportGlossaryRequest.Header(project_id=project_id, locale=locale)
    parts = upload_parts(pb.ImportGlossaryRequest, header, content)
    return json_response(await call.ask(parts, pb.ImportGlossaryResponse, BULK_SECONDS))
