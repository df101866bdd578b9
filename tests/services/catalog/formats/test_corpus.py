"""Files from real projects, and what their runtimes make of our exports."""

from dataclasses import replace

import pytest

from l10n_catalog.formats import KINDS, Format, Unused, merge, read_source, read_translation
from l10n_catalog.formats.tree import find, segments
from l10n_language.locales import parse_locale
from l10n_language.values import form_of
from l10n_runtime.errors import UnprocessableError
from tests.services.catalog.formats.corpus import PAIRS, ROOT, SOURCES, document, translated
from tests.support.oracles import COUNTS, Job, ask, without_repeats


def fuzzy_in(file):
    return {identity for identity, attention in file.attention.items() if attention.fuzzy}


@pytest.mark.parametrize("source", [source for source in SOURCES if source.format.kind != "po"], ids=str)
def test_a_source_exported_with_its_own_texts_is_the_same_bytes(source):
    units = [unit for unit in document(source).units if not unit.forms or set(unit.value) == {"one", "other"}]
    own = {unit.identity: unit.value for unit in units}
    assert document(source).render(own, parse_locale("en"), omit=False) == source.path.read_bytes()


def test_conflicting_duplicates_are_refused_with_both_lines():
    source = next(source for source in SOURCES if "openfoodnetwork" in str(source))
    with pytest.raises(UnprocessableError, match="duplicate_key") as refused:
        read_source(source.path.read_bytes(), replace(source.format, last_duplicate_wins=False))
    lines, position = source.path.read_text().split("\n"), refused.value.facts
    assert position.first_line < position.line
    assert lines[position.first_line - 1].split(":")[0] == lines[position.line - 1].split(":")[0]


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_merging_straight_after_importing_gives_the_same_bytes(pair):
    file = translated(pair)
    assert merge(file, file.values, fuzzy_in(file)).content == pair.path.read_bytes()


@pytest.mark.parametrize("pair", {pair.source: pair for pair in PAIRS}.values(), ids=str)
def test_a_merge_of_every_string_keeps_the_unknown_keys(pair):
    file = translated(pair)
    ours = {unit.identity: text.swapcase() for unit in file.source.units if (text := form_of(unit.value, "other"))}
    result = merge(file, ours)
    after = read_translation(file.source, result.content, file.locale)
    assert {key: form_of(after.values[key], "other") for key in ours if key not in result.skipped} == {
        key: text for key, text in ours.items() if key not in result.skipped
    }
    assert len(result.skipped) <= 2
    before, kept = ([e.name for e in one.unused if e.reason is Unused.UNKNOWN_KEY] for one in (file, after))
    assert kept == before


def questions_about(file):
    """Every key that both files have a value for, except those where the project's own file is broken."""
    repeated = {entry.name for entry in file.unused if entry.reason is Unused.DUPLICATE and file.file.has_fuzzy_marks}
    questions = [(segments(find(file.source.file.root, identity)), None) for identity in file.own_values]
    for unit in file.source.units:
        value, attention = file.values.get(unit.identity), file.attention.get(unit.identity)
        if value is None or (attention and attention.filled) or repeated & {unit.name, f"{unit.name}.0"}:
            continue
        keys = [*segments(unit.node)[:-1], unit.stem or unit.node.key]
        questions += [(keys, count) for count in ([None] if isinstance(value, str) else COUNTS)]
    return questions


def runtime_variant(source):
    if source.format.kind != "json" or source.syntax in ("icu", "chrome"):
        return source.format.profile or source.syntax
    return "i18next-v3" if any("plural" in (unit.forms or ()) for unit in document(source).units) else "i18next"


@pytest.mark.parametrize("kind", KINDS)
def test_the_runtime_gets_the_same_from_our_export_as_from_the_projects_own_file(kind):
    pairs, jobs = [pair for pair in PAIRS if pair.source.format.kind == kind], []
    for pair in pairs:
        file = translated(pair)
        theirs = without_repeats(file.content) if kind == "po" else file.content
        ours = file.source.render(
            file.values, file.locale, omit=False, fuzzy=fuzzy_in(file), own_values=file.own_values
        )
        questions, variant = questions_about(file), runtime_variant(pair.source)
        jobs += [Job(content, file.locale, questions, variant) for content in (theirs, ours)]
    answers = ask(kind, jobs)
    differences = [
        (str(pair), question, theirs, ours)
        for pair, job, *both in zip(pairs, jobs[::2], answers[::2], answers[1::2], strict=True)
        for question, theirs, ours in zip(job.questions, *both, strict=True)
        if theirs != ours or ours is None
    ]
    assert differences == []


def test_json_is_accepted_and_refused_as_the_conformance_suite_says():
    wrong = []
    for path in (ROOT / "conformance/jsontestsuite").glob("[yni]_*.json"):
        try:
            read_source(path.read_bytes(), Format("json", last_duplicate_wins=True))
            valid = True
        except UnprocessableError as error:
            valid = error.code in ("unsupported_construct", "key_invalid", "value_unrepresentable")
        if path.name[0] == "yn"[valid]:
            wrong.append(path.name)
    assert wrong == []
