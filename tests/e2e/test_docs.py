"""The README's examples run as written, and every link in the manual leads somewhere."""

import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.cli import COMMAND, Repo

ROOT = Path(__file__).resolve().parents[2]
README, PAGES = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))


def run_example(repo, first_word):
    [script] = re.findall(rf"```sh\n({first_word}\b.*?)```", README.read_text(), re.DOTALL)
    environment = repo.environment | {"PATH": f"{COMMAND.parent}:{repo.environment['PATH']}"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=repo.root, env=environment, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_command_line_example_runs(tmp_path, api):
    repo = Repo(tmp_path, api, {"locales/en.json": {"paste": "Paste"}, "locales/de.json": {"paste": "Einfügen"}})
    repo.commit()
    run_example(repo, "l10n")
    assert [text for _, text in repo.stored("de").values()] == ["Einfügen"]
    assert len(api.pages(f"{repo.project.url}/releases", "releases")) == 1


def test_the_rest_example_ships_the_approved_string(tmp_path, api):
    repo = Repo(tmp_path, api, {"en.json": {"paste": "Paste"}})
    run_example(repo, "api")
    assert repo.data("de.json") == {"paste": "Einfügen"}
    with zipfile.ZipFile(repo.root / "release.zip") as release:
        assert repo.read("de.json").encode() in map(release.read, release.namelist())


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    found = (target.partition("#") for target in re.findall(r"\]\((?!https?:)(\S+?)\)", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [(to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {to for to, _ in links(README)} == set()
