import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import Api, ok, refusal


def test_the_operator_prints_a_link_that_makes_an_admin_and_works_once(stack, api):
    assert "--admin" in stack.admin("sign-in-link", api.tenant_id, "first@example.com").stderr
    link = json.loads(stack.admin("sign-in-link", api.tenant_id, "first@example.com", "--admin", "--json").stdout)

    preview = Api("", None).get(link["url"])
    assert (preview.status_code, dict(preview.cookies)) == (200, {})
    assert "frame-ancestors 'none'" in preview.headers["content-security-policy"]
    with ThreadPoolExecutor(8) as pool:
        first, *others = sorted(pool.map(stack.redeem, [link["url"]] * 8), key=lambda reply: reply.status_code)
    assert {refusal(reply) for reply in others} == {(401, "unauthenticated")}
    admin = Api.signed_in_by(first)
    assert ok(admin.get(f"/v1/members/{link['member_id']}"))["status"] == "active"

    everything = stack.dump(api.tenant_id) + stack.all_logs()
    assert [secret for secret in (link["url"][-43:], admin.session[-43:], api.api_key) if secret in everything] == []


def test_a_link_dies_when_it_is_replaced_or_expires_or_its_member_is_removed(stack, api):
    member = api.new_member()
    replaced, expired = (stack.sign_in_link(api.tenant_id, member["email"].upper()) for _ in range(2))
    assert refusal(stack.redeem(replaced)) == (401, "unauthenticated")
    with stack.database() as database:
        database.execute("UPDATE identity.sign_in_links SET expires_at = now() WHERE tenant_id = %s", [api.tenant_id])
    assert refusal(stack.redeem(expired)) == (401, "unauthenticated")
    orphaned = stack.sign_in_link(api.tenant_id, member["email"])
    ok(api.delete(f"/v1/members/{member['id']}"))
    assert refusal(stack.redeem(orphaned)) == (401, "unauthenticated")


def test_another_site_cannot_sign_a_browser_in_with_its_own_link(stack, api):
    link = stack.sign_in_link(api.tenant_id, api.new_member()["email"])
    assert refusal(stack.redeem(link, headers={"Origin": "https://example.com"})) == (403, "cross_site_request")
    ok(stack.redeem(link, headers={"Origin": stack.url}))


def test_a_link_opens_only_its_own_tenant(stack, api):
    member, other = stack.signed_in_member(api), stack.new_tenant()
    other.new_member(member.email)
    assert [tenant["tenant_id"] for tenant in ok(member.get("/auth/tenants"))["tenants"]] == [api.tenant_id]
    assert refusal(member.post("/auth/switch-tenant", json={"tenant_id": other.tenant_id})) == (403, "not_a_member")
    moved = Api(stack.url, None, session=member.session.replace(api.tenant_id, other.tenant_id))
    assert refusal(moved.get("/auth/tenants")) == (401, "unauthenticated")


def test_without_a_provider_login_says_how_to_get_a_link(api):
    response = api.get("/auth/login", params={"tenant": api.tenant_id})
    assert refusal(response) == (404, "provider_not_configured")
    assert "l10n-admin sign-in-link" in response.json()["detail"]


def test_a_cookie_changes_nothing_for_another_site(stack, api):
    admin = stack.signed_in_member(api, "org_admin")

    def status(client=admin, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return client.post("/v1/service-accounts", json={"label": "x"}, headers=headers).status_code

    assert [status(), status(Origin=stack.url), status(Origin=stack.url, Sec_Fetch_Site="same-origin")] == [201] * 3
    foreign = [{"Sec_Fetch_Site": site} for site in ("cross-site", "same-site")]
    foreign += [{"Origin": origin} for origin in ("null", "http://127.0.0.1:1", f"{stack.url}.example.com")]
    assert [status(**headers) for headers in foreign] == [403] * 5
    assert len(ok(admin.get("/v1/service-accounts", headers={"Sec-Fetch-Site": "cross-site"}))["service_accounts"]) == 4
    assert status(api, Origin="https://example.com") == 201


def test_a_header_may_confirm_the_sessions_tenant_and_a_bad_key_does_not_fall_back_on_the_cookie(stack, api):
    member = stack.signed_in_member(api)
    ok(member.get("/auth/tenants", headers={"L10n-Tenant": api.tenant_id.upper()}))
    for headers in {"L10n-Tenant": str(uuid.uuid4())}, {"Authorization": "Bearer nothing"}:
        assert refusal(member.get("/auth/tenants", headers=headers)) == (401, "unauthenticated")


@pytest.mark.parametrize("change", ["expires_at = now()", "last_used_at = now() - interval '73 hours'"])
def test_a_session_ends_with_age_or_idleness(stack, api, change):
    member = stack.signed_in_member(api)
    with stack.database() as database:
        database.execute(f"UPDATE identity.sessions SET {change} WHERE tenant_id = %s", [api.tenant_id])
    assert refusal(member.get("/auth/tenants")) == (401, "unauthenticated")


def test_logout_ends_that_session_only(stack, api):
    member = stack.signed_in_member(api)
    other = Api.signed_in_by(stack.redeem(stack.sign_in_link(api.tenant_id, member.email)))
    response = member.post("/auth/logout")
    assert ok(response) == {"logout_url": f"{stack.url}/auth/logged-out"}
    assert "Max-Age=0" in response.headers["set-cookie"]
    assert [client.get("/auth/tenants").status_code for client in (member, other)] == [401, 200]
