import pytest

from l10n_language.locales import parse_locale
from l10n_language.platforms import path_pattern, read_locale
from l10n_language.representable import why_unrepresentable

ENGLISH = parse_locale("en")


@pytest.mark.parametrize(
    ("source", "kind", "dialect", "tag", "expected"),
    [
        ("config/locales/en.yml", "yaml", "", "pt-BR", "config/locales/pt-BR.yml"),
        ("config/locales/devise.en.yml", "yaml", "", "de", "config/locales/devise.de.yml"),
        ("translations/messages.en.yml", "yaml", "", "pt-BR", "translations/messages.pt_BR.yml"),
        ("locales/en/common.json", "json", "", "de", "locales/de/common.json"),
        ("locales/en_US/translation.json", "json", "", "de-DE", "locales/de_DE/translation.json"),
        ("i18n/en-US.json", "json", "", "de", "i18n/de.json"),
        ("strings.json", "json", "", "de", "de/strings.json"),
        ("res/values/strings.xml", "android", "", "zh-TW", "res/values-zh-rTW/strings.xml"),
        ("res/values/strings.xml", "android", "", "sr-Latn", "res/values-b+sr+Latn/strings.xml"),
        ("values/strings.xml", "android", "", "es-419", "values-b+es+419/strings.xml"),
        ("res/values-en-v21/strings.xml", "android", "", "he", "res/values-iw-v21/strings.xml"),
        ("messages.properties", "properties", "", "pt-BR", "messages_pt_BR.properties"),
        ("l10n/App_en.properties", "properties", "", "de", "l10n/App_de.properties"),
        ("App/Base.lproj/Main.strings", "ios-strings", "", "zh-Hans", "App/zh-Hans.lproj/Main.strings"),
        ("locale/en/LC_MESSAGES/django.po", "po", "", "sr-Latn", "locale/sr@latin/LC_MESSAGES/django.po"),
        ("locale/messages.pot", "po", "", "pt-BR", "locale/pt_BR/LC_MESSAGES/messages.po"),
        ("po/app.pot", "po", "", "de", "po/de.po"),
        ("lib/l10n/app_en.arb", "json", "arb", "zh-Hant", "lib/l10n/app_zh_Hant.arb"),
        ("_locales/en/messages.json", "json", "chrome", "pt-BR", "_locales/pt_BR/messages.json"),
    ],
)
def test_a_translation_goes_where_its_app_looks_and_is_found_there(source, kind, dialect, tag, expected):
    pattern, locale = path_pattern(source, kind, ENGLISH, dialect), parse_locale(tag)
    assert pattern.path_for(locale) == expected
    assert pattern.locale_of(expected).identity_key == locale.identity_key


@pytest.mark.parametrize("path", ["values-night/strings.xml", "values-car/strings.xml", "values-de/other.xml"])
def test_other_android_folders_are_not_locales(path):
    assert path_pattern("values/strings.xml", "android", ENGLISH).locale_of(path) is None


@pytest.mark.parametrize(
    ("spelt", "tag"),
    [("de_DE", "de-DE"), ("zh", "zh-Hans"), ("zh-rTW", "zh-TW"), ("sr_RS@latin", "sr-Latn-RS"), ("iw", "he")],
)
def test_platform_spellings_are_read(spelt, tag):
    assert read_locale(spelt).canonical == tag


@pytest.mark.parametrize(
    ("kind", "text", "refused"),
    [
        ("json", "a\x01", False),
        ("json", "a\0", True),
        ("yaml", "\ud800", True),
        ("ios-stringsdict", "a\x01", True),
        ("po", "a\n", True),
        ("po", "a\nb", False),
    ],
)
def test_a_text_that_the_file_cannot_hold_is_named(kind, text, refused):
    assert (why_unrepresentable(kind, text, "source") is not None) == refused
