"""Java .properties, as PropertyResourceBundle reads them."""

import re
from functools import cached_property

from l10n_catalog.formats.encoding import JAVA_ESCAPES, Encoding, decode, java_escapes, join_surrogates
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.tree import MAP, TEXT, Branch, Node, comment_above

_ESCAPE = r"\\(?:(?:\r\n?|\n)[ \t\f]*+|.)?"
_BLANKS = r"[ \t\f]*+(?:\\(?:\r\n?|\n)[ \t\f]*+){0,100}"
_ENTRY = re.compile(
    r"[ \t\f\r\n]*+((?:[#!][^\r\n]*+[ \t\f\r\n]*+)*+)"
    rf"((?:[^\\ \t\f=:\r\n]++|{_ESCAPE})*+){_BLANKS}[=:]?{_BLANKS}((?:[^\\\r\n]++|{_ESCAPE})*+)"
)
_CONTINUATION = re.compile(r"(\\\\)|\\(?:(?:\r\n?|\n)[ \t\f]*+|\Z)")
_ESCAPED = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_ESCAPES = {"\\": "\\\\"} | {character: f"\\{letter}" for letter, character in _CONTROLS.items()}
_NEEDS_ESCAPE = re.compile(r"^[ =:]|[\\\x00-\x1f\x7f-\x9f]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_NO_SEPARATOR = "="


class PropertiesFile(ScannedFile):
    syntaxes = ("java-messageformat", "printf", "icu", "none")
    encoding_errors = JAVA_ESCAPES

    def decode(self, content: bytes) -> tuple[str, Encoding]:
        return decode(content, otherwise="iso8859-1")

    def encode(self, text: str) -> bytes:
        encoded = super().encode(text)
        if self.encoding.mark or (self.encoding.name == "utf-8" and not self._is_ascii):
            return encoded
        # A merge may copy a key into an ASCII file, and an edit may leave ISO-8859-1 that Java would take for UTF-8.
        return text.encode("ascii", JAVA_ESCAPES) if self.decode(encoded)[1].name == "utf-8" else encoded

    def scan(self) -> Branch:
        root = Branch(None, "", MAP, 0, 0)
        dangling = (len(self.text) - len(self.text.rstrip("\\"))) % 2  # Java drops a last backslash.
        for count, entry in enumerate(_ENTRY.finditer(self.text, 0, len(self.text) - dangling)):
            comments, key, value = entry.groups()
            (start, key_end), (value_start, end) = entry.span(2), entry.span(3)
            if start == end:
                break
            if not count & 1023:
                self.budget.check(count, start)
            if "\\" in key:
                key = self._unescape(key, start)
            if "\\" in value:
                value = self._unescape(value, value_start)
            root.children.append(node := Node(root, key, TEXT, value, start, value_start, end))
            if comments:
                node.context = comment_above("\n" + comments, "#!")
            if key_end == value_start:
                node.style = _NO_SEPARATOR
        root.index()
        return root

    def _unescape(self, written: str, offset: int) -> str:
        def character(escape: re.Match[str]) -> str:
            if escape[1] == "u":
                raise self.refuse(
                    "malformed", "\\u needs four hexadecimal digits. A backslash is written \\\\.", offset
                )
            return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _CONTROLS.get(escape[1], escape[1])

        self.budget.check_escaped(written, offset)
        return join_surrogates(_ESCAPED.sub(character, _CONTINUATION.sub(lambda found: found[1] or "", written)))

    def write(self, node: Node, text: str) -> str:
        if "\\" in text or text.startswith((" ", "=", ":")) or not text.isprintable():
            text = _NEEDS_ESCAPE.sub(_escape, text)
        if not text.isascii() and (self._is_ascii or self.encoding.name == "iso8859-1"):
            # Escapes read the same in every version of Java, whichever encoding it assumes.
            text = _NON_ASCII.sub(lambda found: java_escapes(found[0]), text)
        return node.style + text

    @cached_property
    def _is_ascii(self) -> bool:
        return self.text.isascii()


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or (f"\\{found[0]}" if found[0] in " =:" else java_escapes(found[0]))
