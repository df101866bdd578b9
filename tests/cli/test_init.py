from tests.support.api import ok
from tests.support.cli import Repo, settings_of


def test_init_asks_on_a_terminal_and_writes_a_short_config(repo, api):
    assert "--yes" in repo.run("init", code=2).stderr
    assert repo.on_terminal("init", typed="Web shop\ny\n")[0] == 0
    [project] = ok(api.get("/v1/projects"))["projects"]
    assert (project["slug"], project["name"], project["source_locale"]) == ("web-shop", "Web shop", "en")
    assert repo.config == {
        "url": str(api.base_url),
        "tenant": api.tenant_id,
        "project": project["id"],
        "locales": ["de"],
        "state": "usable",
        "files": [{"source": "locales/en.json", "translations": "locales/{locale}.json", "format": "json"}],
    }
    assert repo.json("init", "--yes", code=2)["error"]["code"] == "config_exists"


def test_a_project_of_the_same_name_is_taken_over_only_when_asked(repo, api):
    first = repo.json("init", "--yes")["project"]
    assert repo.json("init", "--yes", "--force")["project"] != first
    assert [project["slug"] for project in ok(api.get("/v1/projects"))["projects"]] == ["app", "app-2"]
    ci = settings_of(api.with_grant("ci", project_id=first))
    assert "--project" in repo.run("init", "--yes", "--force", code=2, **ci).stderr
    assert repo.json("init", "--yes", "--force", "--project", "app", **ci)["project"] == first


def test_a_repeated_key_is_named_and_does_not_stop_the_first_push(tmp_path, api):
    repo = Repo(tmp_path, api, {"lang/en.json": '{\n"a": "First",\n"a": "Last"\n}'})
    assert "lang/en.json:3: a key is repeated" in repo.run("init", "--yes").stderr
    repo.run("push")
    assert [key["source"] for key in repo.project.all_keys()] == ["Last"]


def test_without_string_files_nothing_is_created(tmp_path, api):
    repo = Repo(tmp_path, api, {"package.json": "{}", "po/de.po": "", "App.xcstrings": "{}"})
    repo.commit()
    said = repo.run("init", "--yes", code=2).stderr
    assert [advice in said for advice in ("--source", "po/de.po has no template", "App.xcstrings is a")] == [True] * 3
    assert (ok(api.get("/v1/projects"))["projects"], repo.changes()) == ([], [])


def test_a_source_that_no_layout_would_find_can_be_named(tmp_path, api):
    repo = Repo(tmp_path, api, {"dist/en.json": {"a": "A"}, "dist/de.json": {"a": "Ä"}, "copy.json": {"b": "B"}})
    assert "../app.json must be a file below" in repo.run("init", "--yes", "--source", "../app.json", code=2).stderr
    found = repo.json("init", "--yes", "--source", "./dist/en.json", "--source", str(repo.root / "copy.json"))
    assert [file["translations"] for file in found["files"]] == ["{locale}/copy.json", "dist/{locale}.json"]
    assert found["locales"] == ["de"]


def test_modules_share_one_rule_which_takes_a_new_module_and_no_build_output(tmp_path, api):
    repo = Repo(tmp_path, api, {f"{module}/lang/en.json": {"a": "A"} for module in ("a", "b", "c/d")})
    repo.run("init", "--yes", "--locale", "de")
    assert [file["source"] for file in repo.config["files"]] == ["**/lang/en.json"]
    repo.write({"lang/en.json": {"new": "New"}, "a/build/lang/en.json": {"a": "A"}})
    assert [file["path"] for file in repo.json("push")["sources"]] == [
        f"{module}lang/en.json" for module in ("a/", "b/", "c/d/", "")
    ]
    repo.translate("new", "de", "Neu")
    repo.run("pull")
    assert repo.data("lang/de.json") == {"new": "Neu"}
