"""All the checks on generated strings, in one process: with no glossary, with a large one, and on hostile text."""

import random

from benchmarks.catalogues import strings
from l10n_language.locales import parse_locale
from l10n_language.messages import Syntax, detect_syntax
from l10n_language.qa import Rules, Subject, Term, failures

_ICU, _ENGLISH, _GERMAN = Syntax("icu"), parse_locale("en"), parse_locale("de")
_GLOSSARY_SIZE = 5000
_HOSTILE = ("{n, plural, one {#} other {<b>#</b>}}", "{a}", "<a ", "'{", "1 ")


def run(bench):
    for size in bench.sizes:
        _run(bench, size)
    rules = Rules(_ICU, _ENGLISH, _GERMAN)
    for unit in _HOSTILE:
        subject = Subject(unit * (2**20 // len(unit)), unit * (2**16 // len(unit)))
        bench.time(f"1 MiB source, 64 KiB target: {unit}", lambda subject=subject: failures(subject, rules))


def _run(bench, size):
    source, target = strings(size)
    subjects = [Subject(source[key], target[key]) for key in source]
    plurals = [Subject(_as_plural(source[key]), _as_plural(target[key])) for key in source]
    terms = _glossary(source.values())

    def check(what, subjects, rules, at_most=None, **options):
        title = f"{size:,} strings: {what}"
        bench.time(title, lambda: [failures(one, rules, **options) for one in subjects], runs=3, at_most=at_most)

    bench.time(f"{size:,} strings: detect the syntax", lambda: detect_syntax(source.values(), ("i18next", "icu")))
    plain = Rules(_ICU, _ENGLISH, _GERMAN, formal=True)
    check("all checks", subjects, plain, at_most=size // 20)
    check("blocking checks", subjects, plain, blocking_only=True)
    check("all checks, every string an ICU plural", plurals, plain)
    with_terms = bench.time(f"Index {len(terms):,} terms", lambda: Rules(_ICU, _ENGLISH, _GERMAN, terms, formal=True))
    check(f"all checks, {len(terms):,} terms", subjects, with_terms)


def _as_plural(text):
    return f"{{n, plural, one {{# {text}}} other {{# {text}}}}}"


def _glossary(texts):
    """Pairs of the texts' own words, so that the index is walked all the time."""
    rng = random.Random(0)
    words = sorted({word for text in texts for word in text.split() if word.isalpha()})
    kinds = rng.choices(("term", "dnt", "forbidden"), (8, 1, 1), k=_GLOSSARY_SIZE)
    phrases = [" ".join(rng.sample(words, rng.randint(1, 2))) for _ in kinds]
    return [Term(kind, phrase, phrase[::-1]) for kind, phrase in zip(kinds, phrases, strict=True)]
