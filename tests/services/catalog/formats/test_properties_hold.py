"""Seeded properties that every format has."""

import os
import random

import pytest

from l10n_catalog.formats import merge, read_source, read_translation
from l10n_catalog.formats.tree import segments
from l10n_language.locales import parse_locale
from l10n_language.representable import why_unrepresentable
from l10n_language.values import form_of
from l10n_runtime.errors import UnprocessableError
from tests.services.catalog.formats.samples import EMPTY, FORMATS, SAMPLES, source
from tests.support.oracles import Job, ask

ROUNDS = int(os.environ.get("L10N_PROPERTY_ROUNDS", "200"))
GERMAN, POLISH = parse_locale("de"), parse_locale("pl")
PIECES = [
    *"\\\"'`<>&;:=#!@?%$*|-,.[]{}/~ \t\n\r\f\x01\x1b\x7f\x85\xa0\u2003\u2028\u3000\ufeff\uffffé🚪aZ09",
    *("  ", "\n\n", "\r\n", ": ", " #", "- ", "\\n", "\\u00e9", "&amp;", "]]>", "<!--", "*/", "//", "---", "<<", "%s"),
    *("no", "Yes", "null", "true", "1.5", "1,000", "12:30", "2001-01-01", ":sym", "@string/x", "<b>", "</b>", "word"),
]


def any_text(rng):
    if rng.random() < 0.1:
        return "".join(chr(rng.randrange(rng.choice((0x100, 0x10000, 0x110000)))) for _ in range(3))
    return "".join(rng.choices(PIECES, k=rng.choice((1, 1, 2, 3, 8))))


def any_translations(rng, document, categories=("one", "other"), share=1.0):
    def text(unit):
        while True:
            candidate = any_text(rng)
            if not why_unrepresentable(document.file.format.kind, candidate, form_of(unit.value, "one")):
                return candidate

    chosen = [unit for unit in document.units if rng.random() < share]
    return {unit.identity: {c: text(unit) for c in categories} if unit.forms else text(unit) for unit in chosen}


def around_values(file):
    """The text of a translated file that lies outside its strings."""
    nodes = [node for place in file.places.values() for node in (place.forms or {"": place.node}).values()]
    edges = [0, *sorted(edge for node in nodes for edge in (node.value_start, node.value_end)), len(file.file.text)]
    return [file.file.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("name", FORMATS)
def test_any_text_is_read_back_equal_and_nothing_else_moves(name, newline):
    rng, document = random.Random(name), source(name, SAMPLES[name].replace("\n", newline))
    plain = {unit.identity: "x" for unit in document.units}
    reference = around_values(read_translation(document, document.render(plain, GERMAN, omit=False), GERMAN))
    for _ in range(ROUNDS // 2):
        translations = any_translations(rng, document)
        file = read_translation(document, document.render(translations, GERMAN, omit=False), GERMAN)
        assert file.values == translations
        # A text that no longer fits a YAML block, or that aapt2 would take for a format, changes what is beside it.
        assert [
            part.replace(" # also stays", "").replace(' formatted="false"', "") for part in around_values(file)
        ] == reference


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("arb", "formatjs")])
def test_the_real_runtime_reads_back_any_text(name):
    rng, document = random.Random(name), source(name)
    variant = FORMATS[name].profile or FORMATS[name].dialect
    jobs, expected = [], []
    for _ in range(ROUNDS // 5):
        translations = any_translations(rng, document)
        if name == "android":  # A style tag becomes a span, which is tested by itself.
            translations = {key: value for key, value in translations.items() if "</b>" not in str(value)}
        if name == "rails":  # The gem treats % as the start of a placeholder.
            translations = {key: value for key, value in translations.items() if "%" not in str(value)}
        if name == "flat":  # The source's own `Yes` stays as it is written, and only Ruby takes that for true.
            translations = {key: value for key, value in translations.items() if value != "Yes"}
        if name == "strings":  # gettext's reader joins no surrogates, and Babel's splits lines at these.
            translations = {key: value for key, value in translations.items() if value.replace("\n", "").isprintable()}
        questions = []
        for unit in (unit for unit in document.units if unit.identity in translations):
            keys = [*segments(unit.node)[:-1], unit.stem or unit.node.key]
            questions.append((keys, 2 if unit.forms else None))
        jobs.append(Job(document.render(translations, GERMAN, omit=False), GERMAN, questions, variant))
        expected.append([form_of(value, "other") for value in translations.values()])
    assert ask(FORMATS[name].kind, jobs) == expected


@pytest.mark.parametrize("name", FORMATS)
def test_merges_add_up_whatever_the_file_had(name):
    rng, document = random.Random(name), source(name)
    for _ in range(ROUNDS // 4):
        first, second = (any_translations(rng, document, ("one", "few", "many", "other"), 0.5) for _ in range(2))
        content = rng.choice([EMPTY[name].encode(), document.render({}, POLISH, omit=True)])
        for translations in first, second:
            result = merge(read_translation(document, content, POLISH), translations)
            content = result.content
            assert result.skipped == []
        file = read_translation(document, content, POLISH)
        assert {key: form_of(file.values[key], "few") for key in first | second} == {
            key: form_of(value, "few") for key, value in (first | second).items()
        }
        assert merge(file, file.values).content == content


def mutated(rng, content):
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice((0, 0, 1, 1, 5, 40))
        elsewhere = rng.randrange(len(content) + 1)
        added = rng.choice([b"", rng.choice(PIECES).encode(), rng.randbytes(1), content[elsewhere : elsewhere + 30]])
        content = content[:start] + added + content[end:] if rng.random() < 0.97 else content[:start]
    return content


@pytest.mark.parametrize("name", FORMATS)
def test_a_mutated_source_is_refused_with_a_position_or_exports_soundly(name):
    rng = random.Random(name)
    for _ in range(ROUNDS * 2):
        content = mutated(rng, SAMPLES[name].encode())
        try:
            document = read_source(content, FORMATS[name])
        except UnprocessableError as error:
            position = error.facts.line, error.facts.column
        else:
            translations = any_translations(rng, document, share=0.6)
            exported = document.render(translations, GERMAN, omit=rng.random() < 0.5)
            assert translations.items() <= read_translation(document, exported, GERMAN).values.items(), content
            continue
        assert min(position) >= 1


@pytest.mark.parametrize("name", FORMATS)
def test_a_mutated_translation_is_refused_or_merges_without_loss(name):
    rng, document = random.Random(name), source(name)
    clean = document.render({unit.identity: "Text" for unit in document.units}, GERMAN, omit=False)
    for _ in range(ROUNDS):
        content, translations = mutated(rng, clean), any_translations(rng, document, share=0.5)
        try:
            file = read_translation(document, content, GERMAN)
            result = merge(file, translations)
        except UnprocessableError:
            continue
        assert merge(file, file.values, file.attention).content == content
        written = {key: translations[key] for key in result.changed + result.added}
        after = read_translation(document, result.content, GERMAN)
        assert {key: form_of(after.values[key], "other") for key in written} == {
            key: form_of(value, "other") for key, value in written.items()
        }
        exported = document.render(file.values, GERMAN, omit=True, own_values=file.own_values)
        assert read_translation(document, exported, GERMAN).values.keys() >= file.values.keys(), content
