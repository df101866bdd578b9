"""Q20: every number finds a form, and a form that stands for several numbers says which."""

from collections.abc import Collection
from itertools import islice

from l10n_language.locales import Locale
from l10n_language.messages.model import Message, Scenario, Selector
from l10n_language.plurals import counting_categories, numbers_by_category, plural_categories
from l10n_language.qa.comparison import Comparison, listed, scenario_limit
from l10n_language.qa.counts import count_names

_PLURALS = ("plural", "selectordinal")


def has_variants(comparison: Comparison) -> bool:
    return comparison.is_plural or any(source.selectors or target.selectors for _, source, target in comparison.forms)


def plural_coverage(comparison: Comparison) -> str | None:
    if not comparison.has_code:
        return None
    if comparison.is_plural and (advice := _of_forms(comparison)):
        return advice
    for _, source, target in comparison.forms:
        if (source.selectors or target.selectors) and (advice := _of_selectors(comparison, source, target)):
            return advice
    return None


def _of_forms(comparison: Comparison) -> str | None:
    locale, ordinal = comparison.rules.target_locale, comparison.subject.ordinal
    given = {category for category, _, _ in comparison.forms}
    if "" not in given and (absent := [c for c in _needed(locale, ordinal) if c not in given]):
        return f"Add the form {listed(absent)}."
    other = comparison.sources["other"]
    exact = {0} if "zero" in given and "zero" not in plural_categories(locale, ordinal=ordinal) else set()
    for category, _, target in reversed(comparison.forms):  # `other` matters most, and comes last.
        omitted = count_names(comparison, other, target) - {code.name for code in target.placeholders}
        counts = [other.written(code) for code in other.placeholders if code.name in omitted]
        if counts and (numbers := _several(locale, ordinal, category or "other", exact)):
            return f"Add {listed(counts)} to the form {category or 'other'}: it stands for {numbers}."
    return None


def _of_selectors(comparison: Comparison, source: Message, target: Message) -> str | None:
    locale = comparison.rules.target_locale
    for selector in target.selectors:
        if selector.kind in _PLURALS and (absent := _absent(selector, locale)):
            return f"Add the variant {listed(absent)} to the {selector.kind} of {listed([selector.name])}."
    kept = {(selector.name, key) for selector in target.selectors for key in selector.branches}
    for selector in source.selectors:
        if selector.kind == "select":
            if absent := [key for key in selector.branches if (selector.name, key) not in kept]:
                return f"Add the variant {listed(absent)} to the select of {listed([selector.name])}, if it differs."
        elif selector.kind == "plural" and (selector.name, "other") not in kept and len(_needed(locale, False)) > 1:
            return f"Give {listed([selector.name])} a plural, with the variants {listed(_needed(locale, False))}."
    for selector, key, scenario in islice(target.scenarios(), scenario_limit(source, target)):
        if selector.kind == "select" or (selector.kind not in _PLURALS and key != "other"):
            continue
        counts = count_names(comparison, source, target) if selector.kind == "pipes" else {selector.name}
        omitted = _printed(source, {**scenario, selector.name: "other"}) & counts - _printed(target, scenario)
        if omitted and (numbers := _several(locale, selector.kind == "selectordinal", key, _exact(selector))):
            return f"Add the count {listed(sorted(omitted))} to the variant {key}: it stands for {numbers}."
    return None


def _printed(message: Message, scenario: Scenario) -> set[str]:
    return {code.name for code in message.shown(message.placeholders, scenario)}


def _exact(selector: Selector) -> set[int]:
    return {int(key[1:]) - selector.offset for key in selector.branches if key[0] == "=" and key[1:].isdigit()}


def _absent(selector: Selector, locale: Locale) -> list[str]:
    ordinal, exact = selector.kind == "selectordinal", _exact(selector)
    return [
        category
        for category in _needed(locale, ordinal)
        if category not in selector.branches
        and not exact.issuperset(numbers_by_category(locale, ordinal).get(category, [-1]))
    ]


def _several(locale: Locale, ordinal: bool, category: str, exact: Collection[int]) -> str | None:
    """Examples of the numbers that a category stands for, if there is more than one."""
    if category not in plural_categories(locale, ordinal=ordinal):
        return None
    if category not in numbers_by_category(locale, ordinal):
        return "fractions or millions"
    numbers = list(islice((n for n in numbers_by_category(locale, ordinal)[category] if n not in exact), 3))
    return ", ".join(map(str, numbers)) if len(numbers) > 1 else None


def _needed(locale: Locale, ordinal: bool) -> list[str]:
    return list(dict.fromkeys([*counting_categories(locale, ordinal=ordinal), "other"]))
