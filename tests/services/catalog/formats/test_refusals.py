import pytest

from l10n_catalog.formats import refusals
from l10n_runtime.errors import UnprocessableError
from tests.services.catalog.formats.samples import FORMATS, SAMPLES, read, source, values

ENTITY = '<!DOCTYPE r [<!ENTITY secret "x">]>\n<resources><string name="a">&secret;</string></resources>'


@pytest.mark.parametrize(
    ("name", "content", "code", "line", "column"),
    [
        ("rails", "en:\n  a: secret\n b: c\n", "malformed", 3, 2),
        ("rails", "en:\n  é: \x01secret\n", "malformed", 2, 6),
        ("rails", "en:\n  a: *secret\n", "malformed", 2, 6),
        ("rails", "en:\n  a: &a\n    b: *a\n", "yaml_alias_refused", 3, 8),
        ("rails", "en:\n  a: !ruby/object:secret {}\n", "yaml_tag_refused", 2, 6),
        ("flat", "a: !!python/name:secret ''\n", "yaml_tag_refused", 1, 4),
        ("rails", "secret:\n  a: b\n", "unsupported_construct", 1, 1),
        ("rails", "en:\n  a: b\nde:\n  a: b\n", "unsupported_construct", 3, 1),
        ("flat", "a: b\n---\nc: d\n", "unsupported_construct", 2, 1),
        ("flat", "[a]: b\n", "unsupported_construct", 1, 1),
        ("flat", "a: " + "[" * 100, "nesting_too_deep", 1, 67),
        ("flat", 'a: "\\0"', "value_unrepresentable", 1, 4),
        ("flat", "secret: a\nsecret: b\n", "duplicate_key", 2, 1),
        ("properties", "a=b\nc=C:\\users\\secret", "malformed", 2, 3),
        ("properties", "a=b".encode("utf-16-le"), "encoding_invalid", 1, 1),
        ("strings", '"a" = "secret"\n"b" = "c";', "malformed", 2, 1),
        ("strings", '"a" = "b";\n/* secret', "malformed", 2, 1),
        ("android", ENTITY, "unsupported_construct", 1, 1),
        ("android", '<resources>\n<string name="a">é&secret;</string></resources>', "malformed", 2, 19),
        ("android", '<resources>\n<string name="a"><b>secret</string></resources>', "malformed", 2, 27),
        ("android", "<resources><string>secret</string></resources>", "key_invalid", 1, 12),
        ("android", "<secret/>", "unsupported_construct", 1, 1),
        ("android", '<?xml version="1.0" encoding="punycode"?><resources/>', "encoding_invalid", 1, 1),
        (
            "stringsdict",
            '<!DOCTYPE p SYSTEM "p.dtd">\n<plist><dict>&secret;</dict></plist>',
            "unsupported_construct",
            2,
            14,
        ),
        ("stringsdict", "<plist><dict><key>secret</key></dict></plist>", "malformed", 1, 14),
        ("po", 'msgid "a"\nmsgstr "secret\n', "malformed", 2, 1),
        ("po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[1] "secret"\n', "malformed", 3, 1),
        ("chrome", '{"a": {"secret": "b"}}', "unsupported_construct", 1, 2),
    ],
)
def test_a_refusal_says_where_and_quotes_nothing(name, content, code, line, column):
    with pytest.raises(UnprocessableError) as refused:
        source(name, content)
    error = refused.value
    assert (error.code, error.facts.line, error.facts.column) == (code, line, column)
    assert "secret" not in error.detail


MANY = {
    "json": "[" + '"a",' * 3000 + '"a"]',
    "flat": "- a\n" * 3000,
    "properties": "".join(f"k{n}=a\n" for n in range(3000)),
    "strings": "".join(f"k{n}=a;" for n in range(3000)),
    "android": "<resources>" + "".join(f'<string name="k{n}">a</string>' for n in range(3000)) + "</resources>",
    "stringsdict": "<plist><dict>" + "".join(f"<key>k{n}</key><string/>" for n in range(3000)) + "</dict></plist>",
    "po": "".join(f'msgid "k{n}"\nmsgstr ""\n' for n in range(3000)),
}


@pytest.mark.parametrize(
    ("limit", "value", "code"),
    [
        ("MAX_UNITS", 2999, "too_many_units"),
        ("MAX_NODES", 1000, "too_many_units"),
        ("MAX_PARSE_SECONDS", -1, "parse_timeout"),
        ("MAX_BYTES", 1000, "upload_too_large"),
    ],
)
@pytest.mark.parametrize("name", MANY)
def test_each_limit_holds_in_each_format(monkeypatch, name, limit, value, code):
    monkeypatch.setattr(refusals, limit, value)
    with pytest.raises(UnprocessableError, match=code):
        source(name, MANY[name])


def test_a_long_outer_key_cannot_multiply_a_small_file():
    inner = ",".join(f'"{n}":""' for n in range(5000))
    with pytest.raises(UnprocessableError, match="key_too_long"):
        source("json", f'{{"{"k" * 16_000}": {{{inner}}}}}')


def test_aliases_are_not_expanded():
    laughs = "a0: &a0 ha\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    assert values("flat", laughs) == {"a0": "ha"}


def test_aliases_cannot_multiply_a_translation():
    keys = [f"k{n}" for n in range(300)]
    with pytest.raises(UnprocessableError, match="yaml_alias_refused"):
        read("flat", ": A\n".join([*keys, ""]), f"x: &x {'x' * 500_000}\n" + ": *x\n".join([*keys, ""]))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "\n \n\n").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "no-last-line-break", "empty-lines"],
)
def test_how_a_file_was_saved_changes_no_unit(name, save):
    def described(document):
        return [(unit.identity, unit.value, unit.context, document.line_of(unit)) for unit in document.units]

    assert described(source(name, save(SAMPLES[name]))) == described(source(name))
