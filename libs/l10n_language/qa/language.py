"""Q12 and Q14: the text was translated, and into the right script."""

import re
from functools import cache

from l10n_language.messages.model import Message
from l10n_language.qa.comparison import Comparison, in_form
from l10n_language.qa.literals import ADDRESS
from l10n_language.qa.rules import Rules

_HAN = r"\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_ARABIC = r"\u0600-\u06ff\u0750-\u077f\u0870-\u08ff\ufb50-\ufdff\ufe70-\ufefc"
_LETTERS = {
    "Latn": r"A-Za-z\xaa\xba\xc0-\u02ff\u1e00-\u1eff",
    "Cyrl": r"\u0400-\u052f",
    "Grek": r"\u0370-\u03ff\u1f00-\u1fff",
    "Armn": r"\u0530-\u058f",
    "Hebr": r"\u0590-\u05ff\ufb1d-\ufb4f",
    "Arab": _ARABIC,
    "Aran": _ARABIC,
    "Thaa": r"\u0780-\u07bf",
    "Deva": r"\u0900-\u097f",
    "Beng": r"\u0980-\u09ff",
    "Guru": r"\u0a00-\u0a7f",
    "Gujr": r"\u0a80-\u0aff",
    "Orya": r"\u0b00-\u0b7f",
    "Taml": r"\u0b80-\u0bff",
    "Telu": r"\u0c00-\u0c7f",
    "Knda": r"\u0c80-\u0cff",
    "Mlym": r"\u0d00-\u0d7f",
    "Sinh": r"\u0d80-\u0dff",
    "Thai": r"\u0e00-\u0e7f",
    "Laoo": r"\u0e80-\u0eff",
    "Tibt": r"\u0f00-\u0fff",
    "Mymr": r"\u1000-\u109f",
    "Geor": r"\u10a0-\u10ff\u1c90-\u1cbf",
    "Ethi": r"\u1200-\u139f",
    "Khmr": r"\u1780-\u17ff",
    "Tfng": r"\u2d30-\u2d7f",
    "Hans": _HAN,
    "Hant": _HAN,
    "Jpan": _HAN + r"\u3040-\u30ff\uff66-\uff9f",
    "Kore": _HAN + r"\u1100-\u11ff\u3130-\u318f\uac00-\ud7af",
}
_DENSE_SCRIPTS = ("Hans", "Hant", "Jpan", "Kore")  # One character says about as much as three letters.
_WORD = re.compile(r"(?<![\w%./\\])[^\W\d_]{2,}+(?![\w/\\]|\.\w)")


def is_another_language(comparison: Comparison) -> bool:
    source, target = comparison.rules.source_locale, comparison.rules.target_locale
    return source.language != target.language


def same_as_source(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        if source.prose == target.prose and is_another_language(comparison) and _has_words(target, comparison.rules):
            return in_form(category, "Translate the text: it is the same as the source.")
    return None


def _has_words(message: Message, rules: Rules) -> bool:
    """Not counting addresses, file names, abbreviations, names such as GitHub, or terms that stay as they are."""
    prose = ADDRESS.sub(" ", message.prose)
    kept = [term for terms in rules.untranslatable.find(prose) for term in terms]
    kept += [term for terms in rules.glossary.find(prose) for term in terms if term.source == term.target]
    kept_words = {word.casefold() for term in kept for word in _WORD.findall(term.source)}
    return any(
        word[1:] == word[1:].lower() and (len(word) > 2 or not word.isascii()) and word.casefold() not in kept_words
        for word in _WORD.findall(prose)
    )


def has_known_script(comparison: Comparison) -> bool:
    return comparison.rules.target_locale.script in _LETTERS


def wrong_script(comparison: Comparison) -> str | None:
    locale = comparison.rules.target_locale
    if locale.script not in _LETTERS:
        return None
    native, foreign = _script_patterns(locale.script)
    for category, source, target in comparison.forms:
        prose = target.prose
        if (locale.script == "Latn" and prose.isascii()) or not (words := foreign.findall(prose)):
            continue
        if native.search(prose):
            # Names and commands carried over from the source are no sign of a wrong script.
            carried = set(foreign.findall(source.prose.lower()))
            strange = sum(len(word) for word in words if word.lower() not in carried)
            weight = 3 if locale.script in _DENSE_SCRIPTS else 1
            is_wrong = strange > 3 and strange > weight * len(native.findall(prose))
        else:
            is_wrong = _has_words(target, comparison.rules) or not any(map(str.isascii, words))
        if is_wrong:
            return in_form(category, f"Write the text in the script of {locale.canonical} ({locale.script}).")
    return None


@cache
def _script_patterns(script: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(f"[{_LETTERS[script]}]"), re.compile(rf"[^{_LETTERS[script]}\W\d_]++")
