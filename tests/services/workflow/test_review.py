"""The strings view, progress, history and bulk changes."""

from unittest.mock import ANY

import pytest

from tests.support.api import ok, refusal

MAIN = {"street": "The long street", "hello": "Hello, {{name}}", "egg_one": "One egg", "egg_other": "{{count}} eggs"}
MAIL = {"subject": "100% done", "footer": "See you"}


@pytest.fixture
def files(api, project):
    """In German: street is approved, hello is a blocked draft, egg a draft, subject outdated, footer untranslated."""
    main = project.add_file(MAIN)
    project.add_file(MAIL | {"subject": "All done"}, path="mail.json")
    keys = project.key_ids()
    api.approve(keys["street"], "de", "Die lange Straße")
    ok(api.translate(keys["hello"], "de", "Hallo"))
    ok(api.translate(keys["egg"], "de", {"one": "Ein Ei", "other": "{{count}} Eier"}))
    ok(api.translate(keys["subject"], "de", "Alles fertig"))
    return {"main": main, "mail": project.add_file(MAIL, path="mail.json")}


def strings(project, **narrowed):
    return project.api.pages(f"{project.url}/strings", "strings", locale="de", **narrowed)


def bulk(project, what, **body):
    report = ok(project.api.post(f"{project.url}/translations/bulk-{what}", json={"locale": "de"} | body))
    paths = {key_id: path for path, key_id in project.key_ids().items()}
    assert report["changed"] + report["unchanged"] + report["refused"] == len(report["results"])
    return {paths.get(item["key_id"]): item.get("code", item["state"]) for item in report["results"]}


def test_a_string_shows_its_source_translation_and_failed_checks_together(api, project, files):
    by_path = {string["path"]: string for string in strings(project)}
    assert by_path["subject"] == {
        "key_id": ANY,
        "file_id": files["mail"],
        "path": "subject",
        "plural": False,
        "source": "100% done",
        "source_forms": None,
        "previous_source": {"text": "All done", "forms": None},
        **dict.fromkeys(["context", "min_length", "max_length", "class"]),
        "legal": False,
        "translation": api.translation(by_path["subject"]["key_id"], "de"),
        "failed_checks": [{"check": "Q08", "name": "literals", "blocking": False, "status": "fail", "detail": ANY}],
        "blocked": False,
    }
    assert by_path["egg"]["source_forms"] == {"one": "One egg", "other": "{{count}} eggs"}


def test_filters_and_search_narrow_the_strings_page_by_page(project, files):
    for narrowed, expected in [
        ({}, "street hello egg subject footer"),
        ({"file": files["mail"]}, "subject footer"),
        ({"state": "untranslated"}, "footer"),
        ({"state": "approved,outdated"}, "street subject"),
        ({"qa": "blocking"}, "hello"),
        ({"qa": "failed"}, "hello subject"),
        ({"qa": "passed"}, "street egg"),
        ({"check": "Q08"}, "subject"),
        ({"origin": "human", "state": "draft"}, "hello egg"),
        ({"origin": "ai"}, ""),
        ({"q": "FOOT"}, "footer"),
        ({"q": "long s"}, "street"),
        ({"q": "STRASSE"}, "street"),
        ({"q": "eier"}, "egg"),
        ({"q": "%"}, "subject"),
        ({"q": "other"}, ""),
    ]:
        assert [string["path"] for string in strings(project, limit=2, **narrowed)] == expected.split(), narrowed
    assert refusal(project.api.get(f"{project.url}/strings?locale=de&state=done")) == (400, "invalid_parameter")
    assert refusal(project.api.get(f"{project.url}/strings?locale=de&file={project.id}")) == (404, "not_found")


