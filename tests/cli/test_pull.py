import stat

import pytest

from l10n_cli.errors import ClientError
from l10n_cli.repository import Repository
from tests.cli.conftest import GERMAN, SOURCE
from tests.support.api import ok


def test_an_existing_file_is_merged_and_a_new_one_omits_what_is_untranslated(pushed):
    (pushed.root / "locales/de.json").chmod(0o640)
    pushed.translate("bye", "de", "Ade")
    pushed.translate("save", "fr", "Garder")
    pushed.translate("hello", "fr", "Salut, sans le nom")
    assert "locales/de.json: 1 changed" in pushed.run("pull", "--dry-run").stdout
    assert pushed.changes() == []
    pushed.run("pull")
    assert pushed.changes() == [" M locales/de.json", "?? locales/fr.json"]
    assert pushed.changed_lines() == ['-  "bye": "Tschüss",', '+  "bye": "Ade",']
    assert pushed.data("locales/fr.json") == {"save": "Garder"}
    assert stat.S_IMODE((pushed.root / "locales/de.json").stat().st_mode) == 0o640


def test_a_local_text_that_the_server_has_never_seen_is_kept_and_named_every_time(pushed):
    pushed.translate("bye", "de", "Ade")
    pushed.translate("hello", "de", "Moin {{name}}")
    pushed.write({"locales/de.json": GERMAN | {"bye": "Servus", "open": "Öffnen"}})
    for _ in range(2):
        assert pushed.run("pull").stderr.splitlines()[:2] == [
            "locales/de.json:2: kept bye: the server has another text, and has never seen this one",
            "locales/de.json:5: kept open: the server has never seen this text",
        ]
    assert pushed.data("locales/de.json") == GERMAN | {"bye": "Servus", "open": "Öffnen", "hello": "Moin {{name}}"}


def test_a_file_is_sent_again_only_once_either_side_has_changed(pushed):
    pushed.translate("bye", "de", "Ade")
    for _ in range(2):
        pushed.run("pull")
    assert len(pushed.api.events("export")) == 1
    pushed.git("checkout", "locales/de.json")
    pushed.run("pull")
    assert pushed.data("locales/de.json")["bye"] == "Ade"


def test_one_line_of_config_takes_only_what_is_approved(pushed):
    pushed.translate("bye", "de", "Ade")
    pushed.translate("bye", "fr", "Salut")
    pushed.api.approve(pushed.project.key_ids()["save"], "de", "Sichern")
    pushed.edit_config("locales =", 'state = "approved"\nlocales =')
    assert [file["result"] for file in pushed.json("pull")["files"]] == ["updated", "untranslated"]
    assert pushed.data("locales/de.json") == GERMAN | {"save": "Sichern"}


def test_a_release_gives_its_own_texts_and_still_keeps_local_work(pushed):
    api, keys = pushed.api, pushed.project.key_ids()
    api.approve(keys["bye"], "de", "Ade")
    api.approve(keys["bye"], "fr", "Salut")
    release = ok(api.post(f"{pushed.project.url}/releases", json={"layout": "app"}), 201)["id"]
    api.approve(keys["bye"], "de", "Später")
    pushed.write({"locales/de.json": GERMAN | {"open": "Öffnen"}})
    assert "kept open" in pushed.run("pull", "--release", release, "--locale", "de,fr,it").stderr
    assert pushed.data("locales/de.json") == {"bye": "Ade", "hello": "Hello {{name}}", "old": "Alt", "open": "Öffnen"}
    assert pushed.data("locales/fr.json") == SOURCE | {"bye": "Salut"}
    assert not (pushed.root / "locales/it.json").exists()
    ok(api.post(f"/v1/releases/{release}/withdraw"))
    assert pushed.json("pull", "--release", release, code=2)["error"]["code"] == "release_withdrawn"


def test_a_file_with_conflict_markers_is_left_alone_and_the_others_are_written(pushed):
    pushed.translate("bye", "fr", "Salut")
    pushed.write({"locales/de.json": (broken := '{\n<<<<<<< HEAD\n"bye": "Servus"\n}')})
    assert [(at["path"], at["line"]) for at in pushed.json("pull", code=2)["failures"]] == [("locales/de.json", 2)]
    assert (pushed.read("locales/de.json"), pushed.data("locales/fr.json")) == (broken, {"bye": "Salut"})


def test_no_link_leads_a_read_or_a_write_out_of_the_repository(pushed, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret.json").write_text('{"token": "secret"}')
    for locale in "fr", "it":
        pushed.translate("bye", locale, "Salut")
    pushed.edit_config("locales/{locale}.json", "{locale}/app.json")
    (pushed.root / "de").symlink_to(outside)
    (pushed.root / "it").symlink_to(".git/hooks")
    (pushed.root / "fr").mkdir()
    (pushed.root / "fr/app.json").symlink_to(outside / "new.json")
    failures = pushed.json("pull", "--locale", "de,fr,it", code=2)["failures"]
    assert [failure["code"] for failure in failures] == ["unsafe_path"] * 3
    assert [path.name for path in outside.iterdir()] == ["secret.json"]
    assert not (pushed.root / ".git/hooks/app.json").exists()

    (pushed.root / "locales/en.json").unlink()
    (pushed.root / "locales/en.json").symlink_to(outside / "secret.json")
    assert [failure["code"] for failure in pushed.json("push", "--yes", code=2)["failures"]] == ["unsafe_path"]
    assert sorted(pushed.project.key_ids()) == sorted(SOURCE)


def test_a_file_that_was_edited_during_the_pull_is_not_replaced(tmp_path):
    (tmp_path / "de.json").write_bytes(b"edited")
    with pytest.raises(ClientError, match="edited meanwhile"):
        Repository(tmp_path).replace("de.json", b"as it was read", b"merged")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("de.json", b"edited")]
