"""A team's own translated file, read against its source."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from l10n_catalog.formats.document import Document
from l10n_catalog.formats.model import Unit
from l10n_catalog.formats.refusals import MAX_BYTES
from l10n_catalog.formats.registry import scan
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.tree import LIST, METADATA, NULL, TEXT, Branch, Node, identity_of, leaves
from l10n_catalog.formats.units import KeyLimits
from l10n_language.locales import Locale
from l10n_language.plurals import counting_categories, plural_categories
from l10n_language.representable import is_storable
from l10n_language.values import CATEGORIES, Forms, Value, is_copy_of

_MAX_OWN_VALUE = 500  # Characters. It is a setting, not a text.
_FILL_ORDER = ("other", "many", "few", "two", "one", "zero")


class Unused(StrEnum):
    """Why an entry of the file gave no translation."""

    EMPTY = "empty"  # Empty or null: untranslated.
    UNKNOWN_KEY = "unknown_key"  # The source has no such string.
    SURPLUS_FORM = "surplus_form"  # The language has no such plural category.
    DUPLICATE = "duplicate"  # The key comes again further down, and the last wins.
    OWN_VALUE = "own_value"  # Not a text. It is in `own_values`.
    UNUSABLE = "unusable"  # It holds U+0000 or half of a surrogate pair, or is not a text and cannot be carried over.


@dataclass(frozen=True, slots=True)
class UnusedEntry:
    reason: Unused
    name: str  # The plain dotted join of the file's own keys.
    line: int


@dataclass(frozen=True, slots=True)
class Attention:
    """Why a translation should not ship before someone has looked at it."""

    fuzzy: bool = False
    filled: tuple[str, ...] = ()  # Categories that the file lacks and whole numbers select, filled from another form.


@dataclass(frozen=True, slots=True)
class Place:
    """Where the file has a unit: one member, or a plural's forms by label."""

    node: Node
    forms: dict[str, Node] | None
    borrowed: bool  # Reached through an alias, so its text belongs to another key.