def test_progress_counts_keys_and_words_and_follows_uploads_and_the_target_set(api, project, files):
    def counts(progress, unit):
        return {entry["locale"]: {name: n for name, n in entry[unit].items() if n} for entry in progress["locales"]}

    progress = ok(api.get(f"{project.url}/progress"))
    assert (progress["keys"], progress["words"]) == (5, 11)
    assert counts(progress, "keys") == {"de": {"total": 5, "untranslated": 1, "draft": 2, "approved": 1, "outdated": 1}}
    assert counts(progress, "words") == {
        "de": {"total": 11, "untranslated": 2, "draft": 4, "approved": 3, "outdated": 2}
    }
    assert [(file["path"], counts(file, "keys")["de"]["total"]) for file in progress["files"]] == [
        ("en.json", 3),
        ("mail.json", 2),
    ]

    ok(api.put(f"{project.url}/locales", json={"locales": ["de", "ja"]}, headers={"If-Match": '"v0"'}))
    project.add_file({"street": "The very long street", "new": "New"})
    main = ok(api.get(f"{project.url}/progress", params={"file": files["main"]}))
    assert counts(main, "words") == {
        "de": {"total": 5, "untranslated": 1, "outdated": 4},
        "ja": {"total": 5, "untranslated": 5},
    }
    project.add_file(MAIN)
    restored = ok(api.get(f"{project.url}/progress", params={"locale": "de"}))
    assert counts(restored, "words") == {"de": {"total": 11, "untranslated": 2, "draft": 4, "outdated": 5}}


def test_history_tells_each_step_with_its_text_and_reason(api, project):
    project.add_file({"a": "One"})
    [key_id] = project.key_ids().values()
    ok(api.translate(key_id, "de", "Eins"))
    ok(api.transition(key_id, "de", "review"))
    ok(api.transition(key_id, "de", "reject", reason="Too formal"))
    ok(api.translate(key_id, "de", "Ein"))
    project.add_file({"a": "Two"})

    history = api.pages(f"/v1/keys/{key_id}/translations/de/history", "history", limit=2)
    assert [
        [entry[name] for name in ("number", "action", "state", "revision", "text", "reason")] for entry in history
    ] == [
        [5, "outdate", "outdated", 2, None, None],
        [4, "write", "draft", 2, "Ein", None],
        [3, "reject", "draft", 1, None, "Too formal"],
        [2, "review", "reviewed", 1, None, None],
        [1, "write", "draft", 1, "Eins", None],
    ]


def test_a_bulk_edit_writes_or_refuses_each_string_by_itself(api, project, files):
    keys, elsewhere = project.key_ids(), api.new_project()
    elsewhere.add_file({"a": "A"})
    edits = [
        {"key_id": keys["footer"], "text": "Bis bald", "revision": 0},
        {"key_id": keys["egg"], "text": "Eier"},
        {"key_id": keys["street"], "text": "Der Weg", "revision": 7},
        {"key_id": elsewhere.key_ids()["a"], "text": "Ä"},
    ]
    before = len(api.events("translation"))
    assert bulk(project, "edit", edits=edits) == {
        "footer": "draft",
        "egg": "edit_shape",
        "street": "revision_mismatch",
        None: "not_found",
    }
    assert (api.translation(keys["street"], "de")["state"], len(api.events("translation"))) == ("approved", before + 1)

    assert bulk(project, "edit", filter={"file": files["main"]}, replace={"find": "Ei", "with": "Brei"}) == {
        "egg": "draft"
    }
    assert api.translation(keys["egg"], "de")["forms"] == {"one": "Brein Brei", "other": "{{count}} Breier"}


def test_a_bulk_transition_never_moves_a_blocked_string(api, project, files):
    keys = project.key_ids()
    assert bulk(project, "transition", action="review", filter={"state": "draft,outdated"}) == {
        "hello": "qa_failed",
        "egg": "reviewed",
        "subject": "invalid_transition",
    }
    listed = [{"key_id": keys["egg"], "revision": 1}, {"key_id": keys["hello"]}]
    assert bulk(project, "transition", action="approve", keys=listed) == {
        "egg": "approved",
        "hello": "invalid_transition",
    }
    assert [string["path"] for string in strings(project, state="approved")] == ["street", "egg"]

    url, body = f"{project.url}/translations/bulk-transition", {"locale": "de", "action": "revoke"}
    assert refusal(api.post(url, json=body)) == (400, "invalid_body")
    assert refusal(api.post(url, json=body | {"keys": [listed[0]] * 2})) == (400, "invalid_field")
