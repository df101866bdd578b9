"""What working with an agency takes, beyond the contract."""

import itertools

import pytest

from tests.support.api import ok
from tests.support.exchange import File
from tests.support.xliff import Job, export_xliff, import_xliff

both_versions = pytest.mark.parametrize("version", ["2.0", "1.2"])


def results(project, job, **parameters):
    units = ok(import_xliff(project, job, **parameters))["units"]
    return [("conflict" if unit["conflict"] else unit["result"], unit["state"]) for unit in units]


@pytest.fixture
def one_key(project):
    return project.add_file({"a": "Save"}), project.key_ids()["a"]


@pytest.fixture
def mixed_file(api, project):
    """A string in each state and of each awkward shape."""
    source = dict.fromkeys(("new", "draft", "reviewed", "approved", "broken"), " Sum:\n\t5 <b>{{n}}</b>\r\x1b")
    source |= {"same": "OK", "blank": "Old", "to_plural": "Item", "to_text_one": "A", "to_text_other": "As"}
    source |= {"cart_zero": "Empty", "cart_one": "One", "cart_other": "{{count}} items"}
    file_id, keys, text = project.add_file(source), project.key_ids(), " Summe:\n\t5 <b>{{n}}</b>\r\x1b"
    forms = {"one": "Eins", "other": "{{count}} Stück"}
    values = {"draft": text, "reviewed": text, "broken": "Summe", "same": "OK", "blank": "", "to_plural": "Ding"}
    for name, value in (values | {"to_text": forms, "cart": {"zero": "Leer"} | forms}).items():
        ok(api.translate(keys[name], "de", value))
    ok(api.transition(keys["reviewed"], "de", "review"))
    api.approve(keys["approved"], "de", text)
    del source["to_plural"], source["to_text_one"], source["to_text_other"]
    project.add_file(source | {"blank": "New", "to_plural_one": "Item", "to_plural_other": "Items", "to_text": "A"})
    return file_id


def test_importing_our_own_export_changes_nothing_with_any_option(api, project, mixed_file):
    before = api.pages(f"{project.url}/translations", "translations", locale="de")
    for version, needs_work, notes, inline_codes in itertools.product(["2.0", "1.2"], *[[False, True]] * 3):
        options = {"version": version, "needs_work": needs_work, "notes": notes, "inline_codes": inline_codes}
        content = export_xliff(project, mixed_file, **options).content
        answer = ok(import_xliff(project, content, overwrite=notes))
        assert (answer["written"], answer["unchanged"], answer["skipped"]) == (0, 4 if needs_work else 9, 1), options
        assert [(unit["result"], unit["clamped"]) for unit in answer["units"][1:]] == [("unchanged", None)] * (
            5 if needs_work else 12
        )
    assert api.pages(f"{project.url}/translations", "translations", locale="de") == before


def test_what_needs_work_is_untranslated_outdated_or_blocked(project, mixed_file):
    job = Job(project, mixed_file, needs_work=True)
    assert list(job.units) == ["new", "broken", "blank", "to_plural.one", "to_plural.other", "to_text"]
    assert job.notes("blank") == ["The translation was made from: Old"]


def test_a_finished_file_exports_no_unit_and_still_imports(api, project, one_key):
    api.approve(one_key[1], "de", "Sichern")
    assert results(project, Job(project, one_key[0], needs_work=True)) == []


@both_versions
def test_a_newer_edit_stays_unless_it_is_overwritten(api, project, one_key, version):
    file_id, key_id = one_key
    job = Job(project, file_id, version=version).translate("a", "Sichern")
    ok(api.translate(key_id, "de", "Speichern"))

    answer = ok(import_xliff(project, job))
    assert (answer["conflicts"], answer["units"][0]["result"], answer["units"][0]["conflict"]) == (1, "skipped", True)
    assert api.translation(key_id, "de")["text"] == "Speichern"
    assert results(project, job, overwrite=True) == [("written", "draft")]
    assert api.translation(key_id, "de")["text"] == "Sichern"


@both_versions
def test_an_agencys_own_earlier_delivery_is_no_conflict_but_anothers_is(api, project, one_key, version):
    file_id, key_id = one_key
    job, rival = Job(project, file_id, version=version), Job(project, file_id, version=version)
    assert results(project, job.translate("a", "Sichren")) == [("written", "draft")]
    ok(api.transition(key_id, "de", "review"))
    assert results(project, job.translate("a", "Sichern")) == [("written", "draft")]
    assert results(project, rival.translate("a", "Ablegen")) == [("conflict", "draft")]
    ok(api.translate(key_id, "de", "Speichern"))
    assert results(project, job.translate("a", "Sichere")) == [("conflict", "draft")]


def test_an_old_document_does_not_bring_back_a_revoked_approval(api, project, one_key):
    file_id, key_id = one_key
    api.approve(key_id, "de", "Sichern")
    old = Job(project, file_id)
    ok(api.transition(key_id, "de", "revoke"))
    assert results(project, old) == [("conflict", "reviewed")]
    assert results(project, Job(project, file_id).translate("a", state="final")) == [("unchanged", "approved")]


