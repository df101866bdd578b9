"""Stored projects. Each change is written through to the workflow service, which decides by its own copy."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from typing import TypeVar

from google.protobuf.message import Message
from psycopg.errors import UniqueViolation
from psycopg.types.json import Jsonb

from l10n_proto.workflow.v1 import projects_pb2 as copies
from l10n_runtime.database import Session
from l10n_runtime.errors import ConflictError, not_found
from l10n_runtime.permissions import Permission, scope_of
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Call, Transaction

Response = TypeVar("Response", bound=Message)


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    workspace_id: str
    slug: str
    name: str
    version: int
    source_locale: str
    source_identity: str
    source_version: int
    target_locales: dict[str, str]  # Tags, by identity key.
    targets_version: int
    legal_prefixes: list[str]
    created_at: datetime

    def as_copy(self) -> copies.ProjectCopy:
        return copies.ProjectCopy(
            **{field.name: getattr(self, field.name) for field in copies.ProjectCopy.DESCRIPTOR.fields}
        )


_NAMES = [field.name for field in fields(Project)]
SELECT_PROJECTS = f"SELECT {', '.join(_NAMES)} FROM projects"
_SAVE = f"""
    INSERT INTO projects ({", ".join(_NAMES)}) VALUES ({", ".join(f"%({name})s" for name in _NAMES)})
    ON CONFLICT (id, tenant_id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _NAMES[3:])}
"""


def read_project(session: Session, project_id: str, *, lock: bool = False) -> Project:
    sql = f"{SELECT_PROJECTS} WHERE id = %s {'FOR NO KEY UPDATE' if lock else ''}"
    if (project := session.one(Project, sql, [project_id])) is None:
        raise not_found("project")
    return project


def permitted_project(tx: Transaction, project_id: str, permission: Permission, *, lock: bool = False) -> Project:
    project = read_project(tx, project_id, lock=lock)
    tx.caller.require(permission, scope_of(project))
    return project


def save_project(tx: Transaction, project: Project) -> Project:
    """Use it only inside `ProjectWriter.change`."""
    project = replace(project, version=project.version + 1)
    try:
        tx.execute(_SAVE, asdict(project) | {"target_locales": Jsonb(project.target_locales)})
    except UniqueViolation:
        raise ConflictError("conflict", "Another project in the workspace has this slug.", field="slug") from None
    tx.publish("projects", project.as_copy())
    return project


class ProjectWriter:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def change(
        self,
        call: Call,
        response_type: type[Response],
        effect: Callable[[Transaction], Response],
        project_id: Callable[[Response], str],
    ) -> Response:
        """Commits `effect` once, then updates the copy. A replay does so too, in case the first try could not."""
        response = call.once(response_type, effect)
        with call.transaction() as tx:
            copy = read_project(tx, project_id(response)).as_copy()
        workflow = self._runtime.peers.on_behalf_of(self._runtime.own_call(call.caller.tenant_id, call.seconds_left))
        workflow.ask(copies.PutProjectCopyRequest(project=copy), copies.PutProjectCopyResponse)
        return response
