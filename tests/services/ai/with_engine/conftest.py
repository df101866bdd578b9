"""These tests have a stack of their own, as the shared one has no engine."""

import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from l10n_admin.stack.ports import free_ports
from l10n_proto.ai.v1.spend_pb2 import SetCapRequest, SetCapResponse
from l10n_runtime.caller import Caller, sign_token
from l10n_runtime.rpc_client import Peers
from tests.support.api import ok
from tests.support.engine import ScriptedEngine, allow_ai, translated
from tests.support.servers import server_settings
from tests.support.stack import Stack, wait_for


@pytest.fixture(scope="package")
def engine_server():
    with ScriptedEngine() as engine:
        yield engine


@pytest.fixture(scope="package")
def ai_stack(tmp_path_factory, engine_server):
    settings = engine_server.settings | {"L10N_AI_CONCURRENCY": "8", "L10N_AI_CALL_SECONDS": "5"}
    with server_settings() as servers, Stack(tmp_path_factory.mktemp("ai"), servers | settings) as running:
        yield running
        failures = {"rpc_failed", "job_failed", "engine_call_failed", "memo_failed", "settlement_failed"}
        assert [line for name in ("ai", "workflow") for line in running.logs(name) if line["event"] in failures] == []


@pytest.fixture
def engine(engine_server):
    engine_server.reset()
    return engine_server


@pytest.fixture
def api(ai_stack, engine):
    with ai_stack.new_tenant() as client:
        allow_ai(ai_stack, client)
        yield client


@pytest.fixture
def gate(engine):
    """Every answer waits until this is set."""
    event = threading.Event()
    engine.script = lambda data: event.wait(60) and translated(data)
    yield event
    event.set()


class Drafting:
    """One file of a project."""

    def __init__(self, stack, project, content, **options):
        self.stack, self.project, self.api = stack, project, project.api
        self.file_id = project.add_file(content, **options)
        self.keys = project.key_ids()

    def send(self, api=None, headers=None, **body):
        body = {"file": self.file_id, "locale": "de"} | body
        return (api or self.api).post(f"{self.project.url}/translate", json=body, headers=headers)

    def run(self, **body):
        return ok(self.send(**body), 200)

    def stored(self, locale="de"):
        paths = {key_id: path for path, key_id in self.keys.items()}
        found = self.api.pages(f"{self.project.url}/translations", "translations", locale=locale)
        return {paths[each["key_id"]]: each["forms"] or each["text"] for each in found}

    def usage(self):
        return ok(self.api.get("/v1/usage"))["ai_tokens"]

    def settled_usage(self):
        return wait_for(lambda: (usage := self.usage())["used"] + usage["remaining"] == usage["limit"] and usage)

    def set_cap(self, tokens):
        self.stack.operator.client(self.api.tenant_id).ask(SetCapRequest(tokens=tokens), SetCapResponse)


@pytest.fixture
def drafting(ai_stack, project):
    def make(content, **options):
        if isinstance(content, int):
            content = {f"k{number}": f"Text number {number}" for number in range(content)}
        return Drafting(ai_stack, project, content, **options)

    return make


@pytest.fixture
def another_ai(ai_stack, tmp_path):
    """Starts a second ai process, and gives a function from a tenant's id to a client that calls it as the operator."""

    def start(**settings):
        address, log = f"127.0.0.1:{free_ports(1)[0]}", tmp_path / "ai.log"
        environment = ai_stack.environment | settings
        environment |= {
            "L10N_LISTEN": address,
            "L10N_ADDRESSES": ai_stack.folder.addresses_file.read_text(),
            "L10N_SECRETS_DIR": str(ai_stack.folder.secrets),
            "L10N_DATABASE_URL": ai_stack.database_url("ai"),
            "L10N_NATS_URL": ai_stack.nats_url(),
        }
        output = running.enter_context(log.open("w"))
        process = running.enter_context(
            subprocess.Popen([sys.executable, "-m", "l10n_ai"], env=environment, stderr=output)
        )
        running.callback(process.terminate)
        wait_for(lambda: '"started"' in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        peers = Peers({"ai": address})
        running.callback(peers.close)
        return lambda tenant_id: peers.with_token(sign_token(ai_stack.operator.keyring, Caller.operator(tenant_id)), 60)

    with ExitStack() as running:
        yield start
