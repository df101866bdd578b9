"""The syntaxes, and how a text in any of them becomes a Message."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from l10n_language.messages import chrome, i18next, icu, java, printf, ruby, vue
from l10n_language.messages.markup import find_tags
from l10n_language.messages.model import (
    OBJECT,
    VARIANT_BREAK,
    Code,
    Message,
    Reading,
    Selector,
    all_selectors,
    blanked,
    replaced,
)
from l10n_language.messages.patterns import compiled_pattern


class _Grammar(NamedTuple):
    read: Callable[[str], Reading]
    marks: str  # An expression that every text with code in it matches.


_GRAMMARS = {
    "icu": _Grammar(icu.read, r"[{}<]|'['>]"),
    "i18next": _Grammar(i18next.read, r"[{}$<]"),
    "ruby": _Grammar(ruby.read, r"[%<]"),
    "printf": _Grammar(printf.read, r"[%<]"),
    "java-messageformat": _Grammar(java.read, r"[{}'<]"),
    "vue": _Grammar(vue.read, r"[{}@|<]"),
    "chrome": _Grammar(chrome.read, r"[$<]"),
    "none": _Grammar(lambda text: Reading(), r"<"),
}
SYNTAX_NAMES = tuple(_GRAMMARS)
_FORMATTED_ONLY_WITH_CODE = ("printf", "java-messageformat")
_BREAKING_TAGS = frozenset({"br", "p", "li", "div", "td", "hr"})


@dataclass(frozen=True, slots=True)
class Syntax:
    name: str
    pattern: str = ""  # The file's own extra placeholder pattern.

    @property
    def always_formatted(self) -> bool:
        """Whether apps pass even a text without placeholders through the formatter."""
        return self.name not in _FORMATTED_ONLY_WITH_CODE


def parse_message(text: str, syntax: Syntax) -> Message:
    """Never fails, and takes linear time. What the runtime would refuse or misprint is in `faults`."""
    return message_parser(syntax)(text)


@lru_cache(maxsize=256)
def message_parser(syntax: Syntax) -> Callable[[str], Message]:
    read, marks = _GRAMMARS[syntax.name]
    own = compiled_pattern(syntax.pattern) if syntax.pattern else None
    has_code = re.compile(f"{marks}|{own.pattern}" if own else marks, re.ASCII).search

    def parse(text: str) -> Message:
        if not has_code(text):
            return Message(text)
        own_codes = [_own_placeholder(match) for match in own.finditer(text)] if own else []
        if not own_codes:
            return _message(text, read(text))
        reading = read(blanked(text, own_codes))
        reading.codes = list(outermost(reading.codes + own_codes))
        return _message(text, reading)

    return parse


def _own_placeholder(match: re.Match[str]) -> Code:
    return Code(*match.span(), "placeholder", match[0].replace(" ", ""))


def _message(text: str, reading: Reading) -> Message:
    message, codes = Message(text), reading.codes
    message.faults, message.formatted = reading.faults, reading.formatted
    message.placeholders = [code for code in codes if code.kind == "placeholder"]
    if reading.selectors:
        message.outer_selectors = reading.selectors
        message.selectors = list(all_selectors(reading.selectors))
        codes = sorted([*codes, *(code for selector in message.selectors for code in _structure(selector))])
    message.codes = codes
    if "<" in text and (tags := find_tags(message.without_code())):
        message.tags = tags
        codes = list(outermost(codes + tags))
    if codes:
        message.prose = replaced(text, codes, _as_prose)
    return message


def _structure(selector: Selector) -> Iterator[Code]:
    position = selector.start
    for start, end in [*(branch[:2] for branch in selector.branches.values()), (selector.end, selector.end)]:
        if position < start:
            yield Code(position, start, "structure", selector.name)
        position = end


def outermost(codes: list[Code]) -> Iterator[Code]:
    """In order, without those that start inside another, such as a placeholder in a tag's attribute."""
    position = 0
    for code in sorted(codes):
        if code.start >= position:
            position = code.end
            yield code


def _as_prose(code: Code) -> str:
    if code.kind in ("placeholder", "reference"):
        return OBJECT
    if code.kind == "escape":
        return code.name
    if code.kind == "structure":
        return VARIANT_BREAK
    return " " if code.name in _BREAKING_TAGS else ""
