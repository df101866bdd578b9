"""The formats that l10n.toml can name, and what the API calls each."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    kind: str
    profile: str | None = None
    dialect: str | None = None


FORMATS = {
    found.name: found
    for found in (
        Format("json", "json"),
        Format("formatjs", "json", dialect="formatjs"),
        Format("chrome", "json", dialect="chrome"),
        Format("arb", "json", dialect="arb"),
        Format("rails", "yaml", profile="rails"),
        Format("yaml", "yaml", profile="flat"),
        Format("properties", "properties"),
        Format("android", "android"),
        Format("strings", "ios-strings"),
        Format("stringsdict", "ios-stringsdict"),
        Format("po", "po"),
    )
}
