"""A team's own translated file is brought up to date."""

from base64 import b64decode

import pytest

from tests.support.api import ok, refusal
from tests.support.exchange import File

THEIRS = b'{\r\n\t"old": "Alt",\r\n\t"b": "Runter",\r\n\t"a": "Hoch"\r\n}'


@pytest.fixture
def file(project):
    file = File(project, {"a": "Up", "b": "Down", "c": "Left"})
    file.take(THEIRS)
    return file


def test_only_what_changed_moves(api, project, file):
    assert file.merge(THEIRS).content == THEIRS
    keys = project.key_ids()
    ok(api.translate(keys["a"], "de", "Oben"))
    api.approve(keys["c"], "de", "Links")

    with_c = THEIRS.replace(b'"Runter",', b'"Runter",\r\n\t"c": "Links",')
    merged = file.merge(THEIRS)
    assert merged.content == with_c.replace(b"Hoch", b"Oben")
    assert (merged.headers["l10n-changed"], merged.headers["l10n-added"]) == ("1", "1")
    assert file.merge(THEIRS, state="approved").content == with_c


def test_text_that_the_server_has_never_seen_is_kept_and_named_on_request(api, project, file):
    ok(api.translate(project.key_ids()["a"], "de", "Oben"))
    local = b'{\n"a": "Hoch",\n"b": "Unten",\n"c": "Links"\n}'

    report = file.merge(local, unseen="keep", report=True).json()
    assert b64decode(report["content_base64"]) == local.replace(b"Hoch", b"Oben")
    assert report["kept"] == [{"key": "b", "line": 3, "conflict": True}, {"key": "c", "line": 4, "conflict": False}]
    assert file.merge(local).json() == {"a": "Oben", "b": "Runter", "c": "Links"}


def test_a_source_text_that_an_export_fell_back_to_is_not_local_work(project, file):
    project.add_file({"a": "Up", "b": "Down!", "c": "Left"})
    merged = file.merge({"a": "Up", "b": "Down", "c": "Left"}, unseen="keep")
    assert (merged.json(), merged.headers["l10n-kept"]) == ({"a": "Hoch", "b": "Runter", "c": "Left"}, "0")


def test_the_report_has_no_content_when_nothing_changed(file):
    assert file.merge(THEIRS, report=True).json() == {
        "revision": 3,
        "changed": 0,
        "added": 0,
        "kept": [],
        "skipped": [],
        "content_base64": None,
    }


@pytest.mark.parametrize("selection", [{}, {"state": "usable"}])
def test_one_request_gives_the_etag_of_every_file_in_every_locale(api, project, file, selection):
    files = [file, File(project, {"x": "X"}, path="more.json")]
    listed = ok(api.get(f"{project.url}/revisions", params={"locales": "de,FR"} | selection))["files"]

    assert [{tag: f'"r{revision}"' for tag, revision in item["revisions"].items()} for item in listed] == [
        {"de": each.merge({}, **selection).headers["etag"], "FR": each.export("fr", **selection).headers["etag"]}
        for each in files
    ]
    assert list(ok(api.get(f"{project.url}/revisions"))["files"][0]["revisions"]) == ["de"]


def test_keys_are_found_by_line_in_a_source_and_in_a_translation(file):
    assert ok(file.send("lines", THEIRS, locale="de")) == {"lines": {"a": 4, "b": 3}}
    assert ok(file.send("lines", {"new": {"key": "New"}, "a": "Up"})) == {"lines": {"a": 5, "new.key": 3}}


def test_merging_needs_the_permission_to_export(api, project, file):
    viewer = api.with_grant("viewer", project_id=project.id)
    assert refusal(file.send("merge", THEIRS, locale="de", api=viewer)) == (403, "forbidden")


RAILS = b"""en:
  title: Title
  number:
    unit: Dollar
    precision: 2
    significant: false
  date:
    order:
    - :year
    - :month
    - :day
"""
RAILS_GERMAN = b"""de:
  title: Titel
  number:
    unit: Euro
    precision: 3
  date:
    order:
    - :day
    - :month
    - :year
"""


def test_a_locales_own_values_are_merged_too_but_a_local_one_can_be_kept(project):
    file = File(project, RAILS, path="en.yml", kind="yaml", profile="rails")
    file.take(RAILS_GERMAN)

    assert file.merge(b"de:\n  title: Titel\n").content == RAILS_GERMAN
    local = RAILS_GERMAN.replace(b"3", b"4")
    assert (file.merge(local).content, file.merge(local, unseen="keep").content) == (RAILS_GERMAN, local)

    without = RAILS_GERMAN.replace(b"    precision: 3\n", b"")
    file.take(without, overwrite=True)
    assert file.merge(without).content == without


