"""BCP 47 tags: which are accepted, how they are spelt, and when two of them are one locale."""

import re
from dataclasses import dataclass
from functools import lru_cache

from l10n_language import cldr
from l10n_language.errors import LanguageError
from l10n_language.subtags import registry

MAX_TAG_LENGTH = 40
_NOT_TRANSLATABLE = {"und", "mul", "zxx", "mis"}
_SCRIPT_REQUIRED = {"zh": "zh-Hans or zh-Hant", "sr": "sr-Cyrl or sr-Latn"}
_TAG = re.compile(
    r"""
    (?P<language>[a-z]{2,3}|[a-z]{4,8}) (?P<extlangs>(?:-[a-z]{3}){0,3})
    (?:-(?P<script>[a-z]{4}))? (?:-(?P<region>[a-z]{2}|[0-9]{3}))?
    (?P<variants>(?:-(?:[a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*)
    (?P<extensions>(?:-[a-wyz0-9](?:-[a-z0-9]{2,8})+)*)
    (?P<private>-x(?:-[a-z0-9]{1,8})+)?
    """,
    re.VERBOSE,
)
_PRIVATE = {
    "language": re.compile(r"q[a-t][a-z]"),
    "script": re.compile(r"qa(?:a[a-z]|b[a-x])"),
    "region": re.compile(r"aa|zz|q[m-z]|x[a-jl-z]"),  # Not XK, which CLDR and apps use for Kosovo.
}


@dataclass(frozen=True, slots=True)
class Locale:
    canonical: str  # BCP 47 letter case, with deprecated subtags replaced.
    content_form: str  # Canonical, without extensions or a script that the registry suppresses.
    identity_key: str  # Lower case, with the likely script added. Equal keys are one locale.
    language: str
    script: str  # The given one, or else the likely one; empty if CLDR knows none.
    region: str


def parse_locale(tag: str, max_length: int = MAX_TAG_LENGTH) -> Locale:
    """Raises LanguageError with one of the six `locale_` codes."""
    if len(tag) > 255 or len((locale := _parse(tag)).canonical) > max_length:
        raise LanguageError("locale_too_long", f"A locale tag has at most {max_length} characters.")
    return locale


@lru_cache(maxsize=1024)
def _parse(tag: str) -> Locale:
    match = _TAG.fullmatch(_replace_whole_tag(tag.lower())) if tag.isascii() else None
    if match is None:
        if re.fullmatch(r"[xX](-[a-zA-Z0-9]{1,8})+", tag):
            raise _not_translatable()
        raise LanguageError("locale_ill_formed", "A locale is a BCP 47 tag with hyphens, such as de or pt-BR.")
    language = _language(match["language"], match["extlangs"].split("-")[1:])
    script = _checked("script", match["script"] or "").title()
    region = _checked("region", match["region"] or "").upper()
    variants = [_checked("variant", variant) for variant in match["variants"].split("-")[1:]]
    extensions = sorted(re.findall(r"-([a-z0-9](?:-[a-z0-9]{2,8})+)", match["extensions"]))
    if len(set(variants)) < len(variants) or len({extension[0] for extension in extensions}) < len(extensions):
        raise LanguageError("locale_invalid_subtag", "The tag repeats a variant or an extension.")
    if language in _NOT_TRANSLATABLE or match["private"]:
        raise _not_translatable()
    if language in _SCRIPT_REQUIRED and not script and not region:
        raise LanguageError("locale_script_required", f"Name the script: {_SCRIPT_REQUIRED[language]}.")

    full_script = script or cldr.likely_script(language, region)
    shown_script = "" if script.lower() == registry()["language"][language].suppressed_script else script
    return Locale(
        canonical=_join(language, script, region, *variants, *extensions),
        content_form=_join(language, shown_script, region, *variants),
        identity_key=_join(language, full_script, region, *variants).lower(),
        language=language,
        script=full_script,
        region=region,
    )


def _replace_whole_tag(tag: str) -> str:
    entry = registry()["grandfathered"].get(tag) or registry()["redundant"].get(tag)
    if entry is None or (not entry.deprecated and tag in registry()["redundant"]):
        return tag
    if not entry.preferred:
        raise _no_replacement() if entry.deprecated else _not_translatable()
    return entry.preferred


def _language(language: str, extlangs: list[str]) -> str:
    if not extlangs:
        return _checked("language", language)
    entry = registry()["extlang"].get(extlangs[0])
    if len(extlangs) > 1 or entry is None or language not in entry.prefixes:
        raise LanguageError("locale_invalid_subtag", "The extended language subtag does not go with the language.")
    return _checked("language", entry.preferred)


def _checked(kind: str, subtag: str) -> str:
    if not subtag or (kind, subtag) == ("region", "xk"):
        return subtag
    if kind in _PRIVATE and _PRIVATE[kind].fullmatch(subtag):
        raise _not_translatable()
    if (entry := registry()[kind].get(subtag)) is None:
        raise LanguageError("locale_invalid_subtag", f"The {kind} subtag is not in the IANA registry.")
    if entry.deprecated and not entry.preferred:
        raise _no_replacement()
    return entry.preferred or subtag


def _join(*subtags: str) -> str:
    return "-".join(filter(None, subtags))


def _not_translatable() -> LanguageError:
    return LanguageError("locale_not_translatable", "A private-use or undetermined tag names no language.")


def _no_replacement() -> LanguageError:
    return LanguageError("locale_deprecated_no_replacement", "The tag is deprecated, and has no replacement.")
