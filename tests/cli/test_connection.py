"""Where keys go, and what happens when the way to the server is not clear."""

import json
import stat
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from l10n_cli.connection import Connection
from l10n_cli.credentials import Credential
from l10n_cli.errors import ClientError
from tests.support.api import ok

NO_SETTINGS = {"L10N_URL": None, "L10N_TENANT": None, "L10N_API_KEY": None}


class Proxy(HTTPServer):
    """Stands before the real server. `meddle` gets each request and the real answer, and gives the answer to send."""

    def __init__(self, upstream, meddle):
        self.requests = requests = []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                requests.append(self)
                self.at = time.monotonic()
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                real = upstream.request(self.command, self.path, headers=dict(self.headers), content=body)
                if (reply := meddle(self, real)) is not None:
                    self.send_response(reply.status_code)
                    for header in reply.headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(reply.content)

            do_GET = do_POST = answer  # noqa: N815

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"


@pytest.fixture
def proxy(stack):
    with ExitStack() as started, httpx.Client(base_url=stack.url, trust_env=False) as upstream:

        def start(meddle=lambda _, real: real):
            server = started.enter_context(Proxy(upstream, meddle))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            started.callback(server.shutdown)
            return server

        yield start


def test_a_stored_key_is_private_and_goes_only_to_its_own_server(pushed, api, stack, proxy):
    pushed.run("login", "--url", f"{stack.url}/", "--tenant", api.tenant_id, typed=f"{api.api_key}\r\n", **NO_SETTINGS)
    assert stat.S_IMODE((pushed.home / ".config/l10n/credentials.json").stat().st_mode) == 0o600
    pushed.edit_config("project =", f'url = "{stack.url}"\nproject =')
    pushed.run("status", **NO_SETTINGS)
    pushed.edit_config(stack.url, (other := proxy()).url)
    assert f"There is no key for {other.url}" in pushed.run("status", code=2, **NO_SETTINGS).stderr
    assert other.requests == []
    pushed.run("logout")
    assert api.api_key not in (pushed.home / ".config/l10n/credentials.json").read_text()


def test_a_key_from_the_environment_never_goes_where_only_the_repository_says(pushed, proxy):
    pushed.edit_config("project =", f'url = "{(other := proxy()).url}"\nproject =')
    pushed.run("status")
    assert "sent only to the server in L10N_URL" in pushed.run("status", code=2, L10N_URL=None).stderr
    pushed.run("init", "--yes", "--force", "--url", other.url, code=2)
    assert other.requests == []


def test_a_wrong_key_is_not_stored(repo):
    assert repo.json("login", code=2, L10N_API_KEY="rak_" + "x" * 43)["error"]["code"] == "unauthenticated"
    assert list(repo.home.iterdir()) == []


def test_a_key_does_not_cross_a_network_unencrypted(api):
    with pytest.raises(ClientError, match="unencrypted"):
        Connection(Credential("http://l10n.example.com", api.tenant_id, api.api_key))


def test_a_redirect_is_reported_and_not_followed(pushed, proxy):
    elsewhere = proxy()
    moved = proxy(lambda *_: httpx.Response(307, headers={"Location": elsewhere.url}))
    assert f"redirects to {elsewhere.url}" in pushed.run("pull", code=2, L10N_URL=moved.url).stderr
    assert elsewhere.requests == []


def test_a_change_whose_answer_is_lost_is_sent_again_after_retry_after_and_happens_once(pushed, proxy):
    faults = [httpx.Response(503, headers={"Retry-After": "1"}), None]
    flaky = proxy(lambda request, real: faults.pop() if request.command == "POST" and faults else real)
    release = pushed.json("release", "create", L10N_URL=flaky.url)
    _, refused, last = posts = [request for request in flaky.requests if request.command == "POST"]
    assert len({request.headers["Idempotency-Key"] for request in posts}) == 1
    assert last.at - refused.at >= 1
    assert ok(pushed.api.get(f"{pushed.project.url}/releases"))["releases"] == [release]


def test_a_long_wait_ends_the_command_with_the_servers_words_made_harmless(pushed, proxy):
    problem = {"code": "rate_limited", "detail": "Wait.\x1b[2J"}
    busy = proxy(lambda *_: httpx.Response(429, headers={"Retry-After": "3600"}, json=problem))
    assert pushed.run("pull", code=3, L10N_URL=busy.url).stderr == "l10n: Wait.\\x1b[2J\n"
    assert len(busy.requests) == 1


def test_a_proxys_page_is_not_saved_as_a_translation_or_a_release(pushed, proxy):
    pushed.api.approve(pushed.project.key_ids()["bye"], "fr", "Salut")
    ok(pushed.api.post(f"{pushed.project.url}/releases"))
    page = httpx.Response(200, html="<h1>Sign in</h1>")
    url = proxy(lambda request, real: page if "/export" in request.path or ".zip" in request.path else real).url
    assert pushed.json("pull", code=2, L10N_URL=url)["error"]["code"] == "not_l10n"
    assert pushed.json("release", "download", "latest", code=2, L10N_URL=url)["error"]["code"] == "checksum_mismatch"
    assert pushed.changes() == []


def test_no_name_in_a_reply_decides_where_a_file_is_written(pushed, proxy, tmp_path):
    release = ok(pushed.api.post(f"{pushed.project.url}/releases"))["id"]
    pushed.edit_config('locales = ["de", "fr"]', "")

    def meddle(request, real):
        if request.path.endswith("/locales"):
            return httpx.Response(200, json={"version": 1, "locales": [{"tag": "../../escaped"}]})
        return httpx.Response(200, json=json.loads(real.text.replace(release, "../escaped")))

    for command in ["pull"], ["release", "download", "latest"]:
        assert pushed.json(*command, code=2, L10N_URL=proxy(meddle).url)["error"]["code"] == "not_l10n"
    assert list(tmp_path.rglob("escaped*")) == []


def test_help_loads_nothing_slow():
    script = "import sys, l10n_cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"httpx", "babel", "rich", "cryptography", "pydantic"}.isdisjoint(loaded)
