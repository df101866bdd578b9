"""The gate with someone else's verifier, over TLS; and what an outage or a change of keys does."""

import json
import threading
from itertools import pairwise

import pytest

from l10n_receipts.coordinator import backoff_seconds
from l10n_receipts.settings import ReceiptsSettings
from l10n_receipts.verifiers import Verifiers
from l10n_runtime.keyring import RECEIPTS
from tests.support.api import ok, refusal
from tests.support.bindings import commercial_binding, install_profile, plain_binding, request_for
from tests.support.gate import Gate, translated_project
from tests.support.servers import server_settings
from tests.support.stack import Stack, wait_for
from tests.support.verifier import Verifier, http_reply, verdict, write_certificate

ATTEMPTS, BACKOFF = 3, 0.05


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = install_profile(tmp_path_factory.mktemp("coordinator"))
    (folder / "headers.json").write_text('{"X-Key": "first"}')
    return folder


@pytest.fixture(scope="module")
def listening(folder):
    with Verifier(write_certificate(folder / "localhost.pem")) as server:
        yield server


@pytest.fixture(scope="module")
def stack(folder, listening):
    """Quality is judged outside, and the other purposes by our own verifier."""
    settings = {
        "QUALITY_URL": listening.url,
        "QUALITY_CA_FILE": listening.certificate,
        "QUALITY_HEADERS_FILE": folder / "headers.json",
        "PROFILE_DIR": folder,
        "MAX_ATTEMPTS": ATTEMPTS,
        "BACKOFF_SECONDS": BACKOFF,
        "TIMEOUT_SECONDS": 3,
    }
    environment = {f"L10N_RECEIPTS_{name}": str(value) for name, value in settings.items()}
    with server_settings() as servers, Stack(folder, servers | environment) as running:
        yield running


@pytest.fixture
def outside(listening):
    listening.reset()
    return listening


@pytest.fixture
def gate(api):
    return Gate(translated_project(api, de="Streng geheim"), "quality")


def outcome(gate, receipt, **options):
    ok(gate.submit([(gate.checks()[0], receipt)], **options), 202)
    check = gate.settled()[0]
    return check["state"], check["code"], check["attempts"]


def test_a_retryable_failure_is_tried_again_with_the_same_bytes(gate, outside, folder):
    failures = [b"", http_reply(status=503)]
    outside.reply = lambda body: failures.pop() if failures else verdict(True)(body)
    (folder / "headers.json").write_text('{"X-Key": "second"}')
    assert outcome(gate, "theirs") == ("verified", None, 3)
    body = request_for(gate.checks()[0]["binding"], "theirs")[0]
    assert [(request.body, request.headers["X-Key"]) for request in outside.received] == [(body, "second")] * 3
    first, second = (later.at - earlier.at for earlier, later in pairwise(outside.received))
    assert (first >= BACKOFF, second >= 2 * BACKOFF) == (True, True)
    ok(gate.release(), 201)


def test_attempts_end_at_the_limit_leave_only_a_code_and_begin_again_only_on_request(stack, gate, outside):
    outside.reply = lambda _: http_reply(b"Prose of a reviewer", 429)
    failed = ("failed", "quality.verifier.http_status", ATTEMPTS)
    assert (outcome(gate, "theirs"), outcome(gate, "theirs"), len(outside.received)) == (failed, failed, ATTEMPTS)
    assert gate.lacking() == [("de", "quality", "failed", 1)]
    with stack.database() as database:
        rows = database.execute("SELECT v::text, sealed_binding FROM receipts.verifications v").fetchall()
    kept = json.dumps([rows, gate.api.events()]) + stack.all_logs()
    assert [word for word in ("Prose", "geheim", "X-Key") if word in kept] == []

    outside.reply = lambda _: http_reply(status=307)
    assert outcome(gate, "another") == ("failed", "quality.verifier.redirect", 1)
    outside.reply = verdict(True)
    assert outcome(gate, "another", retry=True) == ("verified", None, 1)


def test_a_negative_verdict_blocks_that_content_for_good(api, gate, outside):
    outside.reply, rejected = verdict(False), ("rejected", "quality.receipt.rejected", 1)
    assert outcome(gate, "theirs") == rejected
    outside.reply = verdict(True)
    assert (outcome(gate, "another", retry=True), len(outside.received)) == (rejected, 1)
    assert gate.lacking("content_rejected") == [("de", "quality", "rejected", 1)]
    assert len(api.events("receipt_rejected")) == 1

    gate.set("independent_model")
    gate.satisfy()
    assert gate.lacking("content_rejected") == [("de", "independent_model", "rejected", 1)]
    api.approve(gate.project.key_id, "de", "Anders")
    gate.satisfy()
    ok(gate.release(), 201)
    api.approve(gate.project.key_id, "de", "Streng geheim")
    assert gate.lacking("content_rejected") == [("de", "independent_model", "rejected", 1)]