PO_HEADER = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n > 1;\\n"\n'
PO_EGGS = b'\nmsgid "An egg"\nmsgid_plural "Eggs"\nmsgstr[0] "%s"\nmsgstr[1] "%s"\n'


def test_a_fuzzy_entry_stays_fuzzy_until_it_is_confirmed(api, project):
    file = File(project, PO_HEADER + b'\nmsgid "Open"\nmsgstr ""\n', path="app.pot", kind="po")
    entry = b'\n#, fuzzy\nmsgid "Open"\nmsgstr "Ouvrir"\n'
    theirs = PO_HEADER + entry

    assert file.take(theirs, "fr", state="approved")["needs_attention"] == 1
    assert file.export("fr").content.endswith(entry)
    assert b"Ouvrir" not in file.export("fr", state="usable").content
    assert file.merge(theirs, "fr").content == file.merge(theirs, "fr", state="usable").content == theirs
    ok(api.transition(project.key_ids()["Open"], "fr", "confirm"))
    assert file.merge(theirs, "fr").content == theirs.replace(b"#, fuzzy\n", b"")
    assert file.take(theirs, "fr")["unchanged"] == 1


def test_a_fuzzy_mark_that_the_team_sets_or_clears_is_imported(project):
    file = File(project, PO_HEADER + b'\nmsgid "Open"\nmsgstr ""\n', path="app.pot", kind="po")
    states = []
    for mark, state in (b"", "draft"), (b"", "approved"), (b"#, fuzzy\n", "approved"), (b"", "reviewed"):
        file.take(PO_HEADER + b'\n%smsgid "Open"\nmsgstr "Ouvrir"\n' % mark, "fr", state=state)
        states.append(file.stored("fr")["Open"][0])
    assert states == ["draft", "approved", "needs_attention", "reviewed"]


def test_a_form_that_the_file_has_no_place_for_makes_no_conflict(api, project):
    file = File(project, PO_HEADER + PO_EGGS % (b"", b""), path="app.pot", kind="po")
    [key_id] = project.key_ids().values()
    ok(api.translate(key_id, "fr", {"one": "Un oeuf", "many": "D'oeufs", "other": "Des oeufs"}))
    pulled = file.merge(PO_HEADER, "fr").content

    assert pulled == PO_HEADER + PO_EGGS % (b"Un oeuf", b"Des oeufs")
    assert file.merge(pulled, "fr", unseen="keep").headers["l10n-kept"] == "0"
    assert file.take(pulled, "fr")["unchanged"] == 1


def test_a_text_that_gettext_would_refuse_is_taken_only_as_fuzzy(api, project):
    file = File(project, PO_HEADER + b'\nmsgid "Open"\nmsgstr ""\n', path="app.pot", kind="po")
    entry = b'msgid "Open"\nmsgstr "\\nOuvrir"\n'
    assert file.take(PO_HEADER + b"\n" + entry, "fr")["refused"] == 1
    assert file.take(PO_HEADER + b"\n#, fuzzy\n" + entry, "fr")["needs_attention"] == 1
    assert refusal(api.transition(project.key_ids()["Open"], "fr", "confirm")) == (422, "value_unrepresentable")


def test_a_releases_texts_are_merged_and_its_fallbacks_are_not_added(api, project, file):
    api.approve(project.key_ids()["a"], "de", "Oben")
    release = ok(api.post(f"{project.url}/releases"))["id"]
    api.approve(project.key_ids()["c"], "de", "Links")
    assert file.merge(THEIRS, release=release).content == THEIRS.replace(b"Hoch", b"Oben").replace(b"Runter", b"Down")
    assert file.merge(b"", release=release).json() == {"a": "Oben", "b": "Down", "c": "Left"}

    def refused(merged_into=file, **parameters):
        return refusal(merged_into.send("merge", b"", **{"locale": "de", "release": release} | parameters))

    assert refused(locale="fr") == refused(File(project, {"a": "Up"}, path="later.json")) == (404, "not_in_release")
    assert refused(File(api.new_project(), {"a": "Up"})) == (404, "not_found")
    assert refused(state="usable") == (400, "invalid_parameter")
    ok(api.post(f"/v1/releases/{release}/withdraw"))
    assert refused() == (410, "release_withdrawn")
