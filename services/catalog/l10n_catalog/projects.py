"""Creating, finding and changing projects."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from operator import attrgetter

from l10n_catalog.project_locales import MAX_SOURCE_TAG
from l10n_catalog.project_store import SELECT_PROJECTS, Project, ProjectWriter, permitted_project, save_project
from l10n_catalog.workspaces import read_workspace
from l10n_proto.catalog.v1 import projects_pb2 as pb
from l10n_runtime.ids import new_id, short_id
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import TEMPLATES, Permission, Scope
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction

_PROJECT_ID = attrgetter("project.id")


class ProjectService:
    proto = pb

    def __init__(self, writer: ProjectWriter) -> None:
        self._writer = writer

    def create_project(self, request: pb.CreateProjectRequest, call: Call) -> pb.CreateProjectResponse:
        return self._writer.change(call, pb.CreateProjectResponse, partial(_create, request), _PROJECT_ID)

    def update_project(self, request: pb.UpdateProjectRequest, call: Call) -> pb.UpdateProjectResponse:
        return self._writer.change(call, pb.UpdateProjectResponse, partial(_update, request), _PROJECT_ID)

    @query
    def get_project(self, request: pb.GetProjectRequest, tx: Transaction) -> pb.GetProjectResponse:
        return pb.GetProjectResponse(project=_message(permitted_project(tx, request.project_id, Permission.READ)))

    @query
    def list_projects(self, request: pb.ListProjectsRequest, tx: Transaction) -> pb.ListProjectsResponse:
        scopes = [grant.scope for grant in tx.caller.grants if Permission.READ in TEMPLATES[grant.template]]
        found = tx.all(
            Project,
            f"""
            {SELECT_PROJECTS}
            WHERE id > %(after)s
              AND (%(all)s OR id = ANY (%(projects)s::uuid[]) OR workspace_id = ANY (%(workspaces)s::uuid[]))
            ORDER BY id LIMIT %(limit)s
            """,
            {
                "all": tx.caller.can(Permission.READ),
                "projects": [scope.project_id for scope in scopes if scope.project_id],
                "workspaces": [scope.workspace_id for scope in scopes if scope.workspace_id and not scope.project_id],
            }
            | page_parameters(request.page),
        )
        rows, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListProjectsResponse(projects=map(_message, rows), next_cursor=next_cursor)

    @only_from("gateway")
    @query
    def list_scopes(self, request: pb.ListScopesRequest, tx: Transaction) -> pb.ListScopesResponse:
        rows = tx.execute(
            """
            SELECT w.id, p.id FROM workspaces w LEFT JOIN projects p ON p.workspace_id = w.id
            WHERE (%(workspace)s::uuid IS NULL OR w.id = %(workspace)s)
              AND (%(project)s::uuid IS NULL OR p.id = %(project)s)
            ORDER BY w.id, p.id
            """,
            {"workspace": request.workspace_id or None, "project": request.project_id or None},
        ).fetchall()
        return pb.ListScopesResponse(
            workspace_ids=dict.fromkeys(workspace_id for workspace_id, _ in rows),
            projects=[pb.ListScopesResponse.ProjectScope(id=p, workspace_id=w) for w, p in rows if p],
        )


def _create(request: pb.CreateProjectRequest, tx: Transaction) -> pb.CreateProjectResponse:
    workspace = read_workspace(tx, request.workspace_id)
    tx.caller.require(Permission.WORKSPACE_ADMIN, Scope(workspace.id))
    source = requested_locale(request.source_locale, MAX_SOURCE_TAG)
    project = Project(
        id=new_id(),
        workspace_id=workspace.id,
        slug=request.slug,
        name=request.name,
        version=0,
        source_locale=source.content_form,
        source_identity=source.identity_key,
        source_version=0,
        target_locales={},
        targets_version=0,
        legal_prefixes=[],
        created_at=datetime.now(UTC),
    )
    tx.audit("project.create", "project", project.id, workspace_id=workspace.id, source_locale=source.content_form)
    return pb.CreateProjectResponse(project=_message(save_project(tx, project)))


def _update(request: pb.UpdateProjectRequest, tx: Transaction) -> pb.UpdateProjectResponse:
    project = before = permitted_project(tx, request.project_id, Permission.MANAGE, lock=True)
    if request.HasField("name"):
        project = replace(project, name=request.name)
    if request.HasField("legal_prefixes"):
        project = replace(project, legal_prefixes=list(dict.fromkeys(request.legal_prefixes.prefixes)))
    if changed := [name for name in ("name", "legal_prefixes") if getattr(project, name) != getattr(before, name)]:
        project = save_project(tx, project)
        tx.audit("project.update", "project", project.id, fields=changed, legal_prefixes=len(project.legal_prefixes))
    return pb.UpdateProjectResponse(project=_message(project))


def _message(project: Project) -> pb.Project:
    return pb.Project(
        id=project.id,
        short_id=short_id(project.id),
        workspace_id=project.workspace_id,
        slug=project.slug,
        name=project.name,
        source_locale=project.source_locale,
        legal_prefixes=project.legal_prefixes,
        created_at=project.created_at,
    )
