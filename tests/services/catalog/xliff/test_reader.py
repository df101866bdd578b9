import codecs
import random
import re

import pytest
from lxml import etree

from l10n_catalog.xliff import reader
from l10n_catalog.xliff.reader import read_xliff
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.wire import from_enum, optional
from tests.support.outside_data import outside_data
from tests.support.xliff import document

SUITE = "corpus/xliff/oasis-xliff-2.1/test-suite/core"
DATA = '<originalData><data id="n">{n}</data><data id="b">&lt;b></data><data id="e">&lt;/b></data></originalData>'


def segment(source, target=None, state="translated", order=""):
    target = "" if target is None else f"<target {order}>{target}</target>"
    return f'<segment state="{state}"><source>{source}</source>{target}</segment>'


def unit_2(inner):
    return document(f'<unit id="u">{inner}</unit>')


def unit_1(inner, attributes=""):
    return document(f'<trans-unit id="u" {attributes}>{inner}</trans-unit>', "1.2")


def read(content):
    [unit] = read_xliff(content).units
    return unit.fault.code or (unit.source, optional(unit, "target"), from_enum(TranslationState, unit.state))


def refused(content):
    with pytest.raises(UnprocessableError) as caught:
        read_xliff(content)
    assert caught.value.code == "xliff_invalid"
    assert "secret" not in caught.value.detail.lower()
    return caught.value.facts.line, caught.value.facts.column, caught.value.detail


GAP = "<ignorable><source> </source></ignorable>"


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        (segment("A.", "X.", "final") + GAP + segment("B.", "Y.", "reviewed"), ("A. B.", "X. Y.", "reviewed")),
        (
            segment("A.", "X.", order='order="3"') + GAP + segment("B.", "Y.", order='order="1"'),
            ("A. B.", "Y. X.", "draft"),
        ),
        (
            segment("A.", "X。") + "<ignorable><source> </source><target/></ignorable>" + segment("B.", "Y。"),
            ("A. B.", "X。Y。", "draft"),
        ),
        (segment("A.", "X.") + segment(" ", None, "initial"), ("A. ", "X. ", "draft")),
        (segment("A.", "X.") + GAP + segment("B."), ("A. B.", None, "")),
        (segment("A.", "X.") + GAP + segment("B.", "", "initial"), ("A. B.", None, "")),
        (GAP, (" ", None, "")),
    ],
)
def test_segments_are_joined_in_order_at_their_lowest_state_once_all_are_translated(inner, expected):
    assert read(unit_2(inner)) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ('Hei <ph id="1"/>', "Hei {n}"),
        ('Hei <ph id="7" dataRef="n"/><ph id="8" copyOf="1"/>', "Hei {n}{n}"),
        ('<pc id="2">a <ph id="1"/></pc>', "<b>a {n}</b>"),
        ('<sc id="2"/>a<ec startRef="2"/>', "<b>a</b>"),
        ('<mrk id="m" type="term">a<cp hex="001B"/></mrk><sm id="s"/>b<em startRef="s"/>', "a\x1bb"),
        ("a<!-- note -->b<?tool x?>c<![CDATA[<&]]>&#13;", "abc<&\r"),
    ],
)
def test_inline_codes_give_back_what_they_stand_for(target, expected):
    source = '<pc id="2" dataRefStart="b" dataRefEnd="e">Hi</pc> <ph id="1" dataRef="n"/>'
    assert read(unit_2(DATA + segment(source, target))) == ("<b>Hi</b> {n}", expected, "draft")


@pytest.mark.parametrize(
    "content",
    [
        unit_2(segment("Hi {n}", 'Hei <ph id="1"/>')),
        unit_2(segment("Hi {n}", 'Hei <ph id="1" equiv="" disp="{n}"/>')),
        unit_2(segment("Hi {n}", 'Hei <ph id="1" dataRef="gone"/>')),
        unit_2(segment("Hi", '<pc id="1">Hei</pc>')),
        unit_2(segment("Hi", "<b>Hei</b>")),
        unit_1('<source>Hi {n}</source><target>Hei <ph id="1"/></target>'),
        unit_1('<source>Hi {n}</source><target>Hei <x id="1"/></target>'),
        unit_1('<source>Hi</source><target><g id="1">Hei</g></target>'),
        unit_1('<source>Hi</source><target><mrk mtype="x-sdl-deleted">Hallo</mrk>Hei</target>'),
    ],
)
def test_a_code_that_cannot_be_restored_is_never_stripped(content):
    assert read(content) == "xliff_inline_unsupported"


