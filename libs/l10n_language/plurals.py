"""Each locale's CLDR plural rules."""

from functools import lru_cache

import babel
from babel import localedata
from babel.plural import PluralRule

from l10n_language.locales import Locale, cldr_language
from l10n_language.values import CATEGORIES


def cldr_locale(locale: Locale) -> babel.Locale | None:
    """The nearest locale that CLDR describes, if it has the language at all."""
    for language in locale.language, cldr_language(locale.language).split("_")[0]:
        for name in f"{language}_{locale.region}", language:
            if localedata.exists(name):
                return babel.Locale.parse(name)
    return None


@lru_cache(maxsize=512)
def plural_rule(locale: Locale, *, ordinal: bool = False) -> PluralRule:
    """Maps a number to its category. A language that CLDR lacks has only `other`."""
    described = cldr_locale(locale)
    if described is None:
        return PluralRule({})
    return described.ordinal_form if ordinal else described.plural_form


def plural_categories(locale: Locale, *, ordinal: bool = False) -> tuple[str, ...]:
    """In CLDR order, ending with `other`."""
    tags = plural_rule(locale, ordinal=ordinal).tags
    return tuple(category for category in CATEGORIES if category in tags or category == "other")


@lru_cache(maxsize=512)
def counting_categories(locale: Locale, *, ordinal: bool = False) -> tuple[str, ...]:
    """The categories that some whole number below a million selects: not French `many`, nor Russian `other`."""
    rule = plural_rule(locale, ordinal=ordinal)
    # Every category that such a number selects is first selected by one of these.
    selected = {rule(number) for number in (*range(1001), 10_000, 100_000)}
    return tuple(category for category in CATEGORIES if category in selected)
