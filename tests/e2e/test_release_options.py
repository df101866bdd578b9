"""Where a release puts its files, and what it ships for a string that is not approved."""

import io
import json
import zipfile

from tests.support.api import ok, refusal
from tests.support.exchange import File


def release(project, **options):
    """The record, and each entry's content."""
    record = ok(project.api.post(f"{project.url}/releases", json=options or None), 201)
    with zipfile.ZipFile(io.BytesIO(project.api.get(f"/v1/releases/{record['id']}/bundle.zip").content)) as archive:
        return record, {name: archive.read(name) for name in archive.namelist()}


def test_the_default_has_a_folder_for_each_locale_and_counts_what_fell_back(api, project):
    file = File(project, {"a": "A", "b": "B", "c": "C", "precision": 2})
    file.take({"a": "あ", "precision": 0}, "ja", state="approved")
    file.take({"b": "び"}, "ja")
    file.take({"b": "Be"}, "de")

    record, entries = release(project)
    assert entries == {"ja/en.json": file.export("ja", state="approved").content}
    assert json.loads(entries["ja/en.json"]) == {"a": "あ", "b": "B", "c": "C", "precision": 0}
    assert (record["layout"], record["fallback"]) == ("locale", "source")
    assert record["strings"] == {"ja": {"approved": 1, "last_approved": 0, "fell_back": 2}}
    assert ok(api.get(f"{project.url}/releases"))["releases"] == [record]


def test_the_app_layout_gives_each_file_the_path_that_its_app_expects(project):
    File(project, {"a": "A"}, path="locales/en/app.json").take({"a": "Á"}, "pt-BR", state="approved")
    File(project, b"en:\n  a: A\n", path="config/locales/en.yml", kind="yaml", profile="rails")
    File(project, b"a=A\n", path="src/messages.properties", kind="properties")
    android = b'<resources><string name="a">A</string></resources>'
    File(project, android, path="res/values/strings.xml", kind="android")

    _, entries = release(project, layout="app")
    assert list(entries) == [
        *("config/locales/pt-BR.yml", "locales/pt-BR/app.json"),
        *("res/values-pt-rBR/strings.xml", "src/messages_pt_BR.properties"),
    ]
    assert entries["config/locales/pt-BR.yml"] == b"pt-BR:\n  a: A\n"


def test_two_entries_with_one_path_are_refused_by_name(api, project):
    File(project, {"a": "A"}, path="i18n/en.json").take({"a": "Ä"}, state="approved")
    File(project, {"b": "B"}, path="i18n/en-US.json")

    response = api.post(f"{project.url}/releases", json={"layout": "app"})
    assert refusal(response) == (422, "layout_collision")
    assert response.json()["path"] == "i18n/de.json"
    assert response.json()["entries"] == ["de/i18n/en-US.json", "de/i18n/en.json"]
    assert ok(api.get(f"{project.url}/releases"))["releases"] == []


def test_the_last_approved_text_ships_only_while_it_is_safe(api, project):
    ok(api.patch(project.url, json={"legal_prefixes": ["legal"]}))
    source = dict.fromkeys(["kept", "edited", "outdated", "broken", "plural", "revoked", "legal", "never"], "Text")
    file = File(project, source)
    file.take(dict.fromkeys(list(source)[:-1], "Gut"), state="approved")
    file.take({"outdated": "Bon"}, "fr", state="approved")
    keys = project.key_ids()
    ok(api.transition(keys["revoked"], "de", "revoke"))
    for path in "edited", "revoked", "legal", "never":
        ok(api.translate(keys[path], "de", "Entwurf"))
    del source["plural"]
    source |= {"outdated": "Text!", "broken": "Text {{n}}", "plural_one": "A text", "plural_other": "Texts"}
    project.add_file(source)

    record, entries = release(project, fallback="last_approved")
    assert json.loads(entries["de/en.json"]) == source | dict.fromkeys(["kept", "edited", "outdated"], "Gut")
    assert record["strings"] == {
        "de": {"approved": 1, "last_approved": 2, "fell_back": 5},
        "fr": {"approved": 0, "last_approved": 1, "fell_back": 7},
    }
    record, entries = release(project)
    assert (record["locales"], json.loads(entries["de/en.json"])) == (["de"], source | {"kept": "Gut"})
