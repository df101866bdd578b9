import hashlib
import io
import json
import zipfile
from unittest.mock import ANY

from tests.support.api import ok, refusal


def bundle_of(api, release):
    return api.get(f"/v1/releases/{release['id']}/bundle.zip")


def entries_of(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle.content)) as archive:
        assert {info.date_time for info in archive.infolist()} <= {(1980, 1, 1, 0, 0, 0)}
        return [(name, json.loads(archive.read(name))) for name in archive.namelist()]


def test_a_release_holds_every_file_in_every_locale_with_an_approval_and_nothing_unapproved(api, project):
    project.add_file({"a": "A", "b": "B"}, path="web/main.json")
    project.add_file({"c": "C"}, path="mail.json")
    keys = project.key_ids()
    api.approve(keys["a"], "pt-br", "Á")
    api.approve(keys["c"], "de", "Ç")
    ok(api.translate(keys["b"], "de", "Draft"))
    ok(api.translate(keys["a"], "fr", "Draft"))

    created = api.post(f"{project.url}/releases")
    release, bundle = ok(created, 201), bundle_of(api, created.json())
    assert entries_of(bundle) == [
        ("de/mail.json", {"c": "Ç"}),
        ("de/web/main.json", {"a": "A", "b": "B"}),
        ("pt-BR/mail.json", {"c": "C"}),
        ("pt-BR/web/main.json", {"a": "Á", "b": "B"}),
    ]
    sha256 = hashlib.sha256(bundle.content).hexdigest()
    expected = {"project_id": project.id, "sha256": sha256, "size": len(bundle.content), "files": 2, "entries": 4}
    expected |= {"locales": ["de", "pt-BR"], "created_by": ANY, "withdrawn": False, "withdrawn_at": None}
    assert {name: release[name] for name in expected} == expected
    assert created.headers["etag"] == bundle.headers["etag"] == f'"{sha256}"'
    assert ok(api.get(f"/v1/releases/{release['id']}")) == release


def test_a_release_never_changes_and_the_same_content_gives_the_same_bytes(api, project):
    project.add_file({"a": "A", "b": "B"})
    keys = project.key_ids()
    api.approve(keys["a"], "de", "Ä")
    first, again = (ok(api.post(f"{project.url}/releases"), 201) for _ in range(2))
    api.approve(keys["b"], "de", "ß")
    later = ok(api.post(f"{project.url}/releases"), 201)

    assert first["sha256"] == again["sha256"] != later["sha256"]
    assert entries_of(bundle_of(api, first)) == [("de/en.json", {"a": "Ä", "b": "B"})]
    assert api.pages(f"{project.url}/releases", "releases", limit=2) == [first, again, later]
    unchanged = api.get(
        f"/v1/releases/{first['id']}/bundle.zip", headers={"If-None-Match": f'W/"x", "{first["sha256"]}"'}
    )
    assert (unchanged.status_code, unchanged.content) == (304, b"")


def test_a_withdrawn_release_keeps_its_record_and_gives_no_bundle(api, project):
    release, twin = (ok(api.post(f"{project.url}/releases"), 201) for _ in range(2))
    withdrawn = ok(api.post(f"/v1/releases/{release['id']}/withdraw"), 200)

    assert (
        withdrawn == release | {"withdrawn": True, "withdrawn_at": ANY} == ok(api.get(f"/v1/releases/{release['id']}"))
    )
    assert refusal(bundle_of(api, release)) == (410, "release_withdrawn")
    assert refusal(api.post(f"/v1/releases/{release['id']}/withdraw")) == (410, "release_withdrawn")
    assert entries_of(bundle_of(api, twin)) == []
    assert [event["target_id"] for event in api.events("release_withdraw")] == [release["id"]]
