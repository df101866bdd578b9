import pytest

from l10n_language.locales import parse_locale
from l10n_language.messages import Syntax
from l10n_language.qa import BLOCKING, Rules, Subject, Term, annotate, failures

SEATS = {"one": "One seat", "other": "{n} seats"}
FILES = "{n, plural, one {# file} other {# files}}"
TERMS = [
    Term("dnt", "Zorp", ""),
    Term("dnt", "C++", ""),
    Term("dnt", "Zorp Cloud", ""),
    Term("forbidden", "", "art"),
    Term("forbidden", "", "log in"),
    Term("forbidden", "", "馬鹿"),
    Term("forbidden", "", "कम"),
    Term("term", "account", "Konto"),
    Term("term", "account", "Zugang"),
    Term("term", "savings account", "Sparbuch"),
    Term("term", "folder", "папка"),
]


def rules_for(locale="de", syntax="icu", **options):
    return Rules(Syntax(syntax), parse_locale("en"), parse_locale(locale), **options)


def failed(source, target, locale="de", syntax="icu", **options):
    return {r.check: r.detail for r in failures(Subject(source, target), rules_for(locale, syntax, **options))}


def test_annotations_give_every_check_in_order():
    results = annotate(Subject("Hi {name}", "Hallo"), rules_for())
    assert [(result.check, result.name, result.status) for result in results] == [
        ("Q01", "syntax", "pass"),
        ("Q02", "placeholder_missing", "fail"),
        ("Q03", "placeholder_unknown", "pass"),
        ("Q04", "variants", "pass"),
        ("Q05", "markup", "pass"),
        ("Q06", "whitespace", "pass"),
        ("Q07", "punctuation", "pass"),
        ("Q08", "literals", "pass"),
        ("Q09", "glossary_term", "skipped"),
        ("Q10", "do_not_translate", "skipped"),
        ("Q11", "forbidden_term", "skipped"),
        ("Q12", "same_as_source", "pass"),
        ("Q14", "wrong_script", "pass"),
        ("Q16", "empty", "pass"),
        ("Q17", "length", "skipped"),
        ("Q18", "invisible_characters", "pass"),
        ("Q19", "register", "skipped"),
        ("Q20", "plural_coverage", "skipped"),
    ]
    assert sorted(BLOCKING) == ["Q01", "Q02", "Q03", "Q04", "Q05", "Q10", "Q11", "Q16", "Q17", "Q18"]


@pytest.mark.parametrize(
    ("locale", "source", "target", "checks"),
    [
        ("de", "Name: ", "Titel:", "Q06"),
        ("ja", "Name: ", "名前：", ""),
        ("de", "Open", " Öffnen", "Q06"),
        ("de", "Up\ndown", "Auf und ab", "Q06"),
        ("de", "{n, plural,\none {# file}\nother {# files}}", "{n, plural, one {# Datei} other {# Dateien}}", ""),
        ("ar", "Ready?", "جاهز؟", ""),
        ("ja", "Done.", "完了。", ""),
        ("el", "Ready?", "Έτοιμος;", ""),
        ("th", "Done.", "เสร็จแล้ว", ""),
        ("fr", "Ready?", "Prêt ?", ""),
        ("de", "Wait...", "Warten…", ""),
        ("de", "<b>Done.</b>", "<b>Fertig</b>.", ""),
        ("de", "Ready?", "Bereit.", "Q07"),
        ("de", "Done", "Fertig!", "Q07"),
        ("de", "Pay 1,234.50 now", "Jetzt 1.234,50 zahlen", ""),
        ("ar", "Top 25", "أفضل ٢٥", ""),
        ("hi", "Pay 100,000", "1,00,000 का भुगतान", ""),
        ("ja", "Choose one", "1つ選択", ""),
        ("de", "Wait 1.5 days", "15 Tage warten", "Q08"),
        ("de", "See https://a.example/x.", "Siehe https://a.example/y.", "Q08"),
        ("ja", "See https://a.example/x", "https://a.example/xを参照", ""),
        ("de", "Ask help@a.example", "Frag hilfe@a.example", "Q08"),
        ("de", "Save changes", "Save changes", "Q12"),
        ("en-GB", "Save changes", "Save changes", ""),
        ("ru", "GitHub URL: {url}", "GitHub URL: {url}", ""),
        ("ru", "Save changes", "Save changes", "Q12 Q14"),
        ("ru", "Hello", "Privet", "Q14"),
        ("sr-Latn", "Hello", "Здраво", "Q14"),
        ("ja", "Open Visual Studio Code", "Visual Studio Codeを開く", ""),
        ("de", "Open", "\u200c", "Q16"),
        ("de", "<b>Open</b>", "<b></b>", "Q16"),
        ("ru", ",", " ", ""),
        ("de", SEATS, {"one": "Ein Platz", "other": "{n} Plätze"}, ""),
        ("de", SEATS, {"other": "{n} Plätze"}, "Q20"),
        ("de", SEATS, {"one": "Ein Platz", "other": "Plätze"}, "Q20"),
        ("ja", SEATS, "{n}席", ""),
        ("fr", SEATS, {"one": "Une place", "other": "{n} places"}, "Q20"),
        ("fr", SEATS, {"zero": "Aucune", "one": "Une place", "other": "{n} places"}, ""),
        (
            "ar",
            SEATS,
            dict.fromkeys(("few", "many", "other"), "{n} م") | dict.fromkeys(("zero", "one", "two"), "م"),
            "",
        ),
        ("de", FILES, "{n, plural, =1 {Eine Datei} other {# Dateien}}", ""),
        ("de", FILES, "{n} Dateien", "Q20"),
        ("ja", FILES, "{n}個", ""),
        ("ru", FILES, "{n, plural, one {# файл} other {# файла}}", "Q20"),
        ("ru", FILES, "{n, plural, one {Файл} few {# файла} many {# файлов} other {# файла}}", "Q20"),
        ("de", "{s, select, on {On} other {Off}}", "{s, select, other {Aus}}", "Q20"),
    ],
)
def test_prose_is_judged_by_the_habits_of_its_language(locale, source, target, checks):
    assert " ".join(failed(source, target, locale)) == checks


