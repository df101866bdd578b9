"""Apple .strings files."""

import re

from l10n_catalog.formats.encoding import join_surrogates
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.tree import MAP, TEXT, Branch, Node, as_context

_PLAIN_ENTRY = re.compile(r'"([^"\\]*+)"\s*+=\s*+"([^"\\]*+)";')
_STRING = re.compile(r""""((?:[^"\\]++|\\.?)*+)"|'((?:[^'\\]++|\\.?)*+)'|([A-Za-z0-9_$/:.-]++)""", re.DOTALL)
_SPACE = re.compile(r"\s*+")
_LINE_COMMENT = re.compile(r"//([^\r\n]*+)")
_ESCAPED = re.compile(r"\\(?:[Uu]([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f]')
_XCODE_DEFAULT = "No comment provided by engineer."
_KEY_ONLY = " = "


class StringsFile(ScannedFile):
    syntaxes = ("printf", "none")
    line_tail = re.compile(r"[ \t]*+(?://[^\r\n]*+|/\*[^\r\n*]*+\*/[ \t]*+)?(?=[\r\n]|\Z)")

    def scan(self) -> Branch:
        text, root, at = self.text, Branch(None, "", MAP, 0, 0), 0
        self._steps = 0
        while True:
            at, comments = self._skip(at)
            if at == len(text):
                root.index()
                return root
            if entry := _PLAIN_ENTRY.match(text, at):
                node = Node(root, entry[1], TEXT, entry[2], at, entry.start(2) - 1, entry.end() - 1)
                node.end += 1
            else:
                node = self._entry(root, at)
            if comments and (context := as_context(comments)) != _XCODE_DEFAULT:
                node.context = context
            root.children.append(node)
            if not len(root.children) & 1023:
                self.budget.check(len(root.children), at)
            at = node.end if text.startswith("\n", node.end) else self.end_of_line(node)

    def _entry(self, root: Branch, start: int) -> Node:
        key, key_end = self._string(start)
        at = self._skip(key_end)[0]
        if self.text.startswith("=", at):
            value_start = self._skip(at + 1)[0]
            value, value_end = self._string(value_start)
            node = Node(root, key, TEXT, value, start, value_start, value_end)
            at = self._skip(value_end)[0]
        else:
            node = Node(root, key, TEXT, key, start, key_end, key_end)
            node.style = _KEY_ONLY
        if not self.text.startswith(";", at):
            raise self.refuse("malformed", 'An entry is written "key" = "text"; with the semicolon.', at)
        node.end = at + 1
        return node

    def _string(self, at: int) -> tuple[str, int]:
        if (found := _STRING.match(self.text, at)) is None:
            raise self.refuse("malformed", "A string in double quotes is expected here, and must be closed.", at)
        written = found[found.lastindex or 0]
        if "\\" in written:
            self.budget.check_escaped(written, at)
            written = join_surrogates(_ESCAPED.sub(_character, written))
        return written, found.end()

    def _skip(self, at: int) -> tuple[int, list[str]]:
        """Past blanks and comments. Gives the last run of comments that has no empty line in it."""
        text = self.text
        comments: list[str] = []
        while True:
            blank_start, at = at, _SPACE.match(text, at).end()  # type: ignore[union-attr]
            if not text.startswith(("/*", "//"), at):
                return at, comments
            if comments and text.count("\n", blank_start, at) > 1:
                comments = []
            if line := _LINE_COMMENT.match(text, at):
                comments.append(line[1])
                at = line.end()
            elif (end := text.find("*/", at + 2)) >= 0:
                comments.append(text[at + 2 : end])
                at = end + 2
            else:
                raise self.refuse("malformed", "A comment is not closed.", at)
            self._steps += 1
            if not self._steps & 1023:
                self.budget.check(self._steps, at)

    def write(self, node: Node, text: str) -> str:
        return f'{node.style}"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def _character(escape: re.Match[str]) -> str:
    if escape[3]:
        return _CONTROLS.get(escape[3], escape[3])
    return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\U{ord(found[0]):04X}"
