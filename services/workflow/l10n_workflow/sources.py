"""What the translation memory needs to know of a key or a project."""

from l10n_proto.workflow.v1 import memory_pb2 as pb
from l10n_runtime.errors import not_found
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import value_fields
from l10n_workflow.files import project_files
from l10n_workflow.memory_feed import MEMORY_BEHIND
from l10n_workflow.projects import permitted_project


class SourceService:
    proto = pb

    @query
    def get_key_source(self, request: pb.GetKeySourceRequest, tx: Transaction) -> pb.GetKeySourceResponse:
        row = tx.execute(
            f"""
            SELECT p.workspace_id, p.id, p.source_locale, k.source, {MEMORY_BEHIND}
            FROM keys k JOIN projects p ON p.id = k.project_id WHERE k.id = %s
            """,
            [request.key_id],
        ).fetchone()
        if row is None:
            raise not_found("key")
        workspace_id, project_id, source_locale, source, behind = row
        tx.caller.require(Permission.READ, Scope(workspace_id, project_id))
        return pb.GetKeySourceResponse(
            source=pb.Wording(**value_fields(source)), source_locale=source_locale, memory_behind=behind
        )

    @query
    def get_project_outline(
        self, request: pb.GetProjectOutlineRequest, tx: Transaction
    ) -> pb.GetProjectOutlineResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        return pb.GetProjectOutlineResponse(
            workspace_id=project.workspace_id,
            source_locale=project.source_locale,
            target_locales=project.target_locales,
            file_ids=[file.id for file in project_files(tx, project.id)],
            memory_behind=tx.value(f"SELECT {MEMORY_BEHIND}"),
        )
