"""Reads a document of either version. It checks what the meaning of the units depends on, not the whole schema."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from l10n_catalog.formats.refusals import MAX_BYTES, MAX_DEPTH, MAX_UNITS, refusal
from l10n_catalog.xliff.inline import Codes, UnitError
from l10n_catalog.xliff.parsing import INVALID, Element, events, offset_of, xml_text
from l10n_catalog.xliff.units import read_unit_1, read_unit_2
from l10n_catalog.xliff.vocabulary import BASE, BASE_1, EXPORT_1, EXPORT_ID, EXPORTED_LOCALE, XLIFF_1, XLIFF_2
from l10n_proto.workflow.v1.xliff_pb2 import DeliveredUnit
from l10n_runtime.errors import UnprocessableError

_NOT_XLIFF = f"The root must be <xliff>, with version 2.0 and xmlns {XLIFF_2}, or version 1.2 and xmlns {XLIFF_1}."
_MAX_STAMP = 64


@dataclass(frozen=True, slots=True)
class _Dialect:
    versions: tuple[str, ...]
    unit: str
    base: str
    parents: dict[str, tuple[str, ...]]  # Where each structural element may stand.
    read_unit: Callable[[Element, Codes, DeliveredUnit], None]


_DIALECTS = {
    XLIFF_2: _Dialect(
        ("2.0", "2.1"),  # They have the same core.
        "unit",
        BASE,
        {"file": ("xliff",), "group": ("file", "group"), "unit": ("file", "group")},
        read_unit_2,
    ),
    XLIFF_1: _Dialect(
        ("1.2",),
        "trans-unit",
        BASE_1,
        {"file": ("xliff",), "body": ("file",), "group": ("body", "group"), "trans-unit": ("body", "group")},
        read_unit_1,
    ),
}
_STRUCTURE = ("xliff", "file", "body", "group", "unit", "trans-unit")


@dataclass(slots=True)
class Delivery:
    """A unit whose text cannot be restored is listed with its fault, so that an import can go on without it."""

    text: str = field(repr=False)
    version: str = ""
    source_locales: set[str] = field(default_factory=set)  # In 1.2 each file names its own.
    target_locale: str = ""
    units: list[DeliveredUnit] = field(default_factory=list)

    def offset_of_unit(self, index: int) -> int:
        return offset_of(self.text, "trans-unit" if self.version == "1.2" else "unit", index)


def read_xliff(content: bytes) -> Delivery:
    """Raises xliff_invalid, with a line and a column."""
    return _Reader(xml_text(content)).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._delivery = Delivery(text)
        self._dialect = _DIALECTS[XLIFF_2]
        self._namespace = ""
        self._open: list[tuple[str, Element]] = []
        self._begun: Counter[str] = Counter()
        self._export_id = self._exported_locale = ""
        self._room = MAX_BYTES

    def read(self) -> Delivery:
        for event, element in events(self._delivery.text, _STRUCTURE):
            if event == "start":
                self._start(element)
            elif self._open.pop()[0] == self._dialect.unit:
                self._unit(element)
        if not self._delivery.version:
            raise refusal(INVALID, _NOT_XLIFF)
        if not self._begun["file"]:
            raise self._invalid("xliff", "The document has no <file>.")
        return self._delivery

    def _invalid(self, name: str, detail: str) -> UnprocessableError:
        """At the element of this name that began last."""
        text = self._delivery.text
        return refusal(INVALID, detail, text, offset_of(text, name, self._begun[name] - 1))

    def _start(self, element: Element) -> None:
        namespace, _, name = str(element.tag).rpartition("}")
        self._begun[name] += 1
        if not self._open:
            self._root(element, namespace[1:], name)
        else:
            parent_name, parent = self._open[-1]
            if len(self._open) > MAX_DEPTH:
                raise self._invalid(name, f"Groups nest at most {MAX_DEPTH} levels deep.")
            if self._begun[name] > MAX_UNITS:
                raise self._invalid(name, f"A document has at most {MAX_UNITS:,} <{name}> elements. Split it.")
            if namespace[1:] != self._namespace and name != self._dialect.unit:
                name = ""  # An extension's own element.
            elif (
                namespace[1:] != self._namespace
                or element.getparent() is not parent
                or parent_name not in self._dialect.parents.get(name, ())
            ):
                raise self._invalid(name, f"In XLIFF {self._delivery.version}, <{name}> does not belong here.")
            elif name == "file":
                self._file(element)
        self._open.append((name, element))

    def _root(self, element: Element, namespace: str, name: str) -> None:
        dialect, version = _DIALECTS.get(namespace), element.get("version", "")
        if name != "xliff" or element.getparent() is not None or dialect is None or version not in dialect.versions:
            raise self._invalid(name, _NOT_XLIFF)
        self._dialect, self._namespace, self._delivery.version = dialect, namespace, version
        if namespace == XLIFF_2:
            self._languages(element, name, "srcLang", "trgLang")

    def _file(self, element: Element) -> None:
        if self._namespace == XLIFF_1:
            self._languages(element, "file", "source-language", "target-language")
            export_id, _, locale = element.get(EXPORT_1, "").partition(" ")
        else:
            export_id, locale = element.get(EXPORT_ID, ""), element.get(EXPORTED_LOCALE, "")
        self._export_id, self._exported_locale = export_id[:_MAX_STAMP], locale[:_MAX_STAMP]

    def _languages(self, element: Element, name: str, source: str, target: str) -> None:
        delivery = self._delivery
        if not (source_locale := element.get(source)):
            raise self._invalid(name, f"<{name}> needs the attribute {source}.")
        delivery.source_locales.add(source_locale)
        target_locale = element.get(target) or delivery.target_locale
        if delivery.target_locale.lower() not in ("", target_locale.lower()):
            raise self._invalid(name, "The files have different target languages. Import each by itself.")
        delivery.target_locale = target_locale

    def _unit(self, element: Element) -> None:
        if not (unit_id := element.get("id")):
            raise self._invalid(self._dialect.unit, "A unit needs an id.")
        unit = DeliveredUnit(
            id=unit_id,
            base=element.get(self._dialect.base, "")[:_MAX_STAMP],
            export_id=self._export_id,
            exported_locale=self._exported_locale,
        )
        codes = Codes(self._room)
        try:
            self._dialect.read_unit(element, codes, unit)
        except UnitError as error:
            if error.code == INVALID:
                raise self._invalid(self._dialect.unit, error.detail) from None
            unit.fault.code, unit.fault.detail = error.code, error.detail
        self._room -= codes.restored
        self._delivery.units.append(unit)
