import pytest

from tests.support.cli import Repo
from tests.support.exchange import File

SOURCE = {"hello": "Hello {{name}}", "bye": "Goodbye", "save": "Save", "open": "Open"}
GERMAN = {"bye": "Tschüss", "hello": "Hallo {{name}}", "old": "Alt"}


@pytest.fixture
def repo(tmp_path, api):
    return Repo(tmp_path, api, {"locales/en.json": SOURCE, "locales/de.json": GERMAN})


@pytest.fixture
def pushed(repo):
    """As after `l10n init` and `l10n push`, with French still to do."""
    repo.link("locales/en.json", "locales/{locale}.json", ["de", "fr"])
    File(repo.project, SOURCE, path="locales/en.json").take(GERMAN)
    repo.commit()
    return repo
