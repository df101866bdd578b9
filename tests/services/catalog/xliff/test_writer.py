import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from l10n_catalog.xliff.reader import read_xliff
from l10n_catalog.xliff.writer import Options, write_xliff
from l10n_language.messages import SYNTAX_NAMES
from l10n_proto.workflow.v1 import translations_pb2 as states
from l10n_proto.workflow.v1.imports_pb2 import FileVersion
from l10n_proto.workflow.v1.xliff_pb2 import HandedUnit, HandOff
from tests.support.xliff import assert_valid

AWKWARD = [*"\r\n\t \x01\x1b\x7f\x85\u2028\ufeff\uffff&<>\"'", "]]>", "&amp;", "{n}", "{{a\n}}", "%1$s", "%{n}", "$a$"]
AWKWARD += ["<b>", "</b>", '<a href="\x01">', "<br\r/>", "{n, plural, one {#} other {# x}}"]
TEXTS = st.lists(st.text(max_size=8) | st.sampled_from(AWKWARD), max_size=8).map("".join)


def write(*units, syntax="icu", locale="de", **options):
    file = FileVersion(file_id="f", path="a&b.json", syntax=syntax)
    return write_xliff(HandOff(file=file, source_locale="en", target_locale=locale), units, Options(**options))


def unit(source, target=None, **more):
    return HandedUnit(id="u", source=source, target=target, state=states.TRANSLATION_STATE_DRAFT, **more)


@pytest.mark.parametrize("version", ["2.0", "1.2"])
@pytest.mark.parametrize("inline_codes", [False, True])
@given(source=TEXTS, target=TEXTS, syntax=st.sampled_from(SYNTAX_NAMES))
def test_any_text_survives_a_round_trip(version, inline_codes, source, target, syntax):
    handed = unit(source, target, name=source, context=target)
    [back] = read_xliff(write(handed, syntax=syntax, version=version, inline_codes=inline_codes)).units
    assert (back.source, back.target, back.state, back.fault.code) == (source, target, handed.state, "")


def test_any_document_is_valid():
    assert_valid(write())

    @given(TEXTS, st.none() | TEXTS, st.sampled_from(SYNTAX_NAMES), st.booleans(), st.integers(0, 2), st.integers(1, 6))
    def check(source, target, syntax, inline_codes, limit, state):
        handed = unit(source, target, name=source, context=source, max_length=limit, previous_source=target)
        handed.state = state
        assert_valid(write(handed, syntax=syntax, inline_codes=inline_codes))

    check()


def test_a_targets_codes_take_the_ids_of_their_likes_in_the_source():
    content = write(unit("{a} <b>{b}</b>", "{b} {a} {a}\x01"), inline_codes=True).decode()
    assert content[content.index("<originalData>") : content.index("</segment>")].splitlines() == [
        '<originalData><data id="d1">{a}</data><data id="d2">&lt;b&gt;</data><data id="d3">{b}</data>'
        '<data id="d4">&lt;/b&gt;</data></originalData>',
        '<segment state="translated">',
        '<source><ph id="1" dataRef="d1" disp="{a}"/> <ph id="2" dataRef="d2" disp="&lt;b&gt;"/>'
        '<ph id="3" dataRef="d3" disp="{b}"/><ph id="4" dataRef="d4" disp="&lt;/b&gt;"/></source>',
        '<target><ph id="3" dataRef="d3" disp="{b}"/> <ph id="1" dataRef="d1" disp="{a}"/> '
        '<ph id="5" dataRef="d1" disp="{a}"/><cp hex="0001"/></target>',
    ]


def test_the_frame_of_an_icu_plural_stays_text_so_that_variants_can_be_added():
    content = write(unit("{n, plural, one {# egg} other {# eggs}}"), inline_codes=True, version="1.2")
    assert b'<source>{n, plural, one {<ph id="1">#</ph> egg} other {<ph id="2">#</ph> eggs}}</source>' in content


def test_notes_give_context_examples_limits_and_the_previous_source():
    handed = unit("Eggs", context="On a box", category="few", min_length=2, max_length=9, previous_source="Egg")
    assert [note.text for note in etree.fromstring(write(handed, locale="ru")).iter("{*}note")] == [
        "On a box",
        "Plural form few: for 2, 3, 4, 22, 23, …",
        "Length: at least 2 and at most 9 characters.",
        "The translation was made from: Egg",
    ]
    assert b"<note" not in write(handed, notes=False)


def test_a_tool_is_given_a_limit_unless_it_would_count_all_variants_together():
    assert b'slr:sizeRestriction="0,9"' in write(unit("Hi {n}", max_length=9))
    assert b'slr:sizeRestriction="2,*"' in write(unit("Hi", min_length=2))
    assert b'size-unit="char" maxwidth="9"' in write(unit("Hi", max_length=9), version="1.2")
    assert b"slr:" not in write(unit("{n, plural, other {Hi}}", max_length=9))
