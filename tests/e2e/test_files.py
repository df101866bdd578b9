"""A source file's life: new versions, moving, deleting and restoring."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.api import as_json, ok, refusal
from tests.support.exchange import File
from tests.support.stack import wait_for

SOURCE = {"open": "Open", "close": "Close", "hello": "Hello, %name%"}
GERMAN = {"open": "Öffnen", "close": "Schließen", "hello": "Hallo"}
COUNTS = ("added", "changed", "obsoleted", "restored", "outdated")


@pytest.fixture
def file(project):
    file = File(project, SOURCE)
    file.take(GERMAN, state="approved")
    return file


def listed(project, **parameters):
    return ok(project.api.get(f"{project.url}/files", params=parameters))["files"]


def test_a_file_is_listed_with_its_format_and_version(api, project, file):
    [shown] = listed(project)
    assert shown == ok(api.get(file.url))
    assert {name: shown[name] for name in ("id", "path", "format", "placeholder_pattern", "version", "keys")} == {
        "id": file.id,
        "path": "en.json",
        "format": "json",
        "placeholder_pattern": "%name%",
        "version": 1,
        "keys": 3,
    }
    assert shown["sha256"] == hashlib.sha256(as_json(SOURCE)).hexdigest()


def test_a_new_pattern_decides_what_is_usable_and_outlasts_uploads(api, project, file):
    before = file.export(state="usable")
    assert before.json()["hello"] == "Hello, %name%"
    ok(api.patch(file.url, json={"syntax": "none", "placeholder_pattern": ""}))

    after = file.export(state="usable")
    assert (after.json(), after.headers["etag"] == before.headers["etag"]) == (GERMAN, False)
    assert "placeholder_pattern" not in ok(project.upload(SOURCE))
    assert refusal(api.patch(file.url, json={"placeholder_pattern": "x"})) == (422, "pattern_invalid")


def test_a_moved_file_keeps_its_keys_and_takes_uploads_at_its_new_path(api, project, file):
    project.add_file({"x": "X"}, path="other.json")
    assert refusal(api.patch(file.url, json={"path": "other.json"})) == (409, "path_taken")
    assert refusal(api.patch(file.url, json={"path": "../up.json"})) == (400, "invalid_field")
    ok(api.patch(file.url, json={"path": "app/en.json"}))
    assert (project.add_file(SOURCE, path="app/en.json"), file.export().json()) == (file.id, GERMAN)


def test_a_deleted_file_is_nowhere_and_comes_back_whole(api, project, file):
    project.add_file({"open": "Open", "hello": "Hello, %name%"})  # So that one key is obsolete beforehand.
    key_id, stored, exported = project.key_ids()["open"], file.stored(), file.export(state="usable").content
    progress = ok(api.get(f"{project.url}/progress"))
    assert ok(api.delete(file.url))["deleted_at"]

    assert (listed(project), project.all_keys()) == ([], [])
    assert ok(api.get(f"{project.url}/translations", params={"locale": "de"}))["translations"] == []
    assert ok(api.get(f"{project.url}/strings", params={"locale": "de"}))["strings"] == []
    assert ok(api.get(f"{project.url}/revisions"))["files"] == []
    assert ok(api.get(f"{project.url}/progress")) | {"project_id": None} == ok(
        api.get(f"{api.new_project().url}/progress")
    ) | {"project_id": None}
    release = ok(api.post(f"{project.url}/releases"))
    assert (release["files"], release["locales"]) == (0, [])
    for response in (
        *(api.get(file.url), api.delete(file.url), project.export(file.id)),
        *(file.send("translations", GERMAN, locale="de"), file.send("merge", GERMAN, locale="de")),
        *(api.get(f"/v1/keys/{key_id}/translations/de"), api.translate(key_id, "de", "Auf")),
    ):
        assert refusal(response) == (404, "not_found")
    assert [shown["id"] for shown in listed(project, deleted=True)] == [file.id]

    ok(api.post(f"{file.url}/restore"))
    assert (file.stored(), file.export(state="usable").content) == (stored, exported)
    assert ok(api.get(f"{project.url}/progress")) == progress
    assert ok(api.post(f"{project.url}/releases"))["strings"]["de"]["approved"] == 1
    assert refusal(api.post(f"{file.url}/restore")) == (409, "file_not_deleted")


def test_uploading_to_a_deleted_files_path_brings_its_translations_back(api, project, file):
    ok(api.delete(file.url))
    imported = ok(project.upload({"open": "Open", "close": "Shut"}))
    assert (imported["file_id"], imported["version"], imported["restored"]) == (file.id, 2, 2)
    assert file.stored() == {"open": ("approved", "Öffnen"), "close": ("outdated", "Schließen")}


def test_another_format_at_that_path_is_a_new_file_and_the_old_one_can_be_restored_elsewhere(api, project, file):
    chrome = {"open": {"message": "Open"}}
    assert refusal(project.upload(chrome, dialect="chrome")) == (409, "format_mismatch")
    ok(api.delete(file.url))
    assert project.add_file(chrome, dialect="chrome") != file.id
    assert refusal(api.post(f"{file.url}/restore")) == (409, "path_taken")
    ok(api.post(f"{file.url}/restore", json={"path": "old.json"}))
    assert file.export().json() == GERMAN


def test_a_dry_run_names_what_the_upload_then_does(api, project, file):
    project.add_file({"open": "Open", "close": "Close"})
    revised, events = {"open": "Open all", "hello": SOURCE["hello"], "shut": "Close", "new": "New"}, api.events()

    preview = ok(project.upload(revised, dry_run=True), 200)
    assert preview["changes"] == {
        "added": ["shut", "new"],
        "changed": ["open"],
        "obsoleted": ["close"],
        "restored": ["hello"],
        "renamed": {"shut": "close"},
    }
    assert (api.events(), listed(project)[0]["version"]) == (events, 2)
    imported = ok(project.upload(revised), 201)
    assert [preview[name] for name in COUNTS] == [imported[name] for name in COUNTS] == [2, 1, 1, 1, 1]
    assert "shut" not in file.stored()
    assert ok(project.upload(revised, path="new.json", dry_run=True))["file_id"] is None


def test_a_translation_uploaded_as_the_source_shows_in_the_counts(project, file):
    preview = ok(project.upload(GERMAN, dry_run=True))
    assert (preview["keys"], preview["changed"], preview["outdated"]) == (3, 3, 3)


def test_a_key_that_was_only_renamed_gets_its_translations_as_drafts(api, project):
    ok(api.patch(project.url, json={"legal_prefixes": ["terms"]}))
    source = {"a": "Open", "b": "Same", "c": "Same", "d": "Close", "e": "Old", "terms": "Terms"}
    file = File(project, source)
    file.take({key: f"{text} de" for key, text in source.items()}, state="approved")
    file.take({"a": "Ouvrir"}, "fr")
    project.add_file(source | {"e": "Newer"})

    renamed = {"a2": "Open", "b2": "Same", "d2": "Close!", "e2": "Newer", "small_print": "Terms"}
    assert ok(project.upload(renamed, renames="carry"))["renamed"] == 3
    assert file.stored() == {
        "a2": ("draft", "Open de"),
        "e2": ("outdated", "Old de"),
        "small_print": ("draft", "Terms de"),
    }
    assert file.stored("fr") == {"a2": ("draft", "Ouvrir")}
    assert "small_print" not in file.export(state="usable", fallback="omit").json()
    assert file.take({"a2": "Auf"})["written"] == 1


def test_a_repeated_key_names_both_lines_unless_the_last_may_win(project):
    content = b'{\n"a": "First",\n"b": "B",\n"a": "Last"\n}'
    response = project.upload(content)
    assert (*refusal(response), response.json()["first_line"], response.json()["line"]) == (422, "duplicate_key", 2, 4)

    file = File(project, content, duplicates="last")
    assert {key["path"]: key["source"] for key in project.all_keys()} == {"a": "Last", "b": "B"}
    assert project.export(file.id).content == content
    file.take({"a": "Zuletzt"})
    assert file.export().json() == {"a": "Zuletzt", "b": "B"}


def test_usable_is_all_that_passes_qa_now_except_unapproved_legal_text(api, project):
    ok(api.patch(project.url, json={"legal_prefixes": ["legal"]}))
    source = {"draft": "A", "broken": "{{b}}", "stale": "C", "overtaken": "D", "legal1": "E", "legal2": "F"}
    file = File(project, source)
    file.take(dict.fromkeys(source, "Text"))
    file.take({"legal1": "Text"}, state="approved")
    project.add_file(source | {"stale": "C!", "overtaken": "D {{n}}"})

    assert list(file.export(state="usable", fallback="omit").json()) == ["draft", "stale", "legal1"]
    ok(api.patch(project.url, json={"legal_prefixes": []}))
    assert list(file.export(state="usable", fallback="omit").json()) == ["draft", "stale", "legal1", "legal2"]


def test_a_client_that_times_out_and_retries_gets_one_import(api, project):
    content, headers = as_json({f"key{n}": f"Text {n}" for n in range(10_000)}), {"Idempotency-Key": "big"}
    api.timeout = httpx.Timeout(120, read=0.02)
    with pytest.raises(httpx.ReadTimeout):
        project.upload(content, headers=headers)
    api.timeout = httpx.Timeout(120)

    def retry():
        response = project.upload(content, headers=headers)
        assert response.status_code == 201 or refusal(response) == (409, "idempotency_in_progress")
        return response.status_code == 201 and response.json()

    imported = wait_for(retry)
    assert (imported["version"], imported["added"], len(api.events("import"))) == (1, 10_000, 1)


def test_edits_that_wait_for_an_import_leave_connections_for_other_tenants(stack, api, project):
    project.add_file({f"k{number}": "Text" for number in range(20)})
    key_ids, other = project.key_ids().values(), stack.new_tenant().new_project()
    with ThreadPoolExecutor(20) as pool, stack.database() as database:
        database.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [project.id])  # As an import holds it.
        edits = [pool.submit(api.translate, key_id, "de", "Text") for key_id in key_ids]
        waiting = "SELECT count(*) >= 12 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        wait_for(lambda: database.execute(waiting).fetchone()[0])
        assert other.all_keys() == []
    assert {edit.result().status_code for edit in edits} == {201}
