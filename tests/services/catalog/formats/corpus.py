"""The real files: each source, and each pair of a source and a translation."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from l10n_catalog.formats import Format, read_source, read_translation
from l10n_language.platforms import read_locale
from tests.support.corpus import INDEX, ROOT


@dataclass(frozen=True)
class Source:
    path: Path
    format: Format
    syntax: str

    def __str__(self):
        return str(self.path.relative_to(ROOT))


@dataclass(frozen=True)
class Pair:
    source: Source
    path: Path
    tag: str

    def __str__(self):
        return str(self.path.relative_to(ROOT))


@cache
def document(source):
    return read_source(source.path.read_bytes(), source.format)


@cache
def translated(pair):
    return read_translation(document(pair.source), pair.path.read_bytes(), read_locale(pair.tag))


def _source(entry):
    dialect = "arb" if entry["kind"] == "arb" else "chrome" if entry["syntax"] == "chrome" else ""
    kind = "json" if dialect else entry["kind"]
    file_format = Format(kind, entry["profile"] or "", dialect, last_duplicate_wins=True, source_locale="en")
    return Source(ROOT / entry["source"], file_format, entry["syntax"])


SOURCES = [_source(entry) for entry in INDEX]
PAIRS = [Pair(_source(entry), ROOT / path, tag) for entry in INDEX for tag, path in entry["translations"].items()]
