import json
import shutil
from pathlib import Path

import language_tags

from tests.support.api import ok, refusal
from tests.support.stack import Stack


def put(project, what, body, etag):
    return project.api.put(f"{project.url}/{what}", json=body, headers={"If-Match": etag} if etag else {})


def test_validation_gives_the_forms_of_a_tag_or_its_refusal(api):
    def validate(tag):
        return ok(api.post("/v1/locales/validate", json={"tag": tag}), 200)

    assert validate("IW-hebr-il") == {
        "valid": True,
        "canonical": "he-Hebr-IL",
        "content_form": "he-IL",
        "identity_key": "he-hebr-il",
    }
    assert validate("sr") == {"valid": False, "code": "locale_script_required"}
    assert refusal(api.post("/v1/locales/validate", json={"tag": "a" * 65})) == (400, "invalid_field")


def test_profiles_give_direction_and_plural_categories(api):
    listed = ok(api.get("/v1/locales"))
    profiles = {profile["tag"]: profile for profile in listed["locales"]}
    assert (listed["cldr_version"], list(profiles)) == ("49", sorted(profiles))
    assert profiles["en"] == {
        "tag": "en",
        "identity_key": "en-latn",
        "reviewed": True,
        "direction": "ltr",
        "cardinal": ["one", "other"],
        "ordinal": ["one", "two", "few", "other"],
    }
    right_to_left = {tag for tag, profile in profiles.items() if profile["direction"] == "rtl"}
    assert {"ar", "he", "fa", "ur", "ckb", "dv", "pa-PK", "ff-Adlm"} & profiles.keys() <= right_to_left
    assert not {"ku", "pa", "ff", "zh-Hans", "pt-BR"} & right_to_left
    assert ok(api.get("/v1/locales/tlh/profile")).items() >= {"reviewed": False, "direction": "ltr"}.items()


def test_the_target_set_changes_under_its_etag_and_keeps_stored_spellings(api, project):
    assert api.get(f"{project.url}/locales").headers["etag"] == '"v0"'
    changed = put(project, "locales", {"locales": ["zh-TW", "DE"]}, '"v0"')
    targets = [{"tag": "de", "identity_key": "de-latn"}, {"tag": "zh-TW", "identity_key": "zh-hant-tw"}]
    assert (ok(changed), changed.headers["etag"]) == (
        {"project_id": project.id, "version": 1, "locales": targets},
        '"v1"',
    )
    assert ok(put(project, "locales", {"locales": ["de-Latn", "zh-Hant-TW"]}, '"v1"')) == changed.json()
    assert len(api.events("project_locales.set")) == 1

    for etag in None, "*":
        assert refusal(put(project, "locales", {"locales": ["zz"]}, etag)) == (428, "precondition_required")
    for etag in '"v0"', 'W/"v1"', '"s1"', "v1":
        stale = put(project, "locales", {"locales": ["zz"]}, etag)
        assert (refusal(stale), stale.headers["etag"]) == ((412, "precondition_failed"), '"v1"')
    for tags, code in (
        (["zz"], "locale_invalid_subtag"),
        (["he", "iw"], "locale_duplicate"),
        (["en-Latn"], "locale_is_source"),
    ):
        refused = put(project, "locales", {"locales": tags}, '"v1"')
        assert (refusal(refused), refused.json()["field"]) == ((422, code), "locales")


def test_a_target_that_a_grant_names_cannot_be_dropped(api, project):
    ok(put(project, "locales", {"locales": ["de", "fr"]}, '"v0"'))
    translator = api.with_grant("translator", project_id=project.id, locale="fr")
    assert refusal(put(project, "locales", {"locales": ["de"]}, '"v1"')) == (409, "locale_has_grants")
    ok(api.delete(f"/v1/grants/{translator.grant_id}"))
    assert ok(put(project, "locales", {"locales": ["de"]}, '"v1"'))["version"] == 2


def test_a_new_source_locale_outdates_every_translation(api, project):
    file_id = project.add_file({"a": "A"})
    [key_id] = project.key_ids().values()
    api.approve(key_id, "de", "Ä")
    ok(put(project, "locales", {"locales": ["de"]}, '"v0"'))
    assert project.export(file_id, locale="de", state="approved").json() == {"a": "Ä"}

    assert refusal(put(project, "source-locale", {"source_locale": "de"}, '"s0"')) == (409, "locale_source_is_target")
    assert refusal(put(project, "source-locale", {"source_locale": "tlh"}, '"s0"')) == (
        422,
        "locale_source_not_countable",
    )
    assert refusal(put(project, "source-locale", {"source_locale": "fr"}, '"v1"')) == (412, "precondition_failed")
    assert ok(put(project, "source-locale", {"source_locale": "en-Latn"}, '"s0"'))["version"] == 0
    assert api.translation(key_id, "de")["state"] == "approved"

    changed = put(project, "source-locale", {"source_locale": "fr"}, '"s0"')
    assert ok(changed) == {"project_id": project.id, "source_locale": "fr", "identity_key": "fr-latn", "version": 1}
    assert (changed.headers["etag"], api.get(f"{project.url}/locales").headers["etag"]) == ('"s1"', '"v1"')
    assert api.translation(key_id, "de")["state"] == "outdated"
    assert project.export(file_id, locale="de", state="approved").json() == {"a": "A"}


def test_other_locale_data_stops_only_what_interprets_a_locale(tmp_path):
    with Stack(tmp_path) as stack:
        project = stack.new_tenant().new_project()
        file_id = project.add_file({"a": "A"})
        [key_id] = project.key_ids().values()

    newer = shutil.copytree(Path(language_tags.__file__).parent, tmp_path / "packages" / "language_tags")
    (newer / "data/json/meta.json").write_text(json.dumps({"File-Date": "2030-01-01"}))
    stack.environment["PYTHONPATH"] = str(newer.parent)
    with stack:
        api = project.api
        for response in (
            api.get("/v1/locales"),
            api.post("/v1/locales/validate", json={"tag": "de"}),
            api.translate(key_id, "de", "Ä"),
            project.export(file_id, locale="de"),
            put(project, "locales", {"locales": ["de"]}, '"v0"'),
            api.grant(api.new_account().principal_id, "translator", project_id=project.id, locale="de"),
        ):
            assert (refusal(response), response.headers["retry-after"]) == ((503, "language_core_unavailable"), "60")
        assert ok(api.get(f"{project.url}/locales"))["version"] == 0
        project.add_file({"a": "A", "b": "B"})
        assert project.export(file_id).json() == {"a": "A", "b": "B"}
