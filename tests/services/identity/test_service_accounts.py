import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Api, ok, refusal


def keys_of(client):
    return f"/v1/service-accounts/{client.principal_id}/keys"


def test_keys_are_listed_with_their_last_use_and_without_their_secret(api):
    account = api.new_account()
    unused = ok(api.post(keys_of(account), json={"label": "spare"}), 201)
    assert re.fullmatch("rak_[A-Za-z0-9]{43}", unused["api_key"])
    ok(account.get("/v1/me"))
    response = api.get(keys_of(account))
    assert [
        (key["label"], key["prefix"], key["issued_by"], bool(key["last_used_at"])) for key in ok(response)["keys"]
    ] == [
        ("", account.api_key[:8], api.principal_id, True),
        ("spare", unused["api_key"][:8], api.principal_id, False),
    ]
    assert unused["api_key"] not in response.text


def test_a_replay_neither_repeats_nor_stores_the_key(stack, api):
    request = {"url": keys_of(api), "headers": {"Idempotency-Key": "once"}}
    issued, replay = ok(api.post(**request), 201), api.post(**request)
    assert (*refusal(replay), replay.json()["key_id"]) == (409, "key_already_issued", issued["key_id"])
    assert issued["api_key"] not in replay.text + stack.dump(api.tenant_id)
    assert len(ok(api.get(keys_of(api)))["keys"]) == 2


def test_an_account_has_at_most_20_active_keys_even_when_they_are_asked_for_at_once(api):
    account = api.new_account()
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: api.post(keys_of(account)), range(30)))
    assert Counter(reply.json().get("code") for reply in replies) == {None: 19, "key_limit": 11}
    assert ok(api.delete(f"{keys_of(account)}/{account.key_id}"))["status"] == "revoked"
    ok(api.post(keys_of(account)), 201)


def test_a_key_is_revoked_only_through_its_own_account(api):
    account = api.new_account()
    for path in f"{keys_of(api)}/{account.key_id}", f"{keys_of(account)}/nonsense":
        assert refusal(api.delete(path)) == (404, "not_found")
    ok(account.get("/v1/me"))


def test_revoking_an_account_revokes_its_keys_and_grants(api):
    account = api.with_grant("org_auditor")
    ok(account.get("/v1/me"))
    for _ in range(2):
        revoked = ok(api.delete(f"/v1/service-accounts/{account.principal_id}"))
    assert refusal(account.get("/v1/me")) == (401, "unauthenticated")
    assert (revoked["status"], ok(api.get("/v1/service-accounts"))["service_accounts"][-1]) == ("revoked", revoked)
    assert refusal(api.post(keys_of(account))) == (409, "principal_inactive")
    actions = [event["action"] for event in api.events()]
    assert actions[-3:] == ["grant.revoke", "api_key.revoke", "service_account.revoke"]


def test_a_key_works_only_with_its_own_tenant(stack, api):
    for tenant_id in stack.new_tenant().tenant_id, "", "acme":
        assert refusal(Api(stack.url, tenant_id, api.api_key).get("/v1/me")) == (401, "unauthenticated")
