"""Suggests a string file's format and locale, from its path and its first bytes."""

import re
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


def recognise_format(file: PurePosixPath, content: bytes, source_locale: Locale) -> str | None:
    """The extension's format, or else chrome, formatjs or rails where the content shows it."""
    name = FORMAT_BY_EXTENSION.get(file.suffix.lower())
    if name == "json":
        # A browser tells a file's name, and not its folder.
        may_be_extension = "_locales" in file.parts or len(file.parts) == 1
        if file.name == "messages.json" and may_be_extension and re.search(rb'"message"\s*:', content):
            return "chrome"
        if re.search(rb'[{,]\s*"defaultMessage"\s*:', content):
            return "formatjs"
    if name == "yaml":
        roots = _FIRST_YAML_KEY.findall(content)
        if len(roots) == 1 and is_named_by(source_locale, roots[0].decode()):
            return "rails"
    return name


def locale_in_name(file: PurePosixPath) -> Locale | None:
    """The locale that the name ends with, as in `de.json`, `messages.pt-BR.yml` or `app_zh_TW.arb`."""
    stem = file.stem[-40:]
    for start in (0, *(boundary.end() for boundary in re.finditer(r"[._-]", stem))):
        if (locale := read_locale(stem[start:])) and has_plural_rules(locale):
            return locale
    return None
