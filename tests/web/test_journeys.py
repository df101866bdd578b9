"""Whole jobs, done in the browser alone."""

import json
import re
import zipfile

from playwright.sync_api import expect

from tests.support.api import Api, ok
from tests.support.browser import expect_string, follow, open_editor, press, sign_in, submit
from tests.support.gate import translated_project

SOURCE = {"greeting": "Hello, {{name}}", "files_one": "{{count}} file", "files_other": "{{count}} files"}
FORMS = {
    "zero": "لا ملفات",
    "one": "ملف واحد",
    "two": "ملفان",
    "few": "{{count}} ملفات",
    "many": "{{count}} ملفًا",
    "other": "{{count}} ملف",
}


def test_two_people_take_a_file_from_upload_to_release_in_arabic(person):
    manager = person("org_admin", "/")
    manager.get_by_role("button", name="New project").click()
    submit(manager, "Create project", name="Notes")
    press(manager, "Upload a source file")
    submit(manager, None, content=("en.json", json.dumps(SOURCE).encode()))
    expect(manager.get_by_label("Format")).to_have_value("json")
    submit(manager, "Upload")
    expect(manager.get_by_text("No strings yet")).to_be_hidden()
    press(manager, "Add locales")
    submit(manager, "Add locales", locales="ar")
    follow(manager, "Arabic ar")

    field = manager.get_by_label("Translation in Arabic")
    expect(field).to_be_focused()
    expect(field).to_have_attribute("dir", "rtl")
    manager.keyboard.insert_text("مرحبًا، ")
    expect(manager.locator(".findings")).to_contain_text("Placeholder missing")
    manager.keyboard.press("Alt+1")
    expect(manager.locator(".findings")).to_have_text("All checks pass")
    manager.keyboard.press("Enter")

    expect_string(manager, "files")
    labels = ["Zero 0", "One 1", "Two 2", "Few 3, 4, 5, …", "Many 11, 12, 13, …", "Other 100, 101, 102, …"]
    expect(manager.locator(".targets label")).to_have_text(labels)
    for text in FORMS.values():
        manager.keyboard.insert_text(text)
        manager.keyboard.press("Enter")
    expect(manager.get_by_text("That was the last string")).to_be_visible()
    expect(manager.locator(".rows p[lang=ar]").last).to_have_attribute("dir", "rtl")  # It starts with {{count}}.
    follow(manager, "Approvals")
    press(manager, "Request approval")
    submit(manager, "Send request")
    expect(manager.get_by_role("heading", name="2 translations: Arabic")).to_be_visible()

    approver = person("approver", "/app/inbox", locale="ar")
    follow(approver, "2 translations")
    expect(approver.get_by_text(FORMS["two"])).to_be_visible()
    press(approver, "Approve")
    submit(approver, "Approve")
    expect(approver.locator(".callout")).to_contain_text("Approved by approver")

    follow(manager, "Releases")
    press(manager, "Make a release")
    submit(manager, "Release")
    with manager.expect_download() as saved:
        press(manager, "Download")
    with zipfile.ZipFile(saved.value.path()) as bundle:
        shipped = json.loads(bundle.read("ar.json"))
    assert shipped == {"greeting": "مرحبًا، {{name}}", **{f"files_{name}": text for name, text in FORMS.items()}}
    press(manager, "More for release 1")
    press(manager, "Withdraw…")
    submit(manager, "Withdraw")
    expect(manager.get_by_text("Withdrawn")).to_be_visible()


def test_translations_come_in_as_files_and_xliff_and_a_new_source_is_rehearsed(person, api, project):
    project.add_file({"open": "Open", "close": "Close"})
    keys, page = project.key_ids(), person("project_manager", f"/app/projects/{project.id}/files")
    press(page, "Import translations")
    submit(page, None, content=("de.json", '{"open": "Öffnen", "gone": "Weg"}'.encode()))
    expect(page.get_by_label("Locale")).to_have_value("de")
    submit(page, "Import")
    expect(page.get_by_role("dialog")).to_contain_text("Unknown keys")
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    submit(page, "Close")

    press(page, "More for en.json")
    press(page, "Export XLIFF…")
    with page.expect_download() as saved:
        submit(page, "Export")
    press(page, "Import XLIFF")
    submit(page, "Import", content=("back.xlf", saved.value.path().read_bytes().replace("Öffnen".encode(), b"Auf")))
    expect(page.get_by_role("dialog")).to_contain_text("Written1")
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    submit(page, "Close")

    press(page, "More for en.json")
    press(page, "Upload a new version…")
    submit(page, None, content=("en.json", b'{"open": }'))
    press(page, "Upload")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("line 1", re.IGNORECASE))
    submit(page, None, content=("en.json", b'{"open": "Open it", "close": "Close"}'))
    press(page, "Upload")
    expect(page.get_by_text("1 translation will become outdated")).to_be_visible()
    assert api.translation(keys["open"], "de")["state"] == "draft"
    submit(page, "Replace")

    field = open_editor(page, project, "de", "state=outdated")
    expect(field).to_have_value("Auf")
    expect(page.locator(".pane ins")).to_have_text("it")
    page.keyboard.press("Alt+k")
    expect(page.get_by_role("button", name="Mark reviewed")).to_be_visible()


