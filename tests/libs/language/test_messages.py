import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l10n_language.errors import LanguageError
from l10n_language.locales import parse_locale
from l10n_language.messages import (
    SYNTAX_NAMES,
    Argument,
    Choice,
    Element,
    Pound,
    Syntax,
    checked_pattern,
    code_spans,
    detect_syntax,
    escaped,
    parse_icu,
    parse_message,
    print_icu,
)
from l10n_language.qa import Rules, Subject, Term, annotate, failures
from tests.support.outside_data import outside_data

SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)
PIECES = [
    *"{}<>/'#%$@|,=:&\"( )\n-aé٣1",
    *("{{", "}}", "{n}", "{0}", "%s", "%1$d", "%{n}", "%<n>d", "$t(", "$A$", "@:k", "{'@'}", "<b>", "</b>", "<0/>"),
    *("{n, plural, ", "{g, select, ", "one {", "other {", "=1 {", "{0,choice,0#", "|1<", "%n%", "<a href='", "&#1"),
]
code_soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
syntaxes = st.builds(Syntax, st.sampled_from(SYNTAX_NAMES), st.sampled_from(["", "%name% or {{ .Name }}"]))


def icu_trees(in_plural=False, depth=2):
    text = st.text("{}<>/'#|a \n", min_size=1, max_size=6)
    codes = [st.sampled_from([Argument("n"), Argument("d", "date", "::yMd"), Element("br", None)])]
    if in_plural:
        codes.append(st.just(Pound()))
    if depth:
        codes.append(st.builds(Element, st.just("b"), icu_trees(in_plural, depth - 1)))
        for kind, key in ("plural", "=1"), ("select", "male"):
            body = icu_trees(kind == "plural", depth - 1)
            variants = st.tuples(st.tuples(st.just(key), body), st.tuples(st.just("other"), body))
            codes.append(st.builds(Choice, st.just("n"), st.just(kind), variants, st.integers(0, kind == "plural")))
    steps = st.lists(st.tuples(st.one_of(codes), st.none() | text), max_size=2)
    return st.builds(lambda first, rest: tuple(filter(None, [first, *sum(rest, ())])), st.none() | text, steps)


def test_an_icu_message_is_a_tree():
    assert parse_icu("It''s <b>{n, plural, offset:1 =0 {'{'none'}'} other {# {d, date, short}}}</b>") == (
        "It's ",
        Element(
            "b",
            (
                Choice(
                    "n", "plural", (("=0", ("{none}",)), ("other", (Pound(), " ", Argument("d", "date", "short")))), 1
                ),
            ),
        ),
    )


def test_the_printer_quotes_only_what_it_must():
    assert print_icu(["L'été #1 < 2, d'", Argument("x"), " {y}"]) == "L'été #1 < 2, d''{x} '{'y'}'"


@SEEDED
@given(icu_trees())
def test_a_printed_tree_parses_back_to_itself(tree):
    assert parse_icu(print_icu(tree)) == tree


@SEEDED
@given(st.text("{}<>/'#a=\" "))
def test_printed_text_parses_back_when_tags_are_text(text):
    assert "".join(parse_icu(print_icu([text], tags=False), tags=False)) == text


def test_icu_accepts_and_refuses_the_same_messages_as_formatjs():
    ours, theirs = {}, {}
    for path in outside_data("corpus/conformance/formatjs-icu-parser").glob("*.txt"):
        text, options, result = path.read_text().split("\n---\n")
        theirs[path.stem] = json.loads(result)["err"] is None
        try:
            ours[path.stem] = parse_icu(text, tags=not json.loads(options).get("ignoreTag")) is not None
        except LanguageError:
            ours[path.stem] = False
    assert len(theirs) > 100
    assert ours == theirs


@pytest.mark.parametrize(
    ("syntax", "text"),
    [("icu", "{n, select, other {" * 5000), ("icu", "<b>" * 5000), ("java-messageformat", "{0,choice,0#" * 5000)],
)
def test_nesting_past_the_limit_is_a_fault(syntax, text):
    assert parse_message(text, Syntax(syntax)).faults


