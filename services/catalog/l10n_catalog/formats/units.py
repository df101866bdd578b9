"""The strings to translate in a scanned source, each with its identity and path."""

import re
from collections import Counter

from l10n_catalog.formats import refusals
from l10n_catalog.formats.model import Format, Unit
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.tree import METADATA, TEXT, Branch, Node, escape_segment, same_content
from l10n_language.locales import parse_locale
from l10n_language.plurals import plural_categories
from l10n_language.representable import is_storable
from l10n_language.values import texts_of

_COUNT = re.compile(r"\{[-\s.]{0,4}count\b", re.IGNORECASE)


def is_plural(forms: dict[str, Node], file_format: Format) -> bool:
    """For formats that do not mark plurals. A lone `other` is as often a menu's "Other", so it needs more evidence."""
    if "other" not in forms or any(form.kind != TEXT for form in forms.values()):
        return False
    if not forms["other"].text and any(form.text for form in forms.values()):
        return False  # A tool took `repeat_one` for half of a plural, and added the other half.
    if len(forms) > 1 or mentions_count(forms["other"].text):
        return True
    return bool(file_format.source_locale) and plural_categories(parse_locale(file_format.source_locale)) == ("other",)


def mentions_count(text: str) -> bool:
    return _COUNT.search(text) is not None


def collect_units(file: ScannedFile) -> list[Unit]:
    collector = _Collector(file)
    collector.walk(file.root, "", "")
    units = collector.units
    if len(units) > refusals.MAX_UNITS:
        detail = f"A file has at most {refusals.MAX_UNITS:,} strings. Split it."
        raise file.refuse("too_many_units", detail, units[refusals.MAX_UNITS].node.start)
    if file.amends_units:
        for unit in units:
            unit.path = unit.name = file.plain_name(unit.name)
            file.complete(unit)
    _check_texts(file, units)
    _make_paths_distinct(units)
    return units


class KeyLimits:
    def __init__(self, file: ScannedFile) -> None:
        self.file = file
        self.key_length = 0

    def check(self, branch: Branch, prefix_length: int) -> None:
        file = self.file
        self.key_length += prefix_length * len(branch.children)
        if self.key_length > refusals.MAX_TOTAL_KEY_LENGTH:
            raise file.refuse(
                "key_too_long", "The full keys are too long in all. Shorten the outer ones.", branch.start
            )
        if branch.members and prefix_length + max(map(len, branch.members)) > refusals.MAX_KEY_LENGTH:
            detail = f"A key, with those around it, has at most {refusals.MAX_KEY_LENGTH:,} characters."
            raise file.refuse("key_too_long", detail, branch.members[max(branch.members, key=len)].start)


class _Collector:
    def __init__(self, file: ScannedFile) -> None:
        self.file = file
        self.units: list[Unit] = []
        self.limits = KeyLimits(file)

    def walk(self, branch: Branch, identity_prefix: str, name_prefix: str) -> None:
        file, units = self.file, self.units
        self._check(branch, len(name_prefix))
        siblings = file.sibling_plurals(branch)
        plain_prefix = identity_prefix == name_prefix
        for key, node in branch.members.items():
            if siblings and node in siblings:
                stem, forms = siblings[node]
                if node is next(iter(forms.values())):
                    self._add_siblings(node, stem, forms, identity_prefix, name_prefix)
                continue
            identity = name = name_prefix + key
            if "." in key or "\\" in key or not plain_prefix:
                identity = identity_prefix + escape_segment(key)
            if node.kind == TEXT:
                units.append(Unit(identity, name, name, node.text, node.context, node))
            elif isinstance(node, Branch):
                if group := file.plural_in(node):
                    if node.repeats:
                        self._check(node, len(name))
                    context = node.context or next(iter(group.values())).context
                    units.append(Unit(identity, name, name, file.source_forms(group), context, node, group))
                else:
                    self.walk(node, identity + ".", name + ".")

    def _add_siblings(self, first: Node, stem: str, forms: dict[str, Node], identity: str, name: str) -> None:
        identity, name = identity + escape_segment(stem), name + stem
        path, namesake = name, first.parent.members.get(stem)
        if namesake is not None and namesake.kind == TEXT and namesake not in forms.values():
            identity, path = identity + "\\#", name + "#plural"
        value = self.file.source_forms(forms)
        self.units.append(Unit(identity, path, name, value, "", first, forms, stem, stem.endswith("_ordinal")))

    def _check(self, branch: Branch, prefix_length: int) -> None:
        file = self.file
        self.limits.check(branch, prefix_length)
        if branch.repeats and not file.format.last_duplicate_wins:
            for key, twins in branch.repeats.items():
                last = branch.members[key]
                if last.kind != METADATA and (first := next((t for t in twins if not same_content(t, last)), None)):
                    detail = "A key is repeated with a different value. Remove one, or pass duplicates=last."
                    raise refusals.refusal("duplicate_key", detail, file.text, last.start, first.start)


def _check_texts(file: ScannedFile, units: list[Unit]) -> None:
    # Such characters are rare, so batches are tested whole, at C speed.
    for start in range(0, len(units), 512):
        batch = units[start : start + 512]
        texts = [unit.value if isinstance(unit.value, str) else "".join(unit.value.values()) for unit in batch]
        if is_storable("".join([*texts, *[unit.name + unit.context for unit in batch]])):
            continue
        for unit in batch:
            if not is_storable(unit.name):
                raise file.refuse("key_invalid", "A key holds U+0000 or half of a surrogate pair.", unit.node.start)
            if not all(map(is_storable, [*texts_of(unit.value), unit.context])):
                detail = "A text or its description holds U+0000 or half of a surrogate pair."
                raise file.refuse("value_unrepresentable", detail, unit.node.value_start)


def _make_paths_distinct(units: list[Unit]) -> None:
    """Of keys that share a path, the one without dots of its own keeps it. The others show their escapes."""
    taken = {unit.path for unit in units}
    if len(taken) == len(units) and "" not in taken:
        return
    uses = Counter(unit.path for unit in units)
    kept = set()
    for unit in units:
        if unit.path and (uses[unit.path] == 1 or (unit.identity == unit.path and unit.path not in kept)):
            kept.add(unit.path)
            continue
        path = unit.identity.replace("\x04", "|") or '""'  # U+0004 ends a PO context.
        while path in taken:
            path += "~"
        unit.path = path
        taken.add(path)
