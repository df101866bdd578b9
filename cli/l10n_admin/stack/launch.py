"""Brings the local stack up: the servers, the migrations, the services, the gateway."""

import http.client
import json
import os
import sys

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.nats_server import check_nats, start_nats
from l10n_admin.stack.ports import HOST, free_ports, is_free
from l10n_admin.stack.postgres import start_postgres
from l10n_admin.stack.supervisor import Program, Supervisor
from l10n_runtime.database import service_connection
from l10n_runtime.keyring import write_secret
from l10n_runtime.settings import SERVICES


def launch(
    supervisor: Supervisor, folder: DataFolder, port: int, postgres_url: str | None, nats_url: str | None
) -> None:
    if not is_free(port):
        raise AdminError(f"Port {port} is not free. Choose another with --port, or L10N_PORT.")
    postgres_port, nats_port, *service_ports = free_ports(2 + len(SERVICES))
    addresses = {name: f"{HOST}:{number}" for name, number in zip(SERVICES, service_ports, strict=True)}

    nats_url = nats_url or start_nats(supervisor, folder, nats_port)
    postgres_url = postgres_url or start_postgres(supervisor, folder, postgres_port)
    check_nats(nats_url)
    migrate = {"L10N_POSTGRES_URL": postgres_url, "L10N_DATA_DIR": str(folder.path)}
    supervisor.run(Program("migrate", [*_python("admin"), "migrate"], migrate))

    shared = {
        "L10N_SECRETS_DIR": str(folder.secrets),
        "L10N_ADDRESSES": json.dumps(addresses),
        "L10N_AUDIT_ANCHORS_DIR": os.environ.get("L10N_AUDIT_ANCHORS_DIR") or str(folder.anchors),
        "L10N_PUBLIC_URL": os.environ.get("L10N_PUBLIC_URL") or f"http://{HOST}:{port}",
        "L10N_POSTGRES_URL": "",  # No service is given the administrator's URL.
    }
    supervisor.start(
        [
            Program(
                name,
                _python(name),
                shared
                | {
                    "L10N_LISTEN": address,
                    "L10N_NATS_URL": nats_url,
                    "L10N_DATABASE_URL": service_connection(postgres_url, name, folder.password(f"database-{name}")),
                },
            )
            for name, address in addresses.items()
        ]
    )
    # Written before the gateway can say that it is ready, so that a script may go straight on to other commands.
    write_secret(folder.addresses_file, json.dumps(addresses).encode())
    supervisor.start([Program("gateway", _python("gateway"), shared | {"L10N_HOST": HOST, "L10N_PORT": str(port)})])
    supervisor.wait_until(lambda: _is_ready(port), "The gateway")


def _python(name: str) -> list[str]:
    # -P keeps the current folder off the import path.
    return [sys.executable, "-P", "-m", f"l10n_{name}"]


def _is_ready(port: int) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("HEAD", "/readyz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