def test_version_1_codes_are_restored_from_their_content_the_source_or_their_equivalent():
    source = '<bpt id="1">&lt;b></bpt>Hi<ept id="1">&lt;/b></ept> <ph id="2">%s</ph>'
    target = '<x id="2"/> <bx id="1"/>Hei<ex id="1"/><x id="3" equiv-text="%d"/>'
    content = unit_1(f"<source>{source}</source><target>{target}</target><alt-trans><target>No</target></alt-trans>")
    assert read(content) == ("<b>Hi</b> %s", "%s <b>Hei</b>%d", "")


@pytest.mark.parametrize(("second", "expected"), [("Y.", "X. Y."), ("", None)])
def test_version_1_segments_are_joined_once_all_are_translated(second, expected):
    marked = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    inner = (
        f"<source>A. B.</source><seg-source>{marked('A.', 'B.')}</seg-source><target>{marked('X.', second)}</target>"
    )
    assert read(unit_1(inner)) == ("A. B.", expected, "")


@pytest.mark.parametrize(
    ("unit", "target", "state"),
    [
        ("", 'state="needs-review-translation"', ""),
        ("", 'state="translated"', "draft"),
        ("", 'state="signed-off"', "reviewed"),
        ("", 'state="final"', "approved"),
        ('approved="yes"', "", "draft"),
    ],
)
def test_version_1_states(unit, target, state):
    assert read(unit_1(f"<source>A</source><target {target}>X</target>", unit)) == ("A", "X", state)


def test_a_document_reads_the_same_however_it_was_saved():
    text = unit_2(segment("Café\nbar", "Tür\nzu")).decode()
    declared = '<?xml version="1.0" encoding="{}"?>\n'.format
    saved = [
        text.replace("</unit>", '<m:file xmlns:m="m"/></unit>').encode(),
        codecs.BOM_UTF8 + text.encode(),
        text.replace("\n", "\r\n").encode(),
        (declared("UTF-16") + text).encode("utf-16"),
        (declared("UTF-8") + text).encode("utf-16"),
        (declared("ISO-8859-1") + text).encode("latin-1"),
        re.sub("<(/?)", r"<\1x:", text).replace("xmlns", "xmlns:x").encode(),
        text.replace("<unit", '<group id="g"><m:group xmlns:m="m"/><unit')
        .replace("</unit>", "</unit></group>")
        .encode(),
    ]
    assert [read(content) for content in saved] == [("Café\nbar", "Tür\nzu", "draft")] * len(saved)


GOOD = f'<unit id="1">{segment("A")}</unit>'


