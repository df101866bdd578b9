import pytest
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import expect_string, follow, open_editor, press, submit


@pytest.fixture
def keys(project):
    project.add_file({"first": "Delete the file", "second": "Delete the files", "third": "Hello, {name}"})
    return project.key_ids()


def stored(api, key_id):
    translation = api.translation(key_id, "de")
    return translation["state"], translation["text"]


def test_a_translator_of_one_locale_cannot_edit_another(person, api, project, keys):
    ok(api.translate(keys["first"], "fr", "Supprimer le fichier"))
    page = person("translator", project_id=project.id, locale="de")
    expect(open_editor(page, project, "fr")).not_to_be_editable()
    expect(page.get_by_role("navigation", name="Organisation").get_by_role("link")).to_have_text(["Projects"])
    expect(page.locator(".pane footer")).to_contain_text("You may read French, but not change it.")
    expect(page.locator(".pane footer button, .bulk button")).to_have_count(0)

    # The server refuses too, if the page is made to try.
    page.locator("textarea").evaluate("area => area.readOnly = false")
    page.keyboard.type("x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    assert api.translation(keys["first"], "fr")["text"] == "Supprimer le fichier"

    open_editor(page, project, "de").fill("Datei löschen")
    expect(page.locator(".pane footer button")).to_have_text(["Save and nextEnter", "Discard"])

    ok(api.translate(keys["first"], "de", "Datei löschen"))
    follow(page, "Overview")
    imports = page.get_by_role("row").filter(has=page.get_by_text("Import translations…"))
    expect(imports.locator(".locale")).to_have_text(["German de"])


def test_typed_text_outlasts_a_failed_request_a_reload_and_the_session(person, api, project, keys):
    page = person("translator")
    field = open_editor(page, project, "de")
    field.fill("Datei löschen")
    page.context.set_offline(True)
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Your text is kept in this browser.The server did not answer")
    page.context.set_offline(False)
    page.reload()
    expect(field).to_have_value("Datei löschen")

    cookies = page.context.cookies()
    page.context.clear_cookies()
    field.press("Enter")
    expect(page.get_by_role("dialog", name="Your session has ended")).to_be_visible()
    page.context.add_cookies(cookies)
    submit(page, "Close")
    field.press("Enter")
    expect_string(page, "second")
    assert stored(api, keys["first"]) == ("draft", "Datei löschen")


def test_a_concurrent_edit_is_shown_and_neither_text_is_lost(person, api, project, keys):
    page = person("translator")
    field = open_editor(page, project, "de")
    field.fill("Meins")
    ok(api.translate(keys["first"], "de", "Ihres"))
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Theirs is:Ihres")
    expect(field).to_have_value("Meins")
    assert stored(api, keys["first"]) == ("draft", "Ihres")
    press(page, "Save mine instead")
    expect_string(page, "second")
    assert stored(api, keys["first"]) == ("draft", "Meins")


def test_text_typed_for_a_source_that_has_since_changed_is_saved_and_not_approved(person, api, project, keys):
    page = person("approver")
    field = open_editor(page, project, "de")
    field.fill("Datei löschen")
    ok(project.upload({"first": "Keep the file", "second": "Delete the files", "third": "Hello, {name}"}))
    page.keyboard.press("Alt+a")
    expect(page.get_by_text("The source changed while you were typing")).to_be_visible()
    expect(page.locator(".pane .source")).to_have_text("Keep the file")
    expect(field).to_have_value("Datei löschen")
    assert stored(api, keys["first"]) == ("draft", "Datei löschen")


def test_enter_that_ends_a_composition_does_not_save(person, api, project, keys):
    page = person("translator")
    field = open_editor(page, project, "ja")
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "さくじょ", "selectionStart": 4, "selectionEnd": 4})
    input_method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    input_method.send("Input.insertText", {"text": "削除"})
    expect(field).to_have_value("削除")
    field.press("Enter")
    expect_string(page, "second")
    translation = api.translation(keys["first"], "ja")
    assert (translation["text"], translation["revision"]) == ("削除", 1)


