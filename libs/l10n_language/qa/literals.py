"""Q08: numbers, URLs and e-mail addresses come through unchanged."""

import re
import unicodedata

from l10n_language.messages.model import Message
from l10n_language.qa.comparison import Comparison, in_form, listed

ADDRESS = re.compile(
    r"(?<![A-Za-z])(?:https?://|www\.)[\w\-.~:/?#@!$&*+,;=%]*[\w/=]|(?<![\w.+\-])[\w.+\-]++@[\w\-]++(?:\.[\w\-]++)++",
    re.ASCII,
)
_HAS_DIGIT = re.compile(r"\d").search
_NUMBER = re.compile(r"\d++(?:[.,٫]\d++)*+")
_GROUPING = re.compile(r"(?<=\d)(?:[,.'’٬ \xa0\u202f\u2009](?=\d{3}(?!\d))|,(?=\d\d,\d))")
_SAID_IN_WORDS = re.compile(r"\b(?:\d|1[0-2])(?:st|nd|rd|th|FA)\b")
_SPELT_OUT_UP_TO = 12  # Languages differ on whether small numbers and months are words or digits.


def literals(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        wanted, found = _addresses(source.text), _addresses(target.text)
        if _HAS_DIGIT(source.prose) or _HAS_DIGIT(target.prose):
            wanted, found = wanted | _numbers(source), found | _numbers(target)
        if not (wanted or found):
            continue
        lost, added = [key for key in wanted if key not in found], [key for key in found if key not in wanted]
        if not added:
            # A plural's forms, and "1" anywhere, are often said in words.
            is_counting = comparison.is_plural or bool(source.selectors)
            lost = [key for key in lost if key != "1" and not (is_counting and key in ("0", "2"))]
        if lost:
            return in_form(category, f"Keep {listed(wanted[key] for key in lost)} from the source.")
        if added := [key for key in added if not (len(key) < 3 and key.isdigit() and int(key) <= _SPELT_OUT_UP_TO)]:
            return in_form(category, f"The source does not have {listed(found[key] for key in added)}.")
    return None


def _addresses(text: str) -> dict[str, str]:
    if "://" in text or "@" in text or "www." in text:
        return {address: address for address in ADDRESS.findall(text)}
    return {}


def _numbers(message: Message) -> dict[str, str]:
    """Each number in a form that is the same in every locale, and as it is shown."""
    prose = _GROUPING.sub("", _SAID_IN_WORDS.sub(" ", ADDRESS.sub(" ", message.prose)))
    return {
        "".join(str(unicodedata.decimal(sign, ".")) for sign in number).lstrip("0") or "0": number
        for number in _NUMBER.findall(prose)
    }
