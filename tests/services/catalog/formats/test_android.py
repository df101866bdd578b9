import pytest

from l10n_language.locales import parse_locale
from tests.services.catalog.formats.samples import export, merged, read, source, values
from tests.support.oracles import Job, ask


def resources(*lines):
    return "<resources>\n" + "".join(f"    {line}\n" for line in lines) + "</resources>\n"


def compiled(text):
    return ask("android", [Job(text.encode(), parse_locale("de"), [(["a"], None)])])[0][0]


def test_a_text_is_what_the_app_gets():
    assert values("android") == {
        "hello": "Hello %s",
        "plain": "Plain",
        "styled": "A <b>bold</b> word",
        "html": "A <b>bold</b> word",
        "quoted": "It's  here",
        "blank": "",
        "days.0": "Mon",
        "days.2": "Wed",
        "eggs": {"one": "an egg", "other": "%d eggs"},
    }
    assert source("android").units[0].context == "A greeting\nname: Ann"


@pytest.mark.parametrize("text", ['l\'été & "toi" @home', "@home", "50% off, 20% more", " two  blanks ", "a <b> alone"])
def test_aapt2_compiles_a_translation_to_that_text(text):
    assert compiled(export("android", resources('<string name="a">A</string>'), {"a": text})) == text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("A <b>b</b>", ["x y z", (b"b", 2, 2)]),
        ("A", ["x y z", (b"b", 2, 2)]),
        ("A &lt;b>b&lt;/b>", "x <b>y</b> z"),
        ("<![CDATA[A <b>b</b>]]>", "x <b>y</b> z"),
    ],
)
def test_tags_are_spans_unless_the_source_has_them_as_text(written, expected):
    text = resources(f'<string name="a">{written}</string>')
    assert compiled(export("android", text, {"a": "x <b>y</b> z"})) == expected


def test_a_string_a_plural_and_a_product_may_share_a_name():
    plural = '<plurals name="a"><item quantity="other">As</item></plurals>'
    text = resources('<string name="a">A</string>', plural, '<string name="a" product="tv">TV</string>')
    assert values("android", text) == {"a": "A", "plurals/a": {"other": "As"}, "a@tv": "TV"}


def test_omit_keeps_an_array_whole_and_drops_what_is_not_translatable():
    array = '<string-array name="{}"><item>{}</item><item>B</item></string-array>'
    text = resources(array.format("p", "A"), array.format("q", "A"), '<string name="z" translatable="false">Z</string>')
    assert export("android", text, {"array/p.0": "a"}, omit=True) == resources(array.format("p", "a"))


def test_a_reference_in_a_translation_is_the_locales_own_value():
    text, theirs = resources('<string name="a">A</string>'), resources('<string name="a">@string/b</string>')
    file = read("android", text, theirs)
    assert (file.values, export("android", text, {}, own_values=file.own_values)) == ({}, theirs)


def test_a_merge_adds_forms_and_strings_in_the_files_layout():
    theirs = '<resources>\n\t<plurals name="eggs">\n\t\t<item quantity="one">1</item>\n\t</plurals>\n</resources>'
    assert merged("android", None, theirs, {"plain": "Klar", "plurals/eggs": {"one": "1", "other": "n"}}) == (
        '<resources>\n\t<string name="plain">Klar</string>\n\t<plurals name="eggs">\n\t\t<item quantity="one">1</item>'
        '\n\t\t<item quantity="other">n</item>\n\t</plurals>\n</resources>'
    )


def test_a_merge_declares_the_prefixes_that_a_copied_string_uses():
    text = '<resources xmlns:t="urn:t" xmlns:u="urn:u"><string name="a" t:ignore="Typos">A</string></resources>'
    result = merged("android", text, resources(), {"a": "Ä"})
    assert (result.split("\n")[0], compiled(result)) == ('<resources xmlns:t="urn:t">', "Ä")