def test_a_russian_singular_without_the_count_is_a_warning():
    target = {"one": "Одно место", "few": "{n} места", "many": "{n} мест", "other": "{n} места"}
    assert failed(SEATS, target, "ru") == {"Q20": "Add {n} to the form one: it stands for 1, 21, 31."}


def test_an_ordinal_needs_the_ordinal_categories():
    subject = Subject({"one": "{n}st", "other": "{n}th"}, {"other": "{n}te"}, ordinal=True)
    assert failures(subject, rules_for("de")) == []


@pytest.mark.parametrize(
    ("locale", "source", "target", "checks"),
    [
        ("ja", "Open Zorp", "Zorpを開く", ""),
        ("ko", "Open Zorp", "Zorp를 열기", ""),
        ("ar", "And Zorp", "وZorp", ""),
        ("de", "Zorp", "Zorp", ""),
        ("de", "Zorp's C++ code", "C++-Code von Zorp", ""),
        ("de", "Zorpal blade", "Schwert", ""),
        ("de", "Open Zorp", "ZORP öffnen", "Q10"),
        ("de", "Open Zorp", "Zorpen öffnen", "Q10"),
        ("de", "Open Zorp Cloud", "Zorp-Cloud öffnen", "Q10"),
        ("de", "Begin", "Start", ""),
        ("de", "Kind {art}", "Sorte {art}", ""),
        ("de", "Kind", "Die ART", "Q11"),
        ("de", "Kind", "Die A\xadrt", "Q11"),
        ("de", "Enter", "Zum Log\xa0<b>in</b>", "Q05 Q11"),
        ("ja", "Silly", "これは馬鹿です", "Q11"),
        ("hi", "Room", "कमरा कमी", ""),
        ("hi", "Less", "बहुत कम", "Q11"),
        ("de", "Your Account", "Ihr Benutzerkonto", ""),
        ("de", "Your account", "Ihr Zugang", ""),
        ("de", "Your savings account", "Ihr Sparbuch", ""),
        ("ru", "In the folder", "В папке", ""),
        ("de", "Your account", "Ihr Profil", "Q09"),
    ],
)
def test_terms_are_whole_words_except_in_unspaced_scripts(locale, source, target, checks):
    assert " ".join(failed(source, target, locale, terms=TERMS)) == checks


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("<b>Save</b> it", "Speichern"),
        ("Up and down", "<i>Auf</i><br>ab"),
        ("<0>Up</0> <1>down</1>", "<1>Ab</1> <0>auf</0>"),
        ("<none>", "<keine Angabe>"),
        ("<html>Up<p>down", "<html>Auf<p>ab</html>"),
        ("Up</b> and", "Auf</b> und"),
        ("a < b > c", "b > a"),
        ('<a href="{{url}}" title="Help">Help</a>', "<a title='Hilfe' href='{{url}}'>Hilfe</a>"),
        ('<a onclick="go()">Go</a>', '<a onclick="go()">Los</a>'),
        ("Needs JavaScript: on", "JavaScript: an. Data: 5, online = ja"),
    ],
)
def test_markup_that_renders_passes(source, target):
    assert "Q05" not in failed(source, target, syntax="i18next")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("<b>Save</b>", "<b>Speichern"),
        ("<b>Save</b>", "Speichern</b>"),
        ("<b>Save</b>", "<b>Speichern</ b>"),
        ("<b><i>Save</i></b>", "<b><i>Speichern</b></i>"),
        ("Up<br>down", "Auf<br ab"),
        ("<0>Terms</0>", "AGB"),
        ("<link>Terms</link>", "<Verweis>AGB</Verweis>"),
        ("Terms", "<1>AGB</1>"),
        ('<a href="/t">Terms</a>', "AGB"),
        ('<a href="/t">Terms</a>', "<a href=„/t“>AGB</a>"),
        ('<a href="/t">Terms</a>', '<a href="/t>AGB</a>'),
        ("Hi", "<SCRIPT>go()</SCRIPT>"),
        ("Hi", "<script src=x "),
        ("Hi", "Hallo <!--"),
        ('<a href="/a">A</a> or <a href="/b">B</a>', '<a href="/a">A</a> oder <a>B</a>'),
        ("Hi", "<img/src=x/onerror=go()>"),
        ("Hi", '<img alt="><" onerror="go()">'),
        ("Hi", 'Hallo" onfocus="go()'),
        ("Hi", '<a href=" JaVa&#x09;script&colon;go()">Hallo</a>'),
        ("Hi", '<a href="data:text/html,x">Hallo</a>'),
        ("[Hi](/x)", "[Hallo](javascript:go())"),
        ("/help", "javascript:go()"),
        ('<a onclick="go()">Go</a>', '<a onclick="steal()">Los</a>'),
        ("<script>go()</script>", "<script>steal()</script>"),
    ],
)
def test_broken_lost_or_active_markup_is_blocked(source, target):
    assert "Q05" in failed(source, target, syntax="i18next")


