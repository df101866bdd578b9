"""Annotations and waivers, and how verdicts follow the glossary, style, context and source."""

import pytest

from tests.support.api import ok, refusal

SOURCE = {"open": "Open Zorp now.", "hello": "Hello, {{name}}!"}


@pytest.fixture
def file_id(project):
    return project.add_file(SOURCE)


@pytest.fixture
def keys(project, file_id):
    return project.key_ids()


def annotations(api, key_id, locale="de"):
    return ok(api.get(f"/v1/keys/{key_id}/annotations/{locale}"))


def stored_failures(project, locale="de", **narrowed):
    strings = project.api.pages(f"{project.url}/strings", "strings", locale=locale, **{"qa": "failed"} | narrowed)
    return {string["path"]: [check["check"] for check in string["failed_checks"]] for string in strings}


def waive(api, key_id, check, **more):
    return api.put(f"/v1/keys/{key_id}/waivers/de/{check}", json={"reason": "The name is shown above"} | more)


def test_annotations_list_all_eighteen_checks_and_none_without_a_translation(api, keys):
    key_id = keys["hello"]
    empty = {
        "key_id": key_id,
        "locale": "de",
        "state": "untranslated",
        "revision": 0,
        "checks": [],
        "blocking_failed": [],
    }
    assert annotations(api, key_id) == empty
    ok(api.translate(key_id, "de", "Hallo. "))
    found = annotations(api, key_id)

    assert [check["check"] for check in found["checks"]] == [f"Q{n:02}" for n in range(1, 21) if n not in (13, 15)]
    assert [check["check"] for check in found["checks"] if check["status"] == "fail"] == ["Q02", "Q06", "Q07"]
    assert found["blocking_failed"] == ["Q02"]


def test_a_text_can_be_tried_without_being_stored(api, keys):
    tried = ok(api.post(f"/v1/keys/{keys['hello']}/annotations/de", json={"text": "Hallo, {{nme}}!"}))
    assert (tried["blocking_failed"], tried["state"]) == (["Q02", "Q03"], "untranslated")


def test_stored_results_and_verdicts_follow_the_glossary(api, project, keys):
    ok(api.translate(keys["open"], "de-CH", "Öffne jetzt Sorp."))
    ok(api.transition(keys["open"], "de-CH", "review"))
    assert stored_failures(project, "de-CH") == {}

    terms = [
        ok(api.post(f"{project.url}/glossary", json=term), 201)
        for term in (
            {"kind": "dnt", "source": "Zorp"},
            {"kind": "forbidden", "target": "jetzt", "locale": "de"},
            {"kind": "term", "source": "open", "target": "starte", "locale": "de"},
            {"kind": "forbidden", "target": "Öffne", "locale": "de-AT"},
        )
    ]
    assert refusal(api.transition(keys["open"], "de-CH", "approve")) == (422, "qa_failed")
    assert stored_failures(project, "de-CH") == {"open": ["Q09", "Q10", "Q11"]}

    ok(
        api.post(
            f"{project.url}/glossary", json={"kind": "term", "source": "open", "target": "öffne", "locale": "de-CH"}
        )
    )
    for term in terms[:2]:
        ok(api.delete(f"{project.url}/glossary/{term['id']}"))
    assert stored_failures(project, "de-CH") == {}
    assert ok(api.transition(keys["open"], "de-CH", "approve"))["state"] == "approved"


def test_stored_results_follow_style_context_source_and_allowed_invisibles(api, project, file_id, keys):
    ok(api.translate(keys["open"], "de", "Öffne dein Zorp.\u200f"))
    assert stored_failures(project) == {"open": ["Q18"]}
    ok(api.put(f"{project.url}/invisible-characters", json={"locale": "de", "allowed": ["RLM"]}))
    assert ok(api.get(f"{project.url}/invisible-characters")) == {"locales": [{"locale": "de", "allowed": ["RLM"]}]}
    assert stored_failures(project) == {}

    ok(
        api.put(
            f"{project.url}/style", json={"locale": "de", "scope": "default", "text": "Siezen", "register": "formal"}
        )
    )
    assert (stored_failures(project), stored_failures(project, qa="blocking")) == ({"open": ["Q19"]}, {})
    ok(api.put(f"{project.url}/files/{file_id}/context", json={"keys": [{"path": "open", "max_length": 5}]}))
    assert stored_failures(project, qa="blocking") == {"open": ["Q17", "Q19"]}
    project.add_file(SOURCE | {"open": "Open {{app}} now."})
    assert stored_failures(project, check="Q02") == {"open": ["Q02", "Q17", "Q19"]}


def test_a_usable_export_leaves_out_what_is_blocked_now_and_its_etag_covers_the_rules(api, project, file_id, keys):
    ok(api.translate(keys["open"], "de", "Öffne Zorp jetzt."))
    ok(api.translate(keys["hello"], "de", "Hallo!"))
    before = project.export(file_id, locale="de", state="usable")
    assert before.json() == SOURCE | {"open": "Öffne Zorp jetzt."}

    ok(api.post(f"{project.url}/glossary", json={"kind": "forbidden", "target": "jetzt"}))
    after = project.export(file_id, locale="de", state="usable")
    assert after.json() == SOURCE
    assert after.headers["etag"] != before.headers["etag"]


def test_a_waiver_lets_one_failure_through_until_the_text_or_the_source_changes(api, project, keys):
    key_id = keys["hello"]
    ok(api.translate(key_id, "de", "Hallo!"))
    assert refusal(waive(api, key_id, "Q03")) == (409, "check_not_failing")
    assert refusal(waive(api, key_id, "Q02", revision=2)) == (409, "revision_mismatch")
    assert refusal(waive(api, key_id, "Q02", reason=" ")) == (400, "invalid_field")

    waived = ok(waive(api, key_id, "Q02", revision=1))
    assert (waived["blocking_failed"], waived["checks"][1]["waiver"]["reason"]) == ([], "The name is shown above")
    assert (stored_failures(project), stored_failures(project, qa="blocking")) == ({"hello": ["Q02"]}, {})
    ok(api.transition(key_id, "de", "review"))
    assert refusal(api.delete(f"/v1/keys/{key_id}/waivers/de/Q02")) == (409, "waiver_in_use")
    [event] = api.events("qa_waiver.create")
    assert event["payload"]["check"] == "Q02"
    assert "shown above" not in str(event)

    ok(api.translate(key_id, "de", "Hallo!"))
    assert annotations(api, key_id)["blocking_failed"] == ["Q02"]
    ok(waive(api, key_id, "Q02"))
    assert ok(api.delete(f"/v1/keys/{key_id}/waivers/de/Q02"))["blocking_failed"] == ["Q02"]
    ok(waive(api, key_id, "Q02"))
    project.add_file(SOURCE | {"hello": "Hi, {{name}}!"})
    assert annotations(api, key_id)["blocking_failed"] == ["Q02"]


def test_a_waiver_does_not_cover_another_failure_of_the_same_check(api, project, keys):
    ok(api.translate(keys["open"], "de", "Öffne Zorp jetzt."))
    ok(api.post(f"{project.url}/glossary", json={"kind": "forbidden", "target": "jetzt"}))
    ok(waive(api, keys["open"], "Q11"))
    ok(api.post(f"{project.url}/glossary", json={"kind": "forbidden", "target": "Öffne"}))
    assert refusal(api.transition(keys["open"], "de", "review")) == (422, "qa_failed")
