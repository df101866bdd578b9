"""A file's current version. A deleted file is found only by `deleted_files_at`."""

from dataclasses import dataclass, fields
from datetime import datetime

from l10n_proto.workflow.v1 import imports_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import not_found
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Transaction
from l10n_workflow.projects import Project, permitted_project


@dataclass(frozen=True, slots=True)
class File:
    id: str
    path: str
    version: int
    sha256: str
    size: int
    kind: str
    profile: str
    dialect: str
    root_locale: str
    last_duplicate_wins: bool
    source_locale: str
    syntax: str
    placeholder_pattern: str
    syntax_chosen: bool
    own_zero: bool
    key_count: int
    word_count: int
    rules_version: int
    updated_at: datetime

    def as_version(self) -> pb.FileVersion:
        return pb.FileVersion(
            file_id=self.id,
            path=self.path,
            version=self.version,
            sha256=self.sha256,
            size=self.size,
            format=pb.FileFormat(
                **{field.name: getattr(self, field.name) for field in pb.FileFormat.DESCRIPTOR.fields}
            ),
            syntax=self.syntax,
            placeholder_pattern=self.placeholder_pattern,
            syntax_chosen=self.syntax_chosen,
            own_zero=self.own_zero,
        )


_SELECT_ANY = f"SELECT {', '.join(field.name for field in fields(File))} FROM files WHERE project_id = %s"
_SELECT = f"{_SELECT_ANY} AND deleted_at IS NULL"


def read_file(session: Session, project_id: str, file_id: str) -> File:
    if (file := session.one(File, f"{_SELECT} AND id = %s", [project_id, file_id])) is None:
        raise not_found("file")
    return file


def file_at(session: Session, project_id: str, path: str) -> File | None:
    return session.one(File, f"{_SELECT} AND path = %s", [project_id, path])


def deleted_files_at(session: Session, project_id: str, path: str) -> list[File]:
    """The last to be deleted comes first."""
    statement = f"{_SELECT_ANY} AND path = %s AND deleted_at IS NOT NULL ORDER BY deleted_at DESC"
    return session.all(File, statement, [project_id, path])


def project_files(session: Session, project_id: str) -> list[File]:
    return session.all(File, f"{_SELECT} ORDER BY path", [project_id])


def permitted_file(
    tx: Transaction, project_id: str, file_id: str, permission: Permission, locale: str = ""
) -> tuple[Project, File]:
    return permitted_project(tx, project_id, permission, locale), read_file(tx, project_id, file_id)
