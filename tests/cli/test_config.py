from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from l10n_cli.config import parse_config, render_config
from l10n_cli.errors import ClientError
from l10n_cli.layout import find_sources, find_targets
from l10n_cli.repository import Repository
from tests.support.cli import Repo

CLEAN = """url = "https://l10n.example.com"
tenant = "0a000000-0000-4000-8000-000000000001"
project = "0a000000-0000-4000-8000-000000000002"
locales = ["de", "pt-BR", "zh-Hans"]
state = "approved"

[[files]]
source = "lang/en.json"
translations = "lang/{locale}.json"
format = "json"
names = { zh-Hans = "cn" }
"""


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new).encode()


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + changed("\n", "\r\n"),
        CLEAN.rstrip().encode(),
        changed("\n", " \t\n\n  "),
        changed('"lang/en.json"', "'.\\lang\\en.json'"),
        changed("https://l10n.example.com", "HTTPS://L10n.example.com:443/"),
        changed('"pt-BR"', '"pt_br", "pt-BR"'),
        changed("0a00", "0A00"),
        changed('"approved"', '"Approved"'),
    ],
)
def test_a_config_as_people_save_it_means_the_same(saved):
    assert parse_config(saved) == parse_config(CLEAN.encode())


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("utf-16"), "is not in UTF-8"),
        (changed("locales =", "locale ="), "there is no setting locale; write locales"),
        (changed("translations", "Translation"), "number 1: there is no setting Translation; write translations"),
        (CLEAN.encode() + b'state = "usable"', "state must stand above the first [[files]]"),
        (changed("[[files]]", ""), "source must stand under a [[files]] line"),
        (changed("[[files]]", "[files]"), "in double brackets"),
        (changed("state =", "api_key ="), "no secret belongs in this file"),
        (changed('"json"', "“json”"), "line 10"),
        (changed('"json"', '"i18next"'), 'format is "i18next", and must be one of: json, formatjs'),
        (changed('"de"', '"german"'), 'locales has "german"'),
        (changed('["de", "pt-BR", "zh-Hans"]', '"de"'), "locales must be a list"),
        (changed("{locale}", "%lang%"), "must have {locale}"),
        (changed("en.json", "*.json"), "the same number of *"),
        (changed("en.json", "**/en.json"), "the same number of * and **"),
        (changed("en.json", "**.json"), "** stands for any folders"),
        (changed('"lang/en.json"', '"lang\\new.json"'), "write / between folders"),
        (changed("lang/{locale}", "lang/../../{locale}"), "inside the folder"),
        (changed("lang/{locale}", "/tmp/{locale}"), "inside the folder"),
        (changed("lang/en", "C:/en"), "inside the folder"),
        (changed('"cn"', '"../cn"'), "a plain name"),
        (changed("0a000000-0000-4000-8000-000000000002", "../me"), "project must be the project's id"),
        (changed("https://", "https://user@"), "must be the server's address"),
    ],
)
def test_a_mistake_is_named(saved, cause):
    with pytest.raises(ClientError) as raised:
        parse_config(saved)
    assert cause in str(raised.value)


@given(st.text("aé日 \"'#=[].-", min_size=1).map(lambda name: f"x{name}x"), st.integers(1, 3))
def test_what_is_written_is_read_back(name, copies):
    config = parse_config(CLEAN.encode())
    config = replace(config, files=[replace(config.files[0], source=name, duplicates="last")] * copies)
    assert parse_config(render_config(config)) == config


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text('\n[]{}"=.,*\\1a', max_size=4))
def test_a_damaged_config_is_read_or_refused_and_never_crashes(start, length, inserted):
    with suppress(ClientError):
        assert parse_config((CLEAN[:start] + inserted + CLEAN[start + length :]).encode()).files


def paths_of(repo, content):
    config, repository = parse_config(content), Repository(repo.root)
    return [target.path for target in find_targets(repository, find_sources(repository, config.files), config.locales)]


def test_a_file_that_exists_under_another_spelling_is_used_and_a_link_to_another_locale_is_not(tmp_path):
    repo = Repo(tmp_path, files={"lang/en.json": "", "lang/pt_BR.json": "", "lang/de-DE.json": ""})
    (repo.root / "lang/de.json").symlink_to("de-DE.json")
    assert paths_of(repo, CLEAN.encode()) == ["lang/pt_BR.json", "lang/cn.json"]


def test_a_wildcard_does_not_take_a_translation_for_a_source(tmp_path):
    repo = Repo(tmp_path, files=dict.fromkeys(["lang/a.json", "lang/a_de.json"], ""))
    content = changed("en.json", "*.json").replace(b"/{locale}", b"/*_{locale}")
    assert paths_of(repo, content) == ["lang/a_de.json", "lang/a_pt-BR.json", "lang/a_cn.json"]


def test_two_locales_cannot_share_a_file_and_none_can_replace_the_source(tmp_path):
    repo = Repo(tmp_path)
    assert paths_of(repo, changed('"cn"', '"en"')) == ["lang/de.json", "lang/pt-BR.json"]
    with pytest.raises(ClientError, match="would hold both"):
        paths_of(repo, changed('"cn"', '"de"'))
