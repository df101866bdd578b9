"""libyaml's events into the tree. Nothing is constructed, and no alias is expanded."""

import re
from typing import Any

import yaml
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.events import AliasEvent, DocumentStartEvent, MappingStartEvent, ScalarEvent, SequenceStartEvent

from l10n_catalog.formats.kinds.yaml_scalars import kind_of_plain
from l10n_catalog.formats.refusals import MAX_DEPTH, Budget, refusal
from l10n_catalog.formats.tree import LIST, LITERAL, MAP, METADATA, NULL, TEXT, Branch, Node, comment_above

_BLANKS = re.compile(r"\s*+(?:#[^\r\n]*+\s*+)*+")
_PROPERTY = re.compile(r"[&!][^\s,\]}]*+|!<[^>]*+>")
_BLOCK = re.compile(r"[|>]([-+0-9]*+)([^\r\n]*+)[\r\n]*+( *+)")
_TRAILING_BLANKS = re.compile(r"[ \t]*+")
_CONSTRUCTS_OBJECTS = re.compile(r"!ruby/(?!sym|regexp|range)|python/|!php/object|!perl/|2002:java|2002:[\w$]+\.")
_BLANK_CHARACTERS = " \t\r\n\x85\u2028\u2029"
_STRING_TAGS = ("!", "tag:yaml.org,2002:str")
_STARTS = (ScalarEvent, AliasEvent, MappingStartEvent, SequenceStartEvent)
# A scalar's style is its tag, if it has one; its quote or block indicator; and a block's indentation and comment.
SEPARATOR = "\n"
ABSENT = "absent"  # Nothing is written after the colon.


