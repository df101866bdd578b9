from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import DEFAULT_LIMIT, Body, Cursor, Limit, Name, PathId, Slug, page
from l10n_proto.catalog.v1 import workspaces_pb2 as pb

routes = Routes("Workspaces")


class WorkspaceCreate(Body):
    slug: Slug
    name: Name


class WorkspacePatch(Body):
    name: Name


@routes.add("POST /v1/workspaces", Terms({201: pb.Workspace}, "org_admin", {409: "conflict"}, Keyed.OPTIONAL))
async def create_workspace(call: Call, body: WorkspaceCreate) -> Response:
    """Creates a group of projects. Its slug is unique in the tenant."""
    created = await call.ask(pb.CreateWorkspaceRequest(slug=body.slug, name=body.name), pb.CreateWorkspaceResponse)
    return json_response(created.workspace, 201)


@routes.add("GET /v1/workspaces", Terms({200: pb.ListWorkspacesResponse}, "authenticated"))
async def list_workspaces(call: Call, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Response:
    """The tenant's workspaces, oldest first."""
    return json_response(await call.ask(pb.ListWorkspacesRequest(page=page(cursor, limit)), pb.ListWorkspacesResponse))


@routes.add("GET /v1/workspaces/{workspace_id}", Terms({200: pb.Workspace}, "read, in any of its projects"))
async def get_workspace(call: Call, workspace_id: PathId) -> Response:
    """One workspace."""
    found = await call.ask(pb.GetWorkspaceRequest(workspace_id=workspace_id), pb.GetWorkspaceResponse)
    return json_response(found.workspace)


@routes.add("PATCH /v1/workspaces/{workspace_id}", Terms({200: pb.Workspace}, "admin", keyed=Keyed.OPTIONAL))
async def update_workspace(call: Call, workspace_id: PathId, body: WorkspacePatch) -> Response:
    """Renames a workspace."""
    request = pb.UpdateWorkspaceRequest(workspace_id=workspace_id, name=body.name)
    return json_response((await call.ask(request, pb.UpdateWorkspaceResponse)).workspace)
