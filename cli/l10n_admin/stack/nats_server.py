"""A private NATS server in the data folder, on loopback, with a password."""

import asyncio
from pathlib import Path
from urllib.parse import urlsplit

import nats
import nats.errors

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.ports import HOST
from l10n_admin.stack.processes import Program
from l10n_admin.stack.programs import find_program
from l10n_admin.stack.supervisor import Supervisor
from l10n_runtime.keyring import write_secret


def start_nats(supervisor: Supervisor, folder: DataFolder, port: int) -> str:
    password, config = folder.password("nats"), folder.secrets / "nats.conf"
    write_secret(config, f'authorization {{ user: l10n, password: "{password}" }}\n'.encode())
    command: list[str | Path] = [find_program("nats-server"), "--config", config, "--addr", HOST, "--port", str(port)]
    supervisor.start([Program("nats", [*command, "--jetstream", "--store_dir", folder.path / "nats"])])
    return f"nats://l10n:{password}@{HOST}:{port}"


def check_nats(url: str) -> None:
    """The services would wait for a wrong NATS quietly, so it is tried here first."""
    address = urlsplit(url).netloc.rpartition("@")[2]
    problem = asyncio.run(_jetstream_problem(url))
    if problem:
        raise AdminError(f"Cannot use JetStream at {address}: {problem}")


async def _jetstream_problem(url: str) -> str:
    errors: list[Exception] = []

    async def note(error: Exception) -> None:
        errors.append(error)

    try:
        client = await nats.connect(url, error_cb=note, max_reconnect_attempts=50, reconnect_time_wait=0.1)
    except (nats.errors.Error, OSError) as error:
        return str(errors[-1] if errors else error)
    try:
        await client.jetstream().account_info()
    except nats.errors.Error:
        return "it is not enabled. Start nats-server with --jetstream."
    finally:
        await client.close()
    return ""
