"""A team brings the translations that it already has."""

import pytest

from tests.support.api import ok, refusal
from tests.support.exchange import File, counts, notes

SOURCE = {"open": "Open", "close": "Close", "hello": "Hello, {{name}}"}
GERMAN = {"open": "Öffnen", "close": "Schließen", "hello": "Hallo, {{name}}"}


@pytest.fixture
def file(project):
    return File(project, SOURCE)


def test_the_report_accounts_for_every_entry(project):
    source = SOURCE | {"long": "Long", "nul": "Nul", "unsent": "Unsent", "digits": 2}
    file = File(project, source | {"egg_one": "An egg", "egg_other": "{{count}} eggs"})
    japanese = f"""{{
        "open": "開",
        "open": "開く",
        "close": "",
        "hello": "こんにちは",
        "long": "{"あ" * 30_000}",
        "nul": "a\\u0000",
        "digits": 0,
        "egg_one": "卵",
        "egg_other": "卵{{{{count}}}}個",
        "gone": "古い"
    }}"""
    report = file.take(japanese.encode(), "ja", state="approved")

    assert counts(report) == {
        "entries": 10,
        "written": 3,
        "refused": 2,
        "empty": 1,
        "unknown_keys": 1,
        "surplus_forms": 1,
        "duplicates": 1,
        "own_values": 1,
        "clamped": 1,
        "blocked": 1,
        "missing": 3,
    }
    assert notes(report, "line", "reason", "clamped") == [
        ("open", "duplicate", 2, None, None),
        ("hello", "written", 5, None, "qa"),
        ("long", "refused", 6, "value_too_long", None),
        ("nul", "refused", 7, "unusable", None),
        ("digits", "own_value", 8, None, None),
        ("egg_one", "surplus_form", 9, None, None),
        ("gone", "unknown_key", 11, None, None),
    ]
    assert [check["check"] for check in report["notes"][1]["checks"]] == ["Q02"]
    assert file.stored("ja") == {
        "open": ("approved", "開く"),
        "hello": ("draft", "こんにちは"),
        "egg": ("approved", {"other": "卵{{count}}個"}),
    }


def test_a_dry_run_gives_the_real_report_and_changes_nothing(api, file):
    events = api.events()
    rehearsed = file.take(GERMAN, state="reviewed", dry_run=True)
    assert (file.stored(), api.events()) == ({}, events)
    assert file.take(GERMAN, state="reviewed") == rehearsed | {"dry_run": False}
    assert [event["action"] for event in api.events()[len(events) :]] == ["translation"] * 3 + ["translation_import"]


def test_a_retry_gets_the_first_answer_even_after_the_source_has_changed(api, project, file):
    headers = {"Idempotency-Key": "once"}
    first = file.take(GERMAN, headers=headers)
    project.add_file({"open": "Open now"})

    assert file.take(GERMAN, headers=headers) == first
    assert len(api.events("translation_import")) == 1
    assert refusal(file.send("translations", {}, locale="de", headers=headers)) == (422, "idempotency_key_reused")


def test_the_same_file_again_changes_nothing_but_can_raise_states(file):
    revision = file.take(GERMAN)["revision"]
    again = file.take(GERMAN)
    assert (counts(again), again["revision"]) == ({"entries": 3, "unchanged": 3}, revision)
    assert counts(file.take(GERMAN, state="approved")) == {"entries": 3, "unchanged": 3, "raised": 3}
    file.take(GERMAN, state="draft")
    assert {state for state, _ in file.stored().values()} == {"approved"}


def test_an_updated_file_replaces_what_an_import_wrote_and_so_does_a_revert(file):
    file.take(GERMAN, state="approved")
    assert counts(file.take(GERMAN | {"open": "Aufmachen"})) == {"entries": 3, "written": 1, "unchanged": 2}
    assert file.stored()["open"] == ("draft", "Aufmachen")
    assert file.take(GERMAN)["written"] == 1


def test_an_edit_made_here_stays_unless_overwriting_is_asked_for(api, project, file):
    file.take(GERMAN)
    for path in "open", "close":
        ok(api.translate(project.key_ids()[path], "de", "Hier"))
    theirs = GERMAN | {"close": "Zumachen"}

    assert notes(file.take(theirs), "reason") == [("open", "kept", "superseded"), ("close", "kept", "edited_here")]
    assert file.stored()["open"] == file.stored()["close"] == ("draft", "Hier")
    assert file.take(theirs, overwrite=True)["written"] == 2
    assert file.export().json() == theirs


