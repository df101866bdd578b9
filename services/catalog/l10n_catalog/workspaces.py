"""Workspaces group projects, so that one grant can cover them all."""

from dataclasses import asdict, dataclass
from datetime import datetime
from operator import attrgetter

from l10n_proto.catalog.v1 import workspaces_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import ConflictError, not_found
from l10n_runtime.ids import new_id, short_id
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Transaction

_COLUMNS = "id, slug, name, created_at"


@dataclass(frozen=True, slots=True)
class Workspace:
    id: str
    slug: str
    name: str
    created_at: datetime

    def as_message(self) -> pb.Workspace:
        return pb.Workspace(short_id=short_id(self.id), **asdict(self))


def read_workspace(session: Session, workspace_id: str) -> Workspace:
    if (
        workspace := session.one(Workspace, f"SELECT {_COLUMNS} FROM workspaces WHERE id = %s", [workspace_id])
    ) is None:
        raise not_found("workspace")
    return workspace


class WorkspaceService:
    proto = pb

    @command
    def create_workspace(self, request: pb.CreateWorkspaceRequest, tx: Transaction) -> pb.CreateWorkspaceResponse:
        tx.caller.require(Permission.ORG_ADMIN)
        workspace = tx.one(
            Workspace,
            f"INSERT INTO workspaces (id, slug, name) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING RETURNING {_COLUMNS}",
            [new_id(), request.slug, request.name],
        )
        if workspace is None:
            raise ConflictError("conflict", "Another workspace has this slug.", field="slug")
        tx.audit("workspace.create", "workspace", workspace.id)
        return pb.CreateWorkspaceResponse(workspace=workspace.as_message())

    @query
    def get_workspace(self, request: pb.GetWorkspaceRequest, tx: Transaction) -> pb.GetWorkspaceResponse:
        workspace = read_workspace(tx, request.workspace_id)
        project_ids = tx.execute("SELECT id FROM projects WHERE workspace_id = %s", [workspace.id])
        if not any(tx.caller.can(Permission.READ, Scope(workspace.id, project_id)) for (project_id,) in project_ids):
            tx.caller.require(Permission.READ, Scope(workspace.id))
        return pb.GetWorkspaceResponse(workspace=workspace.as_message())

    @command
    def update_workspace(self, request: pb.UpdateWorkspaceRequest, tx: Transaction) -> pb.UpdateWorkspaceResponse:
        workspace = read_workspace(tx, request.workspace_id)
        tx.caller.require(Permission.WORKSPACE_ADMIN, Scope(workspace.id))
        tx.execute("UPDATE workspaces SET name = %s WHERE id = %s", [request.name, workspace.id])
        tx.audit("workspace.update", "workspace", workspace.id)
        return pb.UpdateWorkspaceResponse(workspace=read_workspace(tx, workspace.id).as_message())

    @query
    def list_workspaces(self, request: pb.ListWorkspacesRequest, tx: Transaction) -> pb.ListWorkspacesResponse:
        found = tx.all(
            Workspace,
            f"SELECT {_COLUMNS} FROM workspaces WHERE id > %(after)s ORDER BY id LIMIT %(limit)s",
            page_parameters(request.page),
        )
        rows, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListWorkspacesResponse(workspaces=[row.as_message() for row in rows], next_cursor=next_cursor)
