"""Strict JSON (RFC 8259) into the tree."""

import re
from json.decoder import JSONDecodeError, scanstring  # type: ignore[attr-defined]

from l10n_catalog.formats.refusals import Budget, refusal
from l10n_catalog.formats.tree import LIST, LITERAL, MAP, NULL, TEXT, Branch, Node
from l10n_runtime.errors import UnprocessableError

_BLANK = r"[ \t\r\n]*+"
_PLAIN = r'"([^"\\\x00-\x1f]*+)"'
# Most keys and texts have no escapes. One match reads such a member, or the key and brace that begin an object.
_PLAIN_MEMBER = re.compile(
    rf"{_PLAIN}{_BLANK}:{_BLANK}(?:{_PLAIN}{_BLANK}(?:(,){_BLANK}|(?=\}}))|(\{{){_BLANK}(?=\x22))?"
)
_SEPARATOR = re.compile(f"{_BLANK}(?:(,){_BLANK})?")
_SPACE = re.compile(_BLANK)
_COLON = re.compile(f"{_BLANK}:{_BLANK}")
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")


class JsonScanner:
    def __init__(self, text: str, budget: Budget) -> None:
        self.text, self.budget = text, budget
        self.members = 0

    def document(self) -> Branch:
        if (start := self._skip(0)) == len(self.text):
            raise self._malformed("The file is empty.", start)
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
            return self._branch(Branch(parent, key, MAP if first == "{" else LIST, start, at), self._skip(at + 1))
        if literal := _LITERAL.match(self.text, at):
            return Node(parent, key, NULL if first == "n" else LITERAL, literal[0], start, at, literal.end())
        raise self._malformed("A JSON value is expected here: JSON has no comments or last comma.", at)

    def _branch(self, branch: Branch, at: int) -> Branch:
        """`at` is where its first member, or its end, stands."""
        text, children, plain_member = self.text, branch.children, _PLAIN_MEMBER.match
        self.budget.check_depth(branch.depth, branch.value_start)
        is_map = branch.kind == MAP
        closer = "}" if is_map else "]"
        more: object = text[at : at + 1] != closer
        while more:
            self.members += 1
            if not self.members & 1023:
                self.budget.check(self.members, at)
            if not is_map:
                child = self._value(branch, str(len(children)), at, at)
            elif found := plain_member(text, at):
                key, value, more, brace = found.groups()
                if value is not None:
                    value_start, value_end = found.span(2)
                    children.append(Node(branch, key, TEXT, value, at, value_start - 1, value_end + 1))
                    at = found.end()
                    continue
                if brace:
                    child = self._branch(Branch(branch, key, MAP, at, found.start(4)), found.end())
                else:
                    child = self._value(branch, key, at, found.end())
            else:
                key, value_start = self._key(at)
                child = self._value(branch, key, at, value_start)
            children.append(child)
            separator: re.Match[str] = _SEPARATOR.match(text, child.end)  # type: ignore[assignment]
            more, at = separator[1], separator.end()
            if not more and not text.startswith(closer, at):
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
