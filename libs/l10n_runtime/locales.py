"""Locale tags as callers send them."""

from l10n_language.locales import MAX_TAG_LENGTH, Locale, parse_locale
from l10n_language.pins import failed_pins
from l10n_runtime import logs
from l10n_runtime.errors import UnavailableError


def check_language_core() -> None:
    """For start-up. A failure stops only the operations that interpret a locale."""
    if failed := failed_pins():
        logs.log("language_core_unavailable", failed_pins=failed)


def require_language_core() -> None:
    if failed := failed_pins():
        detail = f"The server's locale data fails these checks: {', '.join(failed)}. Its operator must reinstall it."
        raise UnavailableError("language_core_unavailable", detail, headers={"Retry-After": "60"})


def requested_locale(tag: str, max_length: int = MAX_TAG_LENGTH) -> Locale:
    require_language_core()
    return parse_locale(tag, max_length)
