import pytest

from l10n_language.locales import parse_locale
from l10n_runtime.errors import UnprocessableError
from tests.services.catalog.formats.samples import SAMPLES, export, merged, read, source, values
from tests.support.oracles import Job, ask

EGGS = "en:\n  eggs:\n    one: an egg\n    other: eggs\n"


def ruby_reads(text, locale, *questions):
    return ask("yaml", [Job(text.encode(), parse_locale(locale), list(questions), "rails")])[0]


def test_texts_are_units_and_settings_and_aliases_are_not():
    assert values("rails") == {
        "plain": "Hello there",
        "single": "It's",
        "double": "Two lines",
        "tagged": "%{count} of them",
        "literal": "One\nTwo\n",
        "folded": "One two",
        "defaults.ok": "OK",
        "dialog.cancel": "Cancel",
        "days.0": "Mon",
        "days.1": "Tue",
        "pair.a": "A",
        "pair.b": "B",
        "eggs": {"one": "an egg", "other": "%{count} eggs"},
    }
    assert {unit.path: unit.context for unit in source("rails").units if unit.context} == {"plain": "On the front page"}


def test_an_export_keeps_comments_styles_anchors_and_merge_keys():
    translations = {
        "plain": "Hallo",
        "single": "Wie geht's",
        "literal": "Eins\n\nZwei\n",
        "folded": "Eins",
        "defaults.ok": "Gut",
    }
    expected = SAMPLES["rails"]
    for old, new in [
        ("en:\n", "de:\n"),
        ("Hello there", "Hallo"),
        ("It''s", "Wie geht''s"),
        ("One\n    Two", "Eins\n\n    Zwei"),
        ("One\n    two", "Eins"),
        ("ok: OK", "ok: Gut"),
    ]:
        expected = expected.replace(old, new)
    assert export("rails", None, translations) == expected


def test_what_ruby_would_misread_is_quoted():
    exported = export("rails", "en:\n  a: A\n  b: B\n  c: ! 'C'\n", {"a": "no", "b": "a: b # c", "c": "true"}, "no")
    assert exported == """"no":\n  a: "no"\n  b: "a: b # c"\n  c: 'true'\n"""
    assert ruby_reads(exported, "no", (["a"], None), (["b"], None), (["c"], None)) == ["no", "a: b # c", "true"]


def test_yes_is_a_text_in_a_flat_file_and_where_a_translator_meant_one():
    assert values("flat", "confirm: Yes\nshown: true\n") == {"confirm": "Yes"}
    assert read("rails", "en:\n  a: 'No'\n", "es:\n  a: No\n", "es").values == {"a": "No"}


def test_spanish_with_two_forms_imports_and_prints_other_for_five():
    file = read("rails", EGGS, "es:\n  eggs:\n    other: huevos\n    one: huevo\n", "es")
    assert (file.values, file.attention) == ({"eggs": {"one": "huevo", "many": "huevos", "other": "huevos"}}, {})
    assert ruby_reads(export("rails", EGGS, file.values, "es"), "es", (["eggs"], 5)) == ["huevos"]


def test_an_untranslated_plural_gains_the_forms_that_the_locale_counts_with():
    assert ruby_reads(export("rails", EGGS, {}, "ru"), "ru", (["eggs"], 2), (["eggs"], 5)) == ["eggs", "eggs"]
    assert [export("rails", EGGS, {}, tag) for tag in ("fr", "ja")] == ["fr" + EGGS[2:], "ja" + EGGS[2:]]


def test_a_rails_translation_may_have_forms_where_the_source_has_none():
    text, forms = "en:\n    long: Too long\n    b: B\n", {"one": "a", "few": "b", "many": "c", "other": "d"}
    exported = export("rails", text, {"long": forms}, "ru")
    assert exported == "ru:\n    long:\n        one: a\n        few: b\n        many: c\n        other: d\n    b: B\n"
    assert read("rails", text, exported, "ru").values["long"] == forms


def test_a_locales_own_settings_come_back_in_its_export():
    text = "en:\n  precision: 2\n  delimiter: ','\n  separator: '.'\n  order:\n  - :year\n  - :month\n  link: :a\n"
    file = read(
        "rails",
        text,
        "ja:\n  precision: 0\n  delimiter: ''\n  separator: ' '\n  order:\n    - :day\n  link: Text\n",
        "ja",
    )
    assert export("rails", text, file.values, "ja", own_values=file.own_values, omit=True) == (
        """ja:\n  precision: 0\n  delimiter: ""\n  separator: ' '\n  order:\n    - :day\n  link: :a\n"""
    )


def test_omit_leaves_no_null_and_no_dangling_alias():
    text = "en:\n  a: &a A\n  b: *a\n  base: &base\n    x: X\n  more:\n    <<: *base\n  deep:\n    er:\n      c: C\n"
    assert export("rails", text, {}, omit=True) == "de:\n  a: &a A\n  b: *a\n  base: &base {}\n  more:\n    <<: *base\n"
    assert export("rails", EGGS, {}, omit=True) == "de: {}\n"


@pytest.mark.parametrize(("root", "locale"), [("de_DE", "de"), ("de", "de-AT"), ("zh", "zh-Hans"), ('"no"', "nb")])
def test_a_translated_root_may_be_spelt_as_its_platform_does(root, locale):
    assert read("rails", "en:\n  a: A\n", f"{root}:\n  a: x\n", locale).values == {"a": "x"}


@pytest.mark.parametrize(("root", "locale"), [("en", "de"), ("pt-PT", "pt-BR"), ("zh-TW", "zh-Hans")])
def test_a_file_of_another_locale_is_refused(root, locale):
    with pytest.raises(UnprocessableError, match="unsupported_construct"):
        read("rails", "en:\n  a: A\n", f"{root}:\n  a: x\n", locale)


def test_a_translation_is_read_through_aliases_and_a_merge_parts_what_now_differs():
    text, theirs = "a: A\nb: B\ng: {x: X}\nh: {x: X}\n", "a: &t eins\nb: *t\ng: &g\n  x: ix\nh:\n  <<: *g\n"
    assert read("flat", text, theirs).values == {"a": "eins", "b": "eins", "g.x": "ix", "h.x": "ix"}
    assert merged("flat", text, theirs, {"a": "neu", "b": "eins", "h.x": "anders"}) == (
        "a: &t neu\nb: eins\ng: &g\n  x: ix\nh:\n  <<: *g\n  x: anders\n"
    )


def test_a_merge_adds_groups_at_the_files_depth_and_fills_nulls():
    text = "en:\n  a: A\n  g:\n    size: 2\n    b: |\n      B\n    c: C\n  d: D\n"
    theirs = "de:\n    # bleibt\n    a:\n    d: vier # auch\n"
    assert merged("rails", text, theirs, {"a": "eins", "g.b": "zwei\n"}) == (
        "de:\n    # bleibt\n    a: eins\n    g:\n      b: |\n        zwei\n    d: vier # auch\n"
    )


def test_hugos_list_is_keyed_by_id():
    text = "- id: next\n  translation: Next\n- id: words\n  translation:\n    one: word\n    other: words\n"
    assert values("flat", text) == {"next": "Next", "words": {"one": "word", "other": "words"}}
    assert merged("flat", text, "- id: next\n  translation: 次\n", {"words": {"other": "語"}}, "ja") == (
        "- id: next\n  translation: 次\n- id: words\n  translation:\n    other: 語\n"
    )
