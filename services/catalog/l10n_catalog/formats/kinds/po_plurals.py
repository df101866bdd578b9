"""Between CLDR's categories and the numbered forms of a PO file's Plural-Forms."""

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from l10n_language.locales import Locale
from l10n_language.plurals import plural_categories, plural_rule

_HEADER = re.compile(r"nplurals\s*=\s*([1-9][0-9]?)\s*;\s*plural\s*=([^;]+)")
# The first number in a category speaks for it. Zero comes late, as files and CLDR often disagree about it.
_NUMBERS = (*range(1, 200), 0, 1000, 10_000, 100_000, 1_000_000)


@dataclass(frozen=True, slots=True)
class PluralForms:
    header: str
    categories: dict[str, str]  # For each index, in order, the category whose text it takes.
    indexes: dict[str, str]  # For each category, the index that has its text.


@lru_cache(maxsize=256)
def read_plural_forms(header: str, locale: Locale) -> PluralForms:
    """Raises ValueError if the header is not a rule that gettext could evaluate."""
    if (found := _HEADER.search(header)) is None:
        raise ValueError
    count, rule = int(found[1]), plural_rule(locale)
    try:
        index_of = gettext.c2py(found[2].strip())  # It parses a small C grammar, and limits length and depth.
        selected = [(rule(number), index_of(number)) for number in _NUMBERS]
    except (ArithmeticError, SyntaxError, TypeError) as error:
        raise ValueError from error
    categories: dict[int, str] = {}
    indexes: dict[str, int] = {}
    for category, index in selected:
        index = index if 0 <= index < count else 0  # noqa: PLW2901
        categories.setdefault(index, category)
        indexes.setdefault(category, index)
    # A form that no whole number selects is there for fractions.
    spare = (index for index in range(count) if index not in categories)
    for category, index in zip([c for c in plural_categories(locale) if c not in indexes], spare, strict=False):
        categories[index], indexes[category] = category, index
    return PluralForms(
        header,
        {str(index): categories.get(index, "other") for index in range(count)},
        {category: str(index) for category, index in indexes.items()},
    )


@lru_cache(maxsize=256)
def usual_plural_forms(locale: Locale) -> PluralForms:
    """CLDR's rule, for whole numbers."""
    rule = plural_rule(locale)
    selected = {rule(number) for number in _NUMBERS}
    *tested, _ = (category for category in plural_categories(locale) if category in selected)
    conditions = [_condition(dict(rule.abstract)[category]) for category in tested]
    expression = "".join(f"{condition} ? {index} : " for index, condition in enumerate(conditions)) + str(len(tested))
    expression = {"0": "0", "n == 1 ? 0 : 1": "(n != 1)"}.get(expression, f"({expression})")
    return read_plural_forms(f"nplurals={len(tested) + 1}; plural={expression};", locale)


def _condition(tree: Any) -> str | bool:
    """Babel's tree as C. What depends only on fractions or exponents becomes a constant, and drops out."""
    operator, operands = tree
    if operator in ("and", "or"):
        decisive: bool = operator == "or"
        parts = [_condition(operand) for operand in operands]
        if decisive in parts:
            return decisive
        written = [part for part in parts if isinstance(part, str)]
        if len(written) < 2:
            return written[0] if written else not decisive
        return f"({' || '.join(written)})" if decisive else " && ".join(written)
    negated: bool = operator == "not"
    _, subject, (_, ranges) = operands[0][1] if negated else operands
    variable, modulus = (subject[1][0][0], subject[1][1][1][0]) if subject[0] == "mod" else (subject[0], None)
    bounds = [(low[1][0], high[1][0]) for low, high in ranges]
    if variable not in "ni":
        return any(low == 0 for low, _ in bounds) != negated
    n = f"n % {modulus}" if modulus else "n"
    if negated:
        return " && ".join(f"{n} != {low}" if low == high else f"({n} < {low} || {n} > {high})" for low, high in bounds)
    tests = [f"{n} == {low}" if low == high else f"{n} >= {low} && {n} <= {high}" for low, high in bounds]
    return tests[0] if len(tests) == 1 else f"({' || '.join(tests)})"
