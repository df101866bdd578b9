import json
import uuid
from datetime import UTC
from typing import Annotated

import typer

from l10n_admin.connection import Operator
from l10n_proto.identity.v1 import tenants_pb2 as pb

app = typer.Typer(help="Manage tenants.", no_args_is_help=True)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def create_tenant(operator: Operator, name: str) -> pb.CreateTenantResponse:
    return operator.client(str(uuid.uuid4())).ask(pb.CreateTenantRequest(name=name), pb.CreateTenantResponse)


def exports(tenant: pb.CreateTenantResponse) -> str:
    return f"  export L10N_TENANT={tenant.tenant_id}\n  export L10N_API_KEY={tenant.api_key}"


@app.command()
def create(name: str, as_json: AsJson = False) -> None:
    """Create a tenant, with an org_admin service account and its API key."""
    tenant = create_tenant(Operator.from_environment(), name)
    if as_json:
        print(json.dumps({field.name: value for field, value in tenant.ListFields()}))
    else:
        print(f"Created the tenant. Its key is shown only now:\n\n{exports(tenant)}")


@app.command("list")
def list_tenants(as_json: AsJson = False) -> None:
    """List the tenants, oldest first."""
    tenants = [
        {
            "tenant_id": tenant.tenant_id,
            "status": "suspended" if tenant.suspended else "active",
            "created_at": tenant.created_at.ToDatetime(UTC).isoformat(timespec="seconds"),
            "name": tenant.name,
        }
        for tenant in Operator.from_environment().client().ask(pb.ListTenantsRequest(), pb.ListTenantsResponse).tenants
    ]
    if as_json:
        print(json.dumps(tenants))
        return
    for tenant in tenants:
        # A tenant chooses its own name, so control characters are escaped before they reach the terminal.
        print("{tenant_id}  {status:<9}  {created_at}  {name!r}".format(**tenant))


def _set_suspension(tenant: uuid.UUID, suspended: bool) -> None:
    request = pb.SetSuspensionRequest(suspended=suspended)
    Operator.from_environment().client(str(tenant)).ask(request, pb.SetSuspensionResponse)


@app.command()
def suspend(tenant: uuid.UUID) -> None:
    """Refuse the tenant's keys, end its sessions and stop its jobs. Its data stays."""
    _set_suspension(tenant, True)
    print("Suspended. Every gateway refuses the tenant within a second.")


@app.command()
def resume(tenant: uuid.UUID) -> None:
    """Undo a suspension. Keys work again, and people sign in again."""
    _set_suspension(tenant, False)
    print("Resumed.")
