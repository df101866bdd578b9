import json
import uuid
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
