from typing import Annotated

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import DEFAULT_LIMIT, Body, Cursor, Limit, PathId, page
from l10n_proto.identity.v1 import members_pb2 as pb

routes = Routes("Members")
_MANAGE = "org_members-manage"
_ENDING = Terms(
    {200: pb.Member}, needs="org_members-manage, and all that the member holds", errors={409: "last_org_admin"}
)


class MemberCreate(Body):
    email: Annotated[str, Field(max_length=254, json_schema_extra={"format": "email"})]
    display_name: Annotated[str, Field(max_length=200)] | None = None


@routes.add(
    "POST /v1/members", Terms({201: pb.Member}, needs=_MANAGE, keyed=Keyed.OPTIONAL, errors={409: "member_exists"})
)
async def create_member(call: Call, body: MemberCreate) -> Response:
    """Adds a person, who is pending until they first sign in with this address. No mail is sent."""
    request = pb.CreateMemberRequest(email=body.email, display_name=body.display_name)
    return json_response((await call.ask(request, pb.CreateMemberResponse)).member, 201)


@routes.add("GET /v1/members", Terms({200: pb.ListMembersResponse}, needs=_MANAGE))
async def list_members(call: Call, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Response:
    """The tenant's members, oldest first. Removed and erased ones are included."""
    return json_response(await call.ask(pb.ListMembersRequest(page=page(cursor, limit)), pb.ListMembersResponse))


@routes.add("GET /v1/members/{member_id}", Terms({200: pb.Member}, needs=_MANAGE))
async def get_member(call: Call, member_id: PathId) -> Response:
    """One member."""
    return json_response((await call.ask(pb.GetMemberRequest(member_id=member_id), pb.GetMemberResponse)).member)


@routes.add("DELETE /v1/members/{member_id}", _ENDING)
async def remove_member(call: Call, member_id: PathId) -> Response:
    """Ends the member's sessions and revokes their grants. Their name and address stay, until they are erased."""
    request = pb.RemoveMemberRequest(member_id=member_id)
    return json_response((await call.change_access(request, pb.RemoveMemberResponse)).member)


@routes.add("POST /v1/members/{member_id}/erase", _ENDING)
async def erase_member(call: Call, member_id: PathId) -> Response:
    """Removes the member, and forgets their name and address. Their id stays in history and in the audit log."""
    request = pb.EraseMemberRequest(member_id=member_id)
    return json_response((await call.change_access(request, pb.EraseMemberResponse)).member)
