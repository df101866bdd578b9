import pytest

from l10n_language.locales import parse_locale
from l10n_language.messages import Syntax
from l10n_language.qa import Rules, Subject, failures

JAVA = "java-messageformat"
FILES = "{n, plural, one {# file} other {# files}}"
LIKES = "{n, plural, one {<b>{who}</b>} other {# people}}"
GENDER = "{g, select, female {She} other {They}}"


def blocked(syntax, source, target, pattern=""):
    rules = Rules(Syntax(syntax, pattern), parse_locale("en"), parse_locale("de"))
    return {result.check: result.detail for result in failures(Subject(source, target), rules, blocking_only=True)}


@pytest.mark.parametrize(
    ("syntax", "source", "target"),
    [
        ("i18next", "Gate {{gate}}", "Flugsteig {{ gate }}"),
        ("i18next", {"one": "A seat", "other": "Seats"}, {"one": "{{count}} Platz", "other": "{{count}} Plätze"}),
        ("i18next", "Delete $t(album_one)", "$t(album_other) löschen"),
        ("ruby", "%d %b", "%-d. %B"),
        ("ruby", "5% off", "5 % Rabatt"),
        ("ruby", "%{count} seats", {"one": "Ein Platz", "other": "%{count} Plätze"}),
        ("ruby", "%<price>.2f each", "je %<price>.1f"),
        ("icu", "The diary of {0}", "L'agenda de {0}"),
        ("icu", {"one": "One seat", "other": "{n} seats"}, {"one": "Ein Platz", "other": "{n} Plätze"}),
        ("icu", FILES, "{n, plural, =0 {Keine} one {Eine Datei} other {{n, number} Dateien}}"),
        ("icu", FILES, "{n} Dateien"),
        ("icu", LIKES, "{n, plural, =1 {<b>{who}</b>} one {# человек} other {# человека}}"),
        ("icu", LIKES, "{n, plural, =1 {<b>{who}</b>} one {<b>{who}</b>} other {# Leute}}"),
        ("icu", "{n} files", "{n, plural, one {Eine Datei} other {# Dateien}}"),
        ("icu", "{n, plural, one {File} other {Files}}", "Dateien"),
        ("icu", GENDER, "{g, select, other {Sie}}"),
        ("icu", "Use { for blocks", "Nutze { für Blöcke"),
        ("icu", '<a href="{url}">Help</a>', '<a href="{url}">Hilfe</a>'),
        ("printf", "%s of %d", "%2$d: %1$s"),
        ("printf", "5% off", "5%iger Rabatt"),
        ("printf", "Half price", "50% Rabatt"),
        ("printf", "%b %d, %Y", "%d. %B %Y"),
        ("printf", "%(a)s and %(b)d%%", "%(b)d %% und %(a)s"),
        ("printf", "%@ has %#@files@", "%1$@ hat %2$#@files@"),
        ("printf", {"one": "%d file", "other": "%d files"}, {"one": "Eine Datei", "other": "%d Dateien"}),
        (JAVA, "The diary of {0}", "L''agenda de {0}"),
        (JAVA, "The diary", "L'agenda"),
        (JAVA, "Use '{' in {0}", "Nutze '{' in {0}"),
        (JAVA, "{0} files", "{0,choice,0#Keine|1#Eine Datei|1<{0} Dateien}"),
        ("vue", "a car | cars", "ein Auto | {n} Autos"),
        ("vue", "Mail {name}{'@'}x.org", "An { name }{'@'}x.org"),
        ("chrome", "$USER$ owes $$5", "$user$ schuldet 5 $$"),
        ("none", "Hello {name}", "Hallo %s {"),
    ],
)
def test_a_translation_that_the_runtime_prints_correctly_passes(syntax, source, target):
    assert blocked(syntax, source, target) == {}


