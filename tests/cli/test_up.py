"""`l10n-admin up`: the first start, restarts, stopping, and servers that are already there."""

import json
import os
import re
import signal
import socket
from pathlib import Path

import pytest

from tests.support.api import Api, ok
from tests.support.stack import Stack, wait_for


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    stat = Path(f"/proc/{pid}/stat")
    return not stat.exists() or stat.read_text().rpartition(")")[2].split()[0] != "Z"


def first_tenant(stack):
    printed = dict(re.findall(r"export (L10N_\w+)=(\S+)", stack.output))
    return Api(printed["L10N_URL"], printed["L10N_TENANT"], printed["L10N_API_KEY"])


def test_the_stack_greets_once_revives_what_dies_stops_whole_and_finds_its_data_again(tmp_path):
    with Stack(tmp_path) as stack:
        api = first_tenant(stack)
        project = api.new_project()
        file_id = project.add_file({"a": "Kept"})
        created = json.loads(stack.admin("tenant", "create", "Second", "--json").stdout)
        assert "org_admin" in ok(Api(stack.url, created["tenant_id"], created["api_key"]).get("/v1/me"))["permissions"]
        assert "already running" in stack.admin("up").stderr

        for name in "workflow", "postgres":
            killed = stack.children()[name]
            os.kill(killed, signal.SIGKILL)
            wait_for(lambda: stack.children()[name] != killed and stack.is_ready(), 60)  # noqa: B023
            assert project.export(file_id).json() == {"a": "Kept"}

        children = stack.children()
        stack.process.send_signal(signal.SIGINT)
        assert stack.process.wait(90) == 0
        assert [name for name, pid in children.items() if is_alive(pid)] == []
    assert "not running" in stack.admin("tenant", "create", "Third").stderr
    assert [path for path in stack.folder.secrets.rglob("*") if path.stat().st_mode & 0o077] == []

    with stack:
        assert "L10N_API_KEY=" not in stack.output
        assert project.export(file_id).json() == {"a": "Kept"}
        assert ok(api.get("/v1/audit/verify"))["breaks"] == []
        if Path("/proc/self").exists():
            children = stack.children()
            stack.process.kill()
            wait_for(lambda: not any(map(is_alive, children.values())), 60)


def test_external_servers_are_used_through_a_user_who_is_no_superuser(stack, tmp_path):
    with stack.database() as database:
        database.execute("CREATE ROLE other_admin LOGIN CREATEROLE PASSWORD 'for this test'")
        database.execute("CREATE DATABASE other OWNER other_admin")
        postgres = f"postgresql://other_admin:for%20this%20test@{database.info.host}:{database.info.port}/other"
    servers = {"L10N_POSTGRES_URL": postgres, "L10N_NATS_URL": stack.nats_url(), "L10N_NATS_NAMESPACE": "other"}

    with Stack(tmp_path, servers) as guest, first_tenant(guest) as api:
        api.new_project().add_file({"a": "A"})
        assert len(api.events("import")) == 1
        assert not {"postgres", "nats"} & guest.children().keys()
        assert not (guest.folder.path / "postgres").exists()


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_a_start_that_cannot_work_says_why(tmp_path, taken_port):
    stack = Stack(tmp_path)
    refused = stack.admin("up", "--port", str(taken_port))
    assert (refused.returncode, refused.stderr) == (
        1,
        f"l10n-admin: Port {taken_port} is not free. Choose another with --port, or L10N_PORT.\n",
    )

    unreachable = f"postgresql://user:secret@127.0.0.1:{stack.port}/l10n"
    refused = stack.admin("up", "--port", str(stack.port), "--postgres-url", unreachable)
    assert (refused.returncode, "Connection refused" in refused.stderr) == (1, True)
    assert not re.search("secret@|Traceback", refused.stderr)
