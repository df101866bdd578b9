"""XLIFF export and import, as the REST contract describes them."""

import hashlib
import uuid

import pytest

from tests.support.api import ok, refusal
from tests.support.xliff import Job, assert_valid, document, export_xliff, import_xliff

SOURCE = {"hi": "Hello, {{name}}", "bye": "Goodbye", "egg_one": "One egg", "egg_other": "{{count}} eggs"}


@pytest.fixture
def file_id(project):
    return project.add_file(SOURCE)


@pytest.fixture
def keys(project, file_id):
    return project.key_ids()


def outcome(response, index=0):
    unit = ok(response, 200)["units"][index]
    return unit["result"], unit["requested"], unit["state"], unit["clamped"]


def test_an_export_has_a_unit_for_each_active_key_with_its_state(api, project):
    source = {name: f"Text {name}" for name in ("new", "draft", "reviewed", "approved", "outdated", "gone")}
    file_id, keys = project.add_file(source), project.key_ids()
    project.add_file({"other": "In another file"}, path="other.json")
    for name in "draft", "reviewed", "outdated":
        ok(api.translate(keys[name], "de", f"Wort {name}"))
    ok(api.transition(keys["reviewed"], "de", "review"))
    api.approve(keys["approved"], "de", "Wort approved")
    del source["gone"]
    project.add_file(source | {"outdated": "Bell\x07"})

    job = Job(project, file_id, "DE")
    assert dict(job.root.attrib) == {"version": "2.0", "srcLang": "en", "trgLang": "de"}
    assert [
        (unit.get("id"), dict(job.find(name, "segment").attrib), unit.findtext(".//{*}target"))
        for name, unit in job.units.items()
    ] == [
        (keys["new"], {"state": "initial"}, None),
        (keys["draft"], {"state": "translated"}, "Wort draft"),
        (keys["reviewed"], {"state": "reviewed"}, "Wort reviewed"),
        (keys["approved"], {"state": "final"}, "Wort approved"),
        (keys["outdated"], {"state": "initial", "subState": "l10n:outdated"}, "Wort outdated"),
    ]
    assert b'<source>Bell<cp hex="0007"/></source>' in bytes(job)
    assert_valid(bytes(job))


@pytest.mark.parametrize(("locale", "categories"), [("ar", "zero one two few many other"), ("ja", "other")])
def test_a_plural_has_a_unit_for_each_category_of_the_target_locale(api, project, file_id, keys, locale, categories):
    job, forms = Job(project, file_id, locale), {name: f"{name} {{{{count}}}}" for name in categories.split()}
    assert [(unit.get("id"), unit.findtext(".//{*}source")) for unit in job.units.values()][2:] == [
        (f"{keys['egg']}.{name}", "One egg" if name == "one" else "{{count}} eggs") for name in forms
    ]
    for name, text in forms.items():
        job.translate(f"egg.{name}", text, "reviewed" if name == "other" else "final")
    assert ok(import_xliff(project, job))["written"] == 1
    stored = api.translation(keys["egg"], locale)
    assert (stored["forms"], stored["state"], stored["revision"]) == (forms, "reviewed", 1)


def test_an_export_has_one_event_and_its_key_replays_the_same_bytes(api, project, file_id, keys):
    key = {"Idempotency-Key": "once"}
    first = export_xliff(project, file_id, headers=key)
    ok(api.translate(keys["bye"], "de", "Tschüss"))

    assert first.headers["content-type"] == "application/xliff+xml"
    assert export_xliff(project, file_id, headers=key).content == first.content
    assert refusal(export_xliff(project, file_id, "fr", headers=key)) == (422, "idempotency_key_reused")
    assert [event["payload"]["format"] for event in api.events("export")] == ["xliff-2.0"]


