"""The formats. A new one is a module under `kinds`, and a line here."""

from l10n_catalog.formats import refusals
from l10n_catalog.formats.kinds.android import AndroidFile
from l10n_catalog.formats.kinds.apple_strings import StringsFile
from l10n_catalog.formats.kinds.apple_stringsdict import StringsDictFile
from l10n_catalog.formats.kinds.json_dialects import ArbFile, ChromeFile, FormatJsFile
from l10n_catalog.formats.kinds.json_plain import JsonFile
from l10n_catalog.formats.kinds.po import PoFile
from l10n_catalog.formats.kinds.properties import PropertiesFile
from l10n_catalog.formats.kinds.yaml_flat import YamlFile
from l10n_catalog.formats.kinds.yaml_rails import RailsFile
from l10n_catalog.formats.model import Format
from l10n_catalog.formats.scanned import ScannedFile
from l10n_language.locales import Locale

# By kind, and profile or dialect.
_FORMATS: dict[tuple[str, str], type[ScannedFile]] = {
    ("json", ""): JsonFile,
    ("json", "arb"): ArbFile,
    ("json", "chrome"): ChromeFile,
    ("json", "formatjs"): FormatJsFile,
    ("yaml", "flat"): YamlFile,
    ("yaml", "rails"): RailsFile,
    ("properties", ""): PropertiesFile,
    ("android", ""): AndroidFile,
    ("ios-strings", ""): StringsFile,
    ("ios-stringsdict", ""): StringsDictFile,
    ("po", ""): PoFile,
}
KINDS = tuple(dict.fromkeys(kind for kind, _ in _FORMATS))


def scan(content: bytes, file_format: Format, locale: Locale | None = None) -> ScannedFile:
    scanner = _FORMATS.get((file_format.kind, file_format.profile or file_format.dialect))
    if scanner is None:
        raise refusals.refusal("format_not_offered", "There is no reader for this kind, profile and dialect.")
    if len(content) > refusals.MAX_BYTES:
        raise refusals.refusal("upload_too_large", f"A file has at most {refusals.MAX_BYTES // 2**20} MiB.")
    return scanner(content, file_format, locale)
