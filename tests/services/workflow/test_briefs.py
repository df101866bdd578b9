from tests.support.api import ok


def brief(api, key_id, locale):
    return ok(api.get(f"/v1/keys/{key_id}/brief/{locale}"))


def test_the_source_is_cut_at_its_placeholders_and_tags(api, project):
    project.add_file({"hello": "😀 <b>{name}</b> has {n, plural, other {# files}}"}, syntax="icu")
    found = brief(api, project.key_ids()["hello"], "ru")
    parts = [(part["text"], part["kind"]) for part in found["source"][0]["parts"]]
    assert parts[:4] == [("😀 ", "prose"), ("<b>", "open"), ("{name}", "placeholder"), ("</b>", "close")]
    assert "".join(text for text, _ in parts) == found["string"]["source"]
    assert found["forms"] == []
    assert {form["category"]: form["examples"] for form in found["inline_forms"]} == {
        "one": ["1", "21", "31"],
        "few": ["2", "3", "4"],
        "many": ["0", "5", "6"],
        "other": ["0.5", "1.5", "2.5"],
    }


def test_the_forms_are_those_that_a_save_takes(api, project):
    project.add_file({"files_one": "A file", "files_other": "{{count}} files"})
    key_id = project.key_ids()["files"]
    forms = brief(api, key_id, "fr")["forms"]
    assert [(form["category"], form["examples"][0], form["is_optional"]) for form in forms] == [
        ("zero", "0", True),
        ("one", "0", False),
        ("many", "1000000", False),
        ("other", "2", False),
    ]
    ok(api.translate(key_id, "fr", {form["category"]: "{{count}}" for form in forms}))


def test_actions_follow_the_state_and_the_grant_for_any_spelling_of_the_locale(api, project):
    project.add_file({"open": "Open"})
    key_id, reviewer = project.key_ids()["open"], api.with_grant("reviewer", locale="zh-TW")
    for locale in "zh-Hant-TW", "de":
        ok(api.translate(key_id, locale, "開啟"))
    own, other = brief(reviewer, key_id, "zh-Hant-TW"), brief(reviewer, key_id, "de")
    assert (own["permissions"], own["actions"]) == (["review", "translate"], ["review"])
    assert (other["permissions"], other["actions"]) == ([], [])


def test_checks_follow_a_new_term_at_once(api, project):
    project.add_file({"open": "Open Acme"})
    key_id = project.key_ids()["open"]
    ok(api.translate(key_id, "de", "Akme öffnen"))
    ok(api.post(f"{project.url}/glossary", json={"kind": "dnt", "source": "Acme", "note": "A brand"}))
    found = brief(api, key_id, "de")
    assert found["terms"] == [{"kind": "dnt", "source": "Acme", "target": "", "note": "A brand"}]
    assert (found["string"]["blocked"], found["string"]["failed_checks"][0]["check"]) == (True, "Q10")