def test_export_refusals(api, project, file_id):
    too_long = "de-u-" + "-".join(["abcdefgh"] * 5)
    assert [
        refusal(response)
        for response in (
            export_xliff(project, file_id, colour="red"),
            export_xliff(project, "f"),
            export_xliff(project, file_id, ""),
            export_xliff(project, file_id, headers={"Idempotency-Key": ""}),
            export_xliff(project, file_id, api=api.with_grant("viewer", project_id=project.id)),
            export_xliff(project, str(uuid.uuid4())),
            export_xliff(api.new_project(), file_id),
            export_xliff(project, file_id, "de_DE"),
            export_xliff(project, file_id, too_long),
        )
    ] == [
        (400, "unknown_field"),
        (400, "invalid_field"),
        (400, "invalid_field"),
        (400, "invalid_parameter"),
        (403, "forbidden"),
        (404, "not_found"),
        (404, "not_found"),
        (422, "locale_ill_formed"),
        (422, "locale_too_long"),
    ]
    assert api.events("export") == []


def test_an_import_writes_changed_targets_once_with_their_events(api, project, file_id, keys):
    ok(api.translate(keys["hi"], "de", "Tag, {{name}}"))
    job, key = Job(project, file_id).translate("hi", "Hallo, {{name}}", "final"), {"Idempotency-Key": "once"}
    before = len(api.events())
    answer = ok(import_xliff(project, job, headers=key), 200)

    blank = {"clamped": None, "checks": [], "conflict": False}
    skipped = blank | {"result": "skipped", "requested": None, "state": "untranslated", "reason": "no_target"}
    written = blank | {"result": "written", "requested": "approved", "state": "approved"}
    assert answer == {"locale": "de", "written": 1, "unchanged": 0, "skipped": 2, "conflicts": 0} | {
        "units": [
            {"unit": keys["hi"], "key_id": keys["hi"]} | written,
            {"unit": keys["bye"], "key_id": keys["bye"]} | skipped,
            {"unit": f"{keys['egg']}.one", "key_id": keys["egg"]} | skipped,
            {"unit": f"{keys['egg']}.other", "key_id": keys["egg"]} | skipped,
        ]
    }
    assert ok(import_xliff(project, job, headers=key)) == answer
    assert refusal(import_xliff(project, b"not XML", headers=key)) == (422, "idempotency_key_reused")
    stored = api.translation(keys["hi"], "de")
    assert (stored["text"], stored["revision"], stored["origin"]) == ("Hallo, {{name}}", 2, "import")
    events = api.events()[before:]
    assert [event["action"] for event in events] == ["translation", "xliff_import"]
    assert events[1]["payload"]["sha256"] == hashlib.sha256(bytes(job)).hexdigest()


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("translator", [("draft", None), ("draft", None), ("draft", "permission"), ("draft", "permission")]),
        ("reviewer", [("draft", None), ("draft", None), ("reviewed", None), ("draft", "permission")]),
        ("approver", [("draft", None), ("draft", None), ("reviewed", None), ("approved", None)]),
    ],
)
def test_a_state_is_clamped_by_permission_in_the_target_language(api, project, template, expected):
    states = "initial", "translated", "reviewed", "final"
    job = Job(project, project.add_file(dict.fromkeys(states, "Text")))
    for state in states:
        job.translate(state, "Wort", state)
    caller = api.with_grant(template, project_id=project.id, locale="de")
    ok(api.grant(caller.principal_id, "approver", project_id=project.id, locale="fr"))
    assert [(unit["state"], unit["clamped"]) for unit in ok(import_xliff(project, job, caller))["units"]] == expected


def test_a_state_is_clamped_by_blocking_qa_whether_or_not_the_text_is_new(project, file_id):
    job = Job(project, file_id).translate("hi", "Hallo", "final")
    for result in "written", "unchanged":
        response = import_xliff(project, job)
        assert outcome(response) == (result, "approved", "draft", "qa")
        assert [check["check"] for check in response.json()["units"][0]["checks"]] == ["Q02"]


