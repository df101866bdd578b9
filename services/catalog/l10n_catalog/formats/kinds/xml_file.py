"""What the XML formats share. Tags are found here, for their spans; expat then judges whether it is well-formed.

No DTD is read and no entity is expanded, other than XML's own five and character references.
"""

import re
from abc import abstractmethod
from dataclasses import dataclass
from xml.parsers import expat

from l10n_catalog.formats.encoding import Encoding, decode
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Edit
from l10n_catalog.formats.tree import Branch, Node

_DECLARED = re.compile(rb"""<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_TAG = re.compile(r"""<(/?)([^\s<>/"'!?=]++)((?:[^<>"']++|"[^<"]*+"|'[^<']*+'){0,1000}+)>""")
_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[>]*+>")
_REFERENCE = re.compile(r"&(?:#0*+([0-9]{1,7})|#x0*+([0-9a-fA-F]{1,6})|(amp|lt|gt|quot|apos));")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_MAX_INNER_TAGS = 10_000
_MAX_TAG_LENGTH = 65_536
_NO_ENTITIES = "Entities and DTDs are never resolved. Write the characters themselves."


@dataclass(slots=True)
class Tag:
    name: str
    start: int
    end: int
    closes: bool
    empty: bool  # <tag/>
    written_attributes: str
    text_before: str  # The character data since the previous tag.
    comment: str  # The last comment since the previous tag.

    @property
    def bracket(self) -> int:
        """Where `>` or `/>` stands. A value's span begins here, so that an empty element can be given content."""
        return self.end - 1 - self.empty

    def attributes(self) -> dict[str, str]:
        return {
            name: unescape(double or single) for name, double, single in _ATTRIBUTE.findall(self.written_attributes)
        }


def decode_xml(content: bytes) -> tuple[str, Encoding]:
    declared = _DECLARED.match(content)
    return decode(content, declared[1].decode() if declared else "utf-8")


class XmlFile(ScannedFile):
    encoding_errors = "xmlcharrefreplace"
    line_tail = re.compile(r"[ \t]*+(?:<!--[^\r\n>]*-->[ \t]*+)?(?=[\r\n]|\Z)")

    def decode(self, content: bytes) -> tuple[str, Encoding]:
        return decode_xml(content)

    def scan(self) -> Branch:
        self._steps = 0
        root = self.scan_root(self.next_tag(0))
        if self.text.count("<", root.end) > 1000:  # It bounds what expat is given that has not been counted.
            raise self.refuse("malformed", "Nothing may follow the root element.", root.end)
        self._check_well_formed()
        return root

    @abstractmethod
    def scan_root(self, tag: Tag) -> Branch: ...

    def next_tag(self, at: int) -> Tag:
        text, data, comment = self.text, [], ""
        while (start := text.find("<", at)) >= 0:
            self.count(start)
            if "&" in (written := text[at:start]):
                self.budget.check_escaped(written, at)
            data.append(unescape(written))
            if tag := _TAG.match(text, start, start + _MAX_TAG_LENGTH):
                empty = tag[3].endswith("/")
                return Tag(tag[2], start, tag.end(), bool(tag[1]), empty, tag[3], "".join(data), comment)
            if text.startswith("<!--", start):
                at = self._past("-->", start + 4)
                comment = text[start + 4 : at - 3]
            elif text.startswith("<![CDATA[", start):
                at = self._past("]]>", start)
                data.append(_line_feeds(text[start + 9 : at - 3]))
            elif text.startswith("<?", start):
                at = self._past("?>", start)
            elif doctype := _DOCTYPE.match(text, start):
                at = doctype.end()
            elif text.startswith("<!DOCTYPE", start):
                raise self.refuse("unsupported_construct", _NO_ENTITIES, start)
            else:
                raise self.refuse("malformed", "A tag is not well-formed. In text, < is written &lt;.", start)
        raise self.refuse("malformed", "The file ends where an XML tag is expected.", len(text))

    def count(self, offset: int) -> None:
        self._steps += 1
        if not self._steps & 1023:
            self.budget.check(self._steps, offset)

    def content(self, opening: Tag) -> list[Tag]:
        """The tags after `opening`, up to and with the one that closes it."""
        tags: list[Tag] = []
        open_names, at = [] if opening.empty else [opening.name], opening.end
        while open_names:
            tags.append(tag := self.next_tag(at))
            at = tag.end
            if len(tags) > _MAX_INNER_TAGS:
                detail = f"A value has at most {_MAX_INNER_TAGS:,} tags in it."
                raise self.refuse("unsupported_construct", detail, opening.start)
            if tag.closes:
                self.check_closes(tag, open_names.pop())
            elif not tag.empty:
                open_names.append(tag.name)
                self.budget.check_depth(len(open_names), tag.start)
        return tags

    def check_closes(self, tag: Tag, name: str) -> None:
        if tag.name != name:
            raise self.refuse("malformed", "This closing tag does not match the element that is open.", tag.start)

    def close(self, node: Node, opening: Tag, closing: Tag | None) -> None:
        """Sets the end of the spans. An element written as <tag/> remembers its name, to be closed by."""
        node.value_end, node.end = (closing.start, closing.end) if closing else (opening.end, opening.end)
        if closing is None:
            node.style += f"</{opening.name}>"
        if isinstance(node, Branch):
            node.index()

    def enclose(self, node: Node, content: str) -> str:
        _, bracket, closing = node.style.partition("</")
        return f">{content}{bracket}{closing}"

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        kept = self.text[branch.value_start + 1 : branch.value_end].rstrip().removesuffix(">" * ("</" in branch.style))
        lines = "".join(self.newline + self.indent_inside(branch) + member for member in members)
        closing = self.newline + self.indent_of(branch)
        return branch.value_start, branch.value_end, self.enclose(branch, kept + lines + closing)

    def _past(self, terminator: str, start: int) -> int:
        if (end := self.text.find(terminator, start)) < 0:
            raise self.refuse("malformed", f"The closing {terminator} is missing.", start)
        return end + len(terminator)

    def _check_well_formed(self) -> None:
        parser = expat.ParserCreate()

        def offset(byte_index: int) -> int:
            return len(self.text.encode()[: max(byte_index, 0)].decode(errors="ignore"))

        def refuse_entity(*_: object) -> None:
            raise self.refuse("unsupported_construct", _NO_ENTITIES, offset(parser.CurrentByteIndex))

        parser.SkippedEntityHandler = parser.EntityDeclHandler = refuse_entity
        try:
            parser.Parse(self.text, True)
        except expat.ExpatError as error:
            detail = f"The XML is not well-formed: {expat.ErrorString(error.code)}."
            raise self.refuse("malformed", detail, offset(parser.ErrorByteIndex)) from None


def unescape(data: str) -> str:
    data = _line_feeds(data)
    return _REFERENCE.sub(_character, data) if "&" in data else data


def _line_feeds(data: str) -> str:
    return data.replace("\r\n", "\n").replace("\r", "\n")


def _character(reference: re.Match[str]) -> str:
    if reference[3]:
        return _ENTITIES[reference[3]]
    return chr(min(int(reference[1]) if reference[1] else int(reference[2], 16), 0x10FFFF))


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;")
