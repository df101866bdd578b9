"""Which of the source's plural forms to translate for each form of the target. Pure."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal

from l10n_language.locales import Locale
from l10n_language.plurals import numbers_by_category, plural_rule

_RARE_NUMBERS = (Decimal(1_000_000), Decimal("1.5"), Decimal("0.5"), Decimal("2.1"), Decimal(1000))


@dataclass(frozen=True, slots=True)
class Count:
    """The numbers that one form of the target stands for."""

    category: str
    examples: tuple[int | Decimal, ...]
    ordinal: bool
    # Whether it stands for one number alone, so that its text need not print it.
    single: bool

    def described(self, name: str) -> str:
        numbers = ", ".join(map(str, self.examples)) + ("" if self.single else " and the like")
        return f"{name} is {'the ordinal ' * self.ordinal}{numbers}"


def exact_count(number: int, ordinal: bool) -> Count:
    return Count("", (number,), ordinal, single=True)


def category_count(locale: Locale, category: str, ordinal: bool, taken: Collection[int] = ()) -> Count:
    """`taken` are the numbers that have a form of their own."""
    whole = numbers_by_category(locale, ordinal).get(category, [])
    rule = plural_rule(locale, ordinal=ordinal)
    # Zero comes last: it is the odd one out in most languages.
    numbers = sorted([number for number in whole if number not in taken] or whole, key=lambda number: number == 0)
    examples = numbers[:3] or [number for number in _RARE_NUMBERS if rule(number) == category][:1] or [Decimal(1000)]
    return Count(category, tuple(examples), ordinal, single=len(numbers) == 1 and category != "other")


def source_category(count: Count, locale: Locale, forms: Collection[str], other_serves: Callable[[str], bool]) -> str:
    """Russian `one` covers 21, so it is made from "# files" where English `one` is "A file".

    `other_serves` says of a form that the source's `other` is the better model for several numbers.
    """
    category = plural_rule(locale, ordinal=count.ordinal)(count.examples[0])
    if count.category == "other" or category not in forms:
        return "other"
    return "other" if not count.single and other_serves(category) else category
