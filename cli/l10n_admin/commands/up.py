import os
from contextlib import suppress
from typing import Annotated

import typer

from l10n_admin.commands.tenant import create_tenant, exports
from l10n_admin.connection import Operator
from l10n_admin.data_folder import DataFolder
from l10n_admin.stack.launch import launch
from l10n_admin.stack.processes import run_apart
from l10n_admin.stack.supervisor import StopRequested, Supervisor
from l10n_proto.identity.v1.sessions_pb2 import CreateSignInLinkRequest, CreateSignInLinkResponse
from l10n_runtime.errors import DomainError

_LOCAL_ADMIN = "admin@localhost.invalid"


def up(
    port: Annotated[int, typer.Option(envvar="L10N_PORT", min=1, max=65535, help="The gateway's port.")] = 8080,
    postgres_url: Annotated[
        str | None,
        typer.Option(envvar="L10N_POSTGRES_URL", help="Use this database, through a user who may create roles."),
    ] = None,
    nats_url: Annotated[str | None, typer.Option(envvar="L10N_NATS_URL", help="Use this NATS, with JetStream.")] = None,
    replicas: Annotated[int, typer.Option(envvar="L10N_REPLICAS", min=1, max=8, help="Of each service.")] = 1,
) -> None:
    """Run everything on loopback until Ctrl-C or SIGTERM. Data is kept in L10N_DATA_DIR (default: ./.l10n)."""
    os.umask(0o077)
    folder = DataFolder.from_environment()
    with folder.claimed(), suppress(StopRequested), Supervisor(folder) as supervisor:
        launch(supervisor, folder, port, replicas, postgres_url, nats_url)
        run_apart(lambda: _greet(folder, f"http://127.0.0.1:{port}"))
        supervisor.watch()


def _greet(folder: DataFolder, url: str) -> None:
    greeting = f"L10n is running at {url}, with its data in {folder.path}. Ctrl-C stops it.\n"
    operator, greeted = Operator.of_folder(folder), folder.first_tenant_file
    if is_first_start := not greeted.exists():
        tenant = create_tenant(operator, "First tenant")
        greeting += (
            "\nHere is your first tenant. Its key is shown only now. In another terminal, type:\n\n"
            f"  export L10N_URL={url}\n{exports(tenant)}\n"
            '  curl -H "Authorization: Bearer $L10N_API_KEY" -H "L10n-Tenant: $L10N_TENANT" "$L10N_URL/v1/me"\n'
        )
    tenant_id = tenant.tenant_id if is_first_start else greeted.read_text().strip()
    print(f"{greeting}\n{_way_in(operator, tenant_id, is_first_start)}\n", flush=True)
    operator.peers.close()
    greeted.write_text(tenant_id)


def _way_in(operator: Operator, tenant_id: str, is_first_start: bool) -> str:
    # Only the first start makes an administrator: a restart must not undo a removal.
    request = CreateSignInLinkRequest(email=_LOCAL_ADMIN, make_admin=is_first_start, valid_minutes=60)
    try:
        link = operator.client(tenant_id).ask(request, CreateSignInLinkResponse)
    except DomainError as error:
        if error.code == "provider_configured":
            return error.detail
        return f"For a link to the web app, type: l10n-admin sign-in-link {tenant_id} YOUR_ADDRESS --admin"
    return f"Open the web app with this link. It works once, for an hour:\n\n  {link.url}"
