"""Tenants: what the operator does with them, and their own settings."""

from l10n_identity.grants import add_grant
from l10n_identity.principals import begin_access_change, lock_access
from l10n_identity.service_accounts import add_account, add_key, new_api_key
from l10n_proto.identity.v1 import tenants_pb2 as pb
from l10n_runtime.errors import InvalidError
from l10n_runtime.permissions import Grant, Permission
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction


def _checked_name(name: str, field: str) -> str:
    if not name.strip() or len(name) > 200:
        raise InvalidError("invalid_field", "A tenant's name has 1 to 200 characters.", field=field)
    return name


def _settings(tx: Transaction) -> pb.Settings:
    [(name, quorum)] = tx.execute("SELECT display_name, legal_quorum FROM tenants")
    return pb.Settings(display_name=name, legal_approval_quorum=quorum)


class TenantService:
    proto = pb

    @only_from("operator")
    @query
    def create_tenant(self, request: pb.CreateTenantRequest, tx: Transaction) -> pb.CreateTenantResponse:
        tx.execute("INSERT INTO tenants (display_name) VALUES (%s)", [_checked_name(request.name, "name")])
        tx.audit("tenant.create", "tenant", tx.tenant_id)
        account, api_key = add_account(tx, "admin"), new_api_key()
        add_grant(tx, account.id, Grant("org_admin"))
        add_key(tx, account.id, api_key)
        return pb.CreateTenantResponse(tenant_id=tx.tenant_id, service_account_id=account.id, api_key=api_key)

    @only_from("operator")
    def list_tenants(self, request: pb.ListTenantsRequest, call: Call) -> pb.ListTenantsResponse:
        response = pb.ListTenantsResponse()
        for tenant_id in call.database.tenants_from("all_tenants"):
            with call.database.session(tenant_id) as session:
                [(name, suspended, created_at)] = session.execute(
                    "SELECT display_name, suspended, created_at FROM tenants"
                )
            response.tenants.add(tenant_id=tenant_id, name=name, suspended=suspended, created_at=created_at)
        return response

    @only_from("operator")
    @query
    def set_suspension(self, request: pb.SetSuspensionRequest, tx: Transaction) -> pb.SetSuspensionResponse:
        lock_access(tx)
        if tx.execute(
            "UPDATE tenants SET suspended = %(to)s WHERE suspended <> %(to)s", {"to": request.suspended}
        ).rowcount:
            tx.audit("tenant.suspend" if request.suspended else "tenant.resume", "tenant", tx.tenant_id)
        if request.suspended:
            # Nobody can log out of a suspended tenant, so no session may outlast the suspension.
            tx.execute("DELETE FROM sessions")
            tx.execute("DELETE FROM sign_in_links")
        return pb.SetSuspensionResponse()

    @query
    def get_settings(self, request: pb.GetSettingsRequest, tx: Transaction) -> pb.GetSettingsResponse:
        tx.caller.require(Permission.SETTINGS_MANAGE)
        return pb.GetSettingsResponse(settings=_settings(tx))

    @query
    def update_settings(self, request: pb.UpdateSettingsRequest, tx: Transaction) -> pb.UpdateSettingsResponse:
        begin_access_change(tx).require(Permission.SETTINGS_MANAGE)
        old = _settings(tx)
        name = _checked_name(request.display_name, "display_name") if request.HasField("display_name") else None
        new = pb.Settings(
            display_name=name or old.display_name,
            legal_approval_quorum=request.legal_approval_quorum or old.legal_approval_quorum,
        )
        if new != old:
            tx.execute(
                "UPDATE tenants SET display_name = %s, legal_quorum = %s", [new.display_name, new.legal_approval_quorum]
            )
            tx.audit(
                "settings.update",
                "tenant",
                tx.tenant_id,
                renamed=new.display_name != old.display_name,
                legal_approval_quorum=new.legal_approval_quorum,
            )
        return pb.UpdateSettingsResponse(settings=new)
