"""Q06 and Q07: the translation starts, breaks and ends as the source does."""

import re

from l10n_language.messages.model import VARIANT_BREAK, Message
from l10n_language.qa.comparison import Comparison, in_form

_ENDINGS = {
    mark: name
    for name, marks in {
        "a full stop": ".。．｡।॥۔։።។။།෴᠃",
        "a question mark": "?？؟፧\u037e",
        "an exclamation mark": "!！",
        "a colon": ":：៖፦",
        "an ellipsis": "…⋯",
    }.items()
    for mark in marks
}
_AFTER_PUNCTUATION = " \t\r\n\xa0\u202f\u3000\u200b\u200e\u200f\"'“”‘’«»)）」』*" + VARIANT_BREAK
_ACCESS_KEY = re.compile(r"[(（][&_]\w[)）]$")  # East Asian menus end in one, as in `保存...(&S)`.
_WITHOUT_STOPS = ("Thai", "Laoo")
_FULL_WIDTH_PUNCTUATION = tuple("。、，：；！？）」』")  # Each has its own space built in.


def whitespace(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        original, translated = source.text, target.text
        if (original.strip() != original or translated.strip() != translated) and translated.strip():
            if _leading_space(original) != _leading_space(translated):
                return in_form(category, "Start with the same spaces and line breaks as the source.")
            ends_alike = _leading_space(original[::-1]) == _leading_space(translated[::-1])
            if not ends_alike and not (original.endswith(" ") and translated.endswith(_FULL_WIDTH_PUNCTUATION)):
                return in_form(category, "End with the same spaces and line breaks as the source.")
        if ("\n" in original or "\n" in translated) and (wanted := _lines(source)) != (found := _lines(target)):
            return in_form(category, f"Use as many line breaks as the source: {wanted}, not {found}.")
    return None


def _leading_space(text: str) -> str:
    space = text[: len(text) - len(text.lstrip())]
    return space.replace("\xa0", " ").replace("\u3000", " ").replace("\r", "")


def _lines(message: Message) -> int:
    return sum(message.text.count("\n", start, end) for start, end in message.ranges({}))


def punctuation(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        original, translated = source.prose[-2:], target.prose[-2:]
        last, own_last = original[-1:], translated[-1:]
        if last.isalnum() and own_last.isalnum():
            continue
        if last == own_last and last in _ENDINGS and original[0].isalnum() and translated[0].isalnum():
            continue
        script = comparison.rules.target_locale.script
        wanted, found = _ending(source.prose, comparison.rules.source_locale.script), _ending(target.prose, script)
        if wanted != found and target.prose and not _is_usual(wanted, found, script, target.prose):
            advice = f"End with {wanted}, as the source does." if wanted else f"The source does not end with {found}."
            return in_form(category, advice)
    return None


def _ending(prose: str, script: str) -> str | None:
    tail = (_ACCESS_KEY.sub("", prose) if prose.endswith((")", "）")) else prose).rstrip(_AFTER_PUNCTUATION)
    if tail.endswith(("...", "・・・", "。。。")):
        return "an ellipsis"
    if script == "Grek" and tail.endswith(";"):
        return "a question mark"
    return _ENDINGS.get(tail[-1:])


def _is_usual(wanted: str | None, found: str | None, script: str, prose: str) -> bool:
    if script in _WITHOUT_STOPS:
        return found is None and wanted in ("a full stop", "a question mark")
    if script == "Armn":  # The marks go on the stressed word, and a colon is often typed for the stop.
        return "՞" in prose or "՜" in prose or (wanted, found) == ("a full stop", "a colon")
    return script == "Jpan" and wanted == "a question mark" and prose.endswith(("か。", "か"))