@pytest.mark.parametrize(
    ("syntax", "source", "target", "checks"),
    [
        ("i18next", "Gate {{gate}}", "Flugsteig", "Q02"),
        ("icu", LIKES, "{n, plural, one {# Person} other {# Leute}}", "Q02 Q05"),
        ("i18next", "Gate {{gate}}", "Flugsteig {{Tor}}", "Q02 Q03"),
        ("i18next", "Gate {{gate}}", "Flugsteig {{gate}", "Q01 Q02"),
        ("i18next", "Gate {{gate}}", "Flugsteig {{- gate}}", "Q03"),
        ("i18next", "On {{day, datetime}}", "Am {{day}}", "Q03"),
        ("i18next", "Delete $t(album)", "$t(Alben) löschen", "Q02 Q03"),
        ("ruby", {"one": "A seat", "other": "%{count} seats"}, {"other": "{count} Plätze"}, "Q01"),
        ("ruby", '<a href="%{url}">%{url}</a>', '<a href="%url}">%{url}</a>', "Q01"),
        ("printf", {"one": "A seat", "other": "%d seats"}, {"other": "d Plätze"}, "Q01"),
        ("printf", "%1$s of %2$s", "%2s: %1s", "Q01"),
        ("i18next", {"one": "{{who}}: a seat", "other": "{{who}}: {{count}}"}, {"other": "{{count}}"}, "Q02"),
        ("ruby", "Hi %{name}", "Hallo % {name}", "Q01 Q02"),
        ("ruby", "Hi %{name}", "Hallo %{имя}", "Q01 Q02"),
        ("ruby", "Hi %{name}", "Hallo %%{name}", "Q01 Q02"),
        ("ruby", "Hi %{name}", "Hallo %<name>d", "Q03"),
        ("ruby", "Seats", "%{count} Plätze", "Q03"),
        ("icu", "Hi {name}", "Hallo {name", "Q01 Q02"),
        ("icu", "Hi {name}", "Hallo {name}}", "Q01"),
        ("icu", "Of {name}", "D'{name}", "Q01 Q02"),
        ("icu", "Hi {name}", "Hallo {name, number}", "Q03"),
        ("icu", "On {day, date}", "Am {day}", "Q03"),
        ("icu", "{part, number, percent} done", "{part, number} fertig", "Q03"),
        ("icu", FILES, "Dateien", "Q02"),
        ("icu", FILES, "{n, Mehrzahl, other {# Dateien}}", "Q01"),
        ("icu", FILES, "{n, plural, one {# Datei}}", "Q04"),
        ("icu", FILES, "{n, plural, eins {# Datei} other {# Dateien}}", "Q04"),
        ("icu", FILES, "{n, plural, offset:1 other {# Dateien}}", "Q04"),
        ("icu", FILES + GENDER, "{n, plural, other {{g, select, other {# Dateien}}}}", "Q01"),
        ("icu", "{who}: " + FILES, "{n, plural, one {# Datei} other {{who}: # Dateien}}", "Q02"),
        ("icu", GENDER, "{g, select, weiblich {Sie} other {Sie}}", "Q04"),
        ("icu", GENDER, "Sie", "Q02"),
        ("printf", "%s of %d", "%d: %s", "Q03"),
        ("printf", "%s of %s", "%s", "Q02"),
        ("printf", "%d%% done", "%d % fertig", "Q01"),
        ("printf", "%1$s of %2$s", "%s von %2$s", "Q01"),
        ("printf", "%1$s left", "%1$ s übrig", "Q01 Q02"),
        ("printf", "%d left", "%.1d übrig", "Q01"),
        ("printf", "%d left", "%*d übrig", "Q03"),
        ("printf", "%(name)s left", "%(name) ging", "Q01 Q02"),
        ("printf", "%@ left", "%s ging", "Q03"),
        ("printf", "Done", "%s fertig", "Q03"),
        ("printf", {"one": "%d file in %s", "other": "%d files in %s"}, {"one": "Eine in %s"}, "Q02 Q03"),
        (JAVA, "The diary of {0}", "L'agenda de {0}", "Q01"),
        (JAVA, "File {0}", "Datei '{0}'", "Q01"),
        (JAVA, "File {0}", "Datei { 0 }", "Q01 Q02"),
        (JAVA, "At most {max}", "Höchstens {Max}", "Q02 Q03"),
        (JAVA, "File {0}", "Datei {0,date}", "Q03"),
        (JAVA, "{0} files", "{0,choice,1#Eine|0#Keine|1<{0}}", "Q01"),
        (JAVA, "{0} files", "{0,choice,1#Eine 1<{0}}", "Q01"),
        (JAVA, "{0} files", "{0,choice,0#Rien|0<l''un des {0}}", "Q01"),
        (JAVA, "On {0,date,short}", "Am {0,date,kurz}", "Q01"),
        (JAVA, "{0,number,#.##} kg", "{0,number,#.#.#} kg", "Q01"),
        ("icu", "{n, number, ::currency/EUR}", "{n, number, ::currency/USD}", "Q03"),
        ("printf", {"one": "%1$@ and one", "other": "%1$@ and %d"}, {"other": "Und %d"}, "Q03"),
        ("icu", {"one": "A seat", "other": "{who}: {n} seats"}, {"other": "{n} Plätze"}, "Q02"),
        ("vue", "Hi {name}", "Hallo \\{name}", "Q01 Q02"),
        ("vue", "Daily | Every {0} days", "Alle Tage", "Q02"),
        ("i18next", "Hi {{name}}", "Hallo {{name}}}", "Q01"),
        ("printf", "%(name)s left", "%(name)s%n ging", "Q01"),
        ("icu", "Hi {name}", "{name, plural, other {Hallo}}", "Q02"),
        ("icu", GENDER, "{g, select, female {} other {Sie}}", "Q16"),
        ("icu", GENDER, "'<'scr{g, select, female {ipt} other {x}}>", "Q05"),
        ("vue", "Hi", "{'\\u003c'}script>go()", "Q05"),
        ("vue", "Write to us", "An hilfe@x.org", "Q01"),
        ("vue", "Yes or no", "Ja | Nein", "Q04"),
        ("vue", "{who}: a car | {who}: {n} cars", "ein Auto | {who}: {n} Autos", "Q02"),
        ("chrome", "Hi $USER$", "Hallo $NUTZER$", "Q02 Q03"),
        ("chrome", "Hi $USER$", "Hallo $USER", "Q01 Q02"),
    ],
)
def test_a_translation_that_crashes_or_misprints_is_blocked(syntax, source, target, checks):
    assert " ".join(blocked(syntax, source, target)) == checks


@pytest.mark.parametrize(
    ("pattern", "source", "good", "bad"),
    [
        ("%name%", "Hi %user%", "Hallo %user%", "Hallo %Nutzer%"),
        ("%0", "%0 of %1", "%1: %0", "%2: %0"),
        ("{{ .Name }}", "By {{ .Author }}", "Von {{.Author}}", "Von {{ .Autor }}"),
        (":name or [[0]]", "Hi :user [[1]]", "[[1]] :user", "[[1]] :nutzer"),
    ],
)
def test_a_files_own_pattern_is_checked_like_any_placeholder(pattern, source, good, bad):
    assert blocked("none", source, good, pattern) == {}
    assert list(blocked("none", source, bad, pattern)) == ["Q02", "Q03"]


def test_details_say_what_to_change():
    assert "Double the apostrophe" in blocked(JAVA, "The diary of {0}", "L'agenda de {0}")["Q01"]
    assert "number them" in blocked("printf", "%s of %d", "%d: %s")["Q03"]
    assert blocked("ruby", {"one": "%{who}", "other": "%{who}"}, {"one": "Er", "other": "%{who}"}) == {
        "Q02": "In the form one: Add %{who}."
    }
