import hashlib
from concurrent.futures import ThreadPoolExecutor

from tests.support.api import ok, refusal

FIRST = {"same": "Same", "edited": "Before", "dropped": "Dropped", "rewritten": "Old"}
SECOND = {"new": "New", "same": "Same", "edited": "After"}
THIRD = SECOND | {"dropped": "Dropped", "rewritten": "Different"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def counts(imported):
    return [imported[name] for name in ("version", "keys", "added", "changed", "obsoleted", "restored", "outdated")]


def test_new_versions_add_change_obsolete_and_restore_keys_and_outdate_their_translations(api, project):
    first = ok(project.upload(FIRST), 201)
    keys = project.key_ids()
    for path, key_id in keys.items():
        api.approve(key_id, "de", f"de {path}")

    def states():
        return {path: api.translation(key_id, "de")["state"] for path, key_id in keys.items()}

    second = ok(project.upload(SECOND), 201)
    assert (counts(first), counts(second)) == ([1, 4, 4, 0, 0, 0, 0], [2, 3, 1, 1, 2, 0, 1])
    assert second["file_id"] == first["file_id"]
    assert {key["path"]: key["source"] for key in project.all_keys()} == SECOND
    assert states() == {"same": "approved", "edited": "outdated", "dropped": "approved", "rewritten": "approved"}
    assert refusal(api.transition(keys["dropped"], "de", "revoke")) == (409, "key_obsolete")

    assert counts(ok(project.upload(THIRD), 201)) == [3, 5, 0, 0, 0, 2, 1]
    assert project.key_ids().items() >= keys.items()
    assert states() == {"same": "approved", "edited": "outdated", "dropped": "approved", "rewritten": "outdated"}
    assert project.export(first["file_id"], locale="de", state="approved").json() == THIRD | {
        "same": "de same",
        "dropped": "de dropped",
    }


def test_each_import_has_a_manifest_whose_hash_is_in_its_audit_event(api, project):
    file_id = project.add_file(FIRST)
    keys = project.key_ids()
    for version in SECOND, THIRD, THIRD:
        project.add_file(version)
    keys |= project.key_ids()
    expected = [
        [(path, "added", None, text) for path, text in FIRST.items()],
        [
            *[("edited", "changed", "Before", "After"), ("new", "added", None, "New")],
            *[("dropped", "obsoleted", "Dropped", None), ("rewritten", "obsoleted", "Old", None)],
        ],
        [("dropped", "restored", "Dropped", "Dropped"), ("rewritten", "restored", "Old", "Different")],
        [],
    ]
    events = api.events("import")
    for event, lines in zip(events, expected, strict=True):
        manifest = api.get(f"{project.url}/files/{file_id}/imports/{event['seq']}/manifest")
        assert manifest.headers["content-type"].startswith("text/tab-separated-values")
        assert manifest.text == "".join(
            sorted(
                f"{keys[path]}\t{change}\t{sha256(old) if old else '-'}\t{sha256(new) if new else '-'}\n"
                for path, change, old, new in lines
            )
        )
        assert event["payload"]["manifest_sha256"] == sha256(manifest.text)

    other_file = project.add_file(FIRST, path="other.json")
    for file, seq in (file_id, 1), (file_id, 10_000), (other_file, events[0]["seq"]):
        assert refusal(api.get(f"{project.url}/files/{file}/imports/{seq}/manifest")) == (404, "not_found")


def test_confirm_keeps_an_outdated_text_and_makes_it_a_draft_of_the_new_source(api, project):
    project.add_file({"a": "Delete", "b": "Hello"})
    keys = project.key_ids()
    api.approve(keys["a"], "de", "Löschen")
    api.approve(keys["b"], "de", "Hallo")
    project.add_file({"a": "Remove", "b": "Hello, {{name}}"})

    for key_id in keys.values():
        assert ok(api.transition(key_id, "de", "confirm"))["state"] == "draft"
    assert ok(api.transition(keys["a"], "de", "review"))["text"] == "Löschen"
    assert refusal(api.transition(keys["b"], "de", "review")) == (422, "qa_failed")


def test_racing_uploads_each_make_a_whole_version_or_nothing(api, project):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda n: project.upload({f"k{n}": "Text", "shared": f"Version {n}"}), range(8)))
    won = {response.json()["version"]: n for n, response in enumerate(responses) if response.status_code == 201}

    assert {refusal(response) for response in responses if response.status_code != 201} <= {(409, "conflict")}
    assert (
        sorted(won) == [event["payload"]["version"] for event in api.events("import")] == list(range(1, len(won) + 1))
    )
    last = won[len(won)]
    assert {key["path"]: key["source"] for key in project.all_keys()} == {
        f"k{last}": "Text",
        "shared": f"Version {last}",
    }


def test_an_approval_that_races_a_new_source_is_never_left_standing(api, project):
    project.add_file({f"k{n}": "First" for n in range(20)})
    key_ids = list(project.key_ids().values())
    for key_id in key_ids:
        ok(api.translate(key_id, "de", "Erster"))
        ok(api.transition(key_id, "de", "review"))
    with ThreadPoolExecutor(4) as pool:
        upload = pool.submit(project.add_file, {f"k{n}": "Second" for n in range(20)})
        list(pool.map(lambda key_id: api.transition(key_id, "de", "approve"), key_ids))
        upload.result()
    assert {api.translation(key_id, "de")["state"] for key_id in key_ids} == {"outdated"}
