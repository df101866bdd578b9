"""The actions that no journey takes. Each reaches its route, and has its effect."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import follow, open_editor, press, submit
from tests.support.gate import translated_project


@pytest.fixture
def project(api):
    return translated_project(api, de="Hallo")


def choose(page, row, action):
    press(page, f"More for {row}")
    press(page, action)


def downloaded(page, action):
    with page.expect_download() as saved:
        action()
    return saved.value.suggested_filename, saved.value.path().read_bytes()


def test_files_are_downloaded_moved_deleted_and_restored(person, project):
    page = person("project_manager", f"/app/projects/{project.id}/files")
    choose(page, "en.json", "Download a translation…")
    name, content = downloaded(page, lambda: submit(page, "Download"))
    assert (name, json.loads(content)) == ("de-en.json", {"greeting": "Hallo"})
    choose(page, "en.json", "Settings…")
    submit(page, "Save", path="app/en.json", syntax="icu")
    expect(page.get_by_text("JSON · ICU")).to_be_visible()
    choose(page, "app/en.json", "Delete…")
    submit(page, "Delete")
    press(page, "Restore")
    _, content = downloaded(page, lambda: choose(page, "app/en.json", "Download the source"))
    assert json.loads(content) == {"greeting": "Hello"}


def test_the_glossary_the_memory_and_the_settings_of_a_project_are_kept(person, api, project):
    page = person("project_manager", f"/app/projects/{project.id}/glossary")
    press(page, "Import CSV")
    submit(page, "Import", content=("terms.csv", b"source;target\r\ncart;Korb\r\n"), locale="de")
    choose(page, "cart", "Edit…")
    submit(page, "Save", target="Warenkorb")
    assert b"cart,Warenkorb" in downloaded(page, lambda: press(page, "Export CSV"))[1]
    choose(page, "cart", "Delete…")
    submit(page, "Delete")
    expect(page.get_by_text("No entries yet")).to_be_visible()

    follow(page, "Style")
    press(page, "Allow for a locale")
    page.get_by_label("Zero-width space").check()
    submit(page, "Save")
    expect(page.get_by_role("cell", name="Zero-width space")).to_be_visible()

    follow(page, "Settings")
    memory = downloaded(page, lambda: press(page, "Export TMX"))
    press(page, "Import TMX")
    submit(page, "Import", content=memory)
    expect(page.get_by_text("1 translation imported")).to_be_visible()
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    page.get_by_label("Legal prefixes").fill("terms.\n")
    press(page, "Save")
    press(page, "Change…")
    submit(page, "Change it", source_locale="en-GB")
    record = ok(api.get(project.url))
    assert (record["legal_prefixes"], record["source_locale"]) == (["terms."], "en-GB")


def test_prose_is_approved_under_a_licence_until_the_kill_switch_is_off(person, api, project):
    ok(api.translate(project.key_id, "de", "Hallo du"))
    sample = {"locale": "de", "sample_size": 300, "corrections": 0, "meaning_errors": 0, "sample_ref": "Sheet 1"}
    ok(api.post(f"{project.url}/licences", json=sample))
    page = person("project_manager")
    open_editor(page, project, "de")
    press(page, "Edit context")
    submit(page, "Save", **{"class": "prose"})
    press(page, "Change all")
    press(page, "Find and replace…")
    submit(page, "Replace", find=" du")
    expect(page.get_by_label("Translation in German")).to_have_value("Hallo")

    follow(page, "Inbox")
    follow(page, "Licence for policy approval")
    press(page, "Approve")
    submit(page, "Approve")
    follow(page, "Policy")
    press(page, "Approve by policy…")
    submit(page, "Approve")
    assert api.translation(project.key_id, "de")["state"] == "approved"
    press(page, "Turn off for German")
    expect(page.get_by_text("Stopped", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Approve by policy…")).to_have_count(0)


def test_an_administrator_takes_access_away_and_exports_the_log(person, api):
    ok(api.grant(api.new_member(display_name="Leaver")["id"], "viewer"))
    account = api.new_account()
    page = person("org_admin", "/app/members")
    press(page, "Remove Viewer from Leaver")
    submit(page, "Remove")
    expect(page.get_by_text("Viewer")).to_have_count(0)
    choose(page, "Leaver", "Erase…")
    submit(page, "Erase")
    expect(page.get_by_text("Leaver")).to_have_count(0)
    follow(page, "Service accounts")
    press(page.locator(".card", has_text="Test account"), "Revoke")
    submit(page, "Revoke")
    assert account.get("/v1/me").status_code == 401

    follow(page, "Settings")
    press(page, "Add a workspace")
    submit(page, "Save", name="Café")
    expect(page.get_by_role("cell", name="cafe", exact=True)).to_be_visible()
    follow(page, "Audit log")
    press(page, "Export")
    assert b"member.erase" in downloaded(page, lambda: press(page, "NDJSON, to verify offline"))[1]
