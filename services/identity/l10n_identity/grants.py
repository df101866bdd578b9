"""Grants: a template, given to a principal, in a scope."""

from dataclasses import dataclass

from l10n_identity.principals import begin_access_change, find_principal, require_holds, revoke_grants
from l10n_proto.identity.v1 import grants_pb2 as pb
from l10n_runtime.caller import Caller
from l10n_runtime.errors import ConflictError, UnprocessableError, not_found
from l10n_runtime.ids import new_id
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import TEMPLATES, TENANT, TENANT_PERMISSIONS, Grant, Permission, Scope
from l10n_runtime.rpc_server import command, only_from, query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum

MAX_GRANTS = 1000  # For one principal. They all travel in its token.
_LOCALE_TEMPLATES = ("translator", "reviewer", "approver")
_COLUMNS = "id, principal_id, template, workspace_id, project_id, locale, locale_key, revoked_at IS NOT NULL AS revoked"


@dataclass(frozen=True, slots=True)
class _Row:
    id: str
    principal_id: str
    template: str
    workspace_id: str | None
    project_id: str | None
    locale: str | None
    locale_key: str | None
    revoked: bool

    @property
    def grant(self) -> Grant:
        return Grant(self.template, Scope(self.workspace_id or "", self.project_id or "", self.locale_key or ""))

    @property
    def scope(self) -> pb.GrantScope:
        workspace_id = None if self.project_id else self.workspace_id
        return pb.GrantScope(workspace_id=workspace_id, project_id=self.project_id, locale=self.locale)

    def message(self, *, revoked: bool = False) -> pb.Grant:
        state = pb.GRANT_STATE_REVOKED if revoked or self.revoked else pb.GRANT_STATE_GRANTED
        return pb.Grant(
            id=self.id, principal_id=self.principal_id, template=self.template, scope=self.scope, state=state
        )


def _check_scope(grant: Grant) -> None:
    permissions = TEMPLATES[grant.template]
    if permissions & TENANT_PERMISSIONS and grant.scope != TENANT:
        detail = f"{grant.template} covers the whole tenant, so it takes no scope."
    elif Permission.WORKSPACE_ADMIN in permissions and grant.scope.project_id:
        detail = f"{grant.template} covers a workspace. For one project, grant project_manager."
    elif grant.scope.locale and grant.template not in _LOCALE_TEMPLATES:
        detail = f"Only these templates take a locale: {', '.join(_LOCALE_TEMPLATES)}."
    else:
        return
    raise UnprocessableError("invalid_scope", detail, field="scope")


def _require_may_manage(caller: Caller, grant: Grant) -> None:
    if not caller.can(Permission.WORKSPACE_ADMIN, grant.scope):
        caller.require(Permission.MEMBERS_MANAGE)
    require_holds(caller, grant)


def _live_grants(tx: Transaction, principal_id: str) -> list[_Row]:
    return tx.all(
        _Row,
        f"SELECT {_COLUMNS} FROM grants WHERE principal_id = %s AND revoked_at IS NULL ORDER BY id",
        [principal_id],
    )


def add_grant(tx: Transaction, principal_id: str, grant: Grant, locale: str | None = None) -> pb.Grant:
    """`locale` is the tag to show for the scope's identity key."""
    held = _live_grants(tx, principal_id)
    # A second copy would keep the access alive after the first was revoked.
    if same := next((row for row in held if row.grant == grant), None):
        return same.message()
    if len(held) >= MAX_GRANTS:
        raise ConflictError(
            "grant_limit", f"A principal has at most {MAX_GRANTS} grants. Grant on a workspace instead."
        )
    scope = {"workspace_id": grant.scope.workspace_id, "project_id": grant.scope.project_id, "locale": locale}
    [row] = tx.all(
        _Row,
        f"""
        INSERT INTO grants (id, principal_id, template, workspace_id, project_id, locale, locale_key)
        VALUES (%s, %s, %s, %s, %s, %s, %s) RETURNING {_COLUMNS}
        """,
        [new_id(), principal_id, grant.template, *(part or None for part in (*scope.values(), grant.scope.locale))],
    )
    named = {name: part for name, part in scope.items() if part}
    tx.audit("grant.create", "grant", row.id, principal_id=principal_id, template=grant.template, **named)
    return row.message()


class GrantService:
    proto = pb

    @command
    def create_grant(self, request: pb.CreateGrantRequest, tx: Transaction) -> pb.CreateGrantResponse:
        scope = request.scope
        locale = requested_locale(scope.locale) if scope.HasField("locale") else None
        grant = Grant(
            request.template, Scope(scope.workspace_id, scope.project_id, locale.identity_key if locale else "")
        )
        caller = begin_access_change(tx)
        principal = find_principal(tx, request.principal_id)
        _require_may_manage(caller, grant)
        _check_scope(grant)
        principal.require_live()
        return pb.CreateGrantResponse(grant=add_grant(tx, principal.id, grant, locale.content_form if locale else None))

    @query
    def list_grants(self, request: pb.ListGrantsRequest, tx: Transaction) -> pb.ListGrantsResponse:
        tx.caller.require(Permission.MEMBERS_MANAGE)
        of_principal = "AND principal_id = %(principal_id)s" if request.principal_id else ""
        rows = tx.all(
            _Row,
            f"SELECT {_COLUMNS} FROM grants WHERE id > %(after)s {of_principal} ORDER BY id LIMIT %(limit)s",
            {"principal_id": request.principal_id, **page_parameters(request.page)},
        )
        rows, cursor = cut_page(rows, request.page, lambda row: row.id)
        return pb.ListGrantsResponse(grants=[row.message() for row in rows], next_cursor=cursor)

    @query
    def revoke_grant(self, request: pb.RevokeGrantRequest, tx: Transaction) -> pb.RevokeGrantResponse:
        caller = begin_access_change(tx)
        if (row := tx.one(_Row, f"SELECT {_COLUMNS} FROM grants WHERE id = %s", [request.grant_id])) is None:
            raise not_found("grant")
        _require_may_manage(caller, row.grant)
        revoke_grants(tx, row.principal_id, row.id)
        return pb.RevokeGrantResponse(grant=row.message(revoked=True))

    @query
    def get_me(self, request: pb.GetMeRequest, tx: Transaction) -> pb.GetMeResponse:
        principal = find_principal(tx, tx.caller.principal_id)
        me = pb.Me(
            tenant_id=tx.tenant_id,
            principal_id=principal.id,
            kind=to_enum(pb.PrincipalKind, principal.kind),
            grants=[pb.HeldGrant(template=row.template, scope=row.scope) for row in _live_grants(tx, principal.id)],
            name=principal.name or principal.email or "",
            tenant_name=tx.value("SELECT display_name FROM tenants"),
        )
        return pb.GetMeResponse(me=me)

    @only_from("gateway")
    @query
    def list_granted_locales(
        self, request: pb.ListGrantedLocalesRequest, tx: Transaction
    ) -> pb.ListGrantedLocalesResponse:
        rows = tx.execute(
            """
            SELECT DISTINCT locale_key FROM grants
            WHERE project_id = %s AND revoked_at IS NULL AND locale_key IS NOT NULL ORDER BY 1
            """,
            [request.project_id],
        )
        return pb.ListGrantedLocalesResponse(identity_keys=[key for (key,) in rows])
