"""Refusals that take some effort to provoke: limits far above real use, and what an operator has turned off."""

from tests.support.api import ok, refusal
from tests.support.exchange import File
from tests.support.stack import Stack

LANGUAGES = ["de", "fr", "it", "es", "pt", "nl", "sv", "da", "fi", "pl", "cs", "hu"]


def test_a_principal_has_at_most_1000_grants_and_still_works(stack, api, project):
    account = api.with_grant("translator", project_id=project.id)
    with stack.database() as database:
        database.execute(
            """
            INSERT INTO identity.grants (tenant_id, id, principal_id, template, workspace_id)
            SELECT %s, gen_random_uuid(), %s, 'viewer', gen_random_uuid() FROM generate_series(2, 1000)
            """,
            [api.tenant_id, account.principal_id],
        )
    assert refusal(api.grant(account.principal_id, "viewer", project_id=project.id)) == (409, "grant_limit")
    assert ok(account.get(project.url))["id"] == project.id


def test_a_glossary_has_at_most_50000_entries(api, project):
    sheet = "kind,source\n" + "".join(f"dnt,Brand{number}\n" for number in range(50_000))
    ok(api.post(f"{project.url}/glossary.csv", content=sheet, headers={"Content-Type": "text/csv"}))
    one_more = api.post(f"{project.url}/glossary", json={"kind": "dnt", "source": "Another"})
    assert refusal(one_more) == (422, "too_many_terms")


def test_a_bulk_change_takes_at_most_100000_strings(api, project):
    project.add_file({f"k{number}": "A" for number in range(100_001)})
    body = {"locale": "de", "action": "review", "filter": {}}
    assert refusal(api.post(f"{project.url}/translations/bulk-transition", json=body)) == (422, "too_many_strings")


def test_a_release_holds_at_most_512_mib(api, project):
    file = File(project, {"a": "A"} | {f"k{number}": "long " * 12_000 for number in range(780)})
    for language in LANGUAGES:
        file.take({"a": "B"}, language, state="approved")
    assert refusal(api.post(f"{project.url}/releases")) == (422, "release_too_large")
    assert ok(api.get(f"{project.url}/releases"))["releases"] == []


def test_a_kind_that_the_operator_turned_off_is_refused(tmp_path):
    with Stack(tmp_path, {"L10N_DISABLED_FORMATS": "android, po"}) as stack:
        project = stack.new_tenant().new_project()
        assert refusal(project.upload(b"<resources/>", "strings.xml", "android")) == (422, "format_not_offered")
        project.add_file({"a": "A"})


def test_the_gateway_is_not_ready_while_a_service_is_down(stack, api):
    with stack.killed("receipts"):
        response = api.get("/readyz")
    assert (refusal(response), response.json()["detail"]) == ((503, "not_ready"), "Not ready: receipts.")
