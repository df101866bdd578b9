import uuid
from itertools import pairwise

import psycopg
import pytest

from l10n_proto.audit.v1.imports_pb2 import ResolveImportRequest, ResolveImportResponse
from l10n_proto.audit.v1.log_pb2 import ListEventsRequest, ListEventsResponse
from l10n_runtime.caller import Caller, CallerKind, sign_token
from l10n_runtime.errors import ForbiddenError, NotFoundError
from l10n_runtime.permissions import Grant
from tests.support.api import ok, refusal
from tests.support.audit_log import AuditLog, producer
from tests.support.stack import wait_for


def ask(stack, caller, request, response_type):
    return stack.operator.peers.with_token(sign_token(stack.operator.keyring, caller)).ask(request, response_type)


def test_a_new_tenant_reads_its_own_creation_at_once_as_a_whole_chain(api):
    events = api.events()
    assert (events[0]["action"], events[0]["target_id"]) == ("tenant.create", api.tenant_id)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert all(later["prev_hash"] == earlier["hash"] for earlier, later in pairwise(events))
    verdict = ok(api.get("/v1/audit/verify"))
    assert (verdict["events"], verdict["head_seq"], verdict["breaks"]) == (len(events), len(events), [])


def test_events_are_sealed_and_anchored_though_nobody_reads_them(stack, api):
    log = AuditLog(stack, api)
    wait_for(log.anchor_files)
    verdict = wait_for(lambda: (found := log.verify())["checkpoints_verified"] and found)
    assert (verdict["anchors_verified"], verdict["residual_tail"], verdict["breaks"]) == (1, 0, [])


def test_pages_follow_one_another_until_the_head(log):
    def page(**parameters):
        body = ok(log.api.get("/v1/audit/events", params=parameters))
        return [event["seq"] for event in body["events"]], body["next_after_seq"]

    assert page(limit=2) == page(limit=2, after_seq=-5) == ([1, 2], 2)
    assert page(limit=2, after_seq=28) == ([29, 30], None)
    assert page(after_seq=2**63 - 1) == ([], None)


@pytest.mark.parametrize(
    "path",
    [
        "events?limit=501",
        f"events?after_seq={2**63}",
        "export",
        "export?format=csv",
        "export?format=cef&from_seq=3&to_seq=2",
        "verify?to_seq=x",
    ],
)
def test_a_bad_parameter_is_refused(api, path):
    assert refusal(api.get(f"/v1/audit/{path}")) == (400, "invalid_parameter")


def test_a_long_transaction_keeps_its_order_and_one_rolled_back_leaves_nothing(stack, api):
    def write_and_fail():
        with producer(stack, api.tenant_id) as call, call.transaction() as tx:
            tx.audit("test", "thing", "undone", number=-1)
            tx.write_outbox()
            tx.execute("SELECT 1 / 0")

    with pytest.raises(psycopg.errors.DivisionByZero):
        write_and_fail()
    log = AuditLog(stack, api)
    log.record(5000, padding="x" * 300)
    events = api.events("test")
    assert [event["payload"]["number"] for event in events] == list(range(5000))
    assert len({event["event_id"] for event in events}) == 5000
    assert log.breaks() == []


def test_text_that_postgresql_cannot_hold_does_not_block_the_log(stack, api):
    log = AuditLog(stack, api)
    log.record(1, target_id="a\0b", note='\0"\\\n\U0001f600')
    [event] = api.events("test")
    assert (event["target_id"], event["payload"]) == ("a\ufffdb", {"note": '\0"\\\n\U0001f600', "number": 0})
    assert log.breaks() == []


def test_reading_takes_the_auditors_permission(stack, api):
    def read_as(template):
        caller = Caller(CallerKind.MEMBER, api.tenant_id, str(uuid.uuid4()), (Grant(template),))
        return ask(stack, caller, ListEventsRequest(limit=1), ListEventsResponse)

    assert read_as("org_auditor").events[0].target_id == api.tenant_id
    with pytest.raises(ForbiddenError):
        read_as("ws_admin")


@pytest.mark.parametrize(
    "statement",
    ["UPDATE events SET action = ''", "DELETE FROM events", "TRUNCATE events", "DELETE FROM checkpoints"],
)
def test_the_services_role_cannot_change_the_past(stack, statement):
    with stack.database("audit") as connection, pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute(statement)


def test_a_seq_resolves_to_a_version_only_for_an_import_of_that_file(stack, api):
    def resolve(file_id, seq, tenant_id=api.tenant_id):
        request = ResolveImportRequest(file_id=file_id, seq=seq)
        return ask(stack, Caller.service("gateway", tenant_id), request, ResolveImportResponse).version

    log, file_id, seq = AuditLog(stack, api), str(uuid.uuid4()), len(api.events()) + 1
    log.record(1, "import", "file", file_id, version=7)
    log.record(1, "export", "file", file_id, version=7)
    assert resolve(file_id, seq) == 7
    for wrong in (file_id, seq + 1), (file_id, seq + 2), (str(uuid.uuid4()), seq), (file_id, seq, str(uuid.uuid4())):
        with pytest.raises(NotFoundError):
            resolve(*wrong)
