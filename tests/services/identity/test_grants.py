from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import ok, refusal

FORBIDDEN = (403, "forbidden")


def names(project, *endings):
    return sorted(f"p_{project.id[-12:]}_{ending}" for ending in endings)


def held(client):
    return ok(client.get("/v1/me"))["permissions"]


def test_a_grant_shows_its_scope_and_permissions_until_it_is_revoked(api, project):
    account = api.new_account()
    grant = ok(api.grant(account.principal_id, "reviewer", project_id=project.id, locale="IW-il"), 201)
    permissions = names(project, "read", "export", "loc_he-IL_translate", "loc_he-IL_review")
    assert sorted(grant["permissions"]) == held(account) == permissions
    intent = {"target": f"p_{project.id[-12:]}", "permissions": grant["permissions"], "state": "granted"}
    assert (grant["scope"], grant["intents"]) == ({"project_id": project.id, "locale": "he-IL"}, [intent])
    assert ok(api.get("/v1/grants"))["grants"][-1] == grant

    revoked = grant | {"state": "revoked", "permissions": [], "intents": [intent | {"state": "revoked"}]}
    assert [ok(api.delete(f"/v1/grants/{grant['id']}")) for _ in range(2)] == [revoked, revoked]
    assert (held(account), len(api.events("grant.revoke"))) == ([], 1)


def test_a_wider_scope_covers_projects_made_later(api, project):
    in_workspace, everywhere = api.with_grant("viewer", workspace_id=project.workspace_id), api.with_grant("viewer")
    sibling, elsewhere = api.new_project(workspace_id=project.workspace_id), api.new_project()
    assert held(in_workspace) == sorted(names(project, "read") + names(sibling, "read"))
    assert [client.get(elsewhere.url).status_code for client in (in_workspace, everywhere)] == [403, 200]
    ok(in_workspace.get(sibling.url))


def test_granting_twice_gives_one_grant_even_under_another_spelling(api, project):
    account = api.with_grant("translator", project_id=project.id, locale="zh-TW")
    again = ok(api.grant(account.principal_id, "translator", project_id=project.id, locale="zh-Hant-TW"), 201)
    assert again["id"] == account.grant_id


def test_a_scope_must_suit_the_template(api, project):
    def refused(template, **scope):
        return refusal(api.grant(api.principal_id, template, **scope))

    assert refused("org_admin", project_id=project.id) == (422, "invalid_scope")
    assert refused("org_auditor", workspace_id=project.workspace_id) == (422, "invalid_scope")
    assert refused("ws_admin", project_id=project.id) == (422, "invalid_scope")
    assert refused("project_manager", project_id=project.id, locale="de") == (422, "invalid_scope")
    assert refused("viewer", project_id=project.id, workspace_id=api.new_workspace()) == (422, "invalid_scope")
    assert refused("translator", locale="zh") == (422, "locale_script_required")
    assert refused("translator", locale="") == (422, "locale_ill_formed")
    assert refused("owner") == (400, "invalid_field")


def test_a_scope_cannot_name_another_tenants_project_or_workspace(stack, api, project):
    foreign = stack.new_tenant().new_project()
    scopes = [{"project_id": foreign.id}, {"workspace_id": foreign.workspace_id}]
    for scope in *scopes, {"project_id": project.id, "workspace_id": foreign.workspace_id}:
        assert refusal(api.grant(api.principal_id, "viewer", **scope)) == (404, "not_found")


def test_a_workspace_admin_grants_and_revokes_within_the_workspace_only(api, project):
    admin, other = api.with_grant("ws_admin", workspace_id=project.workspace_id), api.new_project()
    target = api.with_grant("viewer", project_id=other.id)
    for template, scope in (
        ("approver", {"project_id": project.id}),
        ("ws_admin", {"workspace_id": project.workspace_id}),
    ):
        ok(admin.delete(f"/v1/grants/{ok(admin.grant(target.principal_id, template, **scope), 201)['id']}"))
    for template, scope in ("viewer", {"project_id": other.id}), ("viewer", {}), ("org_auditor", {}):
        assert refusal(admin.grant(target.principal_id, template, **scope)) == FORBIDDEN
    assert refusal(admin.delete(f"/v1/grants/{target.grant_id}")) == FORBIDDEN


def test_a_member_manager_hands_on_only_what_they_hold(api, project):
    manager, target = api.with_grant("member_manager"), api.new_account()
    ok(api.grant(manager.principal_id, "reviewer", project_id=project.id, locale="de"))

    def status(template, **scope):
        return manager.grant(target.principal_id, template, **scope).status_code

    here = {"project_id": project.id}
    assert [status("translator", locale="de-Latn", **here), status("build", **here), status("member_manager")] == [
        201
    ] * 3
    assert [
        status("approver", locale="de", **here),
        status("translator", locale="fr", **here),
        status("translator", **here),
        status("viewer", workspace_id=project.workspace_id),
        status("org_admin"),
    ] == [403] * 5
    ok(manager.post(f"/v1/service-accounts/{target.principal_id}/keys"), 201)


def test_nobody_issues_a_key_for_or_ends_someone_who_holds_more(stack, api):
    manager, account = api.with_grant("member_manager"), api.with_grant("viewer")
    member = stack.signed_in_member(api, "viewer")
    account_url, member_url = f"/v1/service-accounts/{account.principal_id}", f"/v1/members/{member.principal_id}"
    replies = [manager.post(f"{account_url}/keys"), manager.delete(f"{account_url}/keys/{account.key_id}")]
    replies += [manager.delete(account_url), manager.delete(member_url), manager.post(f"{member_url}/erase")]
    assert [refusal(reply) for reply in replies] == [FORBIDDEN] * 5


def test_the_last_org_admin_who_can_act_stays(stack, api):
    [grant] = ok(api.get("/v1/grants"))["grants"]
    keyless = ok(api.post("/v1/service-accounts", json={"label": "keyless"}))
    for cannot_act in api.new_member(), keyless:
        ok(api.grant(cannot_act["id"], "org_admin"))
    for path in f"/v1/grants/{grant['id']}", f"/v1/service-accounts/{api.principal_id}":
        assert refusal(api.delete(path)) == (409, "last_org_admin")

    member = stack.signed_in_member(api, "org_admin")
    ok(api.delete(f"/v1/service-accounts/{api.principal_id}"))
    assert refusal(member.delete(f"/v1/members/{member.principal_id}")) == (409, "last_org_admin")
    assert refusal(member.post(f"/v1/members/{member.principal_id}/erase")) == (409, "last_org_admin")
    assert "org_admin" in held(member)


@pytest.mark.parametrize("offset", [0, 1], ids=["themselves", "each other"])
def test_admins_who_all_revoke_at_once_leave_an_admin(api, offset):
    admins = [api.with_grant("org_admin") for _ in range(6)]
    ok(api.delete(f"/v1/service-accounts/{api.principal_id}"))
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda at: admins[at].delete(f"/v1/grants/{admins[at - offset].grant_id}"), range(6)))
    left = sum("org_admin" in held(admin) for admin in admins)
    assert left == sum(not reply.is_success for reply in replies) >= 1
