from typing import Annotated

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import MAX_INT32, Body
from l10n_proto.identity.v1 import tenants_pb2 as pb

routes = Routes("Settings")
_TERMS = Terms({200: pb.Settings}, needs="org_settings-manage")


class SettingsPut(Body):
    display_name: Annotated[str, Field(max_length=200)] | None = None
    legal_approval_quorum: Annotated[int, Field(ge=1, le=MAX_INT32)] | None = None


@routes.add("GET /v1/settings", _TERMS)
async def get_settings(call: Call) -> Response:
    """The tenant's name, and how many approvers a legal string needs."""
    return json_response((await call.ask(pb.GetSettingsRequest(), pb.GetSettingsResponse)).settings)


@routes.add("PUT /v1/settings", _TERMS)
async def update_settings(call: Call, body: SettingsPut) -> Response:
    """Changes the settings that are given. The others keep their values."""
    request = pb.UpdateSettingsRequest(**body.model_dump())
    return json_response((await call.change_access(request, pb.UpdateSettingsResponse)).settings)
