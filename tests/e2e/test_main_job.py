"""A file goes in, is translated and approved, and comes out in a release."""

import hashlib
import io
import json
import zipfile

from tests.support.api import ok, refusal
from tests.support.outside_data import outside_data

SOURCE = b"""\xef\xbb\xbf{\r
\t"title": "Caf\\u00e9",\r
\t"menu": {"greeting": "Hello, {{name}}!", "quit":"Quit"},\r
\t"egg_one": "One egg",\r
\t"egg_other": "{{count}} eggs"\r
}"""


def test_an_approved_translation_comes_out_in_a_release_and_the_audit_chain_verifies(api, project):
    file_id = project.add_file(SOURCE, path="locales/app.json")
    keys = project.key_ids()
    assert list(keys) == ["title", "menu.greeting", "menu.quit", "egg"]

    api.approve(keys["menu.greeting"], "de", "Grüß dich, {{name}}!")
    api.approve(keys["egg"], "de", {"one": "Ein Ei", "other": "{{count}} Eier"})
    ok(api.translate(keys["menu.quit"], "de", "Beenden"), 201)
    approved = (
        SOURCE.replace(b"Hello", "Grüß dich".encode()).replace(b"One egg", b"Ein Ei").replace(b"}} eggs", b"}} Eier")
    )

    def values(content):
        return json.loads(content)

    assert project.export(file_id).content == SOURCE
    assert values(project.export(file_id, locale="de").content) == values(approved.replace(b"Quit", b"Beenden"))
    shipped = project.export(file_id, locale="de", state="approved").content
    assert values(shipped) == values(approved)

    release = ok(api.post(f"{project.url}/releases"), 201)
    bundle = api.get(f"/v1/releases/{release['id']}/bundle.zip").content
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {"de/locales/app.json": shipped}
    assert hashlib.sha256(bundle).hexdigest() == release["sha256"]

    actions = [event["action"] for event in api.events()]
    assert actions[actions.index("workspace.create") :] == [
        *("workspace.create", "project.create", "import"),
        *("translation", "translation_state", "translation_state") * 2,
        *("translation", "export", "export", "export", "release"),
    ]
    verdict = ok(api.get("/v1/audit/verify"))
    assert (verdict["events"], verdict["breaks"]) == (len(actions), [])


def test_a_real_file_comes_back_byte_for_byte_and_a_translation_changes_only_its_value(api, project):
    source = outside_data("corpus/json/excalidraw/en.json").read_bytes()
    file_id = project.add_file(source)
    keys = project.key_ids()
    api.approve(keys["labels.paste"], "de", "Einfügen")

    ok(api.translate(keys["errors.fileTooBig"], "de", "Die Datei ist zu groß."), 201)
    assert refusal(api.transition(keys["errors.fileTooBig"], "de", "review")) == (422, "qa_failed")

    assert project.export(file_id).content == source
    german = project.export(file_id, locale="de", state="approved").content
    assert german == source.replace(b'"paste": "Paste"', '"paste": "Einfügen"'.encode(), 1)


def test_one_request_id_runs_through_the_services_logs_and_the_audit_event(stack, api, project):
    response = project.upload({"a": "Secret text"}, headers={"X-Request-Id": f"trace-{project.id}"})
    request_id = response.headers["x-request-id"]

    assert request_id == f"trace-{project.id}" == api.events("import")[0]["request_id"]
    for name in "gateway", "catalog", "workflow":
        assert any(line["request_id"] == request_id for line in stack.logs(name)), name
        assert not {"Secret text", api.api_key} & set(stack.folder.log_file(name).read_text().split('"'))
