import json

import pytest

from l10n_catalog.formats import Format, read_source
from l10n_language.locales import parse_locale
from l10n_runtime.errors import UnprocessableError

JSON = Format("json", source_locale="en")


def values(text):
    return {unit.path: unit.value for unit in read_source(text.encode(), JSON).units}


def export(text, translations, locale="de", omit=False):
    return read_source(text.encode(), JSON).render(translations, parse_locale(locale), omit=omit).decode()


def test_nested_keys_and_array_items_are_units_and_other_values_are_not():
    assert values('{"a": {"b": "x", "n": 1, "t": true, "z": null}, "l": ["p", {"q": "r"}]}') == {
        "a.b": "x",
        "l.0": "p",
        "l.1.q": "r",
    }


def test_a_dotted_key_and_a_nested_one_are_two_keys():
    units = read_source(b'{"a.b": "X", "a": {"b": "Y"}, "": {"c": "Z"}, "d.e": "W"}', JSON).units
    assert [(unit.identity, unit.path, unit.name) for unit in units] == [
        ("a\\.b", "a\\.b", "a.b"),
        ("a.b", "a.b", "a.b"),
        (".c", ".c", ".c"),
        ("d\\.e", "d.e", "d.e"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"floor_0": "Lobby", "step_one": "Start"}', {"floor_0": "Lobby", "step_one": "Start"}),
        ('{"kind_other": "Other"}', {"kind_other": "Other"}),
        ('{"n_other": "{{count}} left"}', {"n": {"other": "{{count}} left"}}),
        ('{"c_other": "o", "c_zero": "z", "c_one": "1"}', {"c": {"zero": "z", "one": "1", "other": "o"}}),
        ('{"c": "t", "c_one": "1", "c_other": "o"}', {"c": "t", "c#plural": {"one": "1", "other": "o"}}),
        ('{"i": "one", "i_plural": "{{count}}"}', {"i": {"one": "one", "other": "{{count}}"}}),
        ('{"i": "Issue", "i_plural": "Issues"}', {"i": "Issue", "i_plural": "Issues"}),
    ],
)
def test_suffixes_make_a_plural_only_where_they_mean_one(text, expected):
    assert values(text) == expected


def test_forms_are_added_and_removed_in_the_files_own_layout():
    source = '{\r\n\t"egg_one" : "egg",\r\n\t"egg_other" : "eggs"\r\n}'
    arabic = {category: category[0] for category in ("zero", "one", "two", "few", "many", "other")}
    lines = ",\r\n".join(f'\t"egg_{category}" : "{text}"' for category, text in arabic.items())
    assert export(source, {"egg": arabic}, "ar") == "{\r\n" + lines + "\r\n}"
    assert export(source, {"egg": {"other": "卵"}}, "ja") == '{\r\n\t"egg_other" : "卵"\r\n}'


def test_an_ordinal_takes_the_locales_ordinal_categories():
    source = '{"p_ordinal_one": "st", "p_ordinal_two": "nd", "p_ordinal_other": "th"}'
    assert read_source(source.encode(), JSON).units[0].ordinal
    assert export(source, {"p_ordinal": {"other": "."}}) == '{"p_ordinal_other": "."}'


def test_an_old_style_plural_gains_numbered_forms_where_the_language_needs_them():
    russian = {"one": "1", "few": "2", "many": "5", "other": "x"}
    exported = export('{"i": "one", "i_plural": "{{count}}"}', {"i": russian}, "ru")
    assert json.loads(exported) == {"i": "1", "i_plural": "x", "i_0": "1", "i_1": "2", "i_2": "5"}


def test_a_stored_value_of_the_wrong_shape_still_exports():
    exported = export('{"a": "A", "b_one": "1", "b_other": "n"}', {"a": {"one": "x", "other": "y"}, "b": "z"})
    assert exported == '{"a": "y", "b_one": "z", "b_other": "z"}'


@pytest.mark.parametrize(
    ("translations", "expected"),
    [
        ({"a": "1"}, '{"a": "1", "c": {}, "l": ["x"]}'),
        ({"b": "2", "c.d": "3"}, '{"b": "2", "c": {"d": "3"}, "l": ["x"]}'),
    ],
)
def test_omit_removes_members_and_keeps_array_items(translations, expected):
    assert export('{"a": "Up", "b": "Down", "c": {"d": "D"}, "l": ["x"]}', translations, omit=True) == expected


def test_entries_name_what_the_export_holds():
    document = read_source(b'{"a": {"n_one": "1", "n_other": "n"}, "b": "B", "c": "C"}', JSON)
    entries = document.entries({"a.n": {"other": "多"}, "b": "乙"}, parse_locale("ja"), omit=True)
    assert [entry[1:] for entry in entries] == [("a.n_other", "other", "多"), ("b", "", "乙")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_mark_line_ends_and_escapes_are_kept(encoding):
    document = read_source('\ufeff{\r\n\t"a": "caf\\u00e9",\r\n\t"b": "x"\r\n}'.encode(encoding), JSON)
    exported = document.render({"a": "café", "b": "Tür"}, parse_locale("de"), omit=False)
    assert exported == '\ufeff{\r\n\t"a": "caf\\u00e9",\r\n\t"b": "T\\u00fcr"\r\n}'.encode(encoding)


@pytest.mark.parametrize(
    ("content", "code", "line", "column"),
    [
        (b"", "malformed", 1, 1),
        (b'{\n "a": "x",\n}', "malformed", 3, 1),
        (b'{"a": "x"} 1', "malformed", 1, 12),
        (b'{\n"a": "\xff"}', "encoding_invalid", 2, 7),
        (b'"a"', "unsupported_construct", 1, 1),
        (b"[" * 100, "nesting_too_deep", 1, 65),
        (b'{"a\\u0000": "x"}', "key_invalid", 1, 2),
        (b'{"a": "\\ud800"}', "value_unrepresentable", 1, 7),
        (b'{"' + b"k" * 20_000 + b'": "x"}', "key_too_long", 1, 2),
        (b'{"a": "x",\n"a": "y"}', "duplicate_key", 2, 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_where(content, code, line, column):
    with pytest.raises(UnprocessableError) as refused:
        read_source(content, JSON)
    assert (refused.value.code, refused.value.facts.line, refused.value.facts.column) == (code, line, column)


def test_the_last_duplicate_wins_on_request_and_omit_does_not_uncover_the_first():
    document = read_source(b'{"a": "x", "b": "B", "a": "y"}', Format("json", last_duplicate_wins=True))
    assert [(unit.path, unit.value) for unit in document.units] == [("b", "B"), ("a", "y")]
    assert document.render({"b": "2"}, parse_locale("de"), omit=True) == b'{"b": "2"}'
