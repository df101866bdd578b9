"""Keeps copies of projects current. The catalog service calls before it answers; its event repairs a crash between."""

from collections.abc import Sequence

from psycopg.types.json import Jsonb

from l10n_proto.runtime.v1.events_pb2 import Event
from l10n_proto.workflow.v1 import projects_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Transaction
from l10n_workflow.locks import lock_project
from l10n_workflow.outdating import outdate_project
from l10n_workflow.policy.licences import source_locale_changed
from l10n_workflow.projects import rules_changed


class ProjectCopyService:
    proto = pb

    @only_from("catalog")
    @query
    def put_project_copy(self, request: pb.PutProjectCopyRequest, tx: Transaction) -> pb.PutProjectCopyResponse:
        _store(tx, request.project)
        return pb.PutProjectCopyResponse()


def _apply(session: Session, events: Sequence[Event]) -> None:
    for copy in sorted((pb.ProjectCopy.FromString(event.payload) for event in events), key=lambda copy: copy.id):
        _store(session, copy)


PROJECT_COPIES = Consumer("projects", _apply)


def _store(session: Session, copy: pb.ProjectCopy) -> None:
    is_known = "SELECT true FROM projects WHERE id = %s AND version >= %s"
    if session.value(is_known, [copy.id, copy.version]):  # The usual fate of the event, which so takes no lock.
        return
    lock_project(session, copy.id)
    before = session.execute(
        "SELECT version, source_version, legal_prefixes FROM projects WHERE id = %s", [copy.id]
    ).fetchone()
    prefixes = list(copy.legal_prefixes)
    version, source_version, earlier_prefixes = before or (0, copy.source_version, prefixes)
    if version >= copy.version:
        return
    session.execute(
        """
        INSERT INTO projects (id, version, workspace_id, source_locale, source_version, legal_prefixes, target_locales)
        VALUES (%s, %s, %s, %s, %s, %s, %s)
        ON CONFLICT (id, tenant_id) DO UPDATE
        SET version = excluded.version, source_locale = excluded.source_locale,
            source_version = excluded.source_version, legal_prefixes = excluded.legal_prefixes,
            target_locales = excluded.target_locales
        """,
        [
            *(copy.id, copy.version, copy.workspace_id, copy.source_locale, copy.source_version),
            *(prefixes, Jsonb(dict(copy.target_locales))),
        ],
    )
    if source_version != copy.source_version:
        outdate_project(session, copy.id)
        source_locale_changed(session, copy.id)
    if (source_version, earlier_prefixes) != (copy.source_version, prefixes):
        rules_changed(session, copy.id)
