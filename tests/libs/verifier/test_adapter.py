"""The client, against a real socket with and without TLS. Every row of its table of failures is here."""

import json
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from l10n_verifier import CommercialProfile, HTTPReceiptVerifierAdapter, HTTPTransport, VerifierError
from tests.support.bindings import answer_to, canonical, changed, commercial_binding, plain_binding, request_for, texts
from tests.support.outside_data import outside_data
from tests.support.verifier import JSON, http_reply, verdict

BINDING, RECEIPT = plain_binding(), "secret receipt ✓"
BODY, HEADERS = request_for(BINDING, RECEIPT)
ANSWER = answer_to(BODY)
GOOD = canonical(ANSWER)


def failure(adapter, binding=BINDING, receipt=RECEIPT):
    with pytest.raises(VerifierError) as raised:
        adapter.verify(binding=binding, receipt=receipt)
    error = raised.value
    assert (str(error), error.args) == (error.code, (error.code, error.retryable))
    assert (error.__cause__, error.__context__) == (None, None)
    return error.code, error.retryable


def sent_by_the_transport(server, body):
    host = server.url.split("/")[2]
    return {"Host": host, "Content-Length": str(len(body)), "Accept-Encoding": "identity", "Connection": "close"}


@pytest.mark.parametrize("name", ["non-commercial", "commercial-verified", "commercial-unresolved", "non-ascii"])
def test_a_vector_is_reproduced_byte_for_byte(name, adapter, server):
    folder = outside_data("reference/receipt-vectors")
    body, vector = (folder / f"{name}.body").read_bytes(), json.loads((folder / f"{name}.json").read_bytes())
    server.reply = lambda _: http_reply(json.dumps(vector["response_if_verified"]).encode())
    request, client = json.loads(body), adapter(profile=CommercialProfile.load(folder / "contracts"))
    assert client.verify(binding=dict(reversed(request["binding"].items())), receipt=request["receipt"]) is True
    [received] = server.received
    assert (received.body, received.headers) == (body, vector["headers"] | sent_by_the_transport(server, body))


@pytest.mark.parametrize("verified", [True, False])
def test_either_verdict_is_a_result_and_credentials_are_fetched_for_each_call(verified, adapter, server):
    server.reply, keys = verdict(verified), iter("12")
    client = adapter(lambda: {"X-Key": next(keys)})
    assert [client.verify(binding=BINDING, receipt=RECEIPT) for _ in "12"] == [verified] * 2
    headers = HEADERS | {"Accept": "application/json"} | sent_by_the_transport(server, BODY)
    assert [(r.path, r.body, r.headers) for r in server.received] == [
        ("/verify", BODY, headers | {"X-Key": key}) for key in "12"
    ]


def test_bad_input_is_refused_before_any_credential_or_connection(adapter, server):
    asked = []
    client, commercial = adapter(lambda: asked.append(1)), commercial_binding(resolved=False)
    for binding in (
        None,
        [],
        BINDING | {"review_kind": []},
        changed(commercial, "commercial_review_routing.offers.0.source_spans", [[2, 12]]),
        commercial | {"commercial_review_resolution_contract_sha256": "0" * 64},
    ):
        assert failure(client, binding, "") == ("binding_invalid", False)
    assert failure(adapter(lambda: asked.append(1), profile=None), commercial) == ("binding_invalid", False)
    for receipt in None, b"r", "", " r", "r\n", "r\0r", "e\u0301", "\ud800", "é" * 16_385:
        assert failure(client, receipt=receipt) == ("receipt_invalid", False)
    nearly_too_large = BINDING | texts('"' * 1_124_000, '"' * 1_124_000)
    assert failure(client, nearly_too_large, "é" * 16_384) == ("request_invalid", False)
    assert (asked, server.connections) == ([], 0)
    assert adapter().verify(binding=nearly_too_large, receipt="r")
    assert adapter().verify(binding=commercial, receipt="é" * 16_384)