def test_review_works_from_the_keyboard_with_memory_and_history(person, api, project, keys):
    ok(api.translate(keys["first"], "de", "Datei löschen"))
    page = person("approver", name="Second reader")
    field = open_editor(page, project, "de")
    page.keyboard.down("Alt")
    page.keyboard.down("a")
    expect_string(page, "second")
    field.fill("Halb")
    page.keyboard.down("a")  # It is still held down, which approves nothing more.
    page.keyboard.up("a")
    page.keyboard.up("Alt")
    assert [stored(api, keys[key]) for key in ("first", "second")] == [
        ("approved", "Datei löschen"),
        ("untranslated", None),
    ]
    expect(page.locator(".aids ins")).to_have_text("files")
    page.keyboard.press("Alt+m")
    expect(field).to_have_value("Datei löschen")
    page.keyboard.press("Alt+r")
    expect_string(page, "third")
    page.keyboard.press("Alt+ArrowUp")
    expect_string(page, "second")
    page.keyboard.press("Alt+x")
    submit(page, "Reject", reason="It is plural")
    expect_string(page, "third")
    open_editor(page, project, "de", f"key={keys['second']}")
    expect(page.locator(".aids section").last.locator("li").first).to_contain_text("Second reader")
    expect(page.locator(".aids")).to_contain_text("It is plural")
    assert stored(api, keys["second"]) == ("draft", "Datei löschen")


def test_a_blocked_string_stays_open_until_it_is_waived(person, api, project, keys):
    context = {"keys": [{"path": "third", "context": "On the home page", "max_length": 12}]}
    ok(api.put(f"{project.url}/files/{project.all_keys()[0]['file_id']}/context", json=context))
    page = person("approver")
    open_editor(page, project, "de", "q=hello").fill("Hallo")
    expect(page.locator(".pane :is(.context, .length)")).to_have_text(["On the home page", "5 typed; at most 12"])
    page.keyboard.press("Enter")
    press(page, "Waive…")
    submit(page, "Waive", reason="No name here")
    expect(page.locator(".findings")).to_contain_text("Waived: No name here")
    press(page, "Approve")
    expect(page.get_by_role("button", name="Revoke approval")).to_be_visible()


def test_filters_are_in_the_address_and_bulk_actions_follow_them(person, api, project):
    project.add_file({f"key{number:03}": f"Text {number}" for number in range(120)})
    edits = [{"key_id": key_id, "text": f"Satz {int(path[3:])}"} for path, key_id in project.key_ids().items()]
    ok(api.post(f"{project.url}/translations/bulk-edit", json={"locale": "de", "edits": edits}))
    page = person("reviewer")
    open_editor(page, project, "de")
    page.locator(".rows li").last.scroll_into_view_if_needed()
    expect(page.locator(".rows li").nth(99)).to_be_attached()
    page.get_by_label("Search").fill("text 11")
    expect(page.locator(".tally")).to_have_text("11 strings")
    page.locator(".rows a").nth(2).click()
    expect_string(page, "key111")
    page.reload()
    expect_string(page, "key111")

    page.keyboard.press("Alt+t")
    page.keyboard.press("Alt+b")
    expect(page.get_by_role("button", name="Mark reviewed…")).to_be_focused()
    for key in "ArrowUp", "ArrowDown", "Enter", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_text("1 string changed")).to_be_visible()
    press(page, "Change all")
    press(page, "Mark reviewed…")
    submit(page, "Mark reviewed")
    expect(page.get_by_text("10 strings changed")).to_be_visible()
    assert len(api.pages(f"{project.url}/strings", "strings", locale="de", state="reviewed")) == 11


def test_line_breaks_are_kept_as_the_file_has_them(person, api, project):
    project.add_file({"lines": "One\r\nTwo", "next": "Next"})
    page = person("translator")
    field = open_editor(page, project, "de")
    field.press_sequentially("A")
    field.press("Shift+Enter")
    field.press_sequentially("B\n")
    expect_string(page, "next")
    assert stored(api, project.key_ids()["lines"]) == ("draft", "A\r\nB")
