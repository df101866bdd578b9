import uuid

import pytest

from tests.support.api import ok, refusal


def test_members_are_listed_in_pages_oldest_first(api):
    members = [api.new_member(display_name="عضو"), *(api.new_member() for _ in range(4))]
    assert api.pages("/v1/members", "members", limit=2) == members
    assert (members[0]["display_name"], "display_name" in members[1]) == ("عضو", False)
    assert ok(api.get(f"/v1/members/{members[0]['id']}")) == members[0]
    assert refusal(api.get(f"/v1/members/{api.principal_id}")) == (404, "not_found")


def test_an_address_is_added_once_whatever_its_case_and_outer_spaces(api):
    member = api.new_member(" o'Neil+l10n@example.com\n")
    assert member["email"] == "o'Neil+l10n@example.com"
    assert refusal(api.post("/v1/members", json={"email": "O'NEIL+l10n@example.com"})) == (409, "member_exists")
    ok(api.delete(f"/v1/members/{member['id']}"))
    assert api.new_member(member["email"])["id"] != member["id"]


@pytest.mark.parametrize(
    "email",
    ["", "name", "a@b@example.com", "A <a@example.com>", "a@example.com,b", "a\u200b@example.com", "a@example."],
)
def test_what_is_not_one_address_is_refused(api, email):
    response = api.post("/v1/members", json={"email": email})
    assert (*refusal(response), response.json()["field"]) == (400, "invalid_field", "email")


def test_removal_ends_sessions_and_revokes_grants_once(stack, api):
    member = stack.signed_in_member(api, "member_manager")
    ok(member.get("/v1/members"))
    for _ in range(2):
        assert ok(api.delete(f"/v1/members/{member.principal_id}"))["status"] == "removed"
    assert refusal(member.get("/v1/members")) == (401, "unauthenticated")
    [grant] = ok(api.get("/v1/grants", params={"principal_id": member.principal_id}))["grants"]
    assert (grant["state"], grant["permissions"]) == ("revoked", [])
    assert refusal(api.grant(member.principal_id, "viewer")) == (409, "principal_inactive")
    assert [event["action"] for event in api.events()][-2:] == ["grant.revoke", "member.remove"]


def test_after_erasure_nothing_holds_the_name_or_address_and_the_chain_verifies(stack, api):
    name, email = f"Name {uuid.uuid4().hex}", f"{uuid.uuid4().hex}@example.com"
    earlier = api.new_member(email, display_name=name)
    ok(api.delete(f"/v1/members/{earlier['id']}"))
    request = {"json": {"email": email.upper(), "display_name": name}, "headers": {"Idempotency-Key": "add"}}
    member, bystander = ok(api.post("/v1/members", **request), 201), api.new_member()
    assert ok(api.post("/v1/members", **request), 201) == member
    assert refusal(api.post("/v1/members", json={"email": email})) == (409, "member_exists")
    ok(api.grant(member["id"], "viewer"))
    ok(stack.redeem(stack.sign_in_link(api.tenant_id, email)))
    stack.sign_in_link(api.tenant_id, email)
    assert name in stack.dump(api.tenant_id)

    for _ in range(2):
        erased = ok(api.post(f"/v1/members/{member['id']}/erase"))
    assert erased == {key: member[key] for key in ("id", "short_id", "created_at")} | {"status": "erased"}
    assert refusal(api.post("/v1/members", **request)) == (422, "idempotency_key_reused")

    everything = (stack.dump(api.tenant_id) + stack.all_logs()).lower()
    assert [text for text in (name.lower(), email, bystander["email"]) if text in everything] == [bystander["email"]]
    assert {event["target_id"] for event in api.events("member.erase")} == {earlier["id"], member["id"]}
    verified = ok(api.get("/v1/audit/verify"))
    assert (verified["breaks"], verified["events"]) == ([], len(api.events()))
