"""The little that the product needs from Babel's copy of CLDR."""

from dataclasses import dataclass
from functools import cache

from babel import localedata
from babel.core import get_global
from babel.plural import PluralRule


@dataclass(frozen=True, slots=True)
class LanguageData:
    cardinal: PluralRule | None = None
    ordinal: PluralRule | None = None
    right_to_left: bool = False


@cache
def language_data(name: str) -> LanguageData:
    """`name` is spelt as CLDR spells it: `de`, `pt_PT`, `ff_Adlm`."""
    if not localedata.exists(name):
        return LanguageData()
    data = localedata.load(name)
    localedata.clear_caches()  # Babel would keep about a megabyte for each language.
    rtl = data.get("character_order") == "right-to-left"
    return LanguageData(data.get("plural_form"), data.get("ordinal_form"), rtl)


def alias_of(language: str) -> str:
    """The name under which CLDR keeps a language's data: `cnr` is under `sr_ME`, and `tl` under `fil`."""
    return str(get_global("language_aliases").get(language, language))


def likely_script(language: str, region: str) -> str:
    likely, alias = get_global("likely_subtags"), alias_of(language)
    for name in f"{language}_{region}", language, alias, f"{alias}_{region}":
        if name in likely:
            return str(likely[name].split("_")[1])
    return next((part for part in alias.split("_") if part.istitle() and len(part) == 4), "")


def is_right_to_left(script: str) -> bool:
    """CLDR records direction by locale, so this asks the script's likeliest language."""
    language = get_global("likely_subtags").get(f"und_{script}", "und").split("_")[0]
    with_script = f"{language}_{script}"
    if localedata.exists(with_script):
        return language_data(with_script).right_to_left
    return likely_script(language, "") == script and language_data(language).right_to_left


def locale_names() -> list[str]:
    """Every locale that CLDR describes, with hyphens."""
    return [name.replace("_", "-") for name in localedata.locale_identifiers()]
