from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import Query
from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_ERRORS, LOCALE_REFUSALS, Body, LocaleTag, PathId, Uuid
from l10n_proto.catalog.v1 import xliff_pb2 as pb
from l10n_proto.workflow.v1.xliff_pb2 import DeliveryTerms, HandOffRequest, XliffImported
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import upload_parts

routes = Routes("XLIFF")
MEDIA_TYPE = "application/xliff+xml"
_ACCEPTED = ("application/octet-stream", MEDIA_TYPE)
_REFUSALS = (
    "source_changed, xliff_invalid, xliff_unit_unknown, xliff_shape, xliff_inline_unsupported, value_too_long, "
    f"value_unrepresentable, {LOCALE_REFUSALS}"
)


class XliffExport(Body):
    file: Uuid
    locale: LocaleTag
    version: Literal["2.0", "1.2"] = "2.0"
    needs_work: bool = Field(False, description="Only what is untranslated, outdated, flagged or blocked by a check.")
    notes: bool = Field(True, description="Context, plural examples, length limits and the previous source.")
    inline_codes: bool = Field(False, description="Write placeholders and tags as codes that tools protect.")


@routes.add(
    "POST /v1/projects/{project_id}/xliff/export", Terms({200: MEDIA_TYPE}, "export", LOCALE_ERRORS, Keyed.REQUIRED)
)
async def export_xliff(call: Call, project_id: PathId, body: XliffExport) -> Response:
    """A unit for each active key of the file, and for a plural, one for each of the locale's categories."""
    terms = HandOffRequest(
        project_id=project_id, file_id=body.file, locale=body.locale, version=body.version, needs_work=body.needs_work
    )
    request = pb.ExportXliffRequest(terms=terms, notes=body.notes, inline_codes=body.inline_codes)
    first, rest = await call.open(request, pb.ExportXliffResponse)
    headers = {
        "Content-Length": str(first.header.size),
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(first.header.file_name, safe='')}",
    }
    return download(rest, MEDIA_TYPE, headers)


@routes.add(
    "POST /v1/projects/{project_id}/xliff/import",
    Terms(
        {200: XliffImported},
        "translate, in the target language",
        {422: _REFUSALS, 503: LANGUAGE_CORE},
        Keyed.REQUIRED,
        accepts=_ACCEPTED,
    ),
)
async def import_xliff(
    call: Call,
    project_id: PathId,
    partial: Annotated[bool, Query(description="Skip the units that would refuse the whole document.")] = False,
    overwrite: Annotated[bool, Query(description="Replace what was changed here since the export.")] = False,
    locale: Annotated[
        str | None, Query(min_length=1, max_length=255, description="In place of the document's target language.")
    ] = None,
) -> Response:
    """Applies the targets of an XLIFF 2.0 or 1.2 document in one transaction.

    Each gets the state that it asks for, as far as the caller's permissions and the blocking checks allow.
    """
    content = await call.upload(_ACCEPTED)
    terms = DeliveryTerms(project_id=project_id, locale=locale, partial=partial, overwrite=overwrite)
    parts = upload_parts(pb.ImportXliffRequest, pb.ImportXliffRequest.Header(terms=terms), content)
    return json_response((await call.ask(parts, pb.ImportXliffResponse, BULK_SECONDS)).imported)