class YamlScanner:
    def __init__(self, text: str, budget: Budget, *, ruby: bool) -> None:
        self.text, self.budget, self.ruby = text, budget, ruby
        self.aliases: dict[Node, Node] = {}  # Each alias, and what it points to.
        self.merges: dict[Branch, list[Node]] = {}  # The values of a map's `<<` keys.
        self._anchors: dict[str, Node | None] = {}  # None until the anchored node has ended.
        self._next: Any = CParser(text).get_event
        self._count = 0

    def document(self) -> Node | None:
        if self.text.count("%TAG") > 1000:  # libyaml compares each of them with all the others.
            raise refusal("yaml_tag_refused", "There are too many %TAG lines.", self.text, self.text.find("%TAG"))
        try:
            self._next()
            if not isinstance(self._next(), DocumentStartEvent):
                return None
            event = self._next()
            root = self._value(event, None, "", event.start_mark.index)
            self._next()
            if isinstance(second := self._next(), DocumentStartEvent):
                raise self._refuse("unsupported_construct", "A file holds one YAML document.", second)
        except yaml.MarkedYAMLError as error:
            at = error.problem_mark.index if error.problem_mark else 0
            if "nesting depth" in str(error.problem):  # libyaml looks ahead, and met its own limit first.
                self.budget.check_depth(MAX_DEPTH, at)
            problem = "it is indented with spaces, not tabs" if self.text.startswith("\t", at) else error.problem
            raise refusal("malformed", f"The YAML is not valid: {problem}.", self.text, at) from None
        except yaml.reader.ReaderError as error:
            at = len(self.text.encode()[: error.position].decode(errors="ignore"))
            raise refusal("malformed", "YAML allows a control character only as an escape.", self.text, at) from None
        return root

    def _value(self, event: Any, parent: Branch | None, key: str, start: int) -> Node:
        self._count += 1
        if not self._count & 1023:
            self.budget.check(self._count, start)
        at, kind = event.start_mark.index, type(event)
        if kind is AliasEvent:
            return self._alias(event, Node(parent, key, LITERAL, f"*{event.anchor}", start, at, event.end_mark.index))
        if event.anchor or event.tag:
            return self._with_properties(event, parent, key, start)
        if kind is ScalarEvent:
            return self._scalar(event, parent, key, start, at)
        return self._branch(event, parent, key, start, at)

    def _alias(self, event: Any, node: Node) -> Node:
        if event.anchor not in self._anchors:
            raise self._refuse("malformed", "An alias names no anchor above it.", event)
        if (target := self._anchors[event.anchor]) is None:
            raise self._refuse("yaml_alias_refused", "An alias points to something that contains it.", event)
        self.aliases[node] = target
        return node

    def _with_properties(self, event: Any, parent: Branch | None, key: str, start: int) -> Node:
        self._check_tag(event)
        at = last = end = event.start_mark.index
        for _ in range(bool(event.anchor) + bool(event.tag)):
            last, end = at, _PROPERTY.match(self.text, at).end()  # type: ignore[union-attr]
            at = self._skip(end)
        if event.anchor:
            self._anchors[event.anchor] = None
        node: Node
        if _is_scalar(event):
            node = self._scalar(event, parent, key, start, min(at, event.end_mark.index))
            if event.tag and self.text[last] == "!":
                node.value_start = last
                node.style = self.text[last:end] + SEPARATOR + node.style.replace(ABSENT, "")
            if event.tag in _STRING_TAGS:
                node.kind = TEXT if event.tag != "!" or event.style else node.kind
            elif event.tag:
                node.kind, node.text = LITERAL, self.text[node.value_start : node.end]
        else:
            node = self._branch(event, parent, key, start, at)
        if event.anchor and self._anchors[event.anchor] is None:
            self._anchors[event.anchor] = node
        return node

    def _check_tag(self, event: Any) -> None:
        if event.tag and _CONSTRUCTS_OBJECTS.search(event.tag[:200]):
            raise self._refuse("yaml_tag_refused", "This tag would make the app construct an object.", event)

    def _scalar(self, event: Any, parent: Branch | None, key: str, start: int, at: int) -> Node:
        value, style, end = event.value, event.style, event.end_mark.index
        if not style:
            node = Node(parent, key, kind_of_plain(value, ruby=self.ruby), value, start, at, end)
            if node.kind == NULL and not value:
                node.style = ABSENT
            return node
        if style in "|>":
            style, end = self._block(value, style, at, end)
        node = Node(parent, key, TEXT, value, start, at, end)
        node.style = style
        return node

    def _block(self, value: str, indicator: str, start: int, end: int) -> tuple[str, int]:
        """libyaml's span takes in the empty lines after a block. They are the file's, unless the text has them."""
        text = self.text
        written = text[start:end]
        if value.endswith("\n\n") or value.rstrip("\n").rpartition("\n")[2].isspace():
            end = start + len(written.rstrip(" ").removesuffix("\n").removesuffix("\r"))
        else:
            end = _TRAILING_BLANKS.match(text, start + len(written.rstrip(_BLANK_CHARACTERS))).end()  # type: ignore[union-attr]
        header = _BLOCK.match(text, start, end)
        if header is None or not value.strip() or value[0].isspace() or header[1].strip("+-") or end == len(text):
            return '"', end
        return SEPARATOR.join([indicator, header[3], header[2].rstrip()]), end

    def _branch(self, event: Any, parent: Branch | None, key: str, start: int, at: int) -> Branch:
        branch = Branch(parent, key, MAP if type(event) is MappingStartEvent else LIST, start, at)
        self.budget.check_depth(branch.depth, at)
        branch.commas = bool(event.flow_style)
        text, children, next_event = self.text, branch.children, self._next
        after = start  # Where the previous member ended.
        while (kind := type(event := next_event())) in _STARTS:
            start = event.start_mark.index
            if branch.kind == MAP:
                if kind is ScalarEvent and not (event.anchor or event.tag or event.value.startswith((":", "<<"))):
                    child = self._value(next_event(), branch, event.value, start)
                else:
                    child = self._unusual_member(event, branch, start)
                if text[start - 2 : start] == "? ":
                    child.start -= 2
            else:
                start = start if branch.commas else self._skip(after if children else at)
                child = self._value(event, branch, str(len(children)), start)
            if text.find("#", after, start) >= 0:
                child.context = comment_above(text[after:start], "#")
            children.append(child)
            after = child.end
        branch.value_end = branch.end = event.end_mark.index if branch.commas and text[at] in "[{" else after
        if parent is None and children and not branch.commas:
            children[0].context = comment_above("\n" + text[: children[0].start], "#")
        branch.index()
        return branch

    def _unusual_member(self, event: Any, branch: Branch, start: int) -> Node:
        if type(event) is AliasEvent:
            raise self._refuse("yaml_alias_refused", "A key cannot be an alias.", event)
        if not _is_scalar(event) or event.anchor:
            raise self._refuse("unsupported_construct", "A key must be a plain or quoted text, with no anchor.", event)
        self._check_tag(event)
        key = event.value.removeprefix(":") if self.ruby and not event.style else event.value
        child = self._value(self._next(), branch, key, start)
        if key == "<<" and not event.style:
            merged = child.children if isinstance(child, Branch) and child.kind == LIST else [child]
            self.merges.setdefault(branch, []).extend(merged)
            if all(node in self.aliases for node in merged):
                return Node(branch, key, METADATA, "", start, child.value_start, child.end)
        return child

    def _skip(self, at: int) -> int:
        return _BLANKS.match(self.text, at).end()  # type: ignore[union-attr]

    def _refuse(self, code: str, detail: str, event: Any) -> Exception:
        return refusal(code, detail, self.text, event.start_mark.index)


def _is_scalar(event: Any) -> bool:
    return type(event) is ScalarEvent
