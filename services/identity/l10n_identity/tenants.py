"""What the operator does with tenants."""

from l10n_identity.api_keys import issue_key
from l10n_proto.identity.v1 import tenants_pb2 as pb
from l10n_runtime.caller import CallerKind
from l10n_runtime.errors import InvalidError
from l10n_runtime.ids import new_id
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Transaction


class TenantService:
    proto = pb

    @only_from("operator")
    @query
    def create_tenant(self, request: pb.CreateTenantRequest, tx: Transaction) -> pb.CreateTenantResponse:
        if not request.name.strip() or len(request.name) > 200:
            raise InvalidError("invalid_field", "A tenant's name has 1 to 200 characters.", field="name")
        account_id, grant_id = new_id(), new_id()
        tx.execute("INSERT INTO tenants (display_name) VALUES (%s)", [request.name])
        tx.audit("tenant.create", "tenant", tx.tenant_id)
        tx.execute(
            "INSERT INTO principals (id, kind, label) VALUES (%s, %s, 'admin')",
            [account_id, CallerKind.SERVICE_ACCOUNT.value],
        )
        tx.audit("service_account.create", "service_account", account_id)
        tx.execute(
            "INSERT INTO grants (id, principal_id, template) VALUES (%s, %s, 'org_admin')", [grant_id, account_id]
        )
        tx.audit("grant.create", "grant", grant_id, principal_id=account_id, template="org_admin")
        _, api_key = issue_key(tx, account_id)
        return pb.CreateTenantResponse(tenant_id=tx.tenant_id, service_account_id=account_id, api_key=api_key)