@pytest.mark.parametrize(
    ("content", "line", "column", "words"),
    [
        (b"", 1, 1, "empty"),
        (b'{"secret": 1}', 1, 1, "not well-formed"),
        (b"<secret/>", 1, 1, "root must be"),
        (b'<xliff version="2.0"/>', 1, 1, "root must be"),
        (document(GOOD).replace(b'"2.0"', b'"3.0"'), 1, 1, "root must be"),
        (document(GOOD, source=""), 1, 1, "srcLang"),
        (document("<secret></unit>"), 3, 16, "tag name mismatch"),
        (unit_2(segment("&secret;")), 3, 58, "undeclared entity"),
        (unit_2("<secret:a/>"), 3, 23, "undefined namespace"),
        (document(GOOD)[:-8], 4, 8, "not well-formed"),
        (document("é").replace(b"\xc3", b""), 3, 1, "UTF-8"),
        (document(f"{GOOD}\n<!-- <unit> --> <unit/>"), 4, 17, "needs an id"),
        (document(f"{GOOD}\n  <unit id='2'>{segment('A', 'X', 'secret')}</unit>"), 4, 3, "state is one of"),
        (unit_2("<source>A</source><target>X</target>"), 3, 1, "<segment>"),
        (unit_2(segment("A", "X</target><target>Y")), 3, 1, "at most one"),
        (unit_2(segment("A", "X", order='order="2"') + segment("B", "Y")), 3, 1, "order"),
        (unit_2(segment("A", '<cp hex="110000"/>')), 3, 1, "code point"),
        (unit_2(segment("A", '<ph id="1">secret</ph>')), 3, 1, "must be empty"),
        (document(f"<notes>{GOOD}</notes>"), 3, 8, "does not belong"),
        (document('<trans-unit id="1"/>'), 3, 1, "does not belong"),
        (document('<unit xmlns="" id="1"/>'), 3, 1, "does not belong"),
        (document("<group>" * 70 + "</group>" * 70), 3, 442, "64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_gives_the_place_and_the_cause_without_the_text(content, line, column, words):
    found = refused(content)
    assert found[:2] == (line, column)
    assert words in found[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_doctype_is_read(tmp_path, encoding):
    (local := tmp_path / "local.txt").write_text("secret")
    for doctype in f'SYSTEM "{local.as_uri()}"', f'[<!ENTITY e SYSTEM "{local.as_uri()}">]', '[<!ENTITY e "secret">]':
        text = f'<?xml version="1.0"?><!-- a -->\n<!DOCTYPE xliff {doctype}>{unit_2(segment("&e;")).decode()}'
        assert refused(text.encode(encoding)) == (2, 1, "An XLIFF document has no DOCTYPE. Remove it.")


def test_the_limits_hold(monkeypatch):
    assert "at most 4,194,304 characters" in refused(unit_2(segment("a" * (5 << 20))))[2]
    assert "not well-formed" in refused(unit_2(segment('<mrk id="m">' * 300 + "</mrk>" * 300)))[2]
    assert "64 levels" in refused(unit_2(segment('<mrk id="m">' * 65 + "</mrk>" * 65)))[2]
    assert read(unit_2(segment('<mrk id="m">' * 64 + "a" + "</mrk>" * 64))) == ("a", None, "")
    data = f'<originalData><data id="d">{"a" * 100_000}</data></originalData>'
    repeating = f'<unit id="u">{data}{segment("""<ph id="1" dataRef="d"/>""" * 40)}</unit>'
    assert "more text than" in refused(document(repeating * 14))[2]
    monkeypatch.setattr(reader, "MAX_UNITS", 2)
    assert "at most 2 <unit>" in refused(document(GOOD * 3))[2]


def test_each_valid_suite_document_is_read_or_has_its_unsupported_code_named():
    paths = sorted(outside_data(f"{SUITE}/valid").glob("*.xlf"))
    assert len(paths) == 25
    for path in paths:
        units = read_xliff(path.read_bytes()).units
        assert [unit.id for unit in units] == [unit.get("id") for unit in etree.parse(path).iter("{*}unit")]
        for unit in units:
            if unit.HasField("fault"):
                assert re.match("The inline code <(ph|pc|sc|ec)> has no original data", unit.fault.detail), path


def test_no_invalid_suite_document_crashes_the_reader():
    places = []
    for path in outside_data(f"{SUITE}/invalid").glob("*.xlf"):
        try:
            read_xliff(path.read_bytes())
        except UnprocessableError:
            places.append(refused(path.read_bytes())[:2])
    assert min(places) > (1, 0)


def test_real_files_give_the_texts_that_a_plain_xml_reader_sees():
    def plain(element):
        return (element.text or "") + "".join(code.get("equiv-text") + (code.tail or "") for code in element)

    paths = [path for path in outside_data("corpus/xliff").rglob("*.xl*f") if "oasis" not in str(path)]
    assert len(paths) == 10
    for path in paths:
        for unit, element in zip(
            read_xliff(path.read_bytes()).units, etree.parse(path).iter("{*}trans-unit"), strict=True
        ):
            source, target = element.find("{*}source"), element.find("{*}target")
            assert (unit.id, unit.source, unit.fault.code) == (element.get("id"), plain(source), "")
            if target is None or not len(target):
                assert optional(unit, "target") == (None if target is None else plain(target))


@pytest.mark.parametrize("seed", range(2))
def test_a_mutated_document_is_read_or_refused(seed):
    rng = random.Random(seed)
    codes = '<pc id="2" dataRefStart="b" dataRefEnd="e">é<cp hex="01"/></pc><ph id="1" dataRef="n"/><mrk id="m">a</mrk>'
    original = [
        unit_2(DATA + segment(codes, codes, order='order="3"') + GAP + segment("B", "Y", order='order="1"')),
        unit_1('<source>a<ph id="1">%s</ph></source><target state="final"><x id="2" ctype="x-cp-01"/></target>'),
    ][seed]
    tokens = re.findall(rb'<[^<>]*/>|<(?:source|target)>[^<]*</\w+>|"[^"]*"|\w+|.', original, re.DOTALL)
    outcomes = set()
    for _ in range(3000):
        mutated = tokens.copy()
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(mutated))
            mutated[at : at + rng.randint(0, 1)] = [
                rng.choice([b"", b'"D800"', rng.randbytes(1), *rng.sample(tokens, 4)])
            ]
        try:
            read_xliff(b"".join(mutated))
            outcomes.add("read")
        except UnprocessableError as error:
            outcomes.add((error.code, error.facts.line > 0, error.facts.column > 0))
    assert outcomes == {"read", ("xliff_invalid", True, True)}
