"""Numbers that show a translator what each plural category is for."""

from decimal import Decimal
from functools import lru_cache

from l10n_language.locales import Locale
from l10n_language.plurals import plural_categories, plural_rule

_WHOLE = (*range(1100), 10_000, 100_000, 1_000_000, 2_000_000, 3_000_000)
_FRACTIONS = tuple(map(Decimal, ("0.5", "1.5", "2.5", "0.1", "1.1", "2.1")))


@lru_cache(maxsize=512)
def plural_examples(locale: Locale, *, ordinal: bool = False) -> dict[str, list[str]]:
    """For each category, numbers that select it, smallest first. Fractions only where no whole number does."""
    rule = plural_rule(locale, ordinal=ordinal)
    found: dict[str, list[str]] = {category: [] for category in plural_categories(locale, ordinal=ordinal)}
    for number in _WHOLE:
        found[rule(number)].append(str(number))
    return {
        category: numbers[:20] or [str(fraction) for fraction in _FRACTIONS if rule(fraction) == category]
        for category, numbers in found.items()
    }