def test_every_icu_tag_is_a_component_in_every_variant():
    source = "{n, plural, one {<b>#</b> file} other {<b>#</b> files}}"
    assert failed(source, "{n, plural, one {# Datei} other {<b>#</b> Dateien}}") == {"Q05": "Add the source's <b>."}
    assert failed("Save", "<b>Sichern</b>") == {"Q05": "Remove <b>: the app does not know it."}


def test_length_is_that_of_each_form_or_variant():
    def detail(target, **limits):
        return annotate(Subject(FILES, target, **limits), rules_for())[14].detail

    plural = "{n, plural, one {# Tür} other {# Türen}}!"
    assert detail(plural, min_length=6, max_length=8) is None
    assert detail(plural, max_length=7) == "Shorten the text from 8 characters to at most 7."
    assert detail({"one": "🚪", "other": "🚪🚪"}, min_length=2) == (
        "In the form one: Lengthen the text from 1 characters to at least 2."
    )


def test_invisible_characters_are_listed_unless_in_the_source_or_allowed():
    target = "Tür\u200f\u202e\x7f\U000e0041\u200c\t"
    assert failed("Door\t", target)["Q18"] == "Remove the invisible U+007F, U+200F, U+202E, U+E0041."
    assert failed("Door\x7f\t", target, allowed_invisibles="\u200f\u202e")["Q18"] == (
        "Remove the invisible U+202E, U+E0041."
    )


@pytest.mark.parametrize(
    ("locale", "target", "status"),
    [
        ("de", "Dein Konto", "fail"),
        ("de", "Ihr Duett {du}", "pass"),
        ("fr", "Il t’attend", "fail"),
        ("fr", "Le ton du texte", "pass"),
        ("zh-Hans", "你的账户", "fail"),
        ("sv", "Ditt konto", "skipped"),
    ],
)
def test_informal_address_fails_where_the_style_is_formal(locale, target, status):
    assert annotate(Subject("Your account", target), rules_for(locale, formal=True))[16].status == status
