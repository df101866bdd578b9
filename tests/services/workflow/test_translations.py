from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from tests.support.api import ok, refusal

SOURCE = {"hello": "Hello, {{name}}!", "egg_one": "One egg", "egg_other": "{{count}} eggs", "gone": "Soon gone"}
ARABIC = dict.fromkeys(["zero", "one", "two", "few", "many", "other"], "{{count}} بيض")


@pytest.fixture
def keys(project):
    project.add_file(SOURCE)
    return project.key_ids()


def test_a_translation_starts_untranslated_and_each_put_makes_a_new_draft(api, keys):
    me, key_id = ok(api.get("/v1/me"))["principal_id"], keys["hello"]
    untranslated = {"key_id": key_id, "locale": "de", "state": "untranslated", "revision": 0}
    untranslated |= dict.fromkeys(["text", "forms", "origin", "updated_by", "updated_at"])
    assert api.translation(key_id, "DE") == untranslated

    draft = untranslated | {"state": "draft", "origin": "human", "updated_by": me, "updated_at": ANY}
    assert ok(api.translate(key_id, "de", "Hallo, {{name}}!"), 201) == draft | {
        "revision": 1,
        "text": "Hallo, {{name}}!",
    }
    ok(api.transition(key_id, "de", "review"))
    ok(api.transition(key_id, "de", "approve"))
    second = ok(api.translate(key_id, "de", "Servus, {{name}}!"), 200)
    assert second == draft | {"revision": 2, "text": "Servus, {{name}}!"} == api.translation(key_id, "de")


def test_spellings_of_one_locale_share_a_translation(api, keys):
    ok(api.translate(keys["gone"], "zh-TW", "再見"))
    assert api.translation(keys["gone"], "zh-hant-tw") | {"locale": "zh-TW"} == api.translation(keys["gone"], "zh-TW")
    assert api.translation(keys["gone"], "zh-CN")["state"] == "untranslated"


@pytest.mark.parametrize(
    ("locale", "forms"),
    [
        ("ar", ARABIC),
        ("ja", {"other": "卵{{count}}個"}),
        ("de", {"zero": "Kein Ei", "one": "Ein Ei", "other": "{{count}} Eier"}),
    ],
)
def test_a_plural_takes_the_target_locales_forms(api, keys, locale, forms):
    assert ok(api.translate(keys["egg"], locale, forms), 201)["forms"] == forms


def test_a_value_that_does_not_fit_its_key_is_refused_and_changes_nothing(api, keys):
    for key, body, code in [
        ("egg", {"text": "Eier"}, "edit_shape"),
        ("egg", {"forms": {"other": "Eier"}}, "edit_shape"),
        ("egg", {"forms": {"one": "Ei", "few": "Eier", "other": "Eier"}}, "edit_shape"),
        ("egg", {"forms": {"one": "Ei", "other": "Eier", "some": "Eier"}}, "edit_shape"),
        ("hello", {"forms": {"one": "Hallo", "other": "Hallo"}}, "edit_shape"),
        ("hello", {"text": "Hallo", "forms": {"other": "Hallo"}}, "edit_shape"),
        ("hello", {}, "edit_shape"),
        ("hello", {"text": "ü" * 32_769}, "value_too_long"),
        ("hello", {"text": "a\0b"}, "value_unrepresentable"),
    ]:
        assert refusal(api.put(f"/v1/keys/{keys[key]}/translations/de", json=body)) == (422, code), body
    half_a_pair = api.put(
        f"/v1/keys/{keys['hello']}/translations/de",
        content=rb'{"text": "\ud83d"}',
        headers={"Content-Type": "application/json"},
    )
    assert refusal(half_a_pair) == (422, "value_unrepresentable")
    assert api.events("translation") == []
    ok(api.translate(keys["hello"], "de", "ü" * 32_768), 201)


