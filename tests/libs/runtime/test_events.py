"""Events through outages, on a stack of their own. The audit log is the consumer, as it shows what arrived."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from itertools import cycle

import pytest

from l10n_admin.stack.ports import free_ports
from l10n_audit.sealing import store_arrivals
from l10n_proto.audit.v1.log_pb2 import ListEventsRequest, ListEventsResponse, ListSigningKeysRequest
from l10n_proto.audit.v1.log_pb2 import ListSigningKeysResponse as Keys
from l10n_proto.runtime.v1.events_pb2 import AuditBatch, AuditEntry, Event
from l10n_runtime.caller import Caller, sign_token
from l10n_runtime.database import Database
from l10n_runtime.errors import UnavailableError
from l10n_runtime.events import inbox
from l10n_runtime.events.bus import Bus
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.rpc_client import Peers
from l10n_runtime.settings import SERVICES
from tests.support.api import ok, refusal
from tests.support.audit_log import AuditLog, producer
from tests.support.stack import Stack, wait_for

PRODUCERS = [name for name in SERVICES if name != "audit"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("outages")) as running:
        yield running


@pytest.fixture
def log(stack, api):
    return AuditLog(stack, api)


@contextmanager
def second_replica(stack, tenant_id, **settings):
    """Another audit service on the same database, stream and anchors. Gives a client of it."""
    address = f"127.0.0.1:{free_ports(1)[0]}"
    nats = re.findall(r"client connections on (\S+)", stack.folder.log_file("nats").read_text())[-1]
    environment = {
        "L10N_LISTEN": address,
        "L10N_ADDRESSES": json.dumps({}),
        "L10N_SECRETS_DIR": str(stack.folder.secrets),
        "L10N_DATABASE_URL": stack.database_url("audit"),
        "L10N_NATS_URL": f"nats://l10n:{stack.folder.password('nats')}@{nats}",
        "L10N_AUDIT_ANCHORS_DIR": str(stack.folder.anchors),
    }
    command = [sys.executable, "-m", "l10n_audit"]
    with (
        subprocess.Popen(command, env=stack.environment | environment | settings, stderr=subprocess.DEVNULL) as replica,
        closing(Peers({"audit": address})) as peers,
    ):
        client = peers.with_token(sign_token(stack.operator.keyring, Caller.operator(tenant_id)))
        try:
            wait_for(lambda: answers(lambda: client.ask(ListSigningKeysRequest(), Keys)))
            yield client
        finally:
            replica.terminate()


def answers(ask):
    try:
        return ask() is not None
    except UnavailableError:
        return False


def write_in_turn(log, count):
    """Rounds of requests to two services and a commit in the next producer. Returns the targets, in order."""
    targets = []
    with ExitStack() as open_calls:
        calls = cycle([open_calls.enter_context(producer(log.stack, log.tenant_id, name)) for name in PRODUCERS])
        for _ in range(count):
            targets.append(ok(log.api.post("/v1/service-accounts", json={"label": uuid.uuid4().hex}), 201)["id"])
            targets.append(log.api.new_workspace())
            targets.append(str(uuid.uuid4()))
            with next(calls).transaction() as tx:
                tx.audit("test", "thing", targets[-1])
    return targets


def outbox_rows(log):
    return sum(log.sql(f"SELECT count(*) FROM {name}.outbox WHERE {{mine}}")[0][0] for name in PRODUCERS)


def assert_logged_once_in_order(log, *runs):
    wait_for(lambda: log.api.get("/v1/audit/events").is_success)
    targets = [event["target_id"] for event in log.api.events()]
    assert [[target for target in targets if target in run] for run in runs] == list(runs)
    assert (log.breaks(), outbox_rows(log)) == ([], 0)


def assert_reads_are_refused(log):
    response = log.api.get("/v1/audit/events")
    assert (refusal(response), response.headers["retry-after"]) == ((503, "service_unavailable"), "1")


def test_without_nats_writes_go_on_and_reads_wait_for_it(stack, log):
    before = write_in_turn(log, 3)
    with stack.killed("nats"):
        during = write_in_turn(log, 10)
        assert_reads_are_refused(log)
    assert_logged_once_in_order(log, before + during + write_in_turn(log, 3))


def test_events_that_only_a_deleted_stream_had_are_sent_again(stack, log):
    with stack.killed("audit"):
        targets = write_in_turn(log, 10)
        assert_reads_are_refused(log)
        for name in PRODUCERS:
            unsent = f"SELECT 1 FROM {name}.outbox WHERE {{mine}} AND attempts = 0"
            wait_for(lambda unsent=unsent: not log.sql(unsent))
        os.kill(stack.children()["nats"], signal.SIGKILL)
        shutil.rmtree(stack.folder.path / "nats")
    assert_logged_once_in_order(log, targets + write_in_turn(log, 3))


def test_killing_the_consumer_in_mid_work_loses_and_repeats_nothing(stack, log):
    start = len(log.api.events())
    log.record(30_000)
    wait_for(lambda: log.sql("SELECT 1 FROM audit.arrivals WHERE {mine} LIMIT 1"))
    with stack.killed("audit"):
        targets = write_in_turn(log, 5)
    wait_for(lambda: log.api.get("/v1/audit/events").is_success)
    stored = log.sql("SELECT (payload->>'number')::int, target_id FROM audit.events WHERE {mine} ORDER BY seq")[start:]
    assert stored == [(number, "one") for number in range(30_000)] + [(None, target) for target in targets]
    assert (log.breaks(), outbox_rows(log)) == ([], 0)


def test_an_event_whose_confirmation_was_lost_is_not_applied_twice(stack, log):
    target = str(uuid.uuid4())
    with stack.killed("identity"):
        log.record(1, target_id=target)
        [row] = log.sql("SELECT tenant_id, id, topic, payload FROM identity.outbox ORDER BY position DESC LIMIT 1")
    assert_logged_once_in_order(log, [target])
    log.sql("INSERT INTO identity.outbox (tenant_id, id, topic, payload) VALUES (%s, %s, %s, %s)", row)
    assert_logged_once_in_order(log, [target])


def test_two_replicas_keep_one_chain_in_the_order_of_cause_and_effect(stack, log):
    with second_replica(stack, log.tenant_id) as replica, ThreadPoolExecutor() as threads:
        writers = [threads.submit(write_in_turn, log, 40) for _ in range(3)]

        def read_meanwhile(read):
            while not all(writer.done() for writer in writers):
                read()

        def verify():
            assert log.breaks() == []

        reads = verify, lambda: replica.ask(ListEventsRequest(limit=1), ListEventsResponse)
        list(threads.map(read_meanwhile, reads))
        assert_logged_once_in_order(log, *(writer.result() for writer in writers))


def test_what_has_arrived_is_sealed_in_the_end_though_a_producer_stays_down(stack, log):
    batch = AuditBatch(occurred_at=datetime.now(UTC), entries=[AuditEntry(action="waited", payload=b"{}")])
    with stack.killed("identity"):
        with producer(stack, log.tenant_id, "audit") as call, call.transaction() as tx:
            store_arrivals(tx, [Event(payload=batch.SerializeToString())])
        sealed = "SELECT 1 FROM audit.events WHERE {mine} AND action = 'waited'"
        with pytest.raises(UnavailableError):
            stack.operator.client(log.tenant_id).ask(ListEventsRequest(limit=1), ListEventsResponse)
        assert not log.sql(sealed)
        with second_replica(stack, log.tenant_id, L10N_AUDIT_PATIENCE_SECONDS="1"):
            wait_for(lambda: log.sql(sealed))


def test_a_read_leaves_alone_the_backlog_of_a_topic_whose_consumer_is_down(stack, log):
    log.sql(
        "INSERT INTO identity.outbox (tenant_id, topic, payload, due_at) "
        "SELECT %s, 'unread', '', 'infinity' FROM generate_series(1, 1000)",
        [log.tenant_id],
    )
    log.record(1)
    wait_for(lambda: log.api.get("/v1/audit/events").is_success)
    assert len(log.api.events("test")) == 1
    assert log.sql("SELECT DISTINCT topic, attempts FROM identity.outbox WHERE {mine}") == [("unread", 0)]


def test_an_event_that_cannot_be_applied_is_set_aside_holds_up_nothing_and_goes_through_once_mended(stack, log):
    log.sql("INSERT INTO identity.outbox (tenant_id, topic, payload) VALUES (%s, 'audit', 'x')", [log.tenant_id])
    assert_logged_once_in_order(log, write_in_turn(log, 2))
    assert log.sql("SELECT topic, payload FROM audit.parked_events WHERE {mine}") == [("audit", b"x")]

    batch = AuditBatch(occurred_at=datetime.now(UTC), entries=[AuditEntry(action="mended", payload=b"{}")])
    with closing(Database(stack.database_url("audit"), 1)) as database:
        Consumer("audit", store_arrivals).retry_parked(database)
        log.sql("UPDATE audit.parked_events SET payload = %s WHERE {mine}", [batch.SerializeToString()])
        for _ in range(2):
            Consumer("audit", store_arrivals).retry_parked(database)
    assert (len(log.api.events("mended")), log.sql("SELECT 1 FROM audit.parked_events WHERE {mine}")) == (1, [])


def test_pruning_forgets_old_events_except_one_that_its_producer_still_holds(stack, log):
    target = str(uuid.uuid4())
    with stack.killed("identity"):
        log.record(1, target_id=target)
        [row] = log.sql("SELECT tenant_id, id, topic, payload FROM identity.outbox ORDER BY position DESC LIMIT 1")
    assert_logged_once_in_order(log, [target], write_in_turn(log, 1))
    log.sql("UPDATE audit.inbox SET received_at = now() - interval '8 days' WHERE {mine}")
    log.sql("INSERT INTO identity.outbox (tenant_id, id, topic, payload, due_at) VALUES (%s,%s,%s,%s,'infinity')", row)

    async def prune():
        bus = Bus(stack.nats_url(), "l10n")
        await bus.client.connect(stack.nats_url())
        with closing(Database(stack.database_url("audit"), 1)) as database:
            await asyncio.to_thread(inbox.prune, database, bus)
        await bus.client.close()

    asyncio.run(prune())
    assert log.sql("SELECT event_id FROM audit.inbox WHERE {mine}") == [(row[1],)]
    assert_logged_once_in_order(log, [target])


def test_a_stream_that_its_operator_has_changed_is_used_as_it_is(stack):
    async def change_and_ensure():
        bus = Bus(stack.nats_url(), "changed")
        await bus.client.connect(stack.nats_url())
        await bus.ensure_stream()
        await bus.jetstream.update_stream((await bus.jetstream.stream_info("changed")).config.evolve(max_age=900))
        await bus.ensure_stream()
        found = await bus.jetstream.stream_info("changed")
        await bus.client.close()
        return found.config.max_age

    assert asyncio.run(change_and_ensure()) == 900


def test_a_frozen_nats_is_given_up_without_waiting_for_a_flush(stack, log):
    log.api.events()
    os.kill(stack.children()["nats"], signal.SIGSTOP)
    try:
        targets = write_in_turn(log, 1)
        assert_reads_are_refused(log)
    finally:
        os.kill(stack.children()["nats"], signal.SIGCONT)
    assert_logged_once_in_order(log, targets)


def test_routes_that_need_a_dead_dependency_are_refused_and_the_others_go_on(stack, log):
    project = log.api.new_project()
    project.add_file({"a": "A"})
    with stack.killed("catalog"):
        assert refusal(log.api.get(project.url)) == (503, "service_unavailable")
        ok(log.api.translate(project.key_ids()["a"], "de", "B"))
    with stack.killed("postgres"):
        wait_for(lambda: log.api.get(project.url).status_code == 503)
        assert_reads_are_refused(log)
        ok(log.api.get("/healthz"))
    assert log.api.translation(project.key_ids()["a"], "de")["text"] == "B"
