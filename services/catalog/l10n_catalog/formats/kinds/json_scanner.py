"""Strict JSON (RFC 8259) into the tree."""

import re
from json.decoder import JSONDecodeError, scanstring  # type: ignore[attr-defined]

from l10n_catalog.formats.refusals import Budget, refusal
from l10n_catalog.formats.tree import LIST, LITERAL, MAP, NULL, TEXT, Branch, Node
from l10n_runtime.errors import UnprocessableError

_BLANK = r"[ \t\r\n]*+"
_PLAIN = r'"([^"\\\x00-\x1f]*+)"'
# Most members are a key and a text with no escapes, followed by a comma: one match reads all of that.
_PLAIN_MEMBER = re.compile(f"{_PLAIN}{_BLANK}:{_BLANK}{_PLAIN}{_BLANK},{_BLANK}")
_SPACE = re.compile(_BLANK)
_COLON = re.compile(f"{_BLANK}:{_BLANK}")
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")


class JsonScanner:
    def __init__(self, text: str, budget: Budget) -> None:
        self.text, self.budget = text, budget
        self.members = 0

    def document(self) -> Branch:
        start = self._skip(0)
        root = self._value(None, "", start, start)
        if (end := self._skip(root.end)) < len(self.text):
            raise self._malformed("Nothing may follow the JSON value.", end)
        if not isinstance(root, Branch):
            raise refusal("unsupported_construct", "The file must be a JSON object or array.", self.text, start)
        return root

    def _value(self, parent: Branch | None, key: str, start: int, at: int) -> Node:
        first = self.text[at : at + 1]
        if first == '"':
            value, end = self._string(at)
            return Node(parent, key, TEXT, value, start, at, end)
        if first in ("{", "["):
            return self._branch(Branch(parent, key, MAP if first == "{" else LIST, start, at))
        if literal := _LITERAL.match(self.text, at):
            return Node(parent, key, NULL if first == "n" else LITERAL, literal[0], start, at, literal.end())
        raise self._malformed("A JSON value is expected here.", at)

    def _branch(self, branch: Branch) -> Branch:
        text, children, plain_member = self.text, branch.children, _PLAIN_MEMBER.match
        self.budget.check_depth(branch.depth, branch.value_start)
        is_map = branch.kind == MAP
        closer = "}" if is_map else "]"
        at = self._skip(branch.value_start + 1)
        more = not text.startswith(closer, at)
        while more:
            self.members += 1
            if not self.members & 1023:
                self.budget.check(self.members, at)
            if is_map and (found := plain_member(text, at)):
                value_start, value_end = found.span(2)
                children.append(Node(branch, found[1], TEXT, found[2], at, value_start - 1, value_end + 1))
                at = found.end()
                continue
            key, value_start = self._key(at) if is_map else (str(len(children)), at)
            children.append(child := self._value(branch, key, at, value_start))
            at = self._skip(child.end)
            if more := text.startswith(",", at):
                at = self._skip(at + 1)
            elif not text.startswith(closer, at):
                raise self._malformed(f"A comma or {closer} is expected here.", at)
        branch.value_end = branch.end = at + 1
        branch.commas = True
        branch.index()
        return branch

    def _key(self, at: int) -> tuple[str, int]:
        if not self.text.startswith('"', at):
            raise self._malformed("A key in double quotes is expected here: JSON has no comments or last comma.", at)
        key, end = self._string(at)
        if (colon := _COLON.match(self.text, end)) is None:
            raise self._malformed("A colon is expected here.", self._skip(end))
        return key, colon.end()

    def _string(self, at: int) -> tuple[str, int]:
        try:
            found: tuple[str, int] = scanstring(self.text, at + 1)
        except JSONDecodeError as error:
            detail = "A string is not closed, or has a raw line break, control character or wrong escape in it."
            raise self._malformed(detail, error.pos) from None
        return found

    def _skip(self, at: int) -> int:
        return _SPACE.match(self.text, at).end()  # type: ignore[union-attr]

    def _malformed(self, detail: str, at: int) -> UnprocessableError:
        return refusal("malformed", detail, self.text, at)
