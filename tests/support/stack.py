"""The whole product, started by `l10n-admin up` as users start it."""

import json
import os
import re
import signal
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
from l10n_admin.stack.postgres import running_postgres
from l10n_proto.identity.v1.sessions_pb2 import CreateSignInLinkRequest, CreateSignInLinkResponse
from l10n_runtime.database import service_connection
from tests.support.api import Api, ok


def wait_for(condition, seconds=30):
    """Polls until `condition` gives something true, and returns that."""
    give_up_at = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up_at, f"Still false after {seconds} s: {condition}"
        time.sleep(0.05)
    return result


def answers(url):
    try:
        return httpx.get(url, trust_env=False, verify=False).status_code == 200
    except httpx.TransportError:
        return False


class Stack:
    def __init__(self, path: Path, environment=None, python=sys.executable):
        self.python = python
        self.folder = DataFolder(path / "data")
        self._output = path / "output.txt"
        self.port = free_ports(1)[0]
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("L10N_", "FUTEX_"))}
        servers = {"L10N_SERVERS_ROOT": os.environ.get("L10N_SERVERS_ROOT", "")}
        self.environment = inherited | servers | {"L10N_DATA_DIR": str(self.folder.path)} | (environment or {})

    def __enter__(self):
        with self._output.open("w") as output:
            command = [self.python, "-P", "-m", "l10n_admin", "up", "--port", str(self.port)]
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
        client = Api(self.url, tenant.tenant_id, tenant.api_key)
        client.principal_id = tenant.service_account_id
        return client

    def sign_in_link(self, tenant_id, email):
        request = CreateSignInLinkRequest(email=email, valid_minutes=60)
        return self.operator.client(tenant_id).ask(request, CreateSignInLinkResponse).url

    def redeem(self, link, **options):
        """Does what the button on the link's page does."""
        with Api(self.url, None) as browser:
            return browser.post("/auth/link", json={"token": link.partition("#")[2]}, **options)

    def signed_in_member(self, admin, template=None, **scope):
        """A client for a new member of the admin's tenant. It has `principal_id`, `email`, `session` and `grant_id`."""
        member = admin.new_member()
        client = Api.signed_in_by(self.redeem(self.sign_in_link(admin.tenant_id, member["email"])))
        client.email = member["email"]
        client.grant_id = template and ok(admin.grant(member["id"], template, **scope), 201)["id"]
        return client

    @contextmanager
    def another_gateway(self, **settings):
        """The URL of one more gateway for the same services."""
        port = free_ports(1)[0]
        settings |= {
            "L10N_SECRETS_DIR": str(self.folder.secrets),
            "L10N_ADDRESSES": self.folder.addresses_file.read_text(),
            "L10N_PORT": str(port),
        }
        with self.folder.log_file(f"gateway-{port}").open("w") as log:
            gateway = subprocess.Popen(
                [sys.executable, "-m", "l10n_gateway"], env=self.environment | settings, stderr=log
            )
        try:
            wait_for(lambda: answers(f"http://127.0.0.1:{port}/readyz"), 90)
            yield f"http://127.0.0.1:{port}"
        finally:
            gateway.terminate()
            gateway.wait(30)

    @contextmanager
    def killed(self, name):
        """The supervisor is paused, so that the program stays down until the block ends."""
        process_id = self.children()[name]
        self.process.send_signal(signal.SIGSTOP)
        try:
            os.kill(process_id, signal.SIGKILL)
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)
        wait_for(lambda: self.children()[name] != process_id and self.is_ready())

    def admin(self, *arguments):
        """Runs `l10n-admin` against this stack."""
        command = [self.python, "-P", "-m", "l10n_admin", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120, check=False)

    def is_ready(self):
        return answers(f"{self.url}/readyz")

    def logs(self, name):
        lines = self.folder.log_file(name).read_text().splitlines()
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def children(self):
        """The process id of each program that the supervisor runs now: "postgres", "nats", "gateway", the services."""
        return json.loads(self.folder.processes_file.read_text())

    def database_url(self, service=None):
        """The URL of the service's own role, or else of the superuser."""
        url = self.environment.get("L10N_POSTGRES_URL") or running_postgres(self.folder)
        return service_connection(url, service, self.folder.password(f"database-{service}")) if service else url

    def nats_url(self):
        if url := self.environment.get("L10N_NATS_URL"):
            return url
        port = re.findall(r"client connections on [\d.]+:(\d+)", self.folder.log_file("nats").read_text())[-1]
        return f"nats://l10n:{self.folder.password('nats')}@127.0.0.1:{port}"

    def dump(self, tenant_id):
        """Every table's rows, but for other tenants', as text. In it, bytes that are printable ASCII read as such."""
        with self.database() as connection:
            connection.execute("SET bytea_output = 'escape'")
            tables = connection.execute("SELECT relid::regclass::text FROM pg_stat_user_tables").fetchall()
            owned = "SELECT attrelid::regclass::text FROM pg_attribute WHERE attname = 'tenant_id'"
            only = {name: f"WHERE tenant_id = '{tenant_id}'" for (name,) in connection.execute(owned)}
            queries = [f"SELECT t::text FROM {name} t {only.get(name, '')}" for (name,) in tables]
            return "\n".join(row for query in queries for (row,) in connection.execute(query))

    def all_logs(self):
        return "\n".join(log.read_text() for log in self.folder.log_file("*").parent.iterdir())

    @contextmanager
    def database(self, service=None):
        with psycopg.connect(self.database_url(service), autocommit=True) as connection:
            yield connection
