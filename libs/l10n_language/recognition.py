"""Suggests a string file's format and locale, from its path and its first bytes."""

import json
import re
from contextlib import suppress
from pathlib import PurePosixPath

from l10n_language.locales import Locale
from l10n_language.platforms import is_named_by, read_locale
from l10n_language.plurals import has_plural_rules

FORMAT_BY_EXTENSION = {
    **{f".{name}": name for name in ("json", "arb", "yaml", "properties", "strings", "stringsdict", "po")},
    ".yml": "yaml",
    ".xml": "android",
    ".pot": "po",
}
_FIRST_YAML_KEY = re.compile(rb"^(?:\xef\xbb\xbf)?:?[\"']?([\w-]+)[\"']?:", re.MULTILINE)
_JSON_KEY = re.compile(r'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')
_ENTRIES_READ = 100


def recognise_format(file: PurePosixPath, content: bytes, source_locale: Locale) -> str | None:
    """The extension's format, or else chrome, formatjs or rails where the content shows it."""
    name = FORMAT_BY_EXTENSION.get(file.suffix.lower())
    if name == "json":
        fields = _fields_of_every_entry(content)
        if file.name == "messages.json" and (file.parent.parent.name == "_locales" or "message" in fields):
            return "chrome"
        if "defaultMessage" in fields:
            return "formatjs"
    if name == "yaml":
        roots = _FIRST_YAML_KEY.findall(content)
        if len(roots) == 1 and is_named_by(source_locale, roots[0].decode()):
            return "rails"
    return name


def _fields_of_every_entry(content: bytes) -> set[str]:
    """Of an object's first entries. They are read one by one, as the content may be cut short."""
    text, end = content.decode("utf-8-sig", errors="replace"), 0
    entries: list[set[str]] = []
    with suppress(ValueError, RecursionError):
        while len(entries) < _ENTRIES_READ and (key := _JSON_KEY.match(text, end)):
            entry, end = json.JSONDecoder().raw_decode(text, key.end())
            entries.append(set(entry) if isinstance(entry, dict) else set())
    return set.intersection(*entries) if entries else set()


def locale_in_name(file: PurePosixPath) -> Locale | None:
    """The locale that the name ends with, as in `de.json`, `messages.pt-BR.yml` or `app_zh_TW.arb`."""
    stem = file.stem[-40:]
    for start in (0, *(boundary.end() for boundary in re.finditer(r"[._-]", stem))):
        if (locale := read_locale(stem[start:])) and has_plural_rules(locale):
            return locale
    return None
