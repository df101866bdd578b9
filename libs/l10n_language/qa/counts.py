"""Which placeholder of a plural is its count. A form may leave the count out, as "One seat" does."""

import re

from l10n_language.messages.model import Message
from l10n_language.qa.comparison import Comparison

_COUNT_NAME = re.compile(r"(?:\b|_)(?:n|num|number|count|counter|total)(?:\b|_)|\bnum[A-Z]|Count\b")
_INTEGER_TYPE = re.compile(r"[hlqzj]*[diu]")
# What the runtime passes to every plural, whether or not the source prints it.
_BUILT_IN_COUNTS = {"i18next": {"count"}, "ruby": {"count"}, "vue": {"count", "n"}}


def is_named_like_a_count(name: str) -> bool:
    return bool(_COUNT_NAME.search(name))


def built_in_counts(comparison: Comparison, source: Message) -> set[str]:
    if comparison.is_plural or source.selectors:
        return _BUILT_IN_COUNTS.get(comparison.rules.syntax.name, set())
    return set()


def count_names(comparison: Comparison, source: Message, target: Message) -> set[str]:
    names = {selector.name for selector in (*source.selectors, *target.selectors) if selector.kind != "select"}
    if comparison.is_plural or any(selector.kind == "pipes" for selector in target.selectors[:1]):
        names.update(_count_of_forms(comparison))
    return names


def _count_of_forms(comparison: Comparison) -> list[str]:
    """The file does not say which it is, so take the best sign that there is."""
    other = comparison.sources["other"]
    types = {code.name: code.type for code in other.shown(other.placeholders, {})}
    if built_in := [name for name in types if name in _BUILT_IN_COUNTS.get(comparison.rules.syntax.name, ())]:
        return built_in
    singular = comparison.sources.get("one", other)
    in_singular = {code.name for code in singular.shown(singular.placeholders, {"n": "one"})}
    # A name that only the plural has is a sign too, but a weak one beside a second name.
    signs = {
        name: 3 * (is_named_like_a_count(name) or bool(_INTEGER_TYPE.fullmatch(type_)))
        + 2 * (name not in in_singular)
        + (name.isdigit() and len(types) == 1)
        for name, type_ in types.items()
    }
    return [max(signs, key=signs.__getitem__)] if any(signs.values()) else []
