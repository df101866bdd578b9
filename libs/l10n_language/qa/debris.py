"""What is left of a placeholder that lost a brace or its percent sign. The runtime prints it as text."""

import re

from l10n_language.messages.model import Code, Message

_BY_A_MARK = re.compile(r"[{(%$]\s?\.?(\w++)|(?<!\w)(\w++)\s?[}$%]", re.ASCII)
_BARE_CONVERSION = re.compile(r"(?<![\w'’])(?:\.\d)?l{0,2}[dusif@](?![\w'’.])|(?<!\w)l{1,2}[du]", re.ASCII)
_BRACE = re.compile("[{}]").search
_NAME = re.compile(r"\w+", re.ASCII)


def broken_placeholders(source: Message, target: Message, category: str) -> list[Code]:
    """Placeholders of the source that the target has fewer of, and whose name it shows beside a stray mark."""
    if len(target.placeholders) >= len(source.placeholders) and not target.selectors:
        return []
    # In `other` the count is always due, so a lone `d` there is no word of the language.
    bare = category == "other" and not target.placeholders
    if not (remains := _remains(target, bare) - _remains(source, bare)):
        return []
    return [code for code in source.placeholders if not remains.isdisjoint(_signs(source, code))]


def has_stray_brace(source: Message, target: Message) -> bool:
    """Such as the last of `%{name}}`, which syntaxes without quoting take for text."""
    return bool(_BRACE(target.prose) and not _BRACE(source.prose) and _BRACE(target.without_code()))


def _remains(message: Message, bare: bool) -> set[str]:
    text = message.without_code()
    found = {
        name.lower()
        for match in _BY_A_MARK.finditer(text)
        # `(1)`, `5%` and `(name)` are prose.
        if (name := match[1] or match[2]) and not _is_prose(match, name)
    }
    return found | {f"%{conversion}" for conversion in _BARE_CONVERSION.findall(text)} if bare else found


def _is_prose(match: re.Match[str], name: str) -> bool:
    following = match.string[match.end() : match.end() + 2]
    if match[0][0] == "(":
        return not re.fullmatch(r"\)[sd]", following)
    return name.isdigit() and not ("{" in match[0] or "}" in match[0] or (match[0][-1] == "$" and following.strip()))


def _signs(source: Message, code: Code) -> list[str]:
    return [source.written(code), *_NAME.findall(code.name.lower())[:1]]
