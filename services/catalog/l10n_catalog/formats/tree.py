"""What every format is scanned into: a tree of members that know where they stand in the text."""

import re
from collections.abc import Iterator
from typing import Final

# Plain integers: an enum's attribute lookup shows in the time for each key.
TEXT: Final = 0
LITERAL: Final = 1  # A number, boolean, symbol or reference: not translated, though a locale may have its own.
NULL: Final = 2
METADATA: Final = 3  # Belongs to the format, and is neither a string nor a value.
MAP: Final = 4
LIST: Final = 5

MAX_CONTEXT_LENGTH = 2000
_ESCAPE_OR_DOT = re.compile(r"\\(.)|\.", re.DOTALL)


class Node:
    """A member spans `start` to `end`, with its key; `value_start` to `value_end` is what a translation replaces."""

    __slots__ = ("context", "end", "key", "kind", "parent", "start", "style", "text", "value_end", "value_start")

    def __init__(
        self, parent: "Branch | None", key: str, kind: int, text: str, start: int, value_start: int, end: int
    ) -> None:
        self.parent: Branch = parent  # type: ignore[assignment]  # Only a root has none, and nothing asks it.
        self.key = key
        self.kind = kind
        self.text = text
        self.start = start
        self.value_start = value_start
        self.value_end = self.end = end
        self.context = ""
        self.style = ""  # How the value is written, in the format's own terms.


class Branch(Node):
    """A map or a list. A list's keys are its indexes."""

    __slots__ = ("children", "commas", "depth", "members", "repeats", "whole")

    def __init__(self, parent: "Branch | None", key: str, kind: int, start: int, value_start: int) -> None:
        Node.__init__(self, parent, key, kind, "", start, value_start, value_start)
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[Node] = []
        self.members: dict[str, Node] = {}  # The last child with each key, which is the one that a runtime sees.
        self.repeats: dict[str, list[Node]] | None = None  # The earlier ones.
        self.commas = False  # Members stand in brackets with commas between, rather than on lines of their own.
        self.whole = kind == LIST  # The runtime falls back for all of it or none, so no part may be left out.

    def index(self) -> None:
        self.members = {child.key: child for child in self.children}
        self.repeats = None
        if len(self.members) < len(self.children):
            self.repeats = {}
            for child in self.children:
                if self.members[child.key] is not child:
                    self.repeats.setdefault(child.key, []).append(child)
            self.members = {child.key: child for child in self.children if self.members[child.key] is child}


def earlier_twins(node: Node) -> list[Node]:
    repeats = node.parent.repeats
    return repeats.get(node.key, []) if repeats else []


def branches(root: Branch) -> Iterator[Branch]:
    """The root and every branch under it that a runtime sees."""
    yield root
    for child in root.members.values():
        if isinstance(child, Branch):
            yield from branches(child)


def leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Branch):
        for child in node.members.values():
            yield from leaves(child)
    else:
        yield node


def same_content(one: Node, other: Node) -> bool:
    if isinstance(one, Branch) and isinstance(other, Branch):
        return one.members.keys() == other.members.keys() and all(
            same_content(member, other.members[key]) for key, member in one.members.items()
        )
    return (one.kind, one.text) == (other.kind, other.text)


def segments(node: Node) -> list[str]:
    keys = []
    while node.parent is not None:
        keys.append(node.key)
        node = node.parent
    return keys[::-1]


def escape_segment(key: str) -> str:
    return key.replace("\\", "\\\\").replace(".", "\\.")


def identity_of(node: Node) -> str:
    return ".".join(map(escape_segment, segments(node)))


def find(root: Branch, identity: str) -> Node | None:
    node: Node | None = root
    for key in _ESCAPE_OR_DOT.sub(lambda found: found[1] or "\0", identity).split("\0"):
        node = node.members.get(key) if isinstance(node, Branch) else None
    return node


def as_context(notes: list[str]) -> str:
    """Descriptions and comments as one text, without the indentation that the file gave their lines."""
    text = "\n".join(notes).strip()[:MAX_CONTEXT_LENGTH]
    return "\n".join(filter(None, map(str.strip, text.splitlines()))) if "\n" in text else text.rstrip()


def comment_above(gap: str, markers: str) -> str:
    """The comment lines that stand directly above a member, given the text between it and the one before."""
    lines = gap[-4 * MAX_CONTEXT_LENGTH :].replace("\r\n", "\n").replace("\r", "\n").split("\n")[1:-1]
    first = len(lines)
    while first and lines[first - 1].lstrip().startswith(tuple(markers)):
        first -= 1
    return as_context([line.lstrip().lstrip(markers) for line in lines[first:]])
