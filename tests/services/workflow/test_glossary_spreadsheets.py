import pytest
from hypothesis import given
from hypothesis import strategies as st

from l10n_language.locales import parse_locale
from l10n_runtime.errors import UnprocessableError
from l10n_workflow.glossary.spreadsheet import read_sheet, write_sheet
from l10n_workflow.glossary.terms import Term

CLEAN = 'kind,locale,source,target,note\nterm,pt-BR,"cart, big",carrão,\ndnt,,Zorp,,Our name\n'
TERMS = [Term("term", "pt-latn-br", "pt-BR", "cart, big", "carrão", ""), Term("dnt", "", "", "Zorp", "", "Our name")]
SEMICOLONS = "kind;locale;source;target;note\nterm;pt-BR;cart, big;carrão;\ndnt;;Zorp;;Our name\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        SEMICOLONS.encode(),
        f"sep=;\n{SEMICOLONS}".encode(),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f'Our "source" terms, 2027\n\n{CLEAN},,,,\n\n'.encode(),
        CLEAN.replace("kind,locale,source", " Kind , LOCALE,Source")
        .replace("dnt", "DNT")
        .replace("pt-BR", "pt_BR")
        .encode(),
        'note,target,source,locale,kind\n,carrão,"cart, big",pt-BR\nOur name,,Zorp,*,dnt'.replace(
            "pt-BR\n", "pt-BR,\n"
        ).encode(),
    ],
    ids=["clean", "excel", "old-mac", "semicolons", "sep-line", "unicode-text", "title", "letter-case", "other-order"],
)
def test_a_sheet_as_people_save_it_gives_the_same_terms(content):
    assert read_sheet(content, None).terms == TERMS


def test_two_columns_are_enough_when_the_locale_is_given_and_others_are_reported():
    sheet = read_sheet(b"Source,Owner,Target\ncart,Shop,Korb\n", parse_locale("de"))
    assert (sheet.terms, sheet.ignored_columns) == ([Term("term", "de-latn", "de", "cart", "Korb", None)], [2])


@pytest.mark.parametrize(
    ("content", "code", "line"),
    [
        (CLEAN.encode("cp1252"), "encoding_invalid", 2),
        (b"cart,Korb\n", "malformed", 1),
        (b"", "malformed", 1),
        (b"source,target,target\n", "malformed", 1),
        (CLEAN.replace('"', "").replace("carrão,", "carrão,note").encode(), "malformed", 2),
        (CLEAN.replace('big"', "big").encode(), "malformed", 2),
        (CLEAN.replace("dnt", "brand").encode(), "term_shape", 3),
        (CLEAN.replace("pt-BR", "Brazilian").encode(), "locale_ill_formed", 2),
    ],
)
def test_a_sheet_that_cannot_be_read_names_the_line(content, code, line):
    with pytest.raises(UnprocessableError) as refused:
        read_sheet(content, None)
    assert (refused.value.code, refused.value.facts.line) == (code, line)


CELL = st.text("ab'=+-@,;|\" é", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.builds(lambda *cells: Term("term", "de-latn", "de", *cells), CELL, CELL, CELL), max_size=5))
def test_any_glossary_comes_back_from_its_own_sheet(terms):
    assert read_sheet(write_sheet(terms), None).terms == terms


@given(st.integers(0, len(CLEAN)), st.integers(0, 5), st.binary(max_size=4))
def test_a_damaged_sheet_is_read_or_refused_with_a_line(start, length, insertion):
    content = CLEAN.encode()
    try:
        outcome = len(read_sheet(content[:start] + insertion + content[start + length :], None).terms)
    except UnprocessableError as refused:
        outcome = refused.facts.line
    assert 0 <= outcome <= 8