def test_an_unchanged_target_moves_up_and_never_down(api, project, file_id, keys):
    ok(api.translate(keys["hi"], "de", "Hallo, {{name}}"))
    job = Job(project, file_id)
    steps = ["reviewed", "translated", "final", "reviewed", "initial"]
    assert [outcome(import_xliff(project, job.translate("hi", state=state)))[::2] for state in steps] == [
        ("unchanged", state) for state in ("reviewed", "reviewed", "approved", "approved", "approved")
    ]
    assert api.translation(keys["hi"], "de")["revision"] == 1
    assert (len(api.events("translation")), len(api.events("translation_state"))) == (1, 2)


def test_one_bad_unit_refuses_the_whole_import_unless_it_is_partial(api, project, file_id, keys):
    def unit(unit_id, source, target):
        return f'<unit id="{unit_id}"><segment><source>{source}</source><target>{target}</target></segment></unit>'

    elsewhere = api.new_project()
    elsewhere.add_file(SOURCE)
    project.add_file(SOURCE | {"gone": "Gone"})
    gone = project.key_ids()["gone"]
    project.add_file(SOURCE)
    good, bye, egg = unit(keys["hi"], "Hello, {{name}}", "Hallo, {{name}}"), keys["bye"], keys["egg"]
    cases = [
        ("source_changed", unit(bye, "Goodbye!", "Tschüss")),
        ("xliff_unit_unknown", unit("bye", "Goodbye", "Tschüss")),
        ("xliff_unit_unknown", unit(elsewhere.key_ids()["bye"], "Goodbye", "Tschüss")),
        ("xliff_unit_unknown", unit(gone, "Gone", "Weg")),
        ("xliff_shape", unit(f"{bye}.one", "Goodbye", "Tschüss")),
        ("xliff_shape", unit(egg, "{{count}} eggs", "Eier")),
        ("xliff_shape", unit(f"{egg}.few", "{{count}} eggs", "Eier")),
        ("xliff_shape", unit(f"{egg}.one", "One egg", "Ein Ei")),
        ("xliff_inline_unsupported", unit(bye, "Goodbye", 'Hei <ph id="1"/>')),
        ("value_too_long", unit(bye, "Goodbye", "ü" * 40_000)),
        ("value_unrepresentable", unit(bye, "Goodbye", '<cp hex="0000"/>')),
        ("value_unrepresentable", unit(bye, "Goodbye", '<cp hex="D800"/>')),
    ]
    before = api.events()
    for code, bad in [*cases, ("xliff_invalid", good)]:
        response = import_xliff(project, document(f"{good}\n {bad}"))
        assert (*refusal(response), response.json()["line"], response.json()["column"]) == (422, code, 4, 2)
    assert response.json()["unit"] == keys["hi"]
    assert (api.events(), api.translation(keys["hi"], "de")["state"]) == (before, "untranslated")

    for code, bad in cases:
        answer = ok(import_xliff(project, document(good + bad), partial=True))
        assert (answer["skipped"], answer["units"][1]["result"], answer["units"][1]["reason"]) == (1, "skipped", code)
    assert [event["target_id"] for event in api.events("translation")] == [keys["hi"]]


def test_import_refusals(api, project):
    empty = '<group id="g"/>'
    assert [
        refusal(response)
        for response in (
            import_xliff(project, document(empty), headers={"Idempotency-Key": ""}),
            import_xliff(project, b"not XML", api.with_grant("viewer", project_id=project.id)),
            import_xliff(project, document(empty), api.with_grant("translator", project_id=project.id, locale="fr")),
            import_xliff(project, b" " * ((50 << 20) + 1)),
            import_xliff(project, document(empty), headers={"Content-Type": "text/plain"}),
            import_xliff(project, b"not XML"),
            import_xliff(project, document(empty, target="")),
            import_xliff(project, document(empty, source="fr")),
            import_xliff(project, document(empty, target="zh")),
        )
    ] == [
        (400, "invalid_parameter"),
        (403, "forbidden"),
        (403, "forbidden"),
        (413, "upload_too_large"),
        (415, "unsupported_media_type"),
        (422, "xliff_invalid"),
        (422, "xliff_invalid"),
        (422, "source_changed"),
        (422, "locale_script_required"),
    ]