def test_bad_authentication_is_final_and_sends_nothing(adapter, server):
    reserved = [*HEADERS, "Accept", "Accept-Encoding", "Connection", "Content-Length", "Host", "Transfer-Encoding"]
    results = [None, {}, [("A", "b")], {"A": "b", "a": "b"}]
    results += [{name: "b"} for name in ("", "A B", "A:", "é", "A\n", "A" * 129, 1, *map(str.swapcase, reserved))]
    results += [{"A": value} for value in ("", "b\r\nC: d", "b\n", "b\t", "b\x7f", "é", "b" * 4097, b"b", None)]
    for authenticate in *(lambda result=result: result for result in results), lambda: {}["secret"]:
        assert failure(adapter(authenticate)) == ("authentication", False)
    assert server.connections == 0
    assert adapter(lambda: {"A" * 128: "b" * 4096, "B": "c d"}).verify(binding=BINDING, receipt=RECEIPT)


def answering(**changes):
    return http_reply(canonical(ANSWER | changes))


FAILURES = {
    ("network", True): [b"", b"not http\r\n\r\n", http_reply(b"5\r\nab", headers=[("Transfer-Encoding", "chunked")])],
    ("transport_invalid", True): [http_reply(GOOD, 600)],
    ("redirect", False): [http_reply(GOOD, status, [("Location", "/verify")]) for status in (300, 302, 307, 308, 399)],
    ("http_status", True): [http_reply(GOOD, status) for status in (408, 425, 429, 500, 503, 599)],
    ("http_status", False): [http_reply(GOOD, status) for status in (101, 201, 204, 400, 401, 403, 409, 422, 499)],
    ("response_headers", True): [
        http_reply(GOOD, headers=[JSON, ("content-type", "application/json")]),
        http_reply(GOOD, headers=[JSON, *[("Content-Length", len(GOOD))] * 2]),
    ],
    ("response_content_type", True): [
        http_reply(GOOD, headers=[]),
        *(
            http_reply(GOOD, headers=[("Content-Type", name)])
            for name in ("text/plain", "application/problem+json", "application/json; charset=utf-16")
        ),
    ],
    ("response_size", True): [
        http_reply(),
        http_reply(GOOD.ljust(16_385)),
        http_reply(GOOD.ljust(1_000_000), headers=[JSON]),
        *(http_reply(GOOD, headers=[JSON, ("Content-Length", n)]) for n in (len(GOOD) + 1, f"+{len(GOOD)}", "x", "")),
    ],
    ("response_json", True): [
        http_reply(body)
        for body in (
            b"\xef\xbb\xbf" + GOOD,
            GOOD.decode().encode("utf-16"),
            GOOD.replace(b"true", b'"\xff"'),
            GOOD[:-1],
            GOOD + b"{}",
            GOOD.replace(b"true", b'false,"verified":true'),
            *(GOOD.replace(b"true", number) for number in (b"NaN", b"-Infinity", b"1e999")),
            b"[" * 16_000,
        )
    ],
    ("response_binding", False): [
        http_reply(b"[]"),
        answering(reason="prose"),
        *(answering(verified=value) for value in (1, "true", None)),
        *(answering(**{name: "0" * 64}) for name in ANSWER),
        *(http_reply(canonical({k: v for k, v in ANSWER.items() if k != name})) for name in ANSWER),
    ],
}


@pytest.mark.parametrize("expected", FAILURES, ids=str)
def test_a_bad_reply_has_its_code_after_exactly_one_attempt(expected, adapter, server):
    client = adapter()
    for reply in FAILURES[expected]:
        server.reset()
        server.reply = lambda _, reply=reply: reply
        assert (failure(client), server.connections, len(server.received)) == (expected, 1, 1), reply[:200]


def test_a_good_reply_may_be_spelt_in_other_ways(adapter, server):
    for reply in (
        http_reply(json.dumps(ANSWER, indent=2).encode().ljust(16_384)),
        http_reply(GOOD, headers=[("content-type", "Application/JSON; Charset=UTF-8")]),
        http_reply(b"%x\r\n%b\r\n0\r\n\r\n" % (len(GOOD), GOOD), headers=[JSON, ("Transfer-Encoding", "chunked")]),
    ):
        server.reply = lambda _, reply=reply: reply
        assert adapter().verify(binding=BINDING, receipt=RECEIPT) is True


def test_the_timeout_ends_a_silent_reply_and_one_that_trickles(adapter, server):
    over, finished = threading.Event(), []

    def trickle(_):
        for byte in http_reply(GOOD):
            yield bytes([byte])
            time.sleep(0.03)
        finished.append(True)

    for server.reply in (lambda _: over.wait(30) and b""), trickle:
        assert failure(adapter(timeout=0.15)) == ("network", True)
    over.set()
    assert finished == []


