"""The IANA language subtag registry, reduced to what validation needs. All keys are in lower case."""

from dataclasses import dataclass
from functools import cache

from language_tags import data


@dataclass(frozen=True, slots=True)
class Entry:
    deprecated: bool = False
    preferred: str = ""
    suppressed_script: str = ""
    prefixes: tuple[str, ...] = ()


@cache
def registry() -> dict[str, dict[str, Entry]]:
    """Entries by type ("language", "script", "grandfathered" and so on), then by subtag or tag."""
    by_type: dict[str, dict[str, Entry]] = {}
    shared: dict[Entry, Entry] = {}
    for record in data.get("registry"):
        entry = Entry(
            "Deprecated" in record,
            record.get("Preferred-Value", "").lower(),
            record.get("Suppress-Script", "").lower(),
            tuple(prefix.lower() for prefix in record.get("Prefix", ())),
        )
        name = record.get("Subtag", record.get("Tag")).lower()
        by_type.setdefault(record["Type"], {})[name] = shared.setdefault(entry, entry)
    data.cache.clear()  # The full registry would cost each process several megabytes.
    return by_type
