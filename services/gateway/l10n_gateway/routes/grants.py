import asyncio
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.permission_names import PermissionNames, list_scopes
from l10n_gateway.shapes import (
    LANGUAGE_CORE,
    LOCALE_REFUSALS,
    NO_LIMIT,
    Body,
    Cursor,
    OptionalLimit,
    PathId,
    Uuid,
    page,
)
from l10n_proto.catalog.v1.projects_pb2 import ListScopesResponse
from l10n_proto.identity.v1 import grants_pb2 as pb
from l10n_runtime.errors import UnprocessableError, not_found
from l10n_runtime.permissions import TEMPLATES

routes = Routes("Grants")
_BOUNDED = "org_members-manage, or ws_<w>_admin within the workspace; and all that the grant confers"


def _known_template(name: str) -> str:
    if name not in TEMPLATES:
        raise ValueError(f"Must be one of {', '.join(TEMPLATES)}")
    return name


class NewGrantScope(Body):
    workspace_id: Uuid | None = None
    project_id: Uuid | None = None
    locale: Annotated[str, Field(max_length=40)] | None = None


class GrantCreate(Body):
    principal_id: Uuid
    template: Annotated[str, AfterValidator(_known_template), WithJsonSchema({"type": "string", "enum": [*TEMPLATES]})]
    scope: NewGrantScope = NewGrantScope()


def _spell_out(grants: Iterable[pb.Grant], scopes: ListScopesResponse) -> None:
    names = PermissionNames(scopes)
    for grant in grants:
        for target, permissions in names.by_target(grant.template, grant.scope).items():
            grant.intents.add(target=target, permissions=permissions, state=grant.state)
            if grant.state == pb.GRANT_STATE_GRANTED:
                grant.permissions.extend(permissions)


@routes.add("GET /v1/me", Terms({200: pb.Me}, needs="authenticated"))
async def get_me(call: Call) -> Response:
    """Who the caller is, and what they may do."""
    me = (await call.ask(pb.GetMeRequest(), pb.GetMeResponse)).me
    spans_projects = any(not grant.scope.project_id for grant in me.grants)
    names = PermissionNames(await list_scopes(call) if spans_projects else ListScopesResponse())
    held = (names.by_target(grant.template, grant.scope).values() for grant in me.grants)
    me.permissions.extend(sorted({name for targets in held for target in targets for name in target}))
    return json_response(me)


@routes.add("GET /v1/grants", Terms({200: pb.ListGrantsResponse}, needs="org_members-manage"))
async def list_grants(
    call: Call, principal_id: Uuid | None = None, cursor: Cursor = None, limit: OptionalLimit = None
) -> Response:
    """The tenant's grants, or one principal's, oldest first. Revoked ones are included."""
    request = pb.ListGrantsRequest(principal_id=principal_id, page=page(cursor, limit or NO_LIMIT))
    response = await call.ask(request, pb.ListGrantsResponse)
    scopes = await list_scopes(call)

    def render() -> Response:
        _spell_out(response.grants, scopes)
        return json_response(response)

    # The reply grows with grants times projects.
    return await asyncio.to_thread(render)


@routes.add(
    "POST /v1/grants",
    Terms(
        {201: pb.Grant},
        needs=_BOUNDED,
        keyed=Keyed.OPTIONAL,
        errors={
            404: "not_found",
            409: "principal_inactive, grant_limit",
            422: f"invalid_scope, {LOCALE_REFUSALS}",
            503: LANGUAGE_CORE,
        },
    ),
)
async def create_grant(call: Call, body: GrantCreate) -> Response:
    """Gives a template to a member or service account. Without a scope, it covers the whole tenant."""
    scope = pb.GrantScope(**body.scope.model_dump())
    scopes = await list_scopes(call, "" if scope.project_id else scope.workspace_id, scope.project_id)
    if scope.project_id:
        if not scopes.projects:
            raise not_found("project")
        if scope.workspace_id not in ("", scopes.projects[0].workspace_id):
            if not (await list_scopes(call, scope.workspace_id)).workspace_ids:
                raise not_found("workspace")
            raise UnprocessableError("invalid_scope", "The project is in another workspace.", field="scope")
        scope.workspace_id = scopes.projects[0].workspace_id
    elif scope.workspace_id and not scopes.workspace_ids:
        raise not_found("workspace")
    request = pb.CreateGrantRequest(principal_id=body.principal_id, template=body.template, scope=scope)
    grant = (await call.change_access(request, pb.CreateGrantResponse)).grant
    _spell_out([grant], scopes)
    return json_response(grant, 201)


@routes.add("DELETE /v1/grants/{grant_id}", Terms({200: pb.Grant}, needs=_BOUNDED, errors={409: "last_org_admin"}))
async def revoke_grant(call: Call, grant_id: PathId) -> Response:
    """Revokes a grant. Revoking it again changes nothing."""
    grant = (await call.change_access(pb.RevokeGrantRequest(grant_id=grant_id), pb.RevokeGrantResponse)).grant
    _spell_out([grant], await list_scopes(call, grant.scope.workspace_id, grant.scope.project_id))
    return json_response(grant)
