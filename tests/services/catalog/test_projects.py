from unittest.mock import ANY

from tests.support.api import ok, refusal


def test_workspaces_and_projects_are_created_read_renamed_and_listed(api):
    workspace = ok(api.post("/v1/workspaces", json={"slug": "apps", "name": "Apps"}), 201)
    body = {"workspace_id": workspace["id"], "slug": "web", "name": "Web", "source_locale": "EN-latn-us"}
    project = ok(api.post("/v1/projects", json=body), 201)
    made = {"id": ANY, "short_id": ANY, "created_at": ANY}
    assert workspace == made | {"slug": "apps", "name": "Apps"}
    assert project == made | body | {"source_locale": "en-US", "legal_prefixes": []}

    url = f"/v1/projects/{project['id']}"
    ok(api.patch(url, json={"legal_prefixes": ["terms."]}))
    assert ok(api.patch(url, json={"name": "Site"})) == project | {"name": "Site", "legal_prefixes": ["terms."]}
    assert ok(api.patch(url, json={"legal_prefixes": []})) == project | {"name": "Site"} == ok(api.get(url))
    renamed = ok(api.patch(f"/v1/workspaces/{workspace['id']}", json={"name": "All apps"}))
    assert api.pages("/v1/workspaces", "workspaces") == [renamed] == [workspace | {"name": "All apps"}]


def test_a_slug_is_taken_once(api):
    workspace = ok(api.post("/v1/workspaces", json={"slug": "apps", "name": "Apps"}), 201)
    body = {"workspace_id": workspace["id"], "slug": "web", "name": "Web", "source_locale": "en"}
    ok(api.post("/v1/projects", json=body), 201)

    assert refusal(api.post("/v1/workspaces", json={"slug": "apps", "name": "Again"})) == (409, "conflict")
    assert refusal(api.post("/v1/projects", json=body)) == (409, "conflict")
    assert refusal(api.post("/v1/projects", json=body | {"slug": "app", "source_locale": "zh"})) == (
        422,
        "locale_script_required",
    )
    ok(api.post("/v1/projects", json=body | {"workspace_id": api.new_workspace()}), 201)


def test_a_list_of_projects_holds_only_those_that_the_caller_may_read(api):
    first, second = api.new_project(), api.new_project()
    sibling = api.new_project(workspace_id=first.workspace_id)

    def listed(client):
        return [project["id"] for project in client.pages("/v1/projects", "projects", limit=1)]

    assert listed(api) == [first.id, second.id, sibling.id]
    assert listed(api.with_grant("viewer", workspace_id=first.workspace_id)) == [first.id, sibling.id]
    assert listed(api.with_grant("org_auditor")) == []
    member = api.with_grant("translator", project_id=sibling.id, locale="de")
    assert listed(member) == [sibling.id]
    ok(member.get(f"/v1/workspaces/{first.workspace_id}"))
    assert refusal(member.get(f"/v1/workspaces/{second.workspace_id}")) == (403, "forbidden")
