from tests.cli.conftest import GERMAN, SOURCE
from tests.support.api import ok
from tests.support.cli import Repo, settings_of


def versions(repo):
    return {file["path"]: file["version"] for file in ok(repo.api.get(f"{repo.project.url}/files"))["files"]}


def test_a_dry_run_names_what_would_change_and_changes_nothing(pushed):
    pushed.write({"locales/en.json": {"hello": "Hello {{name}}", "bye": "Bye", "save": "Save", "new": "New"}})
    assert pushed.run("push", "--dry-run").stdout.splitlines() == [
        "locales/en.json: 1 added, 1 changed, 1 obsoleted; 1 translation outdated",
        "  + new",
        "  ~ bye",
        "  - open",
        "This was a dry run: nothing was changed.",
    ]
    assert versions(pushed) == {"locales/en.json": 1}
    pushed.run("push")
    assert pushed.stored("de")["bye"] == ("outdated", "Tschüss")
    assert [source["result"] for source in pushed.json("push")["sources"]] == ["unchanged"]
    assert versions(pushed) == {"locales/en.json": 2}


def test_a_translation_saved_over_its_source_is_not_pushed_without_a_yes(pushed):
    pushed.write({"locales/en.json": GERMAN})
    assert "changes or removes 4 of its 4 strings" in pushed.run("push", code=2, typed="y\n").stderr
    assert pushed.on_terminal("push", typed="\n")[0] == 2
    assert versions(pushed) == {"locales/en.json": 1}
    pushed.run("push", "--yes")
    assert versions(pushed) == {"locales/en.json": 2}


def test_translations_go_the_first_time_and_then_only_when_asked(pushed):
    pushed.translate("bye", "de", "Ade")
    pushed.write(
        {"locales/de.json": GERMAN | {"bye": "Servus", "save": "Sichern"}, "locales/fr.json": {"bye": "Salut"}}
    )
    pushed.write({"locales/it.json": {"bye": "Ciao"}})
    assert "There are files in it." in pushed.run("push").stderr
    assert (pushed.stored("fr"), "save" in pushed.stored("de")) == ({"bye": ("draft", "Salut")}, False)
    targets = ok(pushed.api.get(f"{pushed.project.url}/locales"))["locales"]
    assert [target["tag"] for target in targets] == ["de", "fr"]

    assert "de.json:2: bye: it was edited on the server" in pushed.run("push", "--translations").stderr
    assert (pushed.stored("de")["bye"], pushed.stored("de")["save"]) == (("draft", "Ade"), ("draft", "Sichern"))
    pushed.run("push", "--translations", "--overwrite", "--state", "approved", "--locale", "de")
    assert (pushed.stored("de")["bye"], pushed.stored("fr")["bye"]) == (("approved", "Servus"), ("draft", "Salut"))


def test_a_ci_key_pushes_sources_and_is_told_that_it_may_not_translate(repo):
    repo.link("locales/en.json", "locales/{locale}.json", ["de"])
    ci = settings_of(repo.api.with_grant("ci", project_id=repo.project.id))
    assert "may not translate" in repo.run("push", **ci).stderr
    assert (versions(repo), repo.stored("de")) == ({"locales/en.json": 1}, {})


def test_a_broken_file_is_named_with_its_line_and_the_others_go_on(tmp_path, api):
    repo = Repo(tmp_path, api, {"en/a.json": '{\n"a": "A",\n"b" "B"}', "en/b.json": SOURCE, "de/b.json": GERMAN})
    repo.link("en/*.json", "{locale}/*.json", ["de"])
    assert "en/a.json:3: error: " in repo.run("push", code=2).stderr
    assert (versions(repo), sorted(repo.stored("de"))) == ({"en/b.json": 1}, ["bye", "hello"])


def test_a_moved_source_keeps_its_translations_and_a_dropped_one_goes_only_with_prune(pushed):
    pushed.project.add_file({"x": "X"}, path="dropped.json")
    pushed.translate("save", "de", "Sichern")
    pushed.git("mv", "locales/en.json", "en.json")
    pushed.edit_config("locales/en.json", "en.json")
    assert "--prune deletes them:\n  dropped.json\n" in pushed.run("push").stderr
    assert pushed.stored("de")["save"] == ("draft", "Sichern")
    pushed.run("push", "--prune", code=2)
    assert versions(pushed) == {"en.json": 1, "dropped.json": 1}
    assert pushed.json("push", "--prune", "--yes")["deleted"] == ["dropped.json"]
    assert versions(pushed) == {"en.json": 1}


def test_the_source_text_that_fills_an_apple_file_is_not_pushed_back_as_a_translation(tmp_path, api):
    repo = Repo(tmp_path, api, {"en.lproj/A.strings": '"a" = "Up";\n"b" = "Down";\n'})
    repo.link("en.lproj/A.strings", "{locale}.lproj/A.strings", ["de"], "strings")
    repo.run("push")
    repo.translate("a", "de", "Hoch")
    repo.run("pull")
    assert repo.read("de.lproj/A.strings") == '"a" = "Hoch";\n"b" = "Down";\n'
    repo.run("push", "--translations")
    assert repo.stored("de") == {"a": ("draft", "Hoch")}
