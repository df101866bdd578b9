"""What a format supplies: a scan into the tree, and how it writes a text. The defaults suit most formats."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate
from typing import ClassVar

from l10n_catalog.formats.encoding import Encoding, decode
from l10n_catalog.formats.model import Format, Unit
from l10n_catalog.formats.refusals import Budget, refusal
from l10n_catalog.formats.splice import Edit, Splicer
from l10n_catalog.formats.tree import LITERAL, TEXT, Branch, Node
from l10n_language.locales import Locale
from l10n_language.values import CATEGORIES, Forms, Value
from l10n_runtime.errors import UnprocessableError

_LINE_BREAK = re.compile(r"\r\n?|\n")
_MAX_INDENT = 1024
_BLOCK = 2048  # Line breaks are counted ahead for each block of this many characters.


class ScannedFile(ABC):
    """One file, source or translated. It does not change after the scan, so threads may share it."""

    syntaxes: tuple[str, ...]  # The message syntaxes that the file could be in, likeliest first.
    own_zero = False  # `zero` means exactly 0 in every language.
    forms_for_any_text = False  # A translation may have plural forms where the source has none.
    has_fuzzy_marks = False
    amends_units = False  # It has its own `plain_name` or `complete`.
    keeps_empty_branches = False  # What `omit` empties stays, and so does a list with nothing translated.
    free_indentation: ClassVar[bool] = True  # How far lines are indented means nothing to the runtime.
    encoding_errors: ClassVar[str] = "strict"  # The codec error handler for what the file's encoding lacks.
    line_tail: ClassVar[re.Pattern[str]] = re.compile(r"[ \t]*(?=[\r\n]|\Z)")  # What may follow a member on its line.

    def __init__(self, content: bytes, file_format: Format, locale: Locale | None = None) -> None:
        """`locale` is that of a translated file."""
        self.format, self.locale = file_format, locale
        self.text, self.encoding = self.decode(content)
        self.newline = found[0] if (found := _LINE_BREAK.search(self.text)) else "\n"
        self.budget = Budget(self.text)
        self.root = self.scan()

    @abstractmethod
    def scan(self) -> Branch:
        """The tree, with every branch indexed."""

    @abstractmethod
    def write(self, node: Node, text: str) -> str:
        """What stands in place of the node's value for the runtime to read `text`.

        In a merge the node may be the source's, on its way into this file.
        """

    def decode(self, content: bytes) -> tuple[str, Encoding]:
        return decode(content)

    def encode(self, text: str) -> bytes:
        return self.encoding.encode(text, self.encoding_errors)

    def refuse(self, code: str, detail: str, offset: int) -> UnprocessableError:
        return refusal(code, detail, self.text, offset)

    def localize(self, splicer: Splicer, locale: Locale) -> None:  # noqa: B027
        """Edits the places where the file names its own locale."""

    def complete(self, unit: Unit) -> None:  # noqa: B027
        """Corrects a unit of the source, where the tree alone does not give its value."""

    def plain_name(self, name: str) -> str:
        """A dotted key as users know it, without what only keeps keys apart."""
        return name

    def omitted_always(self) -> list[Node]:
        """Members that are not strings, and that `omit` leaves out all the same."""
        return []

    def companions(self, node: Node) -> list[Node]:
        """The members that are left out together with this one."""
        return []

    def is_needed(self, node: Node) -> bool:
        """Whether other parts of the file refer to this member, or to something in it."""
        return False

    # Plurals. A label is what the file calls a form: its category, unless the format numbers them.

    def plural_in(self, branch: Branch) -> dict[str, Node] | None:
        """The forms, if this branch of a source is a plural."""
        return None

    def sibling_plurals(self, branch: Branch) -> dict[Node, tuple[str, dict[str, Node]]]:
        """For each member that is a form, the stem of its plural and all the forms, in file order."""
        return {}

    def forms_of(self, unit: Unit, parent: Branch) -> dict[str, Node]:
        """The forms that this translated file has for a unit of the source, by label."""
        group = self.member(parent, unit.node.key)
        if not isinstance(group, Branch):
            return {}
        return {label: node for label in CATEGORIES if (node := self.member(group, label))}

    def labels(self, unit: Unit, locale: Locale, categories: tuple[str, ...]) -> dict[str, str]:
        """The forms to write, in order: each label, and the category whose text it takes."""
        return {category: category for category in categories}

    def categories(self, unit: Unit, locale: Locale, labels: Collection[str]) -> dict[str, str]:
        """The forms that were read: each category, and the label that has its text."""
        return {label: label for label in labels}

    def source_labels(self, forms: dict[str, Node]) -> dict[str, str]:
        """As `categories`, for a plural of the source."""
        return {label: label for label in CATEGORIES if label in forms}

    def source_forms(self, forms: dict[str, Node]) -> Forms:
        return {category: forms[label].text for category, label in self.source_labels(forms).items()}

    def relabel(self, form: Node, old: str, new: str) -> str:
        """What stands before the value in a copy of `form` under another label."""
        raise NotImplementedError

    def form_name(self, unit: Unit, label: str) -> str:
        return f"{unit.name}.{label}"

    def write_forms(self, node: Node, forms: Forms) -> Edit:
        """Turns a plain text into a plural. Only for a format with `forms_for_any_text`."""
        raise NotImplementedError

    # Reading a translated file.

    def member(self, parent: Branch, key: str) -> Node | None:
        """What the runtime finds under the key."""
        return parent.members.get(key)

    def literal(self, node: Node) -> str | None:
        """The value as one line that could stand in any file of this format, if it can be carried over."""
        return None

    def intended_text(self, node: Node) -> str:
        """What the writer meant by a value that is not a text, where the source has one."""
        return ""

    def is_own_value(self, node: Node, source_text: str) -> bool:
        """Whether this value, which gives no translation, is still the locale's answer to the source's text."""
        return node.kind == LITERAL

    def can_replace(self, source_node: Node, node: Node) -> bool:
        """Whether this value could stand in for a setting of the source. Words could not: nobody would review them."""
        return node.kind != TEXT or not any(map(str.isalpha, node.text[:1000]))

    def last_of_group(self, node: Node) -> Node:
        """The member after which something new may go without parting `node` from what belongs with it."""
        return max([node, *self.companions(node)], key=lambda member: member.start)

    def adopt(self, member: str, parent: Branch) -> str:
        """A member that was written for the source's layout, made fit for a branch of this file."""
        return member

    def write_literal(self, node: Node, literal: str) -> Edit:
        return node.value_start, node.value_end, literal

    def is_fuzzy(self, node: Node) -> bool:
        return False

    def would_break_the_build(self, unit: Unit, value: Value) -> bool:
        """Such a translation is written as fuzzy, so that the others still compile."""
        return False

    def prepare_merge(self, splicer: Splicer, source: "ScannedFile", units: list[Unit], locale: Locale) -> None:  # noqa: B027
        """Edits whatever else must change for these units to be written into this translated file."""

    def mark_fuzzy(self, splicer: Splicer, node: Node, *, fuzzy: bool) -> None:  # noqa: B027
        """Marks a unit's member as needing attention, or not, where the format can."""

    def leave_untranslated(self, splicer: Splicer, unit: Unit, locale: Locale, *, omit: bool) -> bool:
        """True if the format has its own way to write a unit that has no translation, and took it."""
        return False

    # Layout.

    def own_indent(self, offset: int) -> str | None:
        """The blanks between the start of the line and `offset`; None if anything else stands there."""
        window = self.text[max(offset - _MAX_INDENT, 0) : offset]
        before = window.rstrip(" \t")
        return (
            window[len(before) :] if before.endswith(("\n", "\r")) or (not before and offset == len(window)) else None
        )

    def indent_of(self, node: Node) -> str:
        return self.own_indent(node.start) or ""

    def gap_before(self, node: Node) -> str:
        """The space that sets a new member apart from its neighbour `node`."""
        indent = self.own_indent(node.start)
        if indent is not None:
            return self.newline + indent
        return " " if self.text[node.start - 1] == " " else ""

    def end_of_line(self, node: Node) -> int:
        tail = self.line_tail.match(self.text, node.end)
        return tail.end() if tail else node.end

    def indent_inside(self, branch: Branch) -> str:
        """The indentation for the members of a branch that has none yet."""
        if branch.end == 0:  # The file is a plain list of lines.
            return ""
        return self.indent_of(branch) + self.indent_step

    @cached_property
    def indent_step(self) -> str:
        inner = self.indent_of(self.root.children[0]) if self.root.children else ""
        return inner.removeprefix(self.indent_of(self.root)) or "  "

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        """Puts the first members into an empty branch. The default is for a file that is a plain list of lines."""
        opening = self.newline if self.text and not self.text.endswith(("\n", "\r")) else ""
        return len(self.text), len(self.text), opening + "".join(member + self.newline for member in members)

    def emptied(self, branch: Branch) -> Edit | None:
        """What replaces a branch that stays though all its lines go, where just removing them would not do."""
        return None

    def line_of(self, node: Node) -> int:
        block = node.start // _BLOCK
        return self._lines_before[block] + self.text.count(self.newline[-1], block * _BLOCK, node.start) + 1

    @cached_property
    def _lines_before(self) -> list[int]:
        starts = range(0, len(self.text), _BLOCK)
        return [0, *accumulate(self.text.count(self.newline[-1], start, start + _BLOCK) for start in starts)]
