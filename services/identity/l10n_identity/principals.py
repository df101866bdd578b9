"""What members and service accounts share: who may change their access, and how it ends."""

from dataclasses import dataclass, replace
from datetime import datetime

from l10n_proto.api.v1.common_pb2 import Page
from l10n_runtime.caller import Caller, CallerKind
from l10n_runtime.database import Session
from l10n_runtime.errors import ConflictError, ForbiddenError, not_found
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Grant, Permission, Scope, covers
from l10n_runtime.transaction import Transaction

COLUMNS = "id, kind, status, name, email, created_at"


@dataclass(frozen=True, slots=True)
class Principal:
    id: str
    kind: str
    status: str
    name: str | None
    email: str | None
    created_at: datetime

    @property
    def is_live(self) -> bool:
        return self.status in ("pending", "active")

    def require_live(self) -> None:
        if not self.is_live:
            raise ConflictError("principal_inactive", f"This {self.kind.replace('_', ' ')} is {self.status}.")


def find_principal(session: Session, principal_id: str, kind: CallerKind | None = None) -> Principal:
    found = session.one(Principal, f"SELECT {COLUMNS} FROM principals WHERE id = %s", [principal_id])
    if found is None or kind not in (None, found.kind):
        raise not_found(kind.replace("_", " ") if kind else "member or service account")
    return found


def list_principals(tx: Transaction, kind: CallerKind, page: Page) -> tuple[list[Principal], str | None]:
    tx.caller.require(Permission.MEMBERS_MANAGE)
    rows = tx.all(
        Principal,
        f"SELECT {COLUMNS} FROM principals WHERE kind = %(kind)s AND id > %(after)s ORDER BY id LIMIT %(limit)s",
        {"kind": kind.value, **page_parameters(page)},
    )
    return cut_page(rows, page, lambda row: row.id)


def grants_of(session: Session, principal_id: str) -> tuple[Grant, ...]:
    rows = session.execute(
        """
        SELECT template, workspace_id, project_id, locale_key FROM grants
        WHERE principal_id = %s AND revoked_at IS NULL ORDER BY id
        """,
        [principal_id],
    )
    return tuple(Grant(template, Scope(*(part or "" for part in scope))) for template, *scope in rows)


def tenant_suspended() -> ForbiddenError:
    return ForbiddenError("tenant_suspended", "The operator has suspended this tenant.")


def lock_access(session: Session) -> None:
    """Changes to a tenant's access go one at a time, so that each is judged on what the one before left."""
    if not session.execute("SELECT FROM tenants FOR NO KEY UPDATE").rowcount:
        raise not_found("tenant")


def begin_access_change(tx: Transaction) -> Caller:
    """Takes the lock, and returns the caller with the grants that they hold now: their token may be a second old."""
    lock_access(tx)
    if tx.caller.kind is CallerKind.OPERATOR:
        return tx.caller
    return replace(tx.caller, grants=grants_of(tx, tx.caller.principal_id))


def require_holds(caller: Caller, *grants: Grant) -> None:
    if not all(covers(caller.grants, grant) for grant in grants):
        detail = "This involves permissions that you do not hold yourself. Ask someone who holds them all."
        raise ForbiddenError("forbidden", detail)


def take_charge_of(tx: Transaction, principal_id: str, kind: CallerKind) -> Principal:
    """Begins a change to a principal's credentials or standing, by a caller who holds all that the principal does."""
    caller = begin_access_change(tx)
    principal = find_principal(tx, principal_id, kind)
    caller.require(Permission.MEMBERS_MANAGE)
    require_holds(caller, *grants_of(tx, principal.id))
    return principal


def revoke_grants(tx: Transaction, principal_id: str, grant_id: str | None = None) -> None:
    """Revokes one of the principal's grants, or all of them, unless that leaves the tenant with no org_admin."""
    revoked = tx.execute(
        """
        UPDATE grants SET revoked_at = now()
        WHERE principal_id = %s AND id = coalesce(%s, id) AND revoked_at IS NULL RETURNING id, template
        """,
        [principal_id, grant_id],
    ).fetchall()
    if any(template == "org_admin" for _, template in revoked) and not _has_admin(tx):
        detail = "This is the last org_admin. First grant org_admin to an active member, or to an account with a key."
        raise ConflictError("last_org_admin", detail)
    for revoked_id, template in revoked:
        tx.audit("grant.revoke", "grant", revoked_id, principal_id=principal_id, template=template)


def _has_admin(session: Session) -> bool:
    """Only one who can act counts: an invitation may never be taken up, and an account needs a key."""
    admins = session.execute("""
        SELECT FROM grants g JOIN principals p ON p.id = g.principal_id
        WHERE g.template = 'org_admin' AND g.revoked_at IS NULL AND p.status = 'active' AND (
            p.kind = 'member' OR EXISTS (SELECT FROM api_keys k WHERE k.principal_id = p.id AND k.revoked_at IS NULL))
        LIMIT 1
    """)
    return bool(admins.rowcount)
