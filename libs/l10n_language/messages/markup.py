"""Finds HTML tags and component tags, such as `<0>` and `<link>`, in a message of any syntax."""

import re

from l10n_language.messages.model import Code, CodeKind

VOID_ELEMENTS = frozenset({"area", "br", "col", "hr", "img", "input", "wbr"})
# Elements that only shape text, so that a translation may do without them, or add them.
FORMATTING_ELEMENTS = VOID_ELEMENTS - {"input", "img"} | frozenset(
    re.findall(
        r"\S+",
        """abbr b bdi bdo big blockquote body center cite code dd del dfn div dl dt em font h1 h2 h3 h4 h5 h6 html i
        ins kbd li mark nobr ol p pre q rp rt ruby s samp small span strike strong sub sup table tbody td th thead tr
        tt u ul var xliff:g""",
    )
)
HTML_ELEMENTS = FORMATTING_ELEMENTS | {"a", "button", "img", "input", "label", "time"}

_TAG = re.compile(r"<(/?)([A-Za-z][\w:.\-]*+|[0-9]++(?=\s*+/?>))((?:[\s/][^<>]*+)?)>", re.ASCII)


def find_tags(text: str) -> list[Code]:
    tags: list[Code] = []
    for match in _TAG.finditer(text):
        closing, name, attributes = match.groups()
        if name.lower() in HTML_ELEMENTS:
            name = name.lower()
        kind: CodeKind = "close" if closing else "open"
        if name in VOID_ELEMENTS or (attributes.endswith("/") and not closing):
            kind = "standalone"
        tags.append(Code(*match.span(), kind, name, attributes.removesuffix("/").strip()))
    return tags
