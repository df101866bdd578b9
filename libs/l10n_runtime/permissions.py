"""What each grant template confers, and where."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol


class Permission(StrEnum):
    ORG_ADMIN = "org_admin"
    AUDIT_READ = "org_audit-read"
    USAGE_READ = "org_usage-read"
    MEMBERS_MANAGE = "org_members-manage"
    SETTINGS_MANAGE = "org_settings-manage"
    WORKSPACE_ADMIN = "admin"
    READ = "read"
    FILES_WRITE = "files-write"
    EXPORT = "export"
    JOBS_RUN = "jobs-run"
    GLOSSARY_WRITE = "glossary-write"
    RELEASE = "release"
    MANAGE = "manage"
    TRANSLATE = "translate"
    REVIEW = "review"
    APPROVE = "approve"


_P = Permission
TENANT_PERMISSIONS = frozenset({_P.ORG_ADMIN, _P.AUDIT_READ, _P.USAGE_READ, _P.MEMBERS_MANAGE, _P.SETTINGS_MANAGE})
LOCALE_PERMISSIONS = frozenset({_P.TRANSLATE, _P.REVIEW, _P.APPROVE})
PROJECT_PERMISSIONS = frozenset(Permission) - TENANT_PERMISSIONS - {_P.WORKSPACE_ADMIN}

TEMPLATES: dict[str, frozenset[Permission]] = {
    "org_admin": frozenset(Permission),
    "org_auditor": frozenset({_P.AUDIT_READ}),
    "org_billing": frozenset({_P.USAGE_READ}),
    "member_manager": frozenset({_P.MEMBERS_MANAGE}),
    "ws_admin": PROJECT_PERMISSIONS | {_P.WORKSPACE_ADMIN},
    "project_manager": PROJECT_PERMISSIONS,
    "viewer": frozenset({_P.READ}),
    "translator": frozenset({_P.READ, _P.EXPORT, _P.TRANSLATE}),
    "reviewer": frozenset({_P.READ, _P.EXPORT, _P.TRANSLATE, _P.REVIEW}),
    "approver": frozenset({_P.READ, _P.EXPORT, _P.TRANSLATE, _P.REVIEW, _P.APPROVE}),
    "ci": frozenset({_P.READ, _P.FILES_WRITE, _P.EXPORT, _P.JOBS_RUN}),
    "push": frozenset({_P.READ, _P.FILES_WRITE}),
    "build": frozenset({_P.READ, _P.EXPORT}),
    "publisher": frozenset({_P.READ, _P.EXPORT, _P.RELEASE}),
    "runner": frozenset({_P.READ, _P.JOBS_RUN}),
    "terminologist": frozenset({_P.READ, _P.GLOSSARY_WRITE}),
}


class InWorkspace(Protocol):
    """A project, as any service knows it."""

    @property
    def id(self) -> str: ...
    @property
    def workspace_id(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Scope:
    """A place in a tenant. An empty field means all of them; `locale` is an identity key."""

    workspace_id: str = ""
    project_id: str = ""
    locale: str = ""


TENANT = Scope()


def scope_of(project: InWorkspace, locale: str = "") -> Scope:
    return Scope(project.workspace_id, project.id, locale)


@dataclass(frozen=True, slots=True)
class Grant:
    template: str
    scope: Scope = TENANT

    def confers(self, permission: Permission, where: Scope) -> bool:
        return (
            permission in TEMPLATES[self.template]
            and self.scope.workspace_id in ("", where.workspace_id)
            and self.scope.project_id in ("", where.project_id)
            and (permission not in LOCALE_PERMISSIONS or self.scope.locale in ("", where.locale))
        )


def covers(held: Collection[Grant], wanted: Grant) -> bool:
    """Whether `held` confers all that `wanted` does, in projects and locales yet to come too."""
    return all(
        any(grant.confers(permission, wanted.scope) for grant in held) for permission in TEMPLATES[wanted.template]
    )
