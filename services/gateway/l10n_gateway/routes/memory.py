from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LOCALE_ERRORS, PathId
from l10n_proto.ai.v1 import memory_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import upload_parts

routes = Routes("Translation memory")
_TMX = "application/x-tmx+xml"
_TMX_MEDIA_TYPES = (_TMX, "application/xml", "text/xml", "application/octet-stream")


@routes.add("GET /v1/keys/{key_id}/suggestions/{locale}", Terms({200: pb.SuggestResponse}, "read", LOCALE_ERRORS))
async def suggest_translations(call: Call, key_id: PathId, locale: str) -> Response:
    """Up to five translations of texts like the key's source, best first, from projects that the caller may read."""
    return json_response(await call.ask(pb.SuggestRequest(key_id=key_id, locale=locale), pb.SuggestResponse))


@routes.add(
    "POST /v1/projects/{project_id}/memory",
    Terms(
        {200: pb.ImportMemoryResponse},
        "glossary-write",
        {422: "malformed, too_many_units, source_locale_absent"},
        Keyed.OPTIONAL,
        accepts=_TMX_MEDIA_TYPES,
    ),
)
async def import_memory(call: Call, project_id: PathId) -> Response:
    """Adds a TMX file's translations to the project's memory, all or none. No key's translation changes."""
    content = await call.upload(_TMX_MEDIA_TYPES)
    parts = upload_parts(pb.ImportMemoryRequest, pb.ImportMemoryRequest.Header(project_id=project_id), content)
    return json_response(await call.ask(parts, pb.ImportMemoryResponse, BULK_SECONDS))


@routes.add("GET /v1/projects/{project_id}/memory", Terms({200: _TMX}, "export", LOCALE_ERRORS))
async def export_memory(
    call: Call,
    project_id: PathId,
    locale: Annotated[str | None, Query(min_length=1, max_length=255, description="Without it, every locale.")] = None,
) -> Response:
    """The project's memory as TMX 1.4: what was approved in it, and what was imported into it."""
    request = pb.ExportMemoryRequest(project_id=project_id, locale=locale or "")
    _, rest = await call.open(request, pb.ExportMemoryResponse)
    return download(rest, _TMX, {"Content-Disposition": 'attachment; filename="memory.tmx"'})


@routes.add(
    "DELETE /v1/projects/{project_id}/memory/imported",
    Terms({200: pb.ForgetImportsResponse}, "glossary-write", keyed=Keyed.OPTIONAL),
)
async def forget_imported_memory(call: Call, project_id: PathId) -> Response:
    """Removes all that TMX files added to the project's memory. What approvals added stays."""
    request = pb.ForgetImportsRequest(project_id=project_id)
    return json_response(await call.ask(request, pb.ForgetImportsResponse, BULK_SECONDS))
