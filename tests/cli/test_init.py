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
    repo = Repo(tmp_path, api, {"package.json": "{}"})
    assert repo.json("init", "--yes", code=2)["error"]["code"] == "nothing_found"
    assert (ok(api.get("/v1/projects"))["projects"], repo.changes()) == ([], ["?? package.json"])
