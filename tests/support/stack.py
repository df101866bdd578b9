"""The whole product, started by `l10n-admin up` as users start it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import httpx
import psycopg

from l10n_admin.commands.tenant import create_tenant
from l10n_admin.connection import Operator
from l10n_admin.data_folder import DataFolder
from l10n_admin.stack.ports import free_ports
from l10n_runtime.database import service_connection
from tests.support.api import Api


def wait_for(condition, seconds=30):
    """Polls until `condition` gives something true, and returns that."""
    give_up_at = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up_at, f"Still false after {seconds} s: {condition}"
        time.sleep(0.05)
    return result


class Stack:
    def __init__(self, path: Path, environment=None):
        self.folder = DataFolder(path / "data")
        self._output = path / "output.txt"
        self.port = free_ports(1)[0]
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("L10N_")}
        servers = {"L10N_SERVERS_ROOT": os.environ.get("L10N_SERVERS_ROOT", "")}
        self.environment = inherited | servers | {"L10N_DATA_DIR": str(self.folder.path)} | (environment or {})

    def __enter__(self):
        with self._output.open("w") as output:
            command = [sys.executable, "-m", "l10n_admin", "up", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output)
        self.__dict__.pop("operator", None)
        try:
            wait_for(lambda: "L10n is running" in self.output or self.process.poll() is not None, 180)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(90)

    @property
    def output(self):
        return self._output.read_text()

    @cached_property
    def operator(self):
        return Operator.of_folder(self.folder)

    def new_tenant(self, name="Test tenant"):
        """A client with the key of the new tenant's org_admin."""
        tenant = create_tenant(self.operator, name)
        return Api(self.url, tenant.tenant_id, tenant.api_key)

    def admin(self, *arguments):
        """Runs `l10n-admin` against this stack."""
        command = [sys.executable, "-m", "l10n_admin", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120, check=False)

    def is_ready(self):
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False

    def logs(self, name):
        lines = self.folder.log_file(name).read_text().splitlines()
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def children(self):
        """The process id of each program that the supervisor runs now: "postgres", "nats", "gateway", the services."""
        return json.loads(self.folder.processes_file.read_text())

    def database_url(self, service=None):
        """The URL of the service's own role, or else of the superuser."""
        if not (url := self.environment.get("L10N_POSTGRES_URL")):
            port = (self.folder.path / "postgres/data/postmaster.pid").read_text().splitlines()[3]
            url = f"postgresql://postgres:{self.folder.password('database-admin')}@127.0.0.1:{port}/l10n"
        return service_connection(url, service, self.folder.password(f"database-{service}")) if service else url

    @contextmanager
    def database(self, service=None):
        with psycopg.connect(self.database_url(service), autocommit=True) as connection:
            yield connection
