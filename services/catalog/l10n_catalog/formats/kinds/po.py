"""gettext PO and POT files. The source text is the msgid, unless the source has a msgstr of its own."""

import re
from collections.abc import Collection

from l10n_catalog.formats.encoding import Encoding, decode
from l10n_catalog.formats.kinds.po_plurals import PluralForms, read_plural_forms, usual_plural_forms
from l10n_catalog.formats.kinds.po_scanner import CONTEXT_END, PoScanner
from l10n_catalog.formats.model import Unit
from l10n_catalog.formats.render import Renderer
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Edit, Splicer
from l10n_catalog.formats.tree import METADATA, Branch, Node
from l10n_language.locales import Locale
from l10n_language.platforms import Spelling, spell_locale
from l10n_language.representable import same_outer_line_breaks
from l10n_language.values import Value, form_of, texts_of

_CHARSET = r'(?im)^((?:msgstr )?"Content-Type:[^"\r\n]{0,100}charset=)([\w.:-]{1,40})'
_FLAGS = re.compile(r"^[ \t]*#,([^\r\n]*+)(\r?\n?)", re.MULTILINE)
_AFTER_FLAGS = re.compile(r"^[ \t]*(?:#\||msg)", re.MULTILINE)
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_UTF_8 = "text/plain; charset=UTF-8"