def test_a_closed_port_is_a_network_failure(adapter):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert failure(adapter(url=f"https://127.0.0.1:{not_listening.getsockname()[1]}/v")) == ("network", True)


@pytest.mark.parametrize("listening", ["https"], indirect=True)
def test_nothing_is_sent_to_a_server_whose_authority_or_name_is_wrong(adapter, server):
    assert failure(adapter(transport=None)) == ("network", True)
    assert failure(adapter(url=server.url.replace("localhost", "127.0.0.1"))) == ("network", True)
    assert server.received == []


def test_a_transport_of_ones_own_is_called_once_and_its_result_is_checked(adapter):
    def through(result):
        calls = []
        post = lambda url, headers, body, *, timeout: calls.append((body, timeout)) or result  # noqa: E731
        return adapter(transport=SimpleNamespace(post=post)), calls

    for result in (200, (JSON,), GOOD), SimpleNamespace(status=200, headers=(JSON,), body=GOOD):
        client, calls = through(result)
        assert (client.verify(binding=BINDING, receipt=RECEIPT), calls) == (True, [(BODY, 30)])
    for result in None, (200, ()), ("200", (), GOOD), (True, (), GOOD), (99, (), b""), (200, (("a", 1),), GOOD):
        assert failure(through(result)[0]) == ("transport_invalid", True)
    assert failure(through((200, (JSON,), GOOD.decode()))[0]) == ("transport_invalid", True)
    assert failure(through((200, (JSON, ("Content-Length", "1")), GOOD))[0]) == ("response_size", True)


@pytest.fixture
def no_network(monkeypatch):
    """Nothing can be resolved or connected to, and an attempt fails the test even if it is caught."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    for name in "getaddrinfo", "gethostbyname", "create_connection", "socket":
        monkeypatch.setattr(socket, name, refuse)
    yield
    assert attempts == []


@pytest.mark.parametrize(
    "endpoint",
    [
        *(None, b"https://verifier.invalid/v", "", "/v", "verifier.invalid/v", "ftp://verifier.invalid/v"),
        *(f"http://{host}/v" for host in ("verifier.invalid", "localhost.invalid", "127.0.0.2", "127.1")),
        *(f"https://{host}/v" for host in ("", ":1", "[::1", "é.invalid", "a b.invalid", "localhost\\.invalid")),
        *(f"https://{user}@verifier.invalid/v" for user in ("", "user", "user:secret")),
        *(f"https://verifier.invalid:{port}/v" for port in (0, 65536, -1, "secret")),
        *(f"https://verifier.invalid{rest}" for rest in ("", "//v", "/a/../v", "/%2e/v", "/a\\v", "/" + "v" * 2024)),
        *(f"https://verifier.invalid/v{rest}" for rest in ("?", "?secret", "#", "#a", " ", "\n", "\t", "\0", "\x7f")),
    ],
    ids=lambda endpoint: repr(endpoint)[:50],
)
def test_a_bad_endpoint_is_refused_without_a_connection(endpoint, no_network):
    with pytest.raises(ValueError, match="The endpoint must") as raised:
        HTTPReceiptVerifierAdapter(endpoint, dict, allow_loopback_http=True)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:65535", "[::1]:1"])
def test_plain_http_to_loopback_must_be_allowed(host, no_network):
    HTTPReceiptVerifierAdapter(f"http://{host}/", dict, allow_loopback_http=True, timeout=300)
    with pytest.raises(ValueError, match="must be https"):
        HTTPReceiptVerifierAdapter(f"http://{host}/", dict)


def test_other_bad_settings_are_refused_at_construction(no_network):
    valid = {"endpoint": "https://verifier.invalid/v", "authentication_headers": dict, "transport": HTTPTransport()}
    for timeout in 0, -1, 300.1, True, "30", None, float("nan"):
        with pytest.raises(ValueError, match="timeout"):
            HTTPReceiptVerifierAdapter(**valid, timeout=timeout)
    for name in "authentication_headers", "transport", "allow_loopback_http", "profile":
        with pytest.raises(TypeError, match=name):
            HTTPReceiptVerifierAdapter(**valid | {name: 1})
