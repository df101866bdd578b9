import json
import uuid

import pytest

from l10n_proto.identity.v1 import authentication_pb2 as pb
from l10n_runtime.caller import Caller, CallerKind, TokenVerifier, sign_token
from l10n_runtime.errors import DomainError
from l10n_runtime.permissions import Grant
from tests.support.api import ok, refusal
from tests.support.stack import wait_for


def test_settings_that_are_left_out_keep_their_values(stack):
    api = stack.new_tenant("Before")
    assert ok(api.get("/v1/settings")) == {"display_name": "Before", "legal_approval_quorum": 1}
    ok(api.put("/v1/settings", json={"legal_approval_quorum": 2}))
    for body in {"display_name": "After"}, {}:
        assert ok(api.put("/v1/settings", json=body)) == {"display_name": "After", "legal_approval_quorum": 2}
    for body in {"legal_approval_quorum": 0}, {"legal_approval_quorum": 2**31}, {"display_name": " "}:
        assert refusal(api.put("/v1/settings", json=body)) == (400, "invalid_field")
    assert [event["payload"] for event in api.events("settings.update")] == [
        {"legal_approval_quorum": 2, "renamed": False},
        {"legal_approval_quorum": 2, "renamed": True},
    ]


def test_a_suspended_tenant_is_refused_until_it_is_resumed_and_its_sessions_end(stack):
    api, other = stack.new_tenant("Red \x1b[31m"), stack.new_tenant()
    member = stack.signed_in_member(api)
    assert stack.admin("tenant", "suspend", api.tenant_id).returncode == 0
    assert refusal(wait_for(lambda: (reply := api.get("/v1/settings")).is_error and reply)) == (403, "tenant_suspended")
    ok(other.get("/v1/settings"))
    listed = {tenant["tenant_id"]: tenant for tenant in json.loads(stack.admin("tenant", "list", "--json").stdout)}
    assert [listed[client.tenant_id]["status"] for client in (api, other)] == ["suspended", "active"]
    assert "'Red \\x1b[31m'" in stack.admin("tenant", "list").stdout

    assert stack.admin("tenant", "resume", api.tenant_id).returncode == 0
    assert [event["action"] for event in api.events()][-2:] == ["tenant.suspend", "tenant.resume"]
    assert refusal(member.get("/auth/tenants")) == (401, "unauthenticated")
    assert "no such tenant" in stack.admin("tenant", "suspend", str(uuid.uuid4())).stderr


def test_only_ai_gets_a_job_token_and_only_while_the_starter_has_access(stack, api):
    keyring = stack.operator.keyring
    if not keyring.key_ids("service-ai"):
        keyring.add("service-ai")

    def job_caller(starter, service="ai"):
        client = stack.operator.peers.with_token(sign_token(keyring, Caller.service(service, api.tenant_id)))
        issued = client.ask(pb.IssueJobTokenRequest(principal_id=starter.principal_id), pb.IssueJobTokenResponse)
        return TokenVerifier(keyring).verify(issued.caller_token)

    starter = api.with_grant("runner")
    expected = Caller(CallerKind.SERVICE_ACCOUNT, api.tenant_id, starter.principal_id, (Grant("runner"),))
    assert job_caller(starter) == expected
    with pytest.raises(DomainError, match="forbidden"):
        job_caller(starter, "gateway")
    ok(api.delete(f"/v1/service-accounts/{starter.principal_id}"))
    for stranger in starter, stack.new_tenant():
        with pytest.raises(DomainError, match="unauthenticated"):
            job_caller(stranger)
    stack.admin("tenant", "suspend", api.tenant_id)
    with pytest.raises(DomainError, match="tenant_suspended"):
        job_caller(api)
