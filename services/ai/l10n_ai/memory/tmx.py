"""Reads and writes TMX, the format in which translation tools exchange their memories. Pure."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from lxml import etree

from l10n_language.errors import LanguageError
from l10n_language.locales import Locale, parse_locale
from l10n_language.values import CATEGORIES, Value, form_of
from l10n_proto.api.v1.common_pb2 import Position
from l10n_runtime.errors import UnprocessableError

MAX_PAIRS = 500_000
MAX_LANGUAGES = 1000
_MAX_TEXT_LENGTH = 65_536
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


@dataclass(slots=True)
class Pairs:
    # For each locale, translations by their source. Of two translations of one source, the later wins.
    by_locale: dict[Locale, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    skipped: int = 0
    unknown_languages: list[str] = field(default_factory=list)


def read_tmx(content: bytes, source_locale: Locale, target_locales: Collection[Locale]) -> Pairs:
    declared_source, units = _parse(content)
    tags = list(dict.fromkeys(tag for unit in units for tag in unit))
    if len(tags) > MAX_LANGUAGES:
        raise UnprocessableError("too_many_units", f"A TMX file has at most {MAX_LANGUAGES} languages.")
    locales = {tag: locale for tag in tags if (locale := _locale(tag))}
    source_key = _source_among(locales.values(), source_locale, _locale(declared_source))
    if units and source_key is None:
        detail = f"The file has no text that is plainly in the project's source locale, {source_locale.content_form}."
        raise UnprocessableError("source_locale_absent", detail)
    source_tags = [tag for tag, locale in locales.items() if locale.identity_key == source_key]
    others = {tag: locale for tag, locale in locales.items() if locale.identity_key != source_key}
    filed_under = {
        tag: _filed_under(locale, others.values(), target_locales)
        for tag, locale in others.items()
        if locale.identity_key != source_locale.identity_key
    }

    pairs = Pairs(unknown_languages=[tag[:40] for tag in tags if tag not in locales][:20])
    for unit in units:
        source = next((unit[tag] for tag in source_tags if tag in unit), None)
        if source is None or not (translated := [tag for tag in unit if tag in filed_under]):
            pairs.skipped += 1
            continue
        for tag in translated:
            pairs.by_locale[filed_under[tag]][source] = unit[tag]
    return pairs


def _parse(content: bytes) -> tuple[str, list[dict[str, str]]]:
    """The header's source language, and each unit's texts by language."""
    declared_source, units, texts = "", [], 0
    # A DOCTYPE is usual. Nothing that it names is fetched, and libxml2 bounds what its own entities expand to.
    elements = etree.iterparse(  # type: ignore[call-overload]
        io.BytesIO(content),
        tag=("{*}header", "{*}tu"),
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for _, element in elements:
            if etree.QName(element).localname == "header":
                declared_source = element.get("srclang", "")
                continue
            units.append(unit := dict(_texts(element)))
            if (texts := texts + max(1, len(unit) - 1)) > MAX_PAIRS:
                raise UnprocessableError("too_many_units", f"A TMX file has at most {MAX_PAIRS:,} translations.")
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        line, column = (max(1, number) for number in error.position)
        detail = f"The file is not well-formed XML, or uses an entity from outside, at line {line}, column {column}."
        raise UnprocessableError("malformed", detail, facts=Position(line=line, column=column)) from None
    if etree.QName(elements.root).localname != "tmx":
        detail = "The file is not TMX: its root element must be <tmx>."
        raise UnprocessableError("malformed", detail, facts=Position(line=elements.root.sourceline, column=1))
    return declared_source, units


def _texts(unit: etree._Element) -> Iterator[tuple[str, str]]:
    for variant in unit.iterchildren("{*}tuv"):
        # An inline element holds the markup that it stands for, so all the text together is the original string.
        text = "".join(str(piece) for segment in variant.iterchildren("{*}seg") for piece in segment.itertext())
        if text.strip() and len(text) <= _MAX_TEXT_LENGTH:
            yield variant.get(_XML_LANG) or variant.get("lang", ""), text


def _locale(tag: str) -> Locale | None:
    try:
        return parse_locale(parse_locale(tag.strip().replace("_", "-")).content_form)
    except LanguageError:
        return None


def _varieties(locales: Collection[Locale], of: Locale) -> set[str]:
    return {other.identity_key for other in locales if (other.language, other.script) == (of.language, of.script)}


def _source_among(locales: Collection[Locale], wanted: Locale, declared: Locale | None) -> str | None:
    """Tools write en-US where a project says en."""
    varieties = _varieties(locales, wanted)
    for locale in wanted, declared:
        if locale and locale.identity_key in varieties:
            return locale.identity_key
    return varieties.pop() if len(varieties) == 1 else None


def _filed_under(locale: Locale, in_file: Collection[Locale], targets: Collection[Locale]) -> Locale:
    """The file's only German, de-DE, goes to a project's de, unless the project has de-DE too."""
    for target in targets:
        if target.identity_key == locale.identity_key:
            return target
    if len(_varieties(in_file, locale)) == 1:
        for target in targets:
            if target.identity_key == f"{locale.language}-{locale.script}".lower():
                return target
    return locale


def tmx_head(source_tag: str) -> bytes:
    header = etree.Element(
        "header",
        {"creationtool": "L10n", "creationtoolversion": "1", "segtype": "block", "o-tmf": "L10n", "adminlang": "en"},
        srclang=source_tag,
        datatype="plaintext",
    )
    return b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n' + etree.tostring(header) + b"\n<body>\n"


TMX_TAIL = b"</body>\n</tmx>\n"


def tmx_units(source_tag: str, source: Value, target_tag: str, target: Value, at: datetime) -> Iterator[bytes]:
    """One for each form of a plural, ending with `other`. A text with control characters cannot be XML."""
    for category in [None] if isinstance(target, str) else [name for name in CATEGORIES if name in target]:
        unit = etree.Element("tu", srclang=source_tag, changedate=f"{at:%Y%m%dT%H%M%SZ}")
        if category:
            etree.SubElement(unit, "prop", type="x-plural").text = category
        try:
            for tag, value in (source_tag, source), (target_tag, target):
                variant = etree.SubElement(unit, "tuv", {_XML_LANG: tag})
                etree.SubElement(variant, "seg").text = form_of(value, category or "other")
        except ValueError:
            continue
        yield etree.tostring(unit, encoding="utf-8") + b"\n"
