"""Each locale's CLDR plural rules."""

from functools import cache, lru_cache

from babel.plural import PluralRule

from l10n_language import cldr
from l10n_language.locales import Locale
from l10n_language.values import CATEGORIES

_ONLY_OTHER = PluralRule({})


def _rules(locale: Locale) -> cldr.LanguageData:
    # Portugal's is the one region whose rules differ from its language's, and CLDR passes them to all but Brazil.
    if locale.language == "pt" and locale.region not in ("", "BR"):
        return cldr.language_data("pt_PT")
    own = cldr.language_data(locale.language)
    return own if own.cardinal else cldr.language_data(cldr.alias_of(locale.language).split("_")[0])


def has_plural_rules(locale: Locale) -> bool:
    return _rules(locale).cardinal is not None


def plural_rule(locale: Locale, *, ordinal: bool = False) -> PluralRule:
    """Maps a number to its category. A language that CLDR lacks has only `other`."""
    rules = _rules(locale)
    return (rules.ordinal if ordinal else rules.cardinal) or _ONLY_OTHER


def plural_categories(locale: Locale, *, ordinal: bool = False) -> tuple[str, ...]:
    """In CLDR order, ending with `other`."""
    return _categories(plural_rule(locale, ordinal=ordinal))


@cache
def _categories(rule: PluralRule) -> tuple[str, ...]:
    return tuple(category for category in CATEGORIES if category in rule.tags or category == "other")


@lru_cache(maxsize=512)
def counting_categories(locale: Locale, *, ordinal: bool = False) -> tuple[str, ...]:
    """The categories that some whole number below a million selects: not French `many`, nor Russian `other`."""
    rule = plural_rule(locale, ordinal=ordinal)
    # Every category that such a number selects is first selected by one of these.
    selected = {rule(number) for number in (*range(1001), 10_000, 100_000)}
    return tuple(category for category in CATEGORIES if category in selected)


@lru_cache(maxsize=512)
def numbers_by_category(locale: Locale, ordinal: bool) -> dict[str, list[int]]:
    """The whole numbers up to 201 that each category stands for."""
    rule = plural_rule(locale, ordinal=ordinal)
    numbers: dict[str, list[int]] = {}
    for number in range(1 if ordinal else 0, 202):
        numbers.setdefault(rule(number), []).append(number)
    return numbers
