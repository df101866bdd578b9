from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from l10n_gateway.call import Call
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LOCALE_ERRORS, UUID_PATTERN, PathId
from l10n_proto.identity.v1.names_pb2 import GetNamesRequest, GetNamesResponse
from l10n_proto.workflow.v1.briefs_pb2 import GetBriefRequest, GetBriefResponse

routes = Routes("Review")
_ID = UUID_PATTERN.pattern
Ids = Annotated[str, Query(pattern=f"^{_ID}(,{_ID}){{0,99}}$", description="Up to 100 ids, with commas between.")]


@routes.add("GET /v1/keys/{key_id}/brief/{locale}", Terms({200: GetBriefResponse}, "read", LOCALE_ERRORS))
async def get_brief(call: Call, key_id: PathId, locale: str) -> Response:
    """One string as an editor shows it: its placeholders, plural forms, terms and style, and what you may do."""
    return json_response(await call.ask(GetBriefRequest(key_id=key_id, locale=locale), GetBriefResponse))


@routes.add("GET /v1/names", Terms({200: GetNamesResponse}, "authenticated"))
async def get_names(call: Call, ids: Ids) -> Response:
    """The names of members and service accounts. An address stands in for one only if you have org_members-manage."""
    return json_response(await call.ask(GetNamesRequest(principal_ids=ids.split(",")), GetNamesResponse))
