"""status, check, release and xliff."""

import io
import zipfile

from tests.cli.conftest import GERMAN, SOURCE
from tests.support.gate import Gate


def test_status_does_not_count_a_blocked_text_and_can_fail_a_build(pushed):
    pushed.api.approve(pushed.project.key_ids()["save"], "de", "Sichern")
    pushed.translate("hello", "fr", "Salut")
    pushed.translate("bye", "fr", "Salut")
    failed = pushed.run("status", "--fail-under", "75", code=1)
    assert failed.stdout.splitlines() == [
        "Locale  Translated  Approved  Untranslated  Outdated  Attention  Blocked  Words left",
        "de           75.0%     25.0%             1         0          0        0           1",
        "fr           25.0%      0.0%             2         0          0        1           2",
    ]
    assert failed.stderr == "Under 75% translated: fr.\n"
    pushed.edit_config("locales =", 'state = "approved"\nlocales =')
    assert pushed.json("status", "--fail-under", "25.1", "-l", "de", code=1)["under"] == ["de"]


def places(result):
    return [(found["path"], found["line"], found["locale"], found["check"]) for found in result["findings"]]


def test_check_gives_the_file_and_line_of_each_failure(pushed):
    pushed.translate("bye", "de", "Tschüss!")
    assert places(pushed.json("check", "--warnings")) == [("locales/de.json", 2, "de", "Q07")]
    pushed.translate("hello", "de", "Hallo")
    pushed.translate("hello", "fr", "Salut")
    assert places(pushed.json("check", code=1)) == [
        ("locales/de.json", 3, "de", "Q02"),
        ("locales/en.json", 2, "fr", "Q02"),
    ]


def test_check_can_judge_local_texts_without_storing_them(pushed):
    pushed.write({"locales/de.json": GERMAN | {"hello": "Hallo {{nom}}"}})
    assert pushed.run("check", "--local", code=1).stdout.startswith("locales/de.json:3: error: hello (de): ")
    assert pushed.stored("de")["hello"] == ("draft", "Hallo {{name}}")


def test_a_key_cannot_write_to_the_terminal(pushed):
    pushed.write({"locales/en.json": SOURCE | {"\x1b]0;title\x07\x9b2J\n\u202e": "New"}})
    code, shown = pushed.on_terminal("push", "--dry-run")
    assert (code, "\x1b[32m  + \\x1b]0;title\\x07\\x9b2J\\n\\u202e\x1b[0m" in shown) == (0, True), shown


def test_a_release_is_created_listed_downloaded_and_withdrawn(pushed):
    pushed.api.approve(pushed.project.key_ids()["save"], "de", "Sichern")
    release = pushed.json("release", "create")["id"]
    pushed.run("release", "download", "latest")
    bundle = zipfile.ZipFile(io.BytesIO((pushed.root / f"{release}.zip").read_bytes()))
    assert bundle.namelist() == ["locales/de.json"]
    assert "needs --yes" in pushed.run("release", "withdraw", release, code=2).stderr
    pushed.run("release", "withdraw", release, "--yes")
    [row] = pushed.run("release", "list").stdout.splitlines()[1:]
    assert (row.split()[0], row.split()[-2:]) == (release, ["withdrawn", "de"])

    Gate(pushed.project, "quality")
    assert "The release gate holds back de (quality, missing)." in pushed.run("release", "create", code=2).stderr


def test_xliff_goes_out_and_comes_back_and_a_translators_work_is_not_replaced(pushed):
    written = [file["path"] for file in pushed.json("xliff", "export")["files"]]
    assert written == ["xliff/de/locales/en.json.xlf", "xliff/fr/locales/en.json.xlf"]
    pushed.write({written[0]: pushed.read(written[0]).replace("Tschüss", "Ade").replace("Hallo", "Moin")})
    assert [at["code"] for at in pushed.json("xliff", "export", "-l", "de", code=2)["failures"]] == ["file_exists"]
    pushed.translate("hello", "de", "Servus {{name}}")
    assert "it was edited on the server since the export" in pushed.run("xliff", "import", "xliff").stderr
    assert pushed.stored("de") == {"bye": ("draft", "Ade"), "hello": ("draft", "Servus {{name}}")}
