"""Finds what can run code in a page. It reads the raw text, since a browser forgives what a tag parser does not."""

import html
import re
from collections.abc import Iterable

from l10n_language.messages.model import Message
from l10n_language.qa.comparison import scenarios

_MAY_BE_ACTIVE = re.compile(r"[<=]|:\S|&[#\w]|\]\(|\]:").search
_TAG_START = re.compile(r"<[A-Za-z]")
_ELEMENT = re.compile(
    r"<(script|style|iframe|frame|frameset|object|embed|applet|svg|math|base|meta|form|template|portal"
    r"|textarea|plaintext|xmp|noscript|link(?!\s*/?>))(?![^\s/>])(?:[^<>]*+>(?:(?<=script>)[^<]*+)?)?",
    re.IGNORECASE,
)
_VALUE = r"""\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+)"""
_ATTRIBUTE = re.compile(rf"""(?<=[\s/"'])(on[a-z]{{3,40}}|srcdoc|formaction){_VALUE}""", re.IGNORECASE)
# With no tag in sight, the text may itself be an attribute's value, and break out of it.
_BREAKOUT = re.compile(rf"""["']\s*+(on[a-z]{{3,40}})(?=\s*+=(?:\S|\s++["'])){_VALUE}""", re.IGNORECASE)
_SCHEME = re.compile(
    r"""(?:(?:=|\]\(|\]:|<)[ "']*+|^ *+(?=\w++:[!-~]))"""
    r"""((?:javascript|vbscript):|data:(?=[ ,;]*+[a-z]++/|[,;]))[^"'>]*+""",
    re.IGNORECASE,
)
_IGNORED_IN_URLS = re.compile(r"[\x00-\x1f]")
_LONG_REFERENCE = re.compile(r"&#0*+([0-9]{1,8})[0-9]*+")


def added_active_content(sources: Iterable[Message], target: Message) -> list[str]:
    if not (_MAY_BE_ACTIVE(target.text) or len(target.codes) > len(target.placeholders)):
        return []
    if found := _in_message(target):
        for source in sources:
            for code in _in_message(source):
                found.pop(code, None)
    return list(found.values())


def _in_message(message: Message) -> dict[str, str]:
    """Quoting or variants can split a tag that is whole once it is printed."""
    texts = {message.text: None}
    if len(message.codes) > len(message.placeholders):
        texts |= dict.fromkeys(map(message.printed, scenarios(message, Message(""))))
    return {code: name for text in texts for code, name in _active_content(text).items()}


def _active_content(text: str) -> dict[str, str]:
    """Each piece of code, which a translation must not change, and its name."""
    found: dict[str, str] = {}
    if tag := _TAG_START.search(text):
        found |= {match[0]: f"<{match[1].lower()}>" for match in _ELEMENT.finditer(text)}
        found |= {match[0]: match[1].lower() for match in _ATTRIBUTE.finditer(text, tag.start())}
    if "=" in text:
        before_tags = text[: tag.start()] if tag else text
        found |= {match[0]: match[1].lower() for match in _BREAKOUT.finditer(before_tags)}
    if "&" in text:
        text = html.unescape(_LONG_REFERENCE.sub(r"&#\1", text))  # int() refuses thousands of digits.
    if ":" in text:
        found |= {match[0]: match[1].lower() for match in _SCHEME.finditer(_IGNORED_IN_URLS.sub("", text))}
    return found
