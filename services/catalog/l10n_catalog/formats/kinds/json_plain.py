"""JSON, flat or nested, with i18next's plural suffixes."""

import re
from collections.abc import Collection
from functools import cached_property
from json.encoder import encode_basestring, encode_basestring_ascii

from l10n_catalog.formats.kinds.json_scanner import JsonScanner
from l10n_catalog.formats.model import Unit
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Edit
from l10n_catalog.formats.tree import LIST, TEXT, Branch, Node
from l10n_catalog.formats.units import is_plural, mentions_count
from l10n_language.locales import Locale
from l10n_language.plurals import counting_categories
from l10n_language.values import CATEGORIES

_NON_ASCII_ESCAPE = re.compile(r"\\u(?!00[0-7])")
_SUFFIXES = tuple(f"_{category}" for category in CATEGORIES)
# Before version 21, i18next had `key` and `key_plural`, or numbers where a language has other than two forms.
_OLD_LABELS = ("", "plural", "0", "1", "2", "3", "4", "5")
_OLD_ORDERS = {
    "sl": ("other", "one", "two", "few"),
    "lv": ("one", "other", "zero"),
    "he": ("one", "two", "other", "other"),
}


class JsonBase(ScannedFile):
    """What the JSON dialects share."""

    keeps_empty_branches = True

    def scan(self) -> Branch:
        return JsonScanner(self.text, self.budget).document()

    def write(self, node: Node, text: str) -> str:
        return encode_basestring_ascii(text) if self._escapes_non_ascii else encode_basestring(text)

    @cached_property
    def _escapes_non_ascii(self) -> bool:
        return self.text.isascii() and _NON_ASCII_ESCAPE.search(self.text) is not None

    def literal(self, node: Node) -> str | None:
        if node.kind == TEXT:
            return encode_basestring_ascii(node.text)
        if not isinstance(node, Branch):
            return node.text
        items = [self.literal(child) for child in node.children]
        return f"[{', '.join(filter(None, items))}]" if node.kind == LIST and all(items) else None

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        gap, closing = self.newline + self.indent_inside(branch), self.newline + self.indent_of(branch)
        return branch.value_start + 1, branch.value_end - 1, gap + ("," + gap).join(members) + closing


class JsonFile(JsonBase):
    syntaxes = ("i18next", "icu", "vue", "printf", "ruby", "none")
    own_zero = True

    def sibling_plurals(self, branch: Branch) -> dict[Node, tuple[str, dict[str, Node]]]:
        plurals: dict[Node, tuple[str, dict[str, Node]]] = {}
        for key in [key for key in branch.members if key.endswith(("_other", "_plural"))]:
            stem, _, last = key.rpartition("_")
            forms = _siblings(branch, stem, CATEGORIES if last == "other" else ("", "plural"))
            if is_plural(forms, self.format) if last == "other" else _is_old_plural(branch, stem, forms):
                forms = dict(sorted(forms.items(), key=lambda form: form[1].start))
                if plurals.keys().isdisjoint(forms.values()):
                    plurals.update(dict.fromkeys(forms.values(), (stem, forms)))
        return plurals

    def forms_of(self, unit: Unit, parent: Branch) -> dict[str, Node]:
        if unit.stem is None:
            return {}
        return _siblings(parent, unit.stem, _OLD_LABELS if _is_old(unit) else CATEGORIES)

    def labels(self, unit: Unit, locale: Locale, categories: tuple[str, ...]) -> dict[str, str]:
        if not _is_old(unit):
            return super().labels(unit, locale, categories)
        order = _old_order(locale)
        labels = {"": "one" if "one" in order else "other", "plural": "other"}
        return labels | {str(index): category for index, category in enumerate(order) if len(order) > 2}

    def categories(self, unit: Unit, locale: Locale, labels: Collection[str]) -> dict[str, str]:
        if not _is_old(unit):
            return super().categories(unit, locale, labels)
        order = _old_order(locale)
        found = {"one": "", "other": "plural"} if len(order) > 1 or "" not in labels else {"other": ""}
        found = {category: label for category, label in found.items() if label in labels}
        numbered = enumerate(order if len(order) != 2 else ())
        return found | {category: str(index) for index, category in numbered if str(index) in labels}

    def source_labels(self, forms: dict[str, Node]) -> dict[str, str]:
        return {"one": "", "other": "plural"} if "plural" in forms else super().source_labels(forms)

    def relabel(self, form: Node, old: str, new: str) -> str:
        head = self.text[form.start : form.value_start]
        stem = form.key.removesuffix(f"_{old}") if old else form.key
        return self.write(form, _key(stem, new)) + head[head.rindex('"') + 1 :]

    def last_of_group(self, node: Node) -> Node:
        if not node.key.endswith(_SUFFIXES):
            return node
        forms = _siblings(node.parent, node.key.rpartition("_")[0], CATEGORIES)
        return max([node, *forms.values()], key=lambda form: form.start)

    def form_name(self, unit: Unit, label: str) -> str:
        return _key(unit.name, label)


def _key(stem: str, label: str) -> str:
    return f"{stem}_{label}" if label else stem


def _siblings(parent: Branch, stem: str, labels: tuple[str, ...]) -> dict[str, Node]:
    found = ((label, parent.members.get(_key(stem, label))) for label in labels)
    return {label: node for label, node in found if node is not None and not isinstance(node, Branch)}


def _is_old(unit: Unit) -> bool:
    return unit.forms is not None and "plural" in unit.forms


def _is_old_plural(branch: Branch, stem: str, forms: dict[str, Node]) -> bool:
    """Without a count, `label_plural` is as likely a key that the app asks for by name."""
    if len(forms) < 2 or any(form.kind != TEXT for form in forms.values()) or stem.endswith(_SUFFIXES):
        return False
    if _siblings(branch, stem, (*_OLD_LABELS[2:], "other")):
        return False
    return any("{{" in form.text and mentions_count(form.text) for form in forms.values())


def _old_order(locale: Locale) -> tuple[str, ...]:
    return _OLD_ORDERS.get(locale.language) or counting_categories(locale)