class TranslatedFile:
    """Every entry (a text, a form or another value) is either one of the `used` or in `unused`."""

    def __init__(self, source: Document, file: ScannedFile, content: bytes, locale: Locale) -> None:
        self.source, self.file, self.content, self.locale = source, file, content, locale
        self.values: dict[str, Value] = {}  # By identity, in the source's order. A plural has all its categories.
        self.attention: dict[str, Attention] = {}  # By identity.
        self.own_values: dict[str, str] = {}  # Opaque: store it for the locale, and pass it to `Document.render`.
        self.used = 0
        self.unused: list[UnusedEntry] = []  # In file order.

        self.places: dict[str, Place] = {}
        self._counterparts: dict[Branch, Branch | None] = {source.file.root: file.root}
        self._characters = 0
        self._borrowed: set[Branch] = set()
        self._reasons: dict[Node, Unused | None] = {}  # None for an entry that was used.
        if file.root.kind != source.file.root.kind and file.root.children:
            raise file.refuse("unsupported_construct", "One file is a list, and the other a map.", file.root.start)
        for unit in source.units:
            if parent := self.counterpart(unit.node.parent):
                self._read(unit, parent)
        self._keep_own_values(source.file.root)
        self._account(file.root, "", KeyLimits(file))

    def line_of(self, identity: str) -> int | None:
        """None where the file does not have the key."""
        place = self.places.get(identity)
        return self.file.line_of(place.node) if place else None

    def drop_source_copies(self) -> None:
        """Counts each text that is the source's own as untranslated."""
        for unit in self.source.units:
            if unit.identity in self.values and is_copy_of(self.values[unit.identity], unit.value):
                del self.values[unit.identity]
                self.unused.append(UnusedEntry(Unused.EMPTY, unit.name, self.line_of(unit.identity) or 0))

    def counterpart(self, branch: Branch) -> Branch | None:
        """The branch of this file that stands for one of the source."""
        if branch not in self._counterparts:
            parent = self.counterpart(branch.parent)
            found = self.file.member(parent, branch.key) if parent else None
            match = self._counterparts[branch] = (
                found if isinstance(found, Branch) and found.kind == branch.kind else None
            )
            if parent and match and self.is_borrowed(match, parent, branch.key):
                self._borrowed.add(match)
        return self._counterparts[branch]

    def is_borrowed(self, node: Node, parent: Branch, key: str) -> bool:
        return parent.members.get(key) is not node or parent in self._borrowed

    def is_borrowed_branch(self, branch: Branch) -> bool:
        return branch in self._borrowed

    def _read(self, unit: Unit, parent: Branch) -> None:
        file = self.file
        key = unit.node.key if unit.stem is None else unit.stem
        node = file.member(parent, key)
        is_group_of_forms = isinstance(node, Branch) and all(label in CATEGORIES for label in node.members)
        forms = file.forms_of(unit, parent) if unit.forms or is_group_of_forms else None
        if forms:
            first = min(forms.values(), key=lambda form: form.start)
            holder = node if node is not None and unit.stem is None else first
            borrowed = self.is_borrowed(holder, parent, key if unit.stem is None else holder.key)
            self.places[unit.identity] = Place(holder, forms, borrowed)
            self._read_forms(unit, holder, forms)
        elif node is not None and not isinstance(node, Branch) and not self._is_another_unit(unit):
            self.places[unit.identity] = Place(node, None, self.is_borrowed(node, parent, key))
            self._read_text(unit, node)

    def _is_another_unit(self, unit: Unit) -> bool:
        return unit.stem is not None and unit.stem in unit.node.parent.members

    def _read_text(self, unit: Unit, node: Node) -> None:
        if text := self._text(node):
            self._reasons[node] = None
            categories = plural_categories(self.locale, ordinal=unit.ordinal) if unit.forms else ()
            self.values[unit.identity] = dict.fromkeys(categories, text) if categories else text
            if self.file.has_fuzzy_marks and self.file.is_fuzzy(node):
                self.attention[unit.identity] = Attention(fuzzy=True)
        elif isinstance(unit.value, str) and self.file.is_own_value(node, unit.value):
            self._keep(unit.identity, node)

    def _read_forms(self, unit: Unit, holder: Node, forms: dict[str, Node]) -> None:
        texts = {label: text for label, form in forms.items() if (text := self._text(form))}
        labels = self.file.categories(unit, self.locale, texts.keys())
        is_plural = bool(unit.forms) or (self.file.forms_for_any_text and not unit.node.parent.whole)
        categories = plural_categories(self.locale, ordinal=unit.ordinal) if is_plural else ("other",)
        if is_plural and self.file.own_zero and "zero" in labels and "zero" not in categories:
            categories = ("zero", *categories)
        for label in texts:
            self._reasons.setdefault(forms[label], Unused.SURPLUS_FORM)
        if (filler := next((labels[category] for category in _FILL_ORDER if category in labels), None)) is None:
            return
        value: Forms = {}
        for category in categories:
            label = labels.get(category, filler)
            value[category] = texts[label]
            self._reasons[forms[label]] = None
        self.values[unit.identity] = value if is_plural else value["other"]
        needed = counting_categories(self.locale, ordinal=unit.ordinal) if is_plural else categories
        attention = Attention(self.file.is_fuzzy(holder), tuple(c for c in needed if c not in labels))
        if attention.fuzzy or attention.filled:
            self.attention[unit.identity] = attention

    def _text(self, node: Node) -> str:
        """Empty where the entry has no text to use, with the reason noted."""
        text = node.text if node.kind == TEXT else self.file.intended_text(node)
        self._characters += len(text)
        if self._characters > 2 * MAX_BYTES:
            raise self.file.refuse("yaml_alias_refused", "Aliases repeat more text than a file may hold.", node.start)
        if text and is_storable(text):
            return text
        if not isinstance(node, Branch):
            self._reasons.setdefault(node, Unused.EMPTY if node.kind in (TEXT, NULL) and not text else Unused.UNUSABLE)
        return ""

    def _keep_own_values(self, branch: Branch) -> None:
        parent = self.counterpart(branch)
        for key, node in branch.members.items() if parent else ():
            if node.kind in (TEXT, METADATA) or not parent or (own := self.file.member(parent, key)) is None:
                continue
            if not isinstance(node, Branch):
                if own.kind == NULL:
                    self._reasons.setdefault(own, Unused.EMPTY)
                elif not isinstance(own, Branch) and self.source.file.can_replace(node, own):
                    self._keep(identity_of(node), own)
            elif node.kind == own.kind == LIST and _needs_replacing_whole(node, own):
                if all(self.source.file.can_replace(node, leaf) for leaf in islice(leaves(own), _MAX_OWN_VALUE)):
                    self._keep(identity_of(node), own)
            else:
                self._keep_own_values(node)

    def _keep(self, identity: str, node: Node) -> None:
        literal = self.file.literal(node) if node.value_end - node.value_start <= _MAX_OWN_VALUE else None
        if literal is not None and is_storable(literal):
            self.own_values[identity] = literal
            for leaf in leaves(node):
                if self._reasons.get(leaf, Unused.OWN_VALUE) is not None:
                    self._reasons[leaf] = Unused.OWN_VALUE

    def _account(self, branch: Branch, prefix: str, limits: KeyLimits, forced: Unused | None = None) -> None:
        limits.check(branch, len(prefix))
        for node in branch.children:
            repeated = forced or (Unused.DUPLICATE if branch.repeats and branch.members[node.key] is not node else None)
            if isinstance(node, Branch):
                self._account(node, f"{prefix}{node.key}.", limits, repeated)
            elif node.kind != METADATA:
                reason = repeated or self._reasons.get(node, Unused.UNKNOWN_KEY)
                if reason is None or (reason is Unused.UNKNOWN_KEY and self._lends_a_used_value(node)):
                    self.used += 1
                else:
                    name = self.file.plain_name(prefix + node.key).encode(errors="replace").decode().replace("\0", "?")
                    self.unused.append(UnusedEntry(reason, name, self.file.line_of(node)))

    def _lends_a_used_value(self, node: Node) -> bool:
        """An alias is accounted for by what it points to."""
        return self.file.member(node.parent, node.key) is not node


def _needs_replacing_whole(source: Branch, own: Node) -> bool:
    """A list of settings, such as the order of a date's parts, whose length differs from the source's."""
    settings = all(leaf.kind != TEXT for leaf in leaves(source))
    return settings and isinstance(own, Branch) and len(own.children) != len(source.children)


def read_translation(source: Document, content: bytes, locale: Locale) -> TranslatedFile:
    """Raises UnprocessableError where the file cannot be read at all, or names another language."""
    return TranslatedFile(source, scan(content, source.file.format, locale), content, locale)
