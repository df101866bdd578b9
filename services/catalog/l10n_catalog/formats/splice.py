"""Edits to a scanned file. Every byte that no edit names stays as it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from l10n_catalog.formats.tree import Branch, Node, earlier_twins

if TYPE_CHECKING:
    from l10n_catalog.formats.scanned import ScannedFile

Edit = tuple[int, int, str]
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass(slots=True)
class _Changes:
    removed: set[Node] = field(default_factory=set)
    before: dict[Node, list[str]] = field(default_factory=dict)
    after: dict[Node | None, list[str]] = field(default_factory=dict)  # None: after the last member.


@dataclass(slots=True)
class _Run:
    """What changes between two members that stay."""

    previous: Node | None
    following: Node | None = None
    removed: list[Node] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


class Splicer:
    def __init__(self, file: "ScannedFile") -> None:
        self.file = file
        self.edits: list[Edit] = []
        self._changes: dict[Branch, _Changes] = {}

    def replace(self, node: Node, written: str) -> None:
        self.edits.append((node.value_start, node.value_end, written))

    def remove(self, node: Node) -> None:
        """Removes its earlier twins too, or the runtime would see them instead."""
        self._changes_in(node.parent).removed.update((node, *earlier_twins(node)))

    def add_before(self, node: Node, member: str) -> None:
        self._changes_in(node.parent).before.setdefault(node, []).append(member)

    def add_after(self, node: Node, member: str) -> None:
        self._changes_in(node.parent).after.setdefault(node, []).append(member)

    def append(self, parent: Branch, member: str) -> None:
        self._changes_in(parent).after.setdefault(None, []).append(member)

    def empties(self, branch: Branch) -> bool:
        changes = self._changes.get(branch)
        return bool(changes and len(changes.removed) == len(branch.children) and not (changes.before or changes.after))

    def finish(self) -> list[Edit]:
        """All the edits, in order. One that lies inside another gives way to it when they are applied."""
        for branch, changes in self._changes.items():
            for run in _runs(branch, changes):
                if not branch.children:
                    self.edits.append(self.file.fill(branch, run.added))
                elif branch.commas:
                    self.edits.append(self._between_commas(branch, run))
                elif self.empties(branch) and (edit := self.file.emptied(branch)):
                    self.edits.append(edit)
                else:
                    self.edits.extend(self._on_lines(run))
        self._changes = {}
        if self.edits:
            self.edits.sort(key=_place)
        return self.edits

    def _changes_in(self, branch: Branch) -> _Changes:
        if (changes := self._changes.get(branch)) is None:
            changes = self._changes[branch] = _Changes()
        return changes

    def _between_commas(self, branch: Branch, run: _Run) -> Edit:
        first, last = branch.children[0], branch.children[-1]
        separator = "," + self.file.gap_before(last) if run.added else ""
        if run.following:
            start = (run.removed[0] if run.removed else run.following).start
            return start, run.following.start, "".join(member + separator for member in run.added)
        if run.previous:
            return run.previous.end, last.end, "".join(separator + member for member in run.added)
        if run.added:
            return first.start, last.end, separator.join(run.added)
        return branch.value_start + 1, self.file.text.rfind(",", last.end, branch.value_end) + 1 or last.end, ""

    def _on_lines(self, run: _Run) -> Iterator[Edit]:
        file, removed = self.file, run.removed
        if run.added and removed:
            first, *removed = removed
            yield first.start, first.end, file.gap_before(first).join(run.added)
        elif run.added and run.previous:
            gap, end = file.gap_before(run.previous), file.end_of_line(run.previous)
            yield end, end, "".join(gap + member for member in run.added)
        elif run.added and run.following:
            gap, start = file.gap_before(run.following), run.following.start
            yield start, start, "".join(member + gap for member in run.added)
        for node in removed:
            indent, end = file.own_indent(node.start), file.end_of_line(node)
            line_break = _LINE_BREAK.match(file.text, end)
            if indent is not None and (line_break or end == len(file.text)):
                yield node.start - len(indent), line_break.end() if line_break else end, ""
            else:
                yield node.start, node.end, ""


def _place(edit: Edit) -> tuple[int, bool, int]:
    return edit[0], edit[1] > edit[0], -edit[1]


def _runs(branch: Branch, changes: _Changes) -> Iterator[_Run]:
    run = _Run(None)
    for child in branch.children:
        run.added += changes.before.get(child, ())
        if child in changes.removed:
            run.removed.append(child)
        elif run.added or run.removed:
            run.following = child
            yield run
            run = _Run(child)
        else:
            run.previous = child
        run.added += changes.after.get(child, ())
    run.added += changes.after.get(None, ())
    if run.added or run.removed:
        yield run


def pieces(text: str, edits: list[Edit], start: int, end: int) -> list[str]:
    """The edited span as kept text and new text by turns, beginning and ending with kept text."""
    parts = []
    for edit_start, edit_end, written in edits:
        if edit_start >= start:
            parts.append(text[start:edit_start])
            parts.append(written)
            start = edit_end
    parts.append(text[start:end])
    return parts
