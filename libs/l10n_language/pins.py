"""Checks that the locale data on this machine is the data that stored identity keys and plural forms rest on.

Moving a pin changes what stored rows mean, so it comes with a migration.
"""

from collections.abc import Callable
from functools import cache

from babel.core import get_cldr_version
from language_tags import data

from l10n_language import cldr
from l10n_language.locales import parse_locale
from l10n_language.plurals import plural_categories, plural_rule

CLDR_VERSION = "49"

_PINS: dict[str, tuple[Callable[[], object], object]] = {
    "cldr_version": (get_cldr_version, CLDR_VERSION),
    "subtag_registry_date": (lambda: data.get("meta")["File-Date"], "2024-05-16"),
    "deprecated_subtags": (lambda: parse_locale("IW-bu").canonical, "he-MM"),
    "suppressed_scripts": (lambda: parse_locale("en-Latn-US").content_form, "en-US"),
    "likely_scripts": (
        lambda: [parse_locale(tag).script for tag in ("zh-TW", "zh-CN", "sr-ME")],
        ["Hant", "Hans", "Latn"],
    ),
    "language_aliases": (lambda: cldr.alias_of("tl"), "fil"),
    "cardinal_categories": (lambda: plural_categories(parse_locale("fr")), ("one", "many", "other")),
    "cardinal_rules": (lambda: [*map(plural_rule(parse_locale("ru")), (21, 3, 11))], ["one", "few", "many"]),
    "ordinal_rules": (lambda: [*map(plural_rule(parse_locale("en"), ordinal=True), (2, 12))], ["two", "other"]),
    "direction": (lambda: [cldr.is_right_to_left(script) for script in ("Hebr", "Latn")], [True, False]),
}


@cache
def failed_pins() -> tuple[str, ...]:
    return tuple(name for name, (answer, expected) in _PINS.items() if not _holds(answer, expected))


def _holds(answer: Callable[[], object], expected: object) -> bool:
    try:
        return answer() == expected
    except Exception:  # Damaged data fails in any way at all.
        return False
