"""An Android string's escapes, quotes and blanks, as aapt2 reads them."""

import re
from collections.abc import Collection
from xml.parsers import expat

from l10n_catalog.formats.encoding import java_escapes, join_surrogates
from l10n_catalog.formats.kinds.xml_file import escape

# The elements that Android turns into styled spans.
_STYLES = "a annotation b big br cite del dfn em font i li marquee s small strike strong sub sup tt u ul"
STYLE_TAGS = frozenset(_STYLES.split())
TAG = re.compile(r"""(</?([A-Za-z][\w-]*+)(?:\s[^<>]*+|/)?>)""")
BLANKS = " \t\n\r\f\v"

_TOKEN = re.compile(r'\\u([0-9a-fA-F]{4})|\\(.?)|"|[ \t\n\r\f\v]{2,}|[\t\n\r\f\v]', re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t"}
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t", "@": "\\@", "?": "\\?"}
# Some builds of aapt2 collapse Unicode's other spaces too, though never those that do not break.
_NEEDS_ESCAPE = re.compile(r"""^[@? ]| \Z|(?<= ) |[\\'"\x00-\x1f\x7f-\x9f\ufffe\uffff]|[^\S \xa0\u2007\u202f]""")
_PUNCTUATION = re.compile(r"""[\\'"]""")
_ARGUMENT = re.compile(r"%(?:[%n]|(\d+\$)|())")


def read_run(data: str) -> str:
    """The text of the character data between two style tags."""
    quoted = False

    def resolve(token: re.Match[str]) -> str:
        nonlocal quoted
        if token[1]:
            return chr(int(token[1], 16))
        if token[2] is not None:
            return _CONTROLS.get(token[2], token[2])
        if token[0] == '"':
            quoted = not quoted
            return ""
        return token[0] if quoted else " "

    return join_surrogates(_TOKEN.sub(resolve, data))


def backslash(text: str) -> str:
    is_plain = text.isprintable() and "  " not in text and not _PUNCTUATION.search(text)
    if is_plain and not text.startswith(("@", "?", " ")) and not text.endswith(" "):
        return text
    return _NEEDS_ESCAPE.sub(lambda found: _ESCAPES.get(found[0]) or java_escapes(found[0]), text)


def write_styled(text: str, elements: Collection[str]) -> str | None:
    """The text with these tags as XML elements; None if it has none, or they would not be well-formed."""
    written, skeleton, at = [], [], 0
    for tag in TAG.finditer(text):
        if tag[2] in elements:
            written += [_run(text, at, tag.start()), tag[0]]
            skeleton.append(tag[0])
            at = tag.end()
    if not skeleton or len(skeleton) > 100 or not "".join(skeleton).isprintable():
        return None
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(f"<text>{''.join(skeleton)}</text>", True)
    except expat.ExpatError:
        return None
    return "".join(written) + _run(text, at, len(text))


def _run(text: str, start: int, end: int) -> str:
    """One space beside a tag survives as it is."""
    before, after = "x" * (start > 0), "x" * (end < len(text))
    escaped = backslash(before + text[start:end] + after)
    return escape(escaped[len(before) : len(escaped) - len(after)])


def has_ambiguous_arguments(text: str) -> bool:
    """aapt2 refuses two percent signs without positions, unless the string is marked as not formatted."""
    arguments = [found[1] for found in _ARGUMENT.finditer(text) if found.lastindex]
    return len(arguments) > 1 and not all(arguments)
