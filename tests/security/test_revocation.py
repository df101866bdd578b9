import time

import pytest

from tests.support.api import ok


@pytest.fixture(scope="module")
def other_gateway(stack):
    with stack.another_gateway() as url:
        yield url


def test_a_revocation_holds_at_once_on_its_gateway_and_within_a_second_on_another(stack, api, other_gateway):
    by_key, by_grant, by_account = (api.with_grant("member_manager") for _ in range(3))
    member = stack.signed_in_member(api, "member_manager")
    revocations = {
        f"/v1/service-accounts/{by_key.principal_id}/keys/{by_key.key_id}": by_key,
        f"/v1/grants/{by_grant.grant_id}": by_grant,
        f"/v1/service-accounts/{by_account.principal_id}": by_account,
        f"/v1/members/{member.principal_id}": member,
    }
    at_once = []
    for path, client in revocations.items():
        ok(client.get("/v1/members"))
        ok(client.through(other_gateway).get("/v1/members"))
        ok(api.delete(path))
        at_once.append(client.get("/v1/members").status_code)
    time.sleep(1)
    elsewhere = [client.through(other_gateway).get("/v1/members").status_code for client in revocations.values()]
    assert at_once == elsewhere == [401, 403, 401, 401]


def test_a_new_grant_works_at_once_on_another_gateway(api, other_gateway):
    account = api.new_account()
    there = account.through(other_gateway)
    assert there.get("/v1/members").status_code == 403
    ok(api.grant(account.principal_id, "member_manager"))
    ok(there.get("/v1/members"))


def test_a_token_that_is_still_cached_cannot_be_used_to_regain_access(api, other_gateway):
    admin = api.with_grant("org_admin")
    there = admin.through(other_gateway)
    ok(there.get("/v1/members"))
    ok(api.delete(f"/v1/grants/{admin.grant_id}"))
    assert there.grant(admin.principal_id, "org_admin").status_code == 403
