import hashlib
from unittest.mock import ANY

import pytest

from tests.support.api import ok, refusal

SOURCE = {
    "up": "Up",
    "menu": {"down": "Down", "left": "Left"},
    "days": ["Mon", "Tue"],
    "egg_one": "Egg",
    "egg_other": "Eggs",
}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def file_id(api, project):
    """In German, `up` and `egg` are approved, `menu.down` is a draft, and `menu.left` is outdated."""
    project.add_file(SOURCE | {"menu": {"down": "Down", "left": "Port"}})
    keys = project.key_ids()
    api.approve(keys["up"], "de", "Hoch")
    api.approve(keys["egg"], "de", {"one": "Ei", "other": "Eier"})
    ok(api.translate(keys["menu.down"], "de", "Runter"))
    ok(api.translate(keys["menu.left"], "de", "Backbord"))
    return project.add_file(SOURCE)


def test_state_and_fallback_choose_what_stands_for_each_key(project, file_id):
    approved, menu = (
        {"up": "Hoch", "egg_one": "Ei", "egg_other": "Eier"},
        {"menu": {"down": "Runter", "left": "Backbord"}},
    )
    assert project.export(file_id, locale="de").json() == SOURCE | approved | menu
    assert project.export(file_id, locale="de", state="approved", fallback="source").json() == SOURCE | approved
    omitted = project.export(file_id, locale="de", state="approved", fallback="omit").json()
    assert {key: value for key, value in omitted.items() if value} == approved | {"days": ["Mon", "Tue"]}
    assert project.export(file_id, locale="fr").json().items() >= SOURCE.items()


def test_metadata_gives_each_texts_hashes_and_approval(api, project, file_id):
    response = project.export(file_id, locale="de", metadata="true")
    approval = {"approvedAt": ANY, "approvedBy": ok(api.get("/v1/me"))["principal_id"]}

    def entry(source, target, status):
        hashes = {"sourceHash": sha256(source), "targetHash": sha256(target), "status": status}
        return hashes | (approval if status == "approved" else dict.fromkeys(approval))

    assert response.json() == {
        "project_id": project.id,
        "file_id": file_id,
        "locale": "de",
        "revision": 10,
        "entries": {
            "up": entry("Up", "Hoch", "approved"),
            "menu.down": entry("Down", "Runter", "draft"),
            "menu.left": entry("Port", "Backbord", "outdated"),
            "days.0": entry("Mon", "Mon", "untranslated"),
            "days.1": entry("Tue", "Tue", "untranslated"),
            "egg_one": entry("Egg", "Ei", "approved"),
            "egg_other": entry("Eggs", "Eier", "approved"),
        },
    }
    assert response.headers["etag"] == project.export(file_id, locale="de").headers["etag"] == '"r10"'
    shipped = project.export(file_id, locale="de", metadata="true", state="approved", fallback="omit").json()
    assert set(shipped["entries"]) == {"up", "days.0", "days.1", "egg_one", "egg_other"}


def test_the_revision_rises_with_each_import_and_each_change_in_its_own_locale(api, project):
    file_id = project.add_file({"a": "A"})
    [key_id] = project.key_ids().values()

    def etags():
        return [project.export(file_id, **which).headers["etag"] for which in ({}, {"locale": "de"}, {"locale": "fr"})]

    assert etags() == ['"r1"'] * 3
    api.approve(key_id, "de", "Ä")
    assert etags() == ['"r1"', '"r4"', '"r1"']
    project.add_file({"a": "A", "b": "B"})
    assert etags() == ['"r2"', '"r5"', '"r2"']
    assert project.export(file_id, locale="de", revision=5).json() == {"a": "Ä", "b": "B"}

    superseded = project.export(file_id, locale="de", revision=4)
    assert (refusal(superseded), superseded.headers["etag"]) == ((410, "revision_superseded"), '"r5"')
    assert refusal(project.export(file_id, locale="de", revision=6)) == (404, "revision_not_found")
    url = f"{project.url}/files/{file_id}/export?locale=de"
    assert [api.get(url, headers={"If-None-Match": tag}).status_code for tag in ('"r5"', '"r4"')] == [304, 200]


def test_each_export_has_one_audit_event_and_a_refused_one_none(api, project, file_id):
    for _ in range(2):
        project.export(file_id, locale="DE", fallback="omit")
    for parameters, expected in [
        ({"fallback": "omit"}, (400, "invalid_parameter")),
        ({"state": "approved"}, (400, "invalid_parameter")),
        ({"metadata": "true"}, (400, "invalid_parameter")),
        ({"locale": "de", "state": "draft"}, (400, "invalid_parameter")),
        ({"locale": "de", "metadata": "yes"}, (400, "invalid_parameter")),
        ({"revision": 0}, (400, "invalid_parameter")),
        ({"language": "de"}, (400, "unknown_parameter")),
        ({"locale": "de_DE"}, (422, "locale_ill_formed")),
        ({"revision": 1}, (410, "revision_superseded")),
    ]:
        assert refusal(project.export(file_id, **parameters)) == expected, parameters
    assert refusal(api.new_project().export(file_id)) == (404, "not_found")
    assert [(e["payload"]["locale"], e["payload"]["fallback"]) for e in api.events("export")] == [("de", "omit")] * 2
