import uuid
from typing import Annotated

import typer

from l10n_admin.connection import Operator
from l10n_admin.errors import AdminError
from l10n_proto.ai.v1 import spend_pb2 as pb
from l10n_proto.identity.v1.tenants_pb2 import ListTenantsRequest, ListTenantsResponse
from l10n_runtime.rpc_client import Client


def _client(tenant: uuid.UUID) -> Client:
    operator = Operator.from_environment()
    tenants = operator.client().ask(ListTenantsRequest(), ListTenantsResponse).tenants
    if all(known.tenant_id != str(tenant) for known in tenants):
        raise AdminError(f"There is no tenant {tenant}. List them with: l10n-admin tenant list")
    return operator.client(str(tenant))


def _show(client: Client, tenant: uuid.UUID) -> None:
    usage = client.ask(pb.GetUsageRequest(), pb.GetUsageResponse)
    print(f"AI is {'on' if usage.ai_enabled else 'off'}.")
    if (tokens := usage.ai_tokens).capped:
        print(f"Spent today: {tokens.used:,} of {tokens.limit:,} tokens.")
    else:
        print(f"Nothing is drafted until the tenant has a daily cap: l10n-admin tenant ai-cap {tenant} TOKENS")


def ai(
    tenant: uuid.UUID,
    enable: Annotated[bool | None, typer.Option("--enable/--disable", help="With neither, only show.")] = None,
    operator_approved: Annotated[
        str, typer.Option(metavar="REF", help="Where the tenant's consent is on record. Needed with --enable.")
    ] = "",
) -> None:
    """Let the tenant's text go to the engine, or stop it."""
    client = _client(tenant)
    if enable is not None:
        request = pb.SetProcessingRequest(enabled=enable, approval_reference=operator_approved)
        if not client.ask(request, pb.SetProcessingResponse).engine_configured and enable:
            print("No engine is configured. Set L10N_AI_BASE_URL, L10N_AI_API_KEY and L10N_AI_MODEL, and restart.")
    _show(client, tenant)


def ai_cap(tenant: uuid.UUID, tokens: Annotated[int, typer.Argument(min=0, max=10**15)]) -> None:
    """Set how many tokens the tenant may spend in a UTC day."""
    client = _client(tenant)
    client.ask(pb.SetCapRequest(tokens=tokens), pb.SetCapResponse)
    _show(client, tenant)