def test_put_makes_its_checks_in_the_documented_order(api, project, keys):
    viewer, stranger = api.with_grant("viewer"), "0" * 8 + "-0000-4000-8000-" + "0" * 12
    project.add_file({key: text for key, text in SOURCE.items() if key != "gone"})

    def put(client, key_id, tag, body, headers=None):
        return refusal(client.put(f"/v1/keys/{key_id}/translations/{tag}", json=body, headers=headers))

    wrong_shape, no_key = {"forms": {"other": "x"}}, {"Idempotency-Key": ""}
    assert put(viewer, stranger, "zz", {"a": 1}, no_key | {"Authorization": ""}) == (401, "unauthenticated")
    assert put(viewer, stranger, "zz", {"a": 1}, no_key) == (400, "invalid_parameter")
    assert put(viewer, stranger, "zz", {"a": 1}) == (400, "unknown_field")
    assert put(viewer, stranger, "zz", wrong_shape) == (422, "locale_invalid_subtag")
    assert put(viewer, stranger, "de", wrong_shape) == put(viewer, "not-an-id", "de", wrong_shape) == (404, "not_found")
    assert put(viewer, keys["gone"], "de", wrong_shape) == (403, "forbidden")
    assert put(api, keys["gone"], "de", wrong_shape) == (422, "edit_shape")
    assert put(api, keys["gone"], "de", {"text": "Weg"}) == (409, "key_obsolete")


def test_each_action_is_allowed_only_from_its_own_state(api, keys):
    key_id, actions = keys["gone"], {"review", "reject", "approve", "revoke", "confirm"}
    assert {refusal(api.transition(key_id, "de", action)) for action in actions} == {(409, "invalid_transition")}
    ok(api.translate(key_id, "de", "Bald weg"))
    for allowed, action, state in [
        ({"review"}, "review", "reviewed"),
        ({"reject", "approve"}, "reject", "draft"),
        ({"review"}, "review", "reviewed"),
        ({"reject", "approve"}, "approve", "approved"),
        ({"revoke"}, "revoke", "reviewed"),
    ]:
        assert {refusal(api.transition(key_id, "de", other)) for other in actions - allowed} == {
            (409, "invalid_transition")
        }
        moved = ok(api.transition(key_id, "de", action, revision=1), 200)
        assert (moved["state"], moved["revision"], moved["text"]) == (state, 1, "Bald weg")
    assert len(api.events("translation_state")) == 5


def test_a_broken_placeholder_refuses_review_and_says_which(api, keys):
    ok(api.translate(keys["hello"], "de", "Hallo, {{Name}}!"))
    response = api.transition(keys["hello"], "de", "review")
    assert refusal(response) == (422, "qa_failed")
    assert [(check["check"], check["blocking"], check["status"]) for check in response.json()["checks"]] == [
        ("Q02", True, "fail"),
        ("Q03", True, "fail"),
    ]
    assert "{{name}}" in response.json()["detail"]
    assert api.translation(keys["hello"], "de")["state"] == "draft"


def test_a_stale_revision_neither_writes_nor_moves(api, keys):
    key_id = keys["gone"]
    ok(api.translate(key_id, "de", "Eins", revision=0), 201)
    ok(api.translate(key_id, "de", "Zwei", revision=1), 200)
    assert refusal(api.translate(key_id, "de", "Drei", revision=1)) == (409, "revision_mismatch")
    assert refusal(api.transition(key_id, "de", "review", revision=1)) == (409, "revision_mismatch")
    assert api.translation(key_id, "de")["text"] == "Zwei"


def test_concurrent_writers_each_get_a_revision_of_their_own(api, keys):
    with ThreadPoolExecutor(12) as pool:
        written = list(pool.map(lambda n: ok(api.translate(keys["gone"], "de", f"Text {n}")), range(24)))
    assert sorted(translation["revision"] for translation in written) == list(range(1, 25))
    assert api.translation(keys["gone"], "de") == max(written, key=lambda translation: translation["revision"])


def test_a_grant_for_one_locale_does_not_reach_another(api, project, keys):
    translator = api.with_grant("translator", project_id=project.id, locale="zh-TW")
    ok(translator.translate(keys["gone"], "zh-Hant-TW", "再見"), 201)
    assert refusal(translator.translate(keys["gone"], "zh-CN", "再见")) == (403, "forbidden")
    assert refusal(translator.transition(keys["gone"], "zh-TW", "review")) == (403, "forbidden")


def test_lists_page_by_id_and_leave_out_what_is_untranslated_or_obsolete(api, project):
    project.add_file({f"k{n}": f"Text {n}" for n in range(7)})
    keys = project.key_ids()
    for name in "k5", "k1", "k3", "k6":
        ok(api.translate(keys[name], "de", name))
    project.add_file({f"k{n}": f"Text {n}" for n in range(6)})

    assert [key["path"] for key in api.pages(f"{project.url}/keys", "keys", limit=3)] == [f"k{n}" for n in range(6)]
    listed = api.pages(f"{project.url}/translations", "translations", locale="de", limit=2)
    assert listed == [api.translation(keys[name], "de") for name in ("k1", "k3", "k5")]