def test_an_old_file_does_not_undo_a_review_or_a_revocation(api, project, file):
    keys = project.key_ids()
    file.take(GERMAN, state="approved")
    file.take({"open": "Aufmachen"})
    ok(api.transition(keys["open"], "de", "review"))
    ok(api.transition(keys["close"], "de", "revoke"))

    assert notes(file.take(GERMAN, state="approved"), "state", "clamped") == [
        ("open", "kept", "reviewed", None),
        ("close", "unchanged", "reviewed", "sent_back"),
    ]


def test_stale_text_never_clears_outdated_but_new_text_does(project, file):
    file.take({"open": "Auf"})
    file.take(GERMAN)
    project.add_file({"open": "Open all", "close_one": "Close it", "close_other": "Close them"})

    for stale in GERMAN, {"open": "Auf"}:
        assert file.take(stale, state="approved")["written"] == 0
    assert {state for state, _ in file.stored().values()} == {"outdated"}
    file.take({"open": "Alle öffnen"})
    assert file.stored()["open"] == ("draft", "Alle öffnen")
    assert notes(file.take({"open": "Öffnen"}), "reason") == [("open", "kept", "superseded")]


def test_the_state_is_clamped_by_permission_and_legal_quorum(api, project, file):
    translator = api.with_grant("translator", project_id=project.id, locale="de")
    report = file.take(GERMAN, state="approved", api=translator)
    assert set(notes(report, "state", "clamped")) == {(key, "written", "draft", "permission") for key in GERMAN}
    assert refusal(file.send("translations", b"{", locale="fr", api=translator)) == (403, "forbidden")

    ok(api.patch(project.url, json={"legal_prefixes": ["hello"]}))
    ok(api.put("/v1/settings", json={"legal_approval_quorum": 2}))
    assert notes(file.take(GERMAN, state="approved"), "state", "clamped") == [
        ("hello", "unchanged", "reviewed", "legal")
    ]


def test_a_plural_that_lacks_a_needed_form_needs_attention_until_the_file_has_it(project):
    file = File(project, {"egg_one": "{{count}} egg", "egg_other": "{{count}} eggs"})
    russian = {"egg_one": "{{count}} яйцо", "egg_many": "{{count}} яиц"}

    report = file.take(russian, "ru", state="approved")
    assert notes(report, "state", "reason") == [("egg", "written", "needs_attention", "forms_filled")]
    assert file.export("ru", state="usable", fallback="omit").json() == {}
    assert counts(file.take(russian | {"egg_few": "{{count}} яйца"}, "ru")) == {"entries": 1, "written": 1}
    assert file.stored("ru")["egg"][0] == "draft"


def test_a_locales_own_values_are_exported_and_covered_by_the_etag(project):
    file = File(project, {"unit": "yen", "precision": 2})
    file.take({"unit": "円", "precision": 0}, "ja")
    first = file.export("ja")
    assert (first.json(), file.export("de").json()["precision"]) == ({"unit": "円", "precision": 0}, 2)

    file.take({"unit": "円", "precision": 0}, "ja")
    assert file.export("ja").headers["etag"] == first.headers["etag"]
    file.take({"precision": 1}, "ja")
    second = file.export("ja")
    assert second.json() == {"unit": "円", "precision": 1}
    assert second.headers["etag"] != first.headers["etag"]


def test_a_file_that_cannot_be_read_is_refused_with_its_position(file):
    response = file.send("translations", b'{\n  "open": "Auf",\n  "close" "Zu"\n}', locale="de")
    assert (*refusal(response), response.json()["line"]) == (422, "malformed", 3)
    assert refusal(file.send("translations", GERMAN, locale="zh")) == (422, "locale_script_required")
    assert file.stored() == {}


def test_copies_of_the_source_can_be_counted_as_empty(project):
    file = File(project, {"a": "Up", "b": "Down", "n_one": "One", "n_other": "Some"})
    report = file.take({"a": "Hoch", "b": "Down", "n_one": "One", "n_other": "Some"}, source_copies="skip")
    assert counts(report) == {"entries": 3, "written": 1, "empty": 2, "missing": 2}
    assert file.stored() == {"a": ("draft", "Hoch")}
