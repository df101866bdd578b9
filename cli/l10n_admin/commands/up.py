import os
from contextlib import suppress
from typing import Annotated

import typer

from l10n_admin.commands.tenant import create_tenant, exports
from l10n_admin.connection import Operator
from l10n_admin.data_folder import DataFolder
from l10n_admin.stack.launch import launch
from l10n_admin.stack.supervisor import StopRequested, Supervisor


def up(
    port: Annotated[int, typer.Option(envvar="L10N_PORT", min=1, max=65535, help="The gateway's port.")] = 8080,
    postgres_url: Annotated[
        str | None,
        typer.Option(envvar="L10N_POSTGRES_URL", help="Use this database, through a user who may create roles."),
    ] = None,
    nats_url: Annotated[str | None, typer.Option(envvar="L10N_NATS_URL", help="Use this NATS, with JetStream.")] = None,
) -> None:
    """Run everything on loopback until Ctrl-C or SIGTERM. Data is kept in L10N_DATA_DIR (default: ./.l10n)."""
    os.umask(0o077)
    folder = DataFolder.from_environment()
    with folder.claimed(), suppress(StopRequested), Supervisor(folder) as supervisor:
        launch(supervisor, folder, port, postgres_url, nats_url)
        _greet(folder, f"http://127.0.0.1:{port}")
        supervisor.watch()


def _greet(folder: DataFolder, url: str) -> None:
    greeting = f"L10n is running at {url}, with its data in {folder.path}. Ctrl-C stops it.\n"
    greeted = folder.path / "first-tenant"
    if greeted.exists():
        print(greeting, flush=True)
        return
    operator = Operator.of_folder(folder)
    tenant = create_tenant(operator, "First tenant")
    operator.peers.close()
    print(
        f"{greeting}\nHere is your first tenant. Its key is shown only now. In another terminal, type:\n\n"
        f"  export L10N_URL={url}\n{exports(tenant)}\n"
        '  curl -H "Authorization: Bearer $L10N_API_KEY" -H "L10n-Tenant: $L10N_TENANT" "$L10N_URL/v1/me"\n',
        flush=True,
    )
    greeted.write_text(tenant.tenant_id)
