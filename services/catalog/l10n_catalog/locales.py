"""What the product knows of each locale."""

from contextlib import suppress
from functools import cache

from l10n_language import cldr
from l10n_language.errors import LanguageError
from l10n_language.locales import Locale, parse_locale
from l10n_language.pins import CLDR_VERSION
from l10n_language.plurals import has_plural_rules, plural_categories
from l10n_proto.catalog.v1 import locales_pb2 as pb
from l10n_runtime.locales import requested_locale, require_language_core
from l10n_runtime.transaction import Call


class LocaleService:
    proto = pb

    def list_locales(self, request: pb.ListLocalesRequest, call: Call) -> pb.ListLocalesResponse:
        require_language_core()
        return _reviewed_profiles()

    def get_locale(self, request: pb.GetLocaleRequest, call: Call) -> pb.GetLocaleResponse:
        return pb.GetLocaleResponse(profile=_profile(requested_locale(request.tag)))

    def validate_locale(self, request: pb.ValidateLocaleRequest, call: Call) -> pb.ValidateLocaleResponse:
        try:
            locale = requested_locale(request.tag)
        except LanguageError as error:
            return pb.ValidateLocaleResponse(valid=False, code=error.code)
        return pb.ValidateLocaleResponse(
            valid=True, canonical=locale.canonical, content_form=locale.content_form, identity_key=locale.identity_key
        )


def _profile(locale: Locale) -> pb.LocaleProfile:
    return pb.LocaleProfile(
        tag=locale.content_form,
        identity_key=locale.identity_key,
        reviewed=has_plural_rules(locale),
        direction=pb.DIRECTION_RTL if cldr.is_right_to_left(locale.script) else pb.DIRECTION_LTR,
        cardinal=plural_categories(locale),
        ordinal=plural_categories(locale, ordinal=True),
    )


@cache
def _reviewed_profiles() -> pb.ListLocalesResponse:
    """Each locale once, under the shortest of its CLDR names."""
    locales: dict[str, Locale] = {}
    for name in sorted(cldr.locale_names(), key=lambda name: (len(name), name)):
        with suppress(LanguageError):  # Such as a bare zh.
            locale = parse_locale(name)
            locales.setdefault(locale.identity_key, locale)
    profiles = sorted(
        (_profile(locale) for locale in locales.values() if has_plural_rules(locale)), key=lambda p: p.tag
    )
    return pb.ListLocalesResponse(cldr_version=CLDR_VERSION, locales=profiles)
