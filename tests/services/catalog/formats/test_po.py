import gettext

import pytest
from babel import localedata

from l10n_catalog.formats import Attention, merge
from l10n_catalog.formats.kinds.po_plurals import usual_plural_forms
from l10n_language.locales import parse_locale
from l10n_language.platforms import read_locale
from l10n_language.plurals import plural_rule
from tests.services.catalog.formats.samples import export, merged, read, source, values
from tests.support.oracles import Job, ask

RUSSIAN = {"one": "яйцо", "few": "яйца", "many": "яиц", "other": "яйца"}


def po(*entries, charset="UTF-8", rule="nplurals=2; plural=(n != 1);"):
    header = f'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={charset}\\n"\n"Plural-Forms: {rule}\\n"'
    return "\n\n".join([header, *entries]) + "\n"


def gettext_reads(text, locale, *questions):
    return ask("po", [Job(text.encode(), parse_locale(locale), [([key], count) for key, count in questions])])[0]


def test_the_msgid_is_the_source_text_and_notes_are_its_context():
    assert values("po") == {
        "Hello %s": "Hello %s",
        "verb.Park": "Park",
        "Two\nlines": "Two\nlines",
        "an egg": {"one": "an egg", "other": "%d eggs"},
    }
    assert [unit.context for unit in source("po").units] == ["A greeting", "verb", "", ""]


def test_a_source_with_its_own_msgstr_gives_that_text():
    text = po('msgid "menu.open"\nmsgstr "Open"')
    assert values("po", text) == {"menu.open": "Open"}
    assert ['msgstr "Open"' in export("po", text, {}, omit=omit) for omit in (False, True)] == [True, False]


def test_an_export_has_the_locales_header_and_forms():
    exported = export("po", None, {"an egg": RUSSIAN, "Hello %s": "Привет %s"}, "ru", fuzzy={"Hello %s"})
    assert exported.startswith(
        'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: nplurals=3;'
    )
    assert '"Language: ru\\n"' in exported
    assert '#, fuzzy, python-format\nmsgid "Hello %s"\nmsgstr "Привет %s"' in exported
    questions = ("an egg", 21), ("an egg", 2), ("an egg", 11), ("Hello %s", None)
    assert gettext_reads(exported, "ru", *questions) == ["яйцо", "яйца", "яиц", "Hello %s"]


def test_an_untranslated_plural_has_as_many_empty_forms_as_the_language():
    assert 'msgid_plural "%d eggs"\nmsgstr[0] ""\n\n' in export("po", None, {}, "ja")


def test_a_text_that_msgfmt_would_refuse_is_exported_as_fuzzy():
    assert gettext_reads(export("po", None, {"Hello %s": "Hallo %s\n"}), "de", ("Hello %s", None)) == ["Hello %s"]


def test_the_written_rule_agrees_with_cldr_in_every_language():
    languages = {name.split("_")[0] for name in localedata.locale_identifiers()}
    by_rule = {str(plural_rule(locale)): locale for name in sorted(languages) if (locale := read_locale(name))}
    assert len(by_rule) > 30
    for locale in by_rule.values():
        forms = usual_plural_forms(locale)
        index_of = gettext.c2py(forms.header.split("plural=")[1].rstrip(";"))
        numbers = [*range(1200), 21_000, 100_000, 1_000_000, 2_000_000]
        assert [forms.categories[str(index_of(n))] for n in numbers] == [plural_rule(locale)(n) for n in numbers]


def test_forms_are_matched_by_the_files_own_rule():
    entry = 'msgid "an egg"\nmsgid_plural "%d eggs"\nmsgstr[0] "Eier"\nmsgstr[1] "Ei"'
    theirs = po(entry, rule="nplurals=2; plural=(n == 1);")
    assert read("po", None, theirs).values == {"an egg": {"one": "Ei", "other": "Eier"}}
    assert merged("po", None, theirs, {"an egg": {"one": "ein Ei", "other": "Eier"}}) == theirs.replace(
        '"Ei"', '"ein Ei"'
    )


@pytest.mark.parametrize(("fuzzy", "flags"), [({"Hello %s"}, "#, fuzzy, python-format"), (set(), "#, python-format")])
def test_a_fuzzy_entry_needs_attention_and_stays_fuzzy_until_it_is_confirmed(fuzzy, flags):
    entry = '{}\nmsgid "Hello %s"\nmsgstr "Hallo %s"'
    file = read("po", None, po(entry.format("#, fuzzy, python-format")))
    assert file.attention == {"Hello %s": Attention(fuzzy=True)}
    assert merge(file, file.values, fuzzy).content.decode() == po(entry.format(flags))


def test_a_merge_revives_an_obsolete_entry_and_changes_an_encoding_that_is_too_small():
    theirs = po('msgid "x"\nmsgstr "ä"', '#~ msgctxt "verb"\n#~ msgid "Park"\n#~ msgstr "alt"', charset="ISO-8859-1")
    result = merged("po", None, theirs.encode("latin-1"), {"verb\x04Park": "parken 🚗"})
    assert "#~" not in result
    assert gettext_reads(result, "de", ("x", None), ("verb\x04Park", None)) == ["ä", "parken 🚗"]
