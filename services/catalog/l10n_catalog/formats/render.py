"""Writes translations into the places where a source has its own texts."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from l10n_catalog.formats.model import Entry, Unit
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Splicer
from l10n_catalog.formats.tree import TEXT, Branch, Node, earlier_twins
from l10n_language.locales import Locale
from l10n_language.plurals import counting_categories, plural_categories
from l10n_language.values import CATEGORIES, Forms, Value, form_of


class Renderer:
    """Edits `file`. Texts are spelt for `writer`, which is another file when a merge copies members into it."""

    def __init__(
        self, file: ScannedFile, locale: Locale, writer: ScannedFile | None = None, splicer: Splicer | None = None
    ) -> None:
        self.file, self.locale, self.writer = file, locale, writer or file
        self.splicer = splicer or Splicer(file)
        self._wholes = _Wholes()
        self._categories = {ordinal: plural_categories(locale, ordinal=ordinal) for ordinal in (False, True)}

    def translate(
        self, units: Iterable[Unit], translations: Mapping[str, Value], fuzzy: Collection[str] = ()
    ) -> list[Unit]:
        """Returns the units that have no translation."""
        missing = []
        add_edit, write = self.splicer.edits.append, self.writer.write
        copying = self.writer is not self.file
        for unit in units:
            value, node = translations.get(unit.identity), unit.node
            if value is None:
                missing.append(unit)
                continue
            if unit.forms:
                self.set_forms(unit.forms, self.labelled(unit, value))
            elif not isinstance(value, str) or node.parent.repeats:
                self.set_text(unit, node, value)
            elif value != node.text or copying:
                add_edit((node.value_start, node.value_end, write(node, value)))
            if self.file.has_fuzzy_marks:
                self.mark(unit, node, value, fuzzy)
        return missing

    def mark(self, unit: Unit, node: Node, value: Value, fuzzy: Collection[str]) -> None:
        is_fuzzy = unit.identity in fuzzy or self.file.would_break_the_build(unit, value)
        self.file.mark_fuzzy(self.splicer, node, fuzzy=is_fuzzy)

    def labelled(self, unit: Unit, value: Value) -> Forms:
        """The text for each form that the locale has, by the file's label for it."""
        labels = self.writer.labels(unit, self.locale, self.categories(unit, value))
        return {label: form_of(value, category) for label, category in labels.items()}

    def categories(self, unit: Unit, value: Value) -> tuple[str, ...]:
        categories = self._categories[unit.ordinal]
        if self.file.own_zero and not isinstance(value, str) and "zero" in value and "zero" not in categories:
            return ("zero", *categories)
        return categories

    def set_text(self, unit: Unit, node: Node, value: Value) -> None:
        if self.takes_forms(unit, value):
            self.splicer.edits.append(self.file.write_forms(node, self.labelled(unit, value)))
            return
        text = form_of(value, "other")
        for twin in node, *(twin for twin in earlier_twins(node) if twin.kind == TEXT and twin.text == node.text):
            if twin.kind != TEXT or twin.text != text:
                self.splicer.replace(twin, self.writer.write(twin, text))

    def set_forms(self, present: Mapping[str, Node], wanted: Forms, *, keep_others: bool = False) -> None:
        """A new form is a copy of a neighbour, so it has the file's own layout."""
        splicer, text = self.splicer, self.file.text
        first = min(present.values(), key=lambda form: form.start)
        model_label = max(present, key=lambda label: (present[label].kind == TEXT, present[label].start))
        model, previous = present[model_label], None
        for label, form_text in wanted.items():
            if (form := present.get(label)) is not None:
                previous = form
                if form.kind != TEXT or form.text != form_text or self.writer is not self.file:
                    splicer.replace(form, self.writer.write(form, form_text))
                continue
            head = self.file.relabel(model, model_label, label)
            member = head + self.writer.write(model, form_text) + text[model.value_end : model.end]
            if previous:
                splicer.add_after(previous, member)
            else:
                splicer.add_before(first, member)
        for label, form in present.items():
            if label not in wanted and not keep_others and not self.file.is_needed(form):
                splicer.remove(form)

    def fall_back(self, unit: Unit) -> None:
        """An untranslated plural gains the forms that the locale counts with: without one, Rails raises an error."""
        if unit.forms and len(labels := self._fallback_labels(unit, unit.forms)) > len(unit.forms):
            self.set_forms(unit.forms, {label: form_of(unit.value, category) for label, category in labels.items()})

    def _fallback_labels(self, unit: Unit, forms: dict[str, Node]) -> dict[str, str]:
        own = {label: category for category, label in self.file.source_labels(forms).items()}
        counting = counting_categories(self.locale, ordinal=unit.ordinal)
        if set(counting).issubset(own.values()):
            return own
        needed = tuple(category for category in CATEGORIES if category in counting or category in own.values())
        return self.file.labels(unit, self.locale, needed) | own

    def omitted(self, units: list[Unit], missing: list[Unit], *, keep_lists: bool) -> dict[Unit, list[Node]]:
        """The units that can be left out, each with the members that go with it."""
        if not missing:
            return {}
        absent = set(missing)
        wholes = self._wholes
        in_use = {wholes.around(unit.node.parent) for unit in units if unit not in absent}
        omitted = {}
        for unit in missing:
            if whole := wholes.around(unit.node.parent):
                if whole in in_use or keep_lists or whole is self.file.root:
                    continue
                nodes: list[Node] = [whole]
            else:
                nodes = list(unit.forms.values()) if unit.forms and unit.stem is not None else [unit.node]
            if not any(map(self.file.is_needed, nodes)):
                omitted[unit] = nodes
        return omitted

    def is_in_whole(self, branch: Branch) -> bool:
        return self._wholes.around(branch) is not None

    def remove(self, nodes: Iterable[Node], *, prune: bool) -> None:
        """With `prune`, a branch goes when its last member does."""
        for node in nodes:
            for member in node, *self.file.companions(node):
                self.splicer.remove(member)
            parent = node.parent
            is_spare = prune and parent is not self.file.root and not self.file.is_needed(parent)
            if is_spare and self.splicer.empties(parent):
                self.remove([parent], prune=True)

    def entries(self, units: list[Unit], translations: Mapping[str, Value], *, omit: bool) -> Iterator[Entry]:
        file = self.file
        missing = [unit for unit in units if unit.identity not in translations] if omit else []
        omitted = self.omitted(units, missing, keep_lists=file.keeps_empty_branches)
        for unit in units:
            value = translations.get(unit.identity)
            if value is None and unit in omitted:
                continue
            if value is None and unit.forms:
                for label, category in self._fallback_labels(unit, unit.forms).items():
                    yield Entry(unit, file.form_name(unit, label), category, form_of(unit.value, category))
            elif value is not None and (unit.forms or self.takes_forms(unit, value)):
                for label, category in file.labels(unit, self.locale, self.categories(unit, value)).items():
                    yield Entry(unit, file.form_name(unit, label), category, form_of(value, category))
            else:
                yield Entry(unit, unit.name, "", form_of(unit.value if value is None else value, "other"))

    def takes_forms(self, unit: Unit, value: Value) -> bool:
        return not isinstance(value, str) and self.file.forms_for_any_text and not unit.node.parent.whole


class _Wholes:
    """Finds the outermost branch that must stay whole."""

    def __init__(self) -> None:
        self._known: dict[Branch, Branch | None] = {}

    def around(self, branch: Branch | None) -> Branch | None:
        if branch is None:
            return None
        if branch not in self._known:
            self._known[branch] = self.around(branch.parent) or (branch if branch.whole else None)
        return self._known[branch]
