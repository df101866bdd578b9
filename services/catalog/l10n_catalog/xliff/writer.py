"""Writes a document of either version. The same units always give the same bytes."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lxml import etree

from l10n_catalog.xliff import vocabulary as names
from l10n_catalog.xliff.notes import notes_on
from l10n_catalog.xliff.pieces import NOT_IN_XML, Inline, Pieces, cut
from l10n_language.locales import parse_locale
from l10n_language.messages import Syntax, parse_message
from l10n_proto.workflow.v1 import translations_pb2 as states
from l10n_proto.workflow.v1.xliff_pb2 import HandedUnit, HandOff

_SIZE = f"{{{names.SIZE_RESTRICTION}}}"
_STATE_2 = {state: {"state": word} for word, state in names.STATES_2.items()} | {
    states.TRANSLATION_STATE_UNTRANSLATED: {"state": "initial"},
    states.TRANSLATION_STATE_OUTDATED: {"state": "initial", "subState": "l10n:outdated"},
    states.TRANSLATION_STATE_NEEDS_ATTENTION: {"state": "initial", "subState": "l10n:needs_attention"},
}
_STATE_1 = {state: {"state": word} for word, state in names.STATES_1.items()} | {
    states.TRANSLATION_STATE_OUTDATED: {"state": "needs-translation", "state-qualifier": "x-l10n-outdated"},
    states.TRANSLATION_STATE_NEEDS_ATTENTION: {"state": "needs-review-translation"},
}


@dataclass(frozen=True, slots=True)
class Options:
    version: str = "2.0"
    notes: bool = True
    inline_codes: bool = False


def write_xliff(head: HandOff, units: Sequence[HandedUnit], options: Options) -> bytes:
    output = io.BytesIO()
    with etree.xmlfile(output, encoding="UTF-8") as xml:
        xml.write_declaration()
        writer = _Writer(xml, head, options)
        (writer.document_1 if options.version == "1.2" else writer.document_2)(units)
    output.write(b"\n")
    return output.getvalue()


def _label(text: str) -> str:
    """For names and notes, which are never read back."""
    return NOT_IN_XML.sub("\ufffd", text)


class _Writer:
    """Below the root, a bare name is written as it is, and so falls in the root's default namespace."""

    def __init__(self, xml: Any, head: HandOff, options: Options) -> None:
        self._element, self._write = xml.element, xml.write
        self._head, self._options = head, options
        self._locale = parse_locale(head.target_locale)
        self._syntax = Syntax(head.file.syntax, head.file.placeholder_pattern)
        self._protected = self._syntax if options.inline_codes else None

    def document_2(self, units: Sequence[HandedUnit]) -> None:
        head = self._head
        root = {"version": "2.0", "srcLang": head.source_locale, "trgLang": head.target_locale}
        file = {"id": head.file.file_id, "original": _label(head.file.path)}
        file |= {names.EXPORT_ID: head.export_id, names.EXPORTED_LOCALE: head.target_locale}
        prefixes = {None: names.XLIFF_2, "l10n": names.OWN, "slr": names.SIZE_RESTRICTION}
        with self._element(f"{{{names.XLIFF_2}}}xliff", root, prefixes):
            self._write("\n")
            with self._element("file", file):
                self._write("\n")
                if any(map(self._has_plain_limits, units)):
                    self._line(f"{_SIZE}profiles", {"generalProfile": "xliff:codepoints"})
                if not units:
                    self._line("group", {"id": "empty"})  # A file needs a unit or a group.
                for unit in units:
                    self._unit_2(unit)
            self._write("\n")

    def _unit_2(self, unit: HandedUnit) -> None:
        attributes = {"id": unit.id, "name": _label(unit.name), "xml:space": "preserve", names.BASE: unit.base}
        if self._has_plain_limits(unit):
            attributes[f"{_SIZE}sizeRestriction"] = f"{unit.min_length},{unit.max_length or '*'}"
        source, target = cut(unit.source, unit.target, self._protected)
        originals = (
            piece.original for piece in source + target if isinstance(piece, Inline) and not piece.is_character
        )
        data = {original: f"d{number}" for number, original in enumerate(dict.fromkeys(originals), 1)}
        with self._element("unit", attributes):
            self._write("\n")
            if notes := self._notes(unit):
                with self._element("notes"):
                    for category, note in notes:
                        self._leaf("note", {"category": category}, note)
                self._write("\n")
            if data:
                with self._element("originalData"):
                    for original, data_id in data.items():
                        self._leaf("data", {"id": data_id}, original)
                self._write("\n")
            with self._element("segment", _STATE_2[unit.state]):
                self._write("\n")
                self._text_2("source", source, data)
                if unit.HasField("target"):
                    self._text_2("target", target, data)
            self._write("\n")
        self._write("\n")

    def _text_2(self, name: str, pieces: Pieces, data: dict[str, str]) -> None:
        with self._element(name):
            for piece in pieces:
                if isinstance(piece, str):
                    self._write(piece)
                elif piece.is_character:
                    self._empty("cp", {"hex": f"{ord(piece.original):04X}"})
                else:
                    self._empty("ph", {"id": piece.id, "dataRef": data[piece.original], "disp": piece.original})
        self._write("\n")

    def document_1(self, units: Sequence[HandedUnit]) -> None:
        head = self._head
        file = {"source-language": head.source_locale, "target-language": head.target_locale, "datatype": "plaintext"}
        file |= {"original": _label(head.file.path), names.EXPORT_1: f"{head.export_id} {head.target_locale}"}
        with self._element(f"{{{names.XLIFF_1}}}xliff", {"version": "1.2"}, {None: names.XLIFF_1}):
            self._write("\n")
            with self._element("file", file), self._element("body"):
                self._write("\n")
                for unit in units:
                    self._unit_1(unit)
            self._write("\n")

    def _unit_1(self, unit: HandedUnit) -> None:
        attributes = {"id": unit.id, "resname": _label(unit.name), "xml:space": "preserve", names.BASE_1: unit.base}
        if self._has_plain_limits(unit):
            limits = {"minwidth": unit.min_length, "maxwidth": unit.max_length}
            attributes |= {"size-unit": "char"} | {name: str(limit) for name, limit in limits.items() if limit}
        source, target = cut(unit.source, unit.target, self._protected)
        with self._element("trans-unit", attributes):
            self._write("\n")
            self._text_1("source", {}, source)
            if unit.HasField("target"):
                self._text_1("target", _STATE_1[unit.state], target)
            for category, note in self._notes(unit):
                self._line("note", {"from": category}, note)
        self._write("\n")

    def _text_1(self, name: str, attributes: dict[str, str], pieces: Pieces) -> None:
        with self._element(name, attributes):
            for piece in pieces:
                if isinstance(piece, str):
                    self._write(piece)
                elif piece.is_character:
                    self._empty("x", {"id": piece.id, "ctype": f"{names.CHARACTER_TYPE}{ord(piece.original):04X}"})
                else:
                    self._leaf("ph", {"id": piece.id}, piece.original)
        self._write("\n")

    def _notes(self, unit: HandedUnit) -> list[tuple[str, str]]:
        notes = notes_on(unit, self._locale) if self._options.notes else ()
        return [(category, _label(note)) for category, note in notes]

    def _has_plain_limits(self, unit: HandedUnit) -> bool:
        """Whether a tool can enforce the limits. They apply to each variant of a selector, and it would count all."""
        return bool(unit.min_length or unit.max_length) and not parse_message(unit.source, self._syntax).selectors

    def _empty(self, name: str, attributes: dict[str, str]) -> None:
        self._write(etree.Element(name, attributes))

    def _leaf(self, name: str, attributes: dict[str, str], text: str) -> None:
        with self._element(name, attributes):
            self._write(text)

    def _line(self, name: str, attributes: dict[str, str], text: str = "") -> None:
        self._leaf(name, attributes, text)
        self._write("\n")