def test_a_document_sent_to_another_locale_replaces_nothing_there(api, project, one_key):
    file_id, key_id = one_key
    ok(api.translate(key_id, "de", "Sichern"))
    ok(api.translate(key_id, "de-AT", "Speichern"))
    job = Job(project, file_id).translate("a", "Ablegen")
    job.root.set("trgLang", "de-AT")
    assert results(project, job) == [("conflict", "draft")]
    assert results(project, job, locale="de") == [("written", "draft")]
    assert [api.translation(key_id, locale)["text"] for locale in ("de", "de-AT")] == ["Ablegen", "Speichern"]


@both_versions
def test_raising_the_state_of_an_outdated_text_confirms_it_as_far_as_qa_allows(api, project, version):
    file_id, keys = project.add_file({"a": "Save", "b": "Hi", "c": "Open", "d": "Fish"}), project.key_ids()
    for name, text in ("a", "Sichern"), ("b", "Hallo"), ("c", "Öffnen"), ("d", "Fisch"):
        api.approve(keys[name], "ja", text)
    project.add_file({"a": "Save it", "b": "Hi {{name}}", "c": "Open it", "d_one": "Fish", "d_other": "Fishes"})
    job = Job(project, file_id, "ja", version=version)
    for name in "a", "b", "d.other":
        job.translate(name, state="final")
    assert results(project, job) == [
        ("unchanged", "approved"),
        ("unchanged", "draft"),
        ("unchanged", "outdated"),
        ("written", "approved"),
    ]
    assert api.translation(keys["d"], "ja")["forms"] == {"other": "Fisch"}


def test_what_a_tool_fills_in_beforehand_is_not_a_translation(api, project):
    file_id = project.add_file({"a": "Save", "b": "Open"})
    ok(api.translate(project.key_ids()["b"], "de", "Öffnen"))
    untouched = [("skipped", "untranslated"), ("skipped", "draft")]
    assert (
        results(project, Job(project, file_id).translate("a", "", "initial").translate("b", "", "initial")) == untouched
    )
    job = Job(project, file_id, version="1.2").translate("a", "Save", "new").translate("b", "", "needs-translation")
    assert results(project, job) == untouched


def test_a_formats_own_zero_form_can_be_translated_or_left(api, project):
    file_id = project.add_file({"cart_zero": "Empty", "cart_one": "One", "cart_other": "Many"})
    key_id, job = project.key_ids()["cart"], Job(project, file_id)
    assert list(job.units) == ["cart.zero", "cart.one", "cart.other"]
    ok(import_xliff(project, job.translate("cart.one", "Eins").translate("cart.other", "Viele")))
    assert api.translation(key_id, "de")["forms"] == {"one": "Eins", "other": "Viele"}
    ok(import_xliff(project, job.translate("cart.zero", "Leer")))
    job.units["cart.zero"].getparent().remove(job.units["cart.zero"])
    ok(import_xliff(project, job.translate("cart.one", "Ein Stück")))
    assert api.translation(key_id, "de")["forms"] == {"zero": "Leer", "one": "Ein Stück", "other": "Viele"}


def test_a_split_unit_with_protected_placeholders_comes_back_whole(api, project):
    file_id = project.add_file({"a": "Hi {{name}}. Bye."})
    content = export_xliff(project, file_id, inline_codes=True).content.replace(
        b". Bye.</source>",
        b'.</source><target><ph id="1"/>, hallo.</target></segment><ignorable><source> </source></ignorable>'
        b'<segment state="final"><source>Bye.</source><target>Ade.</target>',
    )
    assert results(project, content) == [("written", "draft")]
    assert api.translation(project.key_ids()["a"], "de")["text"] == "{{name}}, hallo. Ade."


@both_versions
def test_a_string_that_needs_attention_stays_so_until_it_is_marked_as_translated(project, version):
    file = File(project, {"egg_one": "An egg", "egg_other": "Eggs"})
    file.take({"egg_other": "Eier"})
    job = Job(project, file.id, version=version, needs_work=True)
    assert results(project, job) == [("unchanged", "needs_attention")] * 2
    assert results(project, job.translate("egg.one")) == [("unchanged", "needs_attention")] * 2
    assert results(project, job.translate("egg.other")) == [("unchanged", "draft")] * 2


def test_a_rails_translation_keeps_forms_that_its_source_lacks(project):
    file = File(project, b"en:\n  fish: Fish\n", path="en.yml", kind="yaml", profile="rails")
    file.take(b"de:\n  fish:\n    one: Fisch\n    other: Fisch\n")
    assert results(project, Job(project, file.id).translate("fish.other", "Fische")) == [("written", "draft")] * 2
    assert file.stored() == {"fish": ("draft", {"one": "Fisch", "other": "Fische"})}


def test_a_legal_key_that_needs_two_approvers_stops_at_reviewed(api, project, one_key):
    ok(api.patch(project.url, json={"legal_prefixes": ["a"]}))
    ok(api.put("/v1/settings", json={"legal_approval_quorum": 2}))
    [unit] = ok(import_xliff(project, Job(project, one_key[0]).translate("a", "Sichern", "final")))["units"]
    assert (unit["requested"], unit["state"], unit["clamped"]) == ("approved", "reviewed", "legal")
