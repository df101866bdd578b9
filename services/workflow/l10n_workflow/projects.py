"""This service's copy of a project."""

from dataclasses import dataclass
from datetime import datetime

from l10n_runtime.database import Session
from l10n_runtime.errors import not_found
from l10n_runtime.permissions import Permission, scope_of
from l10n_runtime.transaction import Transaction
from l10n_workflow.locks import lock_project


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    workspace_id: str
    source_locale: str
    legal_prefixes: list[str]
    target_locales: dict[str, str]
    rules_version: int
    rules_changed_at: datetime


def read_project(session: Session, project_id: str) -> Project:
    project = session.one(
        Project,
        """
        SELECT id, workspace_id, source_locale, legal_prefixes, target_locales, rules_version, rules_changed_at
        FROM projects WHERE id = %s
        """,
        [project_id],
    )
    if project is None:
        raise not_found("project")
    return project


def source_version(session: Session, project_id: str) -> int:
    """Rises with each change of the source locale."""
    version: int = session.value("SELECT source_version FROM projects WHERE id = %s", [project_id])
    return version


def permitted_project(tx: Transaction, project_id: str, permission: Permission, locale: str = "") -> Project:
    project = read_project(tx, project_id)
    tx.caller.require(permission, scope_of(project, locale))
    return project


def locked_project(tx: Transaction, project_id: str, permission: Permission) -> Project:
    """For a change to sources or rules. Only a caller with the permission gets to make others wait."""
    permitted_project(tx, project_id, permission)
    lock_project(tx, project_id)
    return read_project(tx, project_id)


def rules_changed(session: Session, project_id: str) -> None:
    """Makes the project's stored QA results stale. The project must be locked."""
    session.execute(
        "UPDATE projects SET rules_version = rules_version + 1, rules_changed_at = clock_timestamp() WHERE id = %s",
        [project_id],
    )
