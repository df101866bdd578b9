"""Bytes to XML elements, within limits. No DTD is read, so no entity can be declared or fetched."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from lxml import etree

from l10n_catalog.formats.kinds.xml_file import decode_xml
from l10n_catalog.formats.refusals import refusal
from l10n_catalog.xliff.vocabulary import XLIFF_1, XLIFF_2
from l10n_proto.api.v1.common_pb2 import Position
from l10n_runtime.errors import UnprocessableError

Element = etree._Element

INVALID = "xliff_invalid"
# The tree is dropped unit by unit, so this bounds its size.
MAX_CHARACTERS_A_UNIT = 4 << 20
_NAMESPACES = (f"{{{XLIFF_1}}}", f"{{{XLIFF_2}}}")
_PIECE = 1 << 16
_DOCTYPE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+(?=<!DOCTYPE)", re.DOTALL)
_NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<\?.*?(?:\?>|\Z)"


def xml_text(content: bytes) -> str:
    try:
        text, _ = decode_xml(content)
    except UnprocessableError as error:
        raise UnprocessableError(INVALID, error.detail, facts=error.facts) from None
    if doctype := _DOCTYPE.match(text):
        raise refusal(INVALID, "An XLIFF document has no DOCTYPE. Remove it.", text, doctype.end())
    return text


def events(text: str, names: Collection[str]) -> Iterator[tuple[str, Element]]:
    """The start and the end of each element with one of these local names. One of XLIFF's is emptied after its end."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    kept_from = 0
    try:
        for start in range(0, len(text) + 1, _PIECE):
            parser.feed(text[start : start + _PIECE].encode())
            if errors := parser.feed_error_log.filter_from_errors():  # It raises late, or never, for some.
                raise _malformed(errors[0])
            if start + _PIECE > len(text):
                parser.close()
            for event, element in parser.read_events():
                yield event, element
                if event == "end" and str(element.tag).startswith(_NAMESPACES):
                    kept_from = start
                    _drop(element)
            if start - kept_from > MAX_CHARACTERS_A_UNIT:
                detail = f"A unit, with what precedes it, has at most {MAX_CHARACTERS_A_UNIT:,} characters."
                raise refusal(INVALID, detail, text, start)
    except etree.XMLSyntaxError:
        errors = parser.feed_error_log.filter_from_errors()
        raise (_malformed(errors[0]) if errors else refusal(INVALID, "The document is empty.")) from None


def _drop(element: Element) -> None:
    # Removing a subtree that Python still refers to takes lxml quadratic time, so each is emptied first.
    element.clear(keep_tail=True)
    while (previous := element.getprevious()) is not None and (parent := element.getparent()) is not None:
        previous.clear()
        parent.remove(previous)


def _malformed(error: etree._LogEntry) -> UnprocessableError:
    # The kind of fault, since libxml2's message quotes the document.
    fault = error.type_name.partition("ERR_")[2].replace("_", " ").lower()
    position = Position(line=max(error.line, 1), column=max(error.column, 1))
    return UnprocessableError(INVALID, f"The document is not well-formed XML: {fault}.", facts=position)


def offset_of(text: str, name: str, index: int) -> int:
    """Where the element begins that has `index` others of its local name before it. lxml knows no columns."""
    tags = re.finditer(rf"{_NOT_MARKUP}|(<(?:[^\s<>:/]++:)?{name}[\s/>])", text, re.DOTALL)
    return next(islice((tag.start() for tag in tags if tag[1]), index, None), 0)
