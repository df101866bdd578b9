"""Approval requests that go to Futex, on a stack of their own that is set up for it."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from pydantic import ValidationError

from l10n_admin.stack.ports import free_ports
from l10n_workflow.approvals.deciders import DeciderUnavailableError
from l10n_workflow.approvals.futex import Futex
from l10n_workflow.approvals.settings import FutexSettings
from tests.support.api import ok, refusal
from tests.support.approvals import Drafts, cancel, decide, licences, outcomes, read_request, send_sample, set_stored
from tests.support.futex import POLICY_ID, FakeFutex, send_webhook
from tests.support.servers import server_settings
from tests.support.stack import Stack, wait_for

BY_ADA = {"justifications": [{"text": "Reads well", "actor_id": "ada@example.com"}]}
KEY = {"Idempotency-Key": "once"}


@pytest.fixture(scope="module")
def fake():
    with FakeFutex() as running:
        yield running


@pytest.fixture(scope="module")
def stack(tmp_path_factory, fake):
    """It polls only when a test makes a request due."""
    settings = fake.settings | {"FUTEX_POLL_SECONDS": "3600"}
    with server_settings() as servers, Stack(tmp_path_factory.mktemp("futex"), servers | settings) as running:
        yield running
        assert [
            line for line in running.logs("workflow") if "approval" in line["event"] or "rpc_failed" in line["event"]
        ] == []


@pytest.fixture
def futex(fake):
    yield fake
    fake.answering.set()
    fake.recover()


@pytest.fixture
def file(project):
    return Drafts(project, ["a", "b"], {"a": "Grüß dich {name}", "b": "Hallo {name}"})


def asked(file):
    request = ok(file.ask(), 201)
    return request["id"], request["futex_decision_id"]


def make_due(stack, request_id, more=""):
    set_stored(stack, "approval_requests", request_id, f"check_at = now(){more}")


def await_status(api, request_id, status):
    wait_for(lambda: read_request(api, request_id)["status"] == status)


def result(response):
    return ok(response, 200)["result"]


@contextmanager
def held_submission(futex, file):
    """The id of a request that Futex has received and not yet answered, and the call that waits."""
    futex.answering.clear()
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(file.ask, KEY)
        [request] = wait_for(lambda: file.api.pages(f"{file.project.url}/approval-requests", "approval_requests"))
        wait_for(lambda: futex.submissions(request["id"]))
        yield request["id"], reply
        futex.answering.set()


def test_a_request_becomes_one_decision_that_only_futex_can_make(api, project, futex, file):
    request = ok(file.ask(KEY, review_url="https://example.com/r"), 201)
    assert ok(file.ask(KEY, review_url="https://example.com/r"), 201) == request

    [body] = futex.submissions(request["id"])
    action = {"project": project.id, "file": file.id, "locale": "de", "revision": request["file_revision"], "count": 2}
    assert json.loads(body) == {
        "policy_id": POLICY_ID,
        "idempotency_key": request["id"],
        "expires_in_hours": 168,
        "proposed_action": action,
        "context": json.loads(request["context"]),
    }
    assert request["context"].encode() in body
    assert (request["status"], request["channel"]) == ("pending", "futex")
    assert request["futex_context_hash"] == futex.decisions[request["futex_decision_id"]]["context_hash"]
    assert [event["action"] for event in api.events()[-2:]] == [
        "approval_request.created",
        "approval_request.submitted",
    ]
    assert refusal(decide(api, request["id"])) == (409, "decided_elsewhere")
    assert api.pages("/v1/approval-requests", "approval_requests") == []


def test_a_webhook_settles_once_in_the_services_name(stack, api, futex, file):
    request_id, decision_id = asked(file)
    file.edit("b", "Moin {name}")
    futex.decide(decision_id, "approved", outcome=BY_ADA)
    before = len(api.events())
    assert [result(send_webhook(stack, decision_id, event_id=event)) for event in "aab"] == [
        *("settled", "duplicate", "duplicate")
    ]

    request = read_request(api, request_id)
    assert (request["status"], request["decided_by"], request["reason"]) == (
        "approved",
        "ada@example.com",
        "Reads well",
    )
    assert (outcomes(request), file.states()) == ({"a": "approved", "b": "text"}, {"a": "approved", "b": "draft"})
    shown = api.translation(file.keys["a"], "de")
    assert (shown["approval_ref"], shown["approved_by_label"]) == (decision_id, "futex:ada@example.com")
    assert shown["updated_by"] is None
    events = api.events()[before:]
    assert [(e["action"], e["actor_kind"], e["actor_id"], e["payload"]["futex_decision_id"]) for e in events] == [
        (action, "service", "workflow", decision_id) for action in ("translation_state", "approval_request.settled")
    ]
    assert not any(text in json.dumps(events) + stack.all_logs() for text in ("ada@", "Reads well"))


@pytest.mark.parametrize(
    ("status", "more", "reason", "state"),
    [
        ("rejected", {"outcome": {"reasons": [{"code": "OTHER", "text": "Too\0 stiff"}]}}, "Too stiff", "draft"),
        ("changes_requested", {"outcome": None, "feedback_for_agent": {"message": "Shorter"}}, "Shorter", "draft"),
        ("timed_out", {"feedback_for_agent": None}, None, "reviewed"),
        ("cancelled", {}, None, "reviewed"),
    ],
)
def test_what_futex_says_counts_and_not_what_the_webhook_says(stack, api, futex, file, status, more, reason, state):
    file.move("a", "review")
    request_id, decision_id = asked(file)
    futex.decide(decision_id, status, **more)
    assert result(send_webhook(stack, decision_id)) == "settled"
    request = read_request(api, request_id)
    assert (request["status"], request["reason"], file.states()["a"]) == (status, reason, state)


def test_an_unknown_status_leaves_the_request_open_and_a_repeated_event_is_not_read_again(stack, api, futex, file):
    request_id, decision_id = asked(file)
    futex.decide(decision_id, "escalated")
    assert [result(send_webhook(stack, decision_id, event_id=event)) for event in "aba"] == [
        *("still_open", "still_open", "duplicate")
    ]
    assert (futex.reads(decision_id), read_request(api, request_id)["status"]) == (2, "pending")


def test_a_webhook_that_is_forged_stale_or_not_ours_changes_nothing(stack, api, futex, file):
    request_id, decision_id = asked(file)
    futex.decide(decision_id, "approved")
    now = int(time.time())
    for options, expected in [
        ({"secret": "another"}, (401, "signature_invalid")),
        ({"headers": {"X-HITL-Signature": ""}}, (401, "signature_invalid")),
        ({"headers": {"X-HITL-Signature": "sha256=é".encode()}}, (401, "signature_invalid")),
        ({"headers": {"X-HITL-Timestamp": str(now - 100)}}, (401, "signature_invalid")),
        ({"timestamp": "yesterday"}, (401, "timestamp_invalid")),
        ({"timestamp": ""}, (401, "timestamp_invalid")),
        ({"timestamp": now - 301}, (401, "timestamp_stale")),
        ({"timestamp": now + 360}, (401, "timestamp_stale")),
        ({"body": b" " * (1 << 20) + b"{}"}, (413, "payload_too_large")),
    ]:
        assert refusal(send_webhook(stack, decision_id, event_id="a", **options)) == expected
    for body in b'{"decision_id": "dec_0"}', b'{"decision_id": "../x\\u0000"}', b"[]", b"\xff":
        assert result(send_webhook(stack, None, body=body)) == "not_ours"
    assert (futex.reads(decision_id), read_request(api, request_id)["status"]) == (0, "pending")
    assert result(send_webhook(stack, decision_id, event_id="a", timestamp=now - 240)) == "settled"


FAULTS = [(500, {}), (403, {}), (302, {}), (200, "not an object"), (200, {"decision_id": "../x"}), "hang up"]


def test_an_event_whose_decision_cannot_be_read_is_not_recorded(stack, futex, file):
    _, decision_id = asked(file)
    futex.decide(decision_id, "approved")
    for futex.fault in FAULTS:
        assert refusal(send_webhook(stack, decision_id, event_id="a")) == (503, "retry")
    assert file.states() == {"a": "draft", "b": "draft"}
    futex.recover()
    assert result(send_webhook(stack, decision_id, event_id="a")) == "settled"


def test_a_request_that_futex_does_not_take_fails_and_its_key_can_be_used_again(api, project, futex, file):
    for futex.fault in FAULTS:
        response = file.ask(KEY)
        assert (refusal(response), response.headers["retry-after"]) == ((503, "futex_unavailable"), "30")
    assert refusal(send_sample(project)) == (503, "futex_unavailable")
    futex.recover()
    ok(file.ask(KEY), 201)

    found = api.pages(f"{project.url}/approval-requests", "approval_requests")
    assert [request["status"] for request in found] == ["failed"] * (len(FAULTS) + 1) + ["pending"]
    assert len(api.events("approval_request.failed")) == len(FAULTS) + 1
    assert ([licence["state"] for licence in licences(project)], set(file.states().values())) == (
        ["refused"],
        {"draft"},
    )


def test_polling_finds_a_decision_that_sent_no_webhook(stack, api, futex, file):
    request_id, decision_id = asked(file)
    futex.decide(decision_id, "cancelled")
    make_due(stack, request_id)
    await_status(api, request_id, "cancelled")
    ok(file.ask(), 201)


def test_an_expired_request_is_read_a_last_time_and_times_out_even_if_futex_is_down(stack, api, futex, file):
    request_id, decision_id = asked(file)
    futex.decide(decision_id, "rejected")
    make_due(stack, request_id, ", expires_at = now()")
    await_status(api, request_id, "rejected")

    request_id, decision_id = asked(file)
    futex.fault = "hang up"
    make_due(stack, request_id, ", expires_at = now()")
    await_status(api, request_id, "timed_out")
    futex.recover()
    futex.decide(decision_id, "approved")
    assert result(send_webhook(stack, decision_id)) == "duplicate"
    assert set(file.states().values()) == {"draft"}


def test_a_cancelled_request_is_withdrawn_from_futex(api, futex, file):
    request_id, decision_id = asked(file)
    ok(cancel(api, request_id))
    wait_for(lambda: futex.decisions[decision_id]["status"] == "cancelled")


def test_nothing_is_locked_while_futex_is_slow_and_a_cancellation_meanwhile_holds(api, project, futex, file):
    with held_submission(futex, file) as (request_id, reply):
        file.edit("a", "Moin {name}")
        project.add_file(file.source | {"c": "New"})
        assert read_request(api, request_id)["status"] == "submitting"
        assert refusal(file.ask(KEY)) == (409, "idempotency_in_progress")
        assert refusal(file.ask()) == (409, "approval_pending")
        ok(cancel(api, request_id))
    request = ok(reply.result(), 201)
    assert request["status"] == "cancelled"
    wait_for(lambda: futex.decisions[request["futex_decision_id"]]["status"] == "cancelled")


def test_a_licence_is_decided_in_futex_and_policy_events_cite_the_decision(stack, api, project, futex, file):
    file.classify("prose")
    licence = ok(send_sample(project, KEY), 201)
    assert ok(send_sample(project, KEY), 201) == licence
    futex.decide(licence["futex_decision_id"], "approved", outcome=BY_ADA)
    ok(send_webhook(stack, licence["futex_decision_id"]))

    assert [(found["state"], found["decided_by"]) for found in licences(project)] == [("active", "ada@example.com")]
    assert ok(file.by_policy())["approved"] == 2
    cited = [event["payload"]["futex_decision_id"] for event in api.events("translation_state")]
    assert cited == [licence["futex_decision_id"]] * 2


@contextmanager
def another_replica(stack):
    """A second workflow service, with the settings of the first."""
    environment = stack.environment | {
        "L10N_SECRETS_DIR": str(stack.folder.secrets),
        "L10N_ADDRESSES": stack.folder.addresses_file.read_text(),
        "L10N_LISTEN": f"127.0.0.1:{free_ports(1)[0]}",
        "L10N_DATABASE_URL": stack.database_url("workflow"),
        "L10N_NATS_URL": stack.nats_url(),
    }
    with stack.folder.log_file("replica").open("w") as log:
        replica = subprocess.Popen([sys.executable, "-m", "l10n_workflow"], env=environment, stderr=log)
    try:
        wait_for(lambda: any(line["event"] == "started" for line in stack.logs("replica")), 90)
        yield
    finally:
        replica.terminate()
        replica.wait(30)


def test_two_replicas_share_the_polling_and_settle_each_request_once(stack, api, project, futex):
    requests = [asked(Drafts(project, ["a"], path=f"{number}.json")) for number in range(4)]
    with another_replica(stack), ThreadPoolExecutor(4) as pool:
        futex.answering.clear()
        for request_id, decision_id in requests:
            futex.decide(decision_id, "approved")
            make_due(stack, request_id)
        # Each replica is now held in the middle of a poll, and webhooks join the race.
        wait_for(lambda: sorted(futex.reads(decision_id) for _, decision_id in requests) == [0, 0, 1, 1])
        webhooks = [pool.submit(send_webhook, stack, decision_id) for _, decision_id in requests]
        wait_for(lambda: all(futex.reads(decision_id) for _, decision_id in requests))
        futex.answering.set()
        assert [webhook.result().status_code for webhook in webhooks] == [200] * 4
    assert (len(api.events("translation_state")), len(api.events("approval_request.settled"))) == (4, 4)


def test_a_crash_between_recording_and_submitting_ends_in_one_decision(stack, api, futex, file):
    with held_submission(futex, file) as (request_id, reply):
        os.kill(stack.children()["workflow"], signal.SIGKILL)
        assert refusal(reply.result()) == (503, "service_unavailable")
    wait_for(stack.is_ready, 90)
    assert refusal(file.ask(KEY)) == (409, "idempotency_in_progress")

    make_due(stack, request_id)
    await_status(api, request_id, "pending")
    request = ok(file.ask(KEY), 201)
    first, second = futex.submissions(request_id)
    assert (request["id"], request["status"], first) == (request_id, "pending", second)
    assert futex.decisions[request["futex_decision_id"]]["idempotency_key"] == request_id
    assert len(api.events("approval_request.submitted")) == 1


def test_half_a_configuration_chooses_futex_and_cannot_use_it():
    settings = FutexSettings(url="", api_key="", policy_id="pol_1")
    assert settings.is_chosen
    with pytest.raises(DeciderUnavailableError, match="unconfigured"):
        Futex(settings).read("dec_1")


def test_the_key_is_never_sent_in_the_clear():
    with pytest.raises(ValidationError, match="https"):
        FutexSettings(url="http://futex.example.com")