def test_our_receipt_for_another_binding_never_reaches_the_outside_verifier(api, outside):
    gate = Gate(translated_project(api, de="Hallo", fr="Salut"), "quality")
    german, french = gate.checks()
    ours = gate.issue(german)
    for wrong in ours, ours[:-1], ours.replace(german["binding_sha256"], french["binding_sha256"]):
        assert refusal(gate.submit([(french, wrong)])) == (422, "receipt_mismatch")
    assert outside.connections == 0


def test_a_killed_service_loses_no_receipt_exceeds_no_limit_and_opens_no_gate(stack, api, outside):
    """It dies with three receipts: one between attempts, one during its first, and one during its last."""
    gate, ungated = Gate(translated_project(api, de="Hallo", fr="Salut", it="Ciao"), "quality"), api.new_project()
    checks, is_dead = gate.checks(), threading.Event()

    def count(receipt):
        return sum(json.loads(request.body)["receipt"] == receipt for request in outside.received)

    def reply(body):
        receipt = json.loads(body)["receipt"]
        if not is_dead.is_set() and count(receipt) == {"first": 1, "last": ATTEMPTS}.get(receipt):
            is_dead.wait(30)
            return b""
        return verdict(True)(body) if receipt == "first" else http_reply(status=503)

    outside.reply = reply
    ok(gate.submit([(checks[2], "last")]), 202)
    wait_for(lambda: count("last") == ATTEMPTS)
    ok(gate.submit([(checks[0], "between"), (checks[1], "first")]), 202)
    assert refusal(gate.submit([(checks[1], "impatient")])) == (409, "verification_pending")
    wait_for(lambda: count("between") and count("first"))
    with stack.killed("receipts"):
        is_dead.set()
        ok(api.post(f"{ungated.url}/releases"), 201)
        assert refusal(gate.release()) == (503, "service_unavailable")
        body, headers = request_for(plain_binding(), "any")
        assert refusal(api.post("/v1/receipts/verify", content=body, headers=headers)) == (503, "service_unavailable")
    wait_for(lambda: api.get(f"{gate.url}/status").is_success)
    between, first, last = gate.settled()
    assert (between["state"], between["attempts"], count("between") <= ATTEMPTS) == ("failed", ATTEMPTS, True)
    assert (first["state"], first["attempts"], count("first")) == ("verified", 2, 2)
    assert (last["code"], last["attempts"], count("last")) == ("quality.verifier.interrupted", ATTEMPTS, ATTEMPTS)


def test_a_receipt_outlives_its_private_key_and_a_missing_public_key_is_an_outage(stack, api, project):
    def issue():
        return ok(api.post(f"{project.url}/receipts", json={"binding": plain_binding()}), 201)

    def ask(issued):
        body, headers = request_for(plain_binding(), issued["receipt"])
        return api.post("/v1/receipts/verify", content=body, headers=headers)

    old = issue()
    assert stack.admin("keys", "rotate-signing").returncode == 0
    stack.operator.keyring.remove(RECEIPTS, old["key_id"], keep_public=True)
    new = issue()
    assert (new["key_id"] > old["key_id"], ok(ask(old))["verified"], ok(ask(new))["verified"]) == (True, True, True)
    (stack.folder.secrets / "public" / RECEIPTS / old["key_id"]).unlink()
    assert refusal(ask(old)) == (503, "service_unavailable")


def test_with_a_profile_installed_only_its_digests_are_signed(api, project):
    binding = commercial_binding(resolved=False)
    ok(api.post(f"{project.url}/receipts", json={"binding": binding}), 201)
    binding["commercial_review_resolution_contract_sha256"] = "0" * 64
    assert refusal(api.post(f"{project.url}/receipts", json={"binding": binding})) == (422, "binding_invalid")


def test_the_pause_doubles_up_to_its_limit():
    settings = ReceiptsSettings(backoff_seconds=4, max_backoff_seconds=30)
    for attempt, (least, most) in {1: (4, 5), 2: (8, 10), 3: (16, 20), 4: (30, 30), 10_000: (30, 30)}.items():
        assert least <= backoff_seconds(settings, attempt) <= most


@pytest.mark.parametrize(
    "given",
    [
        {"URL": "https://verifier.invalid/v"},
        {"HEADERS_FILE": None},
        {"URL": "http://verifier.invalid/v", "HEADERS_FILE": None},
    ],
)
def test_a_verifier_that_is_badly_configured_stops_the_service(given, folder, monkeypatch):
    for name, value in given.items():
        monkeypatch.setenv(f"L10N_RECEIPTS_QUALIFIED_HUMAN_{name}", value or str(folder / "headers.json"))
    with pytest.raises(SystemExit, match="L10N_RECEIPTS_QUALIFIED_HUMAN_"):
        Verifiers(None, None, 30)
