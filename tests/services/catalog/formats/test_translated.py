import pytest

from l10n_catalog.formats import Attention, Format, merge, read_source, read_translation
from l10n_language.locales import parse_locale

PLURAL = '{"n_one": "1", "n_other": "n"}'


def read(source, translated, locale="de"):
    return read_translation(read_source(source.encode(), Format("json")), translated.encode(), parse_locale(locale))


def test_every_entry_is_used_or_listed_with_its_reason():
    file = read(
        '{"a": "A", "b": "B", "c": "C", "d": "D", "n_one": "1", "n_other": "n", "size": 2}',
        '{"a": "旧",\n"a": "甲",\n"b": "",\n"c": null,\n"d": "\\u0000",\n"x": {"y": "?"},\n'
        '"n_one": "一",\n"n_other": "多",\n"size": 0}',
        "ja",
    )
    assert (file.values, file.used, file.line_of("a")) == ({"a": "甲", "n": {"other": "多"}}, 2, 2)
    assert [(entry.reason, entry.name, entry.line) for entry in file.unused] == [
        ("duplicate", "a", 1),
        ("empty", "b", 3),
        ("empty", "c", 4),
        ("unusable", "d", 5),
        ("unknown_key", "x.y", 6),
        ("surplus_form", "n_one", 7),
        ("own_value", "size", 9),
    ]


@pytest.mark.parametrize(
    ("locale", "translated", "forms", "filled"),
    [
        ("ru", '{"n_one": "a", "n_few": "b", "n_many": "c"}', "one=a few=b many=c other=c", ()),
        ("fr", '{"n_one": "a", "n_other": "b"}', "one=a many=b other=b", ()),
        ("ru", '{"n_one": "a", "n_other": "b"}', "one=a few=b many=b other=b", ("few", "many")),
        ("de", '{"n_zero": "z", "n_one": "", "n_other": "b"}', "zero=z one=b other=b", ("one",)),
        ("de", '{"n": "a"}', "one=a other=a", ()),
        ("cnr", '{"n_one": "a", "n_few": "b", "n_other": "c"}', "one=a few=b other=c", ()),
    ],
)
def test_missing_forms_are_filled_and_merging_them_back_changes_nothing(locale, translated, forms, filled):
    file = read(PLURAL, translated, locale)
    assert file.values == {"n": dict(form.split("=") for form in forms.split())}
    assert file.attention == ({"n": Attention(filled=filled)} if filled else {})
    assert merge(file, file.values).content == translated.encode()


def test_the_locales_own_values_come_back_in_its_export():
    file = read('{"size": 2, "order": [1, 2], "a": "A"}', '{"size": 0, "order": [3, 2, 1]}')
    exported = file.source.render({}, file.locale, omit=True, own_values=file.own_values)
    assert exported == b'{"size": 0, "order": [3, 2, 1]}'


def test_a_merge_keeps_the_files_order_layout_and_unknown_keys():
    source = '{\n  "a": "A",\n  "b": "B",\n  "g": {\n    "x": "X",\n    "y": "Y",\n    "k": 1\n  },\n  "c": "C"\n}'
    file = read(source, '{\r\n\t"c": "alt",\r\n\t"old": "bleibt",\r\n\t"a": "eins"\r\n}\r\n')
    merged = merge(file, {"b": "zwei", "c": "drei", "g.y": "ypsilon"})
    assert merged.content.decode() == (
        '{\r\n\t"c": "drei",\r\n\t"old": "bleibt",\r\n\t"a": "eins",\r\n\t"b": "zwei",\r\n'
        '\t"g": {\r\n\t\t"y": "ypsilon"\r\n\t}\r\n}\r\n'
    )
    assert (merged.changed, merged.added, merged.skipped) == (["c"], ["b", "g.y"], [])


@pytest.mark.parametrize(
    ("translated", "expected"),
    [
        ("{}", '{\n  "n_one": "a",\n  "n_other": "b"\n}'),
        ('{"n": "x", "z": "z"}', '{"n_one": "a", "n_other": "b", "z": "z"}'),
        ('{"n_few": "f", "n_other": "x"}', '{"n_one": "a", "n_few": "f", "n_other": "b"}'),
    ],
)
def test_a_merge_writes_the_forms_that_the_file_lacks(translated, expected):
    assert merge(read(PLURAL, translated), {"n": {"one": "a", "other": "b"}}).content.decode() == expected


def test_a_merge_fills_a_short_array_so_that_items_keep_their_places():
    assert merge(read('{"l": ["A", "B", "C"]}', '{"l": ["a"]}'), {"l.2": "c"}).content == b'{"l": ["a","B","c"]}'


def test_a_merge_does_not_destroy_a_text_that_stands_where_a_group_belongs():
    merged = merge(read('{"g": {"x": "X"}}', '{"g": "alt"}'), {"g.x": "neu"})
    assert (merged.content, merged.skipped) == (b'{"g": "alt"}', ["g.x"])
