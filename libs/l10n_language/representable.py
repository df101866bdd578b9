"""Which texts a kind of file can hold, such that its runtime reads back exactly the same."""

import re

NOT_IN_XML = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def is_storable(text: str) -> bool:
    """PostgreSQL holds neither U+0000 nor half of a surrogate pair."""
    try:
        return "\0" not in text and (text.isascii() or bool(text.encode()))
    except UnicodeEncodeError:
        return False


def why_unrepresentable(kind: str, text: str, source: str | None = None) -> str | None:
    """None if a file of this kind can hold the text; else what to change. Ask for each form of a plural.

    `source` is the source's text (any one form of it), where that is known.
    """
    if not is_storable(text):
        return "A text cannot hold U+0000 or half of a surrogate pair."
    if kind == "ios-stringsdict" and NOT_IN_XML.search(text):
        return "An XML property list cannot hold control characters other than tabs and line breaks."
    if kind == "po":
        if not text:
            return "In a PO file an empty text means that there is no translation."
        if "\x04" in text:
            return "A PO file cannot hold U+0004, which gettext uses as a separator."
        if source is not None and not same_outer_line_breaks(text, source):
            return "gettext requires a translation to begin and end with a line break exactly where its source does."
    return None


def same_outer_line_breaks(text: str, source: str) -> bool:
    return (text.startswith("\n"), text.endswith("\n")) == (source.startswith("\n"), source.endswith("\n"))
