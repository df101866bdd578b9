from typing import Annotated

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_REFUSALS,
    Body,
    Cursor,
    Limit,
    Name,
    PathId,
    Slug,
    Uuid,
    page,
)
from l10n_proto.catalog.v1 import projects_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS

routes = Routes("Projects")


class ProjectCreate(Body):
    workspace_id: Uuid
    slug: Slug
    name: Name
    source_locale: str = Field(min_length=2, max_length=64)


class ProjectPatch(Body):
    name: Name = Field(default_factory=str)
    legal_prefixes: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(
        default_factory=list, max_length=50, description="Keys whose names begin with one of these are legal text."
    )


@routes.add(
    "POST /v1/projects",
    Terms(
        {201: pb.Project},
        "admin of the workspace",
        {404: "not_found", 409: "conflict", 422: LOCALE_REFUSALS, 503: LANGUAGE_CORE},
        Keyed.OPTIONAL,
    ),
)
async def create_project(call: Call, body: ProjectCreate) -> Response:
    """Creates a project. Its slug is unique in its workspace."""
    created = await call.ask(pb.CreateProjectRequest(**body.model_dump()), pb.CreateProjectResponse)
    return json_response(created.project, 201)


@routes.add("GET /v1/projects", Terms({200: pb.ListProjectsResponse}, "authenticated"))
async def list_projects(call: Call, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Response:
    """The projects that you may read, oldest first."""
    await call.caller(fresh=True)  # No 403 would show that a new grant is missing from a cached token.
    return json_response(await call.ask(pb.ListProjectsRequest(page=page(cursor, limit)), pb.ListProjectsResponse))


@routes.add("GET /v1/projects/{project_id}", Terms({200: pb.Project}, "read"))
async def get_project(call: Call, project_id: PathId) -> Response:
    """One project."""
    return json_response((await call.ask(pb.GetProjectRequest(project_id=project_id), pb.GetProjectResponse)).project)


@routes.add("PATCH /v1/projects/{project_id}", Terms({200: pb.Project}, "manage", keyed=Keyed.OPTIONAL))
async def update_project(call: Call, project_id: PathId, body: ProjectPatch) -> Response:
    """Changes the fields that are sent."""
    request = pb.UpdateProjectRequest(project_id=project_id)
    if "name" in body.model_fields_set:
        request.name = body.name
    if "legal_prefixes" in body.model_fields_set:
        request.legal_prefixes.CopyFrom(pb.UpdateProjectRequest.Prefixes(prefixes=body.legal_prefixes))
    return json_response((await call.ask(request, pb.UpdateProjectResponse, BULK_SECONDS)).project)
