"""`l10n translate`, as a developer runs it."""

import pytest

from tests.support.cli import Repo
from tests.support.engine import translated
from tests.support.stack import wait_for


@pytest.fixture
def repo(tmp_path, api):
    source = {"hi": "Hi {{name}}", "n_one": "An egg", "n_other": "{{count}} eggs", "bye": "Bye"}
    repo = Repo(tmp_path, api, {"locales/en.json": source, "locales/de.json": {"bye": "Tschüss"}})
    repo.link("locales/en.json", "locales/{locale}.json", ["de", "ja"])
    repo.run("push")
    return repo


def test_drafts_reach_the_files_and_failures_are_named_and_can_be_retried(repo, engine):
    engine.script = lambda data: translated(data, lambda item: item["text"].replace("Hi ⟦1⟧", "Hi") + "!")
    done = repo.run("translate", code=1)
    assert done.stdout == f"Drafted 3 strings (2 failed), and spent {engine.tokens:,} tokens.\n"
    assert "locales/en.json: hi (ja): placeholder_mismatch" in done.stderr

    engine.reset()
    assert repo.json("translate", "--retry-failed")["job"]["drafted"] == 2
    repo.run("pull", "--state", "usable")
    assert [repo.data(f"locales/{locale}.json") for locale in ("de", "ja")] == [
        {"hi": "DE Hi {{name}}", "n_one": "An egg!", "n_other": "{{count}} eggs!", "bye": "Tschüss"},
        {"hi": "DE Hi {{name}}", "n_other": "{{count}} eggs!", "bye": "Bye!"},
    ]


def test_a_job_that_is_left_running_can_be_cancelled(repo, engine, gate):
    repo.run("translate", "--no-wait")
    wait_for(lambda: engine.asked)
    assert repo.json("translate", "--cancel")["job"]["state"] == "cancelled"
    gate.set()
    wait_for(lambda: engine.tokens)
    assert repo.stored("ja") == {}
