"""Q16 to Q18: there is text, it fits, and nothing is hidden in it."""

import re

from l10n_language.qa.comparison import Comparison, in_form, listed, scenarios

_INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)
_VISIBLE = re.compile(r"[^\s\xad\u061c\u200b-\u200f\u2060\u3164\ufeff]").search
_LETTER_OR_DIGIT = re.compile(r"[^\W_]").search
_MAX_LISTED = 20


def empty(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        if not _VISIBLE(target.text):
            if _LETTER_OR_DIGIT(source.text):
                return in_form(category, "Write a translation: the text is blank.")
        elif target.prose is not target.text and not _VISIBLE(target.prose) and _LETTER_OR_DIGIT(source.prose):
            return in_form(category, "Write a translation: there is only markup.")
        elif target.selectors:
            for scenario in scenarios(source, target):
                if not _VISIBLE(target.printed(scenario)) and _LETTER_OR_DIGIT(source.printed(scenario)):
                    return in_form(category, f"Write the variant {listed(scenario.values()) or 'other'}: it is blank.")
    return None


def has_limits(comparison: Comparison) -> bool:
    return bool(comparison.subject.min_length or comparison.subject.max_length)


def length(comparison: Comparison) -> str | None:
    minimum, maximum = comparison.subject.min_length, comparison.subject.max_length
    if not (minimum or maximum):
        return None
    for category, _, target in comparison.forms:
        shortest, longest = target.length_range()
        if maximum and longest > maximum:
            return in_form(category, f"Shorten the text from {longest} characters to at most {maximum}.")
        if minimum and shortest < minimum:
            return in_form(category, f"Lengthen the text from {shortest} characters to at least {minimum}.")
    return None


def invisible_characters(comparison: Comparison) -> str | None:
    found: set[str] = set()
    for _, _, target in comparison.forms:
        if not target.text.isprintable():
            found.update(_INVISIBLE.findall(target.text))
    if not found:
        return None
    found -= comparison.rules.allowed_invisibles
    for source in comparison.sources.values():
        found.difference_update(_INVISIBLE.findall(source.text))
    names = [f"U+{ord(character):04X}" for character in sorted(found)]
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return f"Remove the invisible {', '.join(names[:_MAX_LISTED])}{more}." if names else None
