import pytest
from hypothesis import given
from hypothesis import strategies as st

from l10n_language.errors import LanguageError
from l10n_language.locales import parse_locale
from l10n_language.plurals import plural_categories


@pytest.mark.parametrize(
    ("tag", "forms"),
    [
        ("de", ("de", "de", "de-latn")),
        ("IW-il", ("he-IL", "he-IL", "he-hebr-il")),
        ("en-Latn-US-u-ca-gregory", ("en-Latn-US-u-ca-gregory", "en-US", "en-latn-us")),
        ("zh-TW", ("zh-TW", "zh-TW", "zh-hant-tw")),
        ("zh-hant-tw", ("zh-Hant-TW", "zh-Hant-TW", "zh-hant-tw")),
        ("zh-yue-HK", ("yue-HK", "yue-HK", "yue-hant-hk")),
        ("i-klingon", ("tlh", "tlh", "tlh")),
        ("de-DD-1996", ("de-DE-1996", "de-DE-1996", "de-latn-de-1996")),
        ("sq-XK", ("sq-XK", "sq-XK", "sq-latn-xk")),
    ],
)
def test_a_tag_has_a_canonical_form_a_content_form_and_an_identity_key(tag, forms):
    locale = parse_locale(tag)
    assert (locale.canonical, locale.content_form, locale.identity_key) == forms


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("locale_ill_formed", ["", "pt_BR", "d", "de-", "de\n", "dé", "\u212aa", "de-u"]),
        ("locale_invalid_subtag", ["zz", "english", "de-Abcd", "de-1996-1996", "de-yue"]),
        ("locale_deprecated_no_replacement", ["sr-Latn-YU", "zh-min"]),
        ("locale_not_translatable", ["und", "mul", "zxx", "mis", "x-pirate", "qaa", "en-x-test", "en-XA", "i-default"]),
        ("locale_script_required", ["zh", "SR"]),
        ("locale_too_long", ["en-US-u-ca-gregory-co-phonebk-nu-latn-hc-h23", "a" * 300]),
    ],
)
def test_a_bad_tag_is_refused_with_its_code(code, tags):
    for tag in tags:
        with pytest.raises(LanguageError) as refused:
            parse_locale(tag)
        assert (tag, refused.value.code) == (tag, code)


@given(
    st.lists(
        st.sampled_from(["de", "zh", "iw", "Hant", "latn", "TW", "419", "1996", "u", "ca", "x", "yue"]), max_size=5
    )
)
def test_the_forms_of_an_accepted_tag_are_the_same_locale(subtags):
    try:
        locale = parse_locale("-".join(subtags))
    except LanguageError:
        return
    assert parse_locale(locale.canonical) == locale
    assert parse_locale(locale.content_form).identity_key == locale.identity_key
    assert parse_locale(locale.identity_key).identity_key == locale.identity_key


@pytest.mark.parametrize(
    ("tag", "categories"),
    [
        ("en-GB", ("one", "other")),
        ("ja", ("other",)),
        ("ar", ("zero", "one", "two", "few", "many", "other")),
        ("fr", ("one", "many", "other")),
        ("cnr", ("one", "few", "other")),
        ("tlh", ("other",)),
    ],
)
def test_plural_categories_come_from_cldr(tag, categories):
    assert plural_categories(parse_locale(tag)) == categories