def test_an_administrator_gives_access_and_sets_the_rules(person, stack, api, project):
    project.add_file({"cart": "Your cart"})
    ok(api.translate(project.key_ids()["cart"], "de", "Dein Korb"))
    page = person("org_admin", "/app/members")
    press(page, "Add a member")
    submit(page, "Add", email="new@example.com")
    submit(page, "Close")
    press(page, "Add role for new@example.com")
    submit(page, "Add role", template="reviewer", locale="de")
    expect(page.get_by_text("Reviewer · Project · German")).to_be_visible()

    follow(page, "Service accounts")
    press(page, "Issue a key")
    submit(page, "Issue")
    key = re.search(r"rak_\w+", page.get_by_role("dialog").locator("pre").text_content())[0]
    assert ok(Api(stack.url, api.tenant_id, key).get("/v1/me"))["principal_id"] == api.principal_id
    submit(page, "Close")
    follow(page, "Audit log")
    expect(page.get_by_text("The log is whole.")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text("api_key.issue")

    page.goto(f"/app/projects/{project.id}/glossary")
    press(page, "Add an entry")
    submit(page, "Save", source="cart", target="Warenkorb", note="Never Korb")
    follow(page, "Style")
    press(page, "Add an instruction")
    submit(page, "Save", text="Be brief.")
    follow(page, "Policy")
    press(page, "Record a sample")
    submit(page, "Record", sample_size="300", corrections="2", meaning_errors="0", sample_ref="Sheet 1")
    expect(page.get_by_role("link", name="See the request")).to_be_visible()
    follow(page, "Translate")
    expect(page.locator(".aids")).to_contain_text("cart → WarenkorbNever Korb")
    expect(page.locator(".aids")).to_contain_text("Be brief.")
    expect(page.locator(".findings")).to_contain_text("Translate “cart” as “Warenkorb”")


def test_a_gated_release_waits_until_the_texts_that_were_shown_are_signed_off(person, api):
    project = translated_project(api, de="Hallo")
    page = person("project_manager", f"/app/projects/{project.id}/releases")
    press(page, "Turn on…")
    page.get_by_label("Qualified person").check()
    submit(page, "Save")
    expect(page.locator(".gate .badge")).to_have_text("Missing")
    press(page, "Make a release")
    press(page, "Release")
    expect(page.get_by_role("alert")).to_contain_text("German: qualified person (missing)")
    submit(page, "Cancel")

    api.approve(project.key_id, "de", "Guten Tag")
    press(page, "Sign off German: Qualified person")
    press(page, "Sign off")
    expect(page.get_by_role("alert")).to_contain_text("The texts have changed")
    page.reload()
    press(page, "Sign off German: Qualified person")
    submit(page, "Sign off")
    expect(page.locator(".gate .badge")).to_have_text("Verified")
    press(page, "Make a release")
    submit(page, "Release")
    press(page, "More for release 1")
    press(page, "Details…")
    expect(page.get_by_role("dialog")).to_contain_text("It passed the gate with 1 receipt")


def test_a_member_manager_is_offered_only_the_role_that_they_hold(person, project):
    page = person("member_manager", "/app/members")
    press(page, "Add role for member_manager")
    expect(page.get_by_role("dialog").get_by_role("option")).to_have_text(["Member manager"])


def test_the_link_that_the_stack_prints_opens_the_app_once_and_signing_out_closes_it(stack, tab):
    link, page = re.search(r"http://\S+/auth/link#\S+", stack.output)[0], tab()
    sign_in(page, link)
    expect(page.get_by_text("No projects yet")).to_be_visible()
    press(page, "Account: admin@localhost.invalid")
    press(page, "Sign out")
    follow(page, "sign in again")
    press(page, "Continue with single sign-on")
    expect(page.get_by_role("heading")).to_have_text("You are not signed in")
    expect(page.get_by_text("l10n-admin sign-in-link")).to_be_visible()
    page.goto(link)
    press(page, "Sign in to L10n")
    expect(page.get_by_role("alert")).to_contain_text("This link was used")


def test_a_browser_that_drops_the_cookie_is_told_so(stack, api, tab):
    page = tab()
    page.route("**/auth/link", lambda route: route.fulfill(json={}) if route.request.post_data else route.fallback())
    page.goto(stack.sign_in_link(api.tenant_id, api.new_member()["email"]))
    press(page, "Sign in to L10n")
    expect(page.get_by_role("alert")).to_contain_text("This browser did not keep the session's cookie")