class PoFile(ScannedFile):
    syntaxes = ("printf", "icu", "ruby", "i18next", "none")
    has_fuzzy_marks = amends_units = True

    def decode(self, content: bytes) -> tuple[str, Encoding]:
        declared = re.search(_CHARSET.encode(), content[:65536])
        return decode(content, declared[2].decode() if declared and declared[2] != b"CHARSET" else "utf-8")

    def encode(self, text: str) -> bytes:
        """PO has no escapes for characters, so a file whose encoding lacks one becomes UTF-8."""
        try:
            return super().encode(text)
        except UnicodeEncodeError:
            return re.sub(_CHARSET, r"\1UTF-8", text, count=1).encode()

    def scan(self) -> Branch:
        self._scanner = PoScanner(self.text, self.encoding.name if not self.encoding.mark else "utf-8", self.budget)
        root = self._scanner.catalogue()
        header = root.members.get("")
        self._header = header if header and header.kind == METADATA else None
        self._own_forms: PluralForms | None = None
        rule = self._field("Plural-Forms")
        if self.locale and header and rule and "INTEGER" not in rule:
            try:
                self._own_forms = read_plural_forms(rule[:2000], self.locale)
            except ValueError:
                if self._scanner.plural_ids:
                    raise self.refuse("malformed", "Plural-Forms is not a valid rule.", header.start) from None
        return root

    def complete(self, unit: Unit) -> None:
        node = unit.node
        message_id = node.key.rpartition(CONTEXT_END)[2]
        if self.is_fuzzy(node) or not all(texts_of(unit.value)):
            unit.value = {"one": message_id, "other": self._scanner.plural_ids[node]} if unit.forms else message_id

    def plain_name(self, name: str) -> str:
        return name.replace(CONTEXT_END, ".")

    def write(self, node: Node, text: str) -> str:
        lines = ["", *_LINES.findall(text)] if "\n" in text[:-1] else [text]
        return self.newline.join(f'"{_NEEDS_ESCAPE.sub(_escape, line)}"' for line in lines)

    def gap_before(self, node: Node) -> str:
        return self.newline * (2 if node.parent is self.root else 1)

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        return super().fill(branch, [(self.newline * 2).join(members)])

    def plural_in(self, branch: Branch) -> dict[str, Node]:
        return branch.members

    def source_labels(self, forms: dict[str, Node]) -> dict[str, str]:
        return {"one": "0", "other": str(len(forms) - 1)}

    def forms_of(self, unit: Unit, parent: Branch) -> dict[str, Node]:
        entry = parent.members.get(unit.node.key)
        return entry.members if isinstance(entry, Branch) and unit.forms else {}

    def labels(self, unit: Unit, locale: Locale, categories: tuple[str, ...]) -> dict[str, str]:
        return (self._own_forms or usual_plural_forms(locale)).categories

    def categories(self, unit: Unit, locale: Locale, labels: Collection[str]) -> dict[str, str]:
        indexes = (self._own_forms or usual_plural_forms(locale)).indexes
        return {category: index for category, index in indexes.items() if index in labels}

    def relabel(self, form: Node, old: str, new: str) -> str:
        return f"msgstr[{new}] "

    def leave_untranslated(self, splicer: Splicer, unit: Unit, locale: Locale, *, omit: bool) -> bool:
        """The entry stays: gettext falls back where msgstr is empty."""
        node = unit.node
        if unit.forms:
            own_text = not omit and not self.is_fuzzy(node) and all(form.text for form in unit.forms.values())
            renderer = Renderer(self, locale, splicer=splicer)
            renderer.set_forms(unit.forms, renderer.labelled(unit, unit.value if own_text else ""))
        elif omit and node.text:
            splicer.replace(node, '""')
        return True

    def is_fuzzy(self, node: Node) -> bool:
        return node in self._scanner.fuzzy

    def would_break_the_build(self, unit: Unit, value: Value) -> bool:
        source = form_of(unit.value, "one")
        return not all(same_outer_line_breaks(text, source) for text in texts_of(value) if text)

    def mark_fuzzy(self, splicer: Splicer, node: Node, *, fuzzy: bool) -> None:
        if fuzzy == self.is_fuzzy(node):
            return
        head = self.text[node.start : node.value_start]
        lines = [line for line in _FLAGS.finditer(head) if fuzzy or "fuzzy" in line[1]]
        for line in lines[:1] if fuzzy else lines:
            flags = ["fuzzy"] * fuzzy + [
                flag for flag in map(str.strip, line[1].split(",")) if flag not in ("", "fuzzy")
            ]
            written = f"#, {', '.join(flags)}{line[2]}" if flags else ""
            splicer.edits.append((node.start + line.start(), node.start + line.end(), written))
        if fuzzy and not lines and (after := _AFTER_FLAGS.search(head)):
            splicer.edits.append((node.start + after.start(), node.start + after.start(), f"#, fuzzy{self.newline}"))

    def localize(self, splicer: Splicer, locale: Locale) -> None:
        fields = {"Language": spell_locale(locale, Spelling.GETTEXT), "Plural-Forms": usual_plural_forms(locale).header}
        self._set_header(splicer, fields)
        if self._header:
            self.mark_fuzzy(splicer, self._header, fuzzy=False)  # Some compilers skip a file whose header is fuzzy.

    def prepare_merge(self, splicer: Splicer, source: ScannedFile, units: list[Unit], locale: Locale) -> None:
        needs_rule = self._own_forms is None and any(unit.forms for unit in units)
        self._set_header(splicer, {"Plural-Forms": usual_plural_forms(locale).header} if needs_rule else {})
        # msgfmt refuses a message that is there both as an obsolete entry and as a live one.
        if "#~" in self.text and (added := {unit.node.key for unit in units} - self.root.members.keys()):
            splicer.edits += [(start, end, "") for key, start, end in self._scanner.obsolete_entries() if key in added]

    def _field(self, name: str) -> str:
        found = re.search(f"(?im)^{name}:(.*)", self._header.text) if self._header else None
        return found[1].strip() if found else ""

    def _set_header(self, splicer: Splicer, fields: dict[str, str]) -> None:
        if "CHARSET" in (self._field("Content-Type") or "CHARSET"):
            fields = {"Content-Type": _UTF_8} | fields
        text = old = self._header.text if self._header else ""
        for name, value in fields.items():
            text, found = re.subn(f"(?im)^{name}:.*", f"{name}: {value}", text)
            if not found:
                text += "\n" * (text[-1:] not in ("", "\n")) + f"{name}: {value}\n"
        if self._header is None:
            member = f'msgid ""{self.newline}msgstr {self.write(self.root, text)}'
            if self.root.children:
                splicer.edits.append((0, 0, member + self.newline * 2))
            else:
                splicer.append(self.root, member)
        elif text != old:
            splicer.replace(self._header, self.write(self._header, text))


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\{ord(found[0]):03o}"