@pytest.mark.parametrize(
    ("syntax", "text", "spans"),
    [
        (
            Syntax("icu"),
            "{n, plural, one {<b>#</b>} other {{who}''s}}",
            "structure {n, plural, one {|open <b>|placeholder #|close </b>|structure } other {|placeholder {who}|"
            "escape ''|structure }}",
        ),
        (Syntax("ruby"), '<a href="%{url}">%<n>d</a>', 'open <a href="%{url}">|placeholder %<n>d|close </a>'),
        (Syntax("i18next"), '🚪 {{- a}} $t(b, {"n": {{n}} })', 'placeholder {{- a}}|reference $t(b, {"n": {{n}} })'),
        (
            Syntax("printf", "${name}"),
            "%1$s 5%% ${x}<br/>",
            "placeholder %1$s|escape %%|placeholder ${x}|standalone <br/>",
        ),
    ],
)
def test_spans_cover_placeholders_and_markup(syntax, text, spans):
    assert "|".join(f"{span.kind} {text[span.start : span.end]}" for span in code_spans(text, syntax)) == spans


@pytest.mark.parametrize(
    ("name", "source", "written"),
    [
        ("printf", "%d", "l'an 5%% @ $"),
        ("printf", "Plain", "l'an 5% @ $"),
        ("java-messageformat", "{0}", "l''an 5% @ $"),
        ("vue", "Plain", "l'an 5% {'@'} $"),
        ("chrome", "Plain", "l'an 5% @ $$"),
    ],
)
def test_prose_is_escaped_where_the_app_formats_it(name, source, written):
    assert escaped("l'an 5% @ $", source, Syntax(name)) == written


@SEEDED
@given(code_soup, syntaxes)
def test_spans_are_in_order_and_inside_the_text(text, syntax):
    edges = [edge for span in code_spans(text, syntax) for edge in (span.start, span.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


@settings(SEEDED, max_examples=400)
@given(code_soup, code_soup, syntaxes, st.booleans())
def test_any_pair_gets_short_verdicts_that_the_fast_path_shares(source, target, syntax, as_plural):
    rules = Rules(syntax, parse_locale("en"), parse_locale("ru"), [Term("dnt", "a", "")], formal=True)
    subject = Subject({"one": target, "other": source}, {"other": target}) if as_plural else Subject(source, target)
    failed = [result for result in annotate(subject, rules) if result.status == "fail"]
    assert failures(subject, rules) == failed
    assert failures(subject, rules, blocking_only=True) == [result for result in failed if result.blocking]
    assert all(len(result.detail) < 600 for result in failed)


@settings(SEEDED, max_examples=400)
@given(code_soup, syntaxes)
def test_a_copy_of_the_source_is_never_blocked(text, syntax):
    rules = Rules(syntax, parse_locale("en"), parse_locale("de"))
    assert failures(Subject(text, text), rules, blocking_only=True) == []


@pytest.mark.parametrize("pattern", ["name", r"%\w+%", "(a+)+$x", "%", "%name% %other%", "%name\n%", "%" * 50 + "0"])
def test_a_pattern_that_is_no_example_is_refused(pattern):
    with pytest.raises(LanguageError, match="pattern_invalid"):
        checked_pattern(pattern)


def test_a_pattern_is_stored_tidily():
    assert [checked_pattern(" %name%  or %0 or %0"), checked_pattern(" ")] == ["%name% or %0", ""]


JSON = ("i18next", "icu", "vue", "printf", "none")


@pytest.mark.parametrize(
    ("texts", "candidates", "syntax"),
    [
        (["Plain", "5% off"], JSON, Syntax("i18next")),
        (["Hi {{name}}"], JSON, Syntax("i18next")),
        (["Hi {name}"], JSON, Syntax("icu")),
        (["{n, plural, one {{a}} other {{b}}}"], JSON, Syntax("icu")),
        (["Hi {name}", "a car | {n} cars"], JSON, Syntax("vue")),
        (["Hi %s"], JSON, Syntax("printf")),
        (["%(a)s", "%(b)s", "Hi ${name}"], ("printf",), Syntax("printf", "${name}")),
        (["%(a)s", "{b}", "{c}"], ("printf", "icu"), Syntax("printf", "{name}")),
        (["{0}", "{1}", "{max}"], ("java-messageformat", "icu"), Syntax("java-messageformat")),
        (["Hi %user%"], ("ruby", "icu", "printf", "none"), Syntax("none", "%name%")),
        (["By {{ .Author }}"], ("i18next", "none"), Syntax("none", "{{ .Name }}")),
        (["%0 of %1"], ("java-messageformat", "printf", "none"), Syntax("none", "%0")),
        (["See https://a.example/a%20b"], ("java-messageformat", "none"), Syntax("java-messageformat")),
    ],
)
def test_the_syntax_is_detected_from_the_texts(texts, candidates, syntax):
    assert detect_syntax(texts, candidates) == syntax
