"""Java .properties, Apple's two formats, and the JSON dialects."""

import plistlib

import pytest

from l10n_catalog.formats import merge
from l10n_language.locales import parse_locale
from tests.services.catalog.formats.samples import SAMPLES, export, merged, read, source, values


def test_properties_are_read_as_java_reads_them():
    assert values("properties") == {
        "hello": "Hello {0}",
        "with space:key": "Café",
        "long": "First second",
        "bare": "",
        "last": "End",
    }


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"a=Door\n", b"a=T\\u00FCr \\uD83D\\uDEAA\n"),
        ("# é\na=Door\n".encode(), "# é\na=Tür 🚪\n".encode()),
        (b"# \xe9\na=Door\n", b"# \xe9\na=T\\u00FCr \\uD83D\\uDEAA\n"),
    ],
    ids=["ascii", "utf-8", "latin-1"],
)
def test_properties_keep_their_encoding(content, expected):
    assert source("properties", content).render({"a": "Tür 🚪"}, parse_locale("de"), omit=False) == expected


def test_a_sentence_of_1400_characters_may_be_a_key():
    sentence = "word " * 280
    assert values("strings", f'"{sentence}" = "x";') == {sentence: "x"}


def test_strings_are_read_with_their_comments():
    assert [(unit.path, unit.value, unit.context) for unit in source("strings").units] == [
        ("hello", "Hello %@", "A greeting"),
        ("bare", "Two\nlines é", ""),
        ("Cancel", "Cancel", "Its own text"),
        ("last", "End", ""),
    ]


def test_a_utf16_source_takes_a_utf8_translation_and_each_keeps_its_encoding():
    file = read("strings", '"a" = "A";\n"b" = "B";\n'.encode("utf-16"), '"a" = "ä";\n')
    assert file.source.render(file.values, file.locale, omit=True) == '"a" = "ä";\n'.encode("utf-16")
    assert merge(file, {"b": "ß"}).content == '"a" = "ä";\n"b" = "ß";\n'.encode()


def test_a_stringsdict_has_a_format_text_and_a_plural_that_may_gain_zero():
    assert values("stringsdict") == {
        "eggs.NSStringLocalizedFormatKey": "Ham & %#@n@",
        "eggs.n": {"one": "an egg", "other": "%d eggs"},
    }
    exported = export("stringsdict", None, {"eggs.n": {"zero": "なし", "other": "%d個"}}, "ja", omit=True)
    rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
    assert plistlib.loads(exported.encode()) == {
        "eggs": {"NSStringLocalizedFormatKey": "Ham & %#@n@", "n": rule | {"zero": "なし", "other": "%d個"}}
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("formatjs", [("x", "Park", "verb"), ("y", "Go", "")]),
        ("chrome", [("hello", "Hello $NAME$", "A greeting"), ("bye", "Bye", "")]),
        ("arb", [("hello", "Hello {name}", "A greeting"), ("bye", "Bye", "")]),
    ],
)
def test_a_dialects_metadata_is_context_and_no_string(name, expected):
    assert [(unit.path, unit.value, unit.context) for unit in source(name).units] == expected


def test_an_arb_export_names_its_locale_and_omits_metadata_with_its_message():
    assert (
        export("arb", None, {"bye": "Tchau"}, "pt-BR", omit=True) == '{\n  "@@locale": "pt_BR",\n  "bye": "Tchau"\n}\n'
    )


def test_a_chrome_export_changes_only_the_message():
    assert export("chrome", None, {"hello": "Hallo $NAME$"}) == SAMPLES["chrome"].replace("Hello", "Hallo")


def test_a_formatjs_translation_of_plain_texts_stays_plain():
    assert merged("formatjs", None, '{\n  "x": "Parken"\n}', {"y": "Los"}) == '{\n  "x": "Parken",\n  "y": "Los"\n}'


def test_zero_survives_in_i18next_and_forms_in_any_order_keep_their_places():
    text = '{"cart_other": "n", "cart_zero": "0", "cart_one": "1", "title": "T"}'
    assert export("json", text, {"title": "Titel"}) == text.replace('"T"', '"Titel"')
    assert export("json", text, {"cart": {"zero": "a", "one": "b", "other": "c"}}) == (
        '{"cart_other": "c", "cart_zero": "a", "cart_one": "b", "title": "T"}'
    )
