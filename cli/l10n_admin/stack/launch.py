"""Brings the local stack up: the servers, the migrations, the services, the gateway."""

import http.client
import json
import os

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.nats_server import check_nats, start_nats
from l10n_admin.stack.ports import HOST, free_ports, is_free
from l10n_admin.stack.postgres import start_postgres
from l10n_admin.stack.processes import Program
from l10n_admin.stack.supervisor import Supervisor
from l10n_runtime.database import service_connection
from l10n_runtime.keyring import write_secret
from l10n_runtime.settings import PROCESSES, SERVICES


def launch(
    supervisor: Supervisor, folder: DataFolder, port: int, replicas: int, postgres_url: str | None, nats_url: str | None
) -> None:
    if not is_free(port):
        raise AdminError(f"Port {port} is not free. Choose another with --port, or L10N_PORT.")
    suffixes = ["", *(f"-{number}" for number in range(2, replicas + 1))]
    first_metrics_port = _first_metrics_port()
    # Nothing listens on these yet, so they would look free.
    reserved = {port, *range(first_metrics_port, first_metrics_port + len(PROCESSES) * replicas)}
    ports = iter(free_ports(2 + len(SERVICES) * replicas, reserved))
    listeners = {name: [f"{HOST}:{next(ports)}" for _ in suffixes] for name in SERVICES}
    addresses = json.dumps({name: f"ipv4:{','.join(at)}" if at[1:] else at[0] for name, at in listeners.items()})

    nats_url = nats_url or start_nats(supervisor, folder, next(ports))
    postgres_url = postgres_url or start_postgres(supervisor, folder, next(ports), replicas)
    check_nats(nats_url)
    shared = {
        "L10N_SECRETS_DIR": str(folder.secrets),
        "L10N_ADDRESSES": addresses,
        "L10N_AUDIT_ANCHORS_DIR": str(folder.anchors),
        "L10N_PUBLIC_URL": os.environ.get("L10N_PUBLIC_URL") or f"http://{HOST}:{port}",
        "L10N_POSTGRES_URL": "",  # No service is given the administrator's URL.
    }
    passwords = {name: folder.password(f"database-{name}") for name in SERVICES}
    supervisor.run(
        Program("migrate", ["l10n_admin", "migrate"], shared | {"L10N_POSTGRES_URL": postgres_url}, is_module=True)
    )

    def program(name: str, suffix: str, settings: dict[str, str]) -> Program:
        if first_metrics_port:
            number = first_metrics_port + suffixes.index(suffix) * len(PROCESSES) + PROCESSES.index(name)
            settings = settings | {"L10N_METRICS_PORT": str(number), "L10N_METRICS_HOST": HOST}
        return Program(name + suffix, [f"l10n_{name}"], shared | settings, is_module=True)

    services = []
    for name in SERVICES:
        servers = {
            "L10N_NATS_URL": nats_url,
            "L10N_DATABASE_URL": service_connection(postgres_url, name, passwords[name]),
        }
        for suffix, address in zip(suffixes, listeners[name], strict=True):
            services.append(program(name, suffix, servers | {"L10N_LISTEN": address}))
    supervisor.start(services)
    # Written before the gateway can say that it is ready, so that a script may go straight on to other commands.
    write_secret(folder.addresses_file, addresses.encode())
    gateway = {"L10N_HOST": HOST, "L10N_PORT": str(port), "L10N_SHARE_PORT": str(replicas > 1)}
    supervisor.start([program("gateway", suffix, gateway) for suffix in suffixes])
    supervisor.wait_until(lambda: _is_ready(port), "The gateway")


def _first_metrics_port() -> int:
    try:
        return int(os.environ.get("L10N_METRICS_PORT") or 0)
    except ValueError:
        raise AdminError("L10N_METRICS_PORT must be a port's number.") from None


def _is_ready(port: int) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("HEAD", "/readyz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
