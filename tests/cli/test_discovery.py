import pytest

from l10n_cli.discovery import discover
from l10n_cli.repository import Repository
from l10n_language.locales import parse_locale
from tests.support.cli import Repo

TEXT = '<resources><string name="a">A</string></resources>'


def found_in(repo, source_locale="en"):
    return discover(Repository(repo.root), parse_locale(source_locale), exact=source_locale != "en")


def lay_out(tmp_path, paths):
    return Repo(tmp_path, files={path: TEXT if path.endswith(".xml") else "" for path in paths.split()})


@pytest.mark.parametrize(
    ("paths", "rules", "locales"),
    [
        ("i18n/en.json", ["i18n/en.json i18n/{locale}.json"], ""),
        ("x/en.json x/en-GB.json x/pt_BR.json x/index.json", ["x/en.json x/{locale}.json"], "en-GB pt-BR"),
        ("x/en_US/t.json x/en_GB/t.json x/de_DE/t.json", ["x/en_US/t.json x/{locale}/t.json"], "de-DE en-GB"),
        ("locales/en/a.json locales/en/b.json locales/de/a.json", ["locales/en/*.json locales/{locale}/*.json"], "de"),
        ("t/messages.en.yml t/messages.zh_CN.yml", ["t/messages.en.yml t/messages.{locale}.yml"], "zh-CN"),
        ("App.properties App_en.properties App_de.properties", ["App.properties App_{locale}.properties"], "de"),
        ("App_en.properties App_de.properties", ["App_en.properties App_{locale}.properties"], "de"),
        (
            "r/values/strings.xml r/values-iw/strings.xml r/values-night/strings.xml r/values-b+sr+Latn/strings.xml",
            ["r/values/strings.xml r/values-{locale}/strings.xml"],
            "he sr-Latn",
        ),
        ("Base.lproj/A.strings de.lproj/A.strings", ["Base.lproj/A.strings {locale}.lproj/A.strings"], "de"),
        ("l/a.pot l/sr@latin/LC_MESSAGES/a.po", ["l/a.pot l/{locale}/LC_MESSAGES/a.po"], "sr-Latn"),
        ("l/a.pot l/a-de_DE.po", ["l/a.pot l/a-{locale}.po"], "de-DE"),
        ("l/en/LC_MESSAGES/a.po l/de/LC_MESSAGES/a.po", ["l/en/LC_MESSAGES/a.po l/{locale}/LC_MESSAGES/a.po"], "de"),
        ("app/[id]/lang/en.json app/[id]/lang/de.json", ["app/[id]/lang/en.json app/[id]/lang/{locale}.json"], "de"),
        (
            "s/a/M.properties s/a/M_de.properties s/b/c/M.properties s/b/c/M_fr.properties s/M.properties "
            "s/M_de.properties s/test/M.properties",
            ["s/**/M.properties s/**/M_{locale}.properties"],
            "de fr",
        ),
        (
            "a/res/values/strings.xml b/res/values/strings.xml c/d/res/values/strings.xml",
            ["**/res/values/strings.xml **/res/values-{locale}/strings.xml"],
            "",
        ),
        (  # One rule would lose a file, as Chinese has two names.
            "l/en/a.json l/en/b.json l/zh/a.json l/zh-Hans/b.json",
            ["l/en/a.json l/{locale}/a.json", "l/en/b.json l/{locale}/b.json"],
            "zh-Hans",
        ),
        ("package.json gradle.properties app.properties app_dev.properties data/en.json docs/en/nav.yml", [], ""),
    ],
)
def test_a_layout_is_recognised(tmp_path, paths, rules, locales):
    found = found_in(lay_out(tmp_path, paths))
    assert [f"{rule.source} {rule.translations}" for rule in found.rules] == rules
    assert [locale.content_form for locale in found.locales] == locales.split()


@pytest.mark.parametrize("in_git", [True, False])
def test_dependencies_build_output_tests_links_and_ignored_files_are_passed_over(tmp_path, in_git):
    folders = ["src", "node_modules/x", "web/dist", "build/src", "src/test", ".next", "ignored"]
    repo = lay_out(tmp_path, " ".join(f"{folder}/locales/en.json" for folder in folders))
    repo.write({".gitignore": "ignored/\n"})
    (repo.root / "lang").mkdir()
    (repo.root / "lang/en.json").symlink_to("../src/locales/en.json")
    if not in_git:
        (repo.root / ".git").rename(tmp_path / "elsewhere")
    expected = ["src/locales/en.json"] if in_git else ["ignored/locales/en.json", "src/locales/en.json"]
    assert [rule.source for rule in found_in(repo).rules] == expected


def test_odd_spellings_are_recorded_and_names_that_are_no_locale_are_reported(tmp_path):
    found = found_in(lay_out(tmp_path, "l/en_US.json l/pt_BR.json l/zh.json l/es-MX.json l/cn.json l/app.json"))
    [rule] = found.rules
    assert (found.source_locale.content_form, rule.spelling) == ("en-US", "underscore")
    assert {locale.content_form: name for locale, name in rule.names.items()} == {"zh-Hans": "zh", "es-MX": "es-MX"}
    assert found.unrecognised == ["l/app.json", "l/cn.json"]


def test_a_key_that_is_only_called_default_message_does_not_make_a_file_formatjs(tmp_path):
    repo = Repo(tmp_path, files={"lang/en.json": {"error": {"defaultMessage": "Oops"}, "menu": {"quit": "Quit"}}})
    assert [rule.format.name for rule in found_in(repo).rules] == ["json"]


def test_an_app_may_be_written_in_another_language(tmp_path):
    found = found_in(lay_out(tmp_path, "l/en.json l/de.json"), "de")
    assert ([rule.source for rule in found.rules], found.locales) == (["l/de.json"], [parse_locale("en")])
