"""Whole apps go in and come back untouched, and one edit on the server moves one string."""

import csv

import pytest

from tests.support.api import ok
from tests.support.cli import Repo
from tests.support.outside_data import outside_data

PO = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Save"\nmsgstr "{}"\n'
ANDROID = '<resources>\n    <string name="droid">{}</string>\n</resources>\n'
# One repository with every layout: the source and its text, the Portuguese file and its text, and the French path.
LAYOUTS = {
    "i18next": (
        "web/locales/en/app.json",
        "web/locales/pt-BR/app.json",
        "web/locales/fr/app.json",
        '{"i18next": "{}"}\n',
    ),
    "formatjs": ("lang/en.json", "lang/pt-BR.json", "lang/fr.json", '{"formatjs": {"defaultMessage": "{}"}}\n'),
    "chrome": (
        *(f"ext/_locales/{tag}/messages.json" for tag in ("en", "pt_BR", "fr")),
        '{"chrome": {"message": "{}"}}',
    ),
    "flutter": (*(f"lib/l10n/app_{tag}.arb" for tag in ("en", "pt_BR", "fr")), '{\n  "flutter": "{}"\n}\n'),
    "rails": (*(f"config/locales/{tag}.yml" for tag in ("en", "pt-BR", "fr")), "# Ours\nROOT:\n  rails: {}\n"),
    "java": (*(f"src/build/Messages{tag}.properties" for tag in ("", "_pt_BR", "_fr")), "java = {}\r\n"),
    "droid": (*(f"res/values{tag}/strings.xml" for tag in ("", "-pt-rBR", "-fr")), ANDROID),
    "apple": (*(f"ios/{tag}.lproj/Localizable.strings" for tag in ("en", "pt-BR", "fr")), '"apple" = "{}";\n'),
    "Save": ("po/app.pot", "po/pt_BR.po", "po/fr.po", PO),
}


def test_every_layout_round_trips_and_gets_a_new_locale_at_its_own_path(tmp_path, api):
    repo = Repo(tmp_path, api)
    for source, portuguese, _, text in LAYOUTS.values():
        repo.write({source: text.replace("ROOT", "en").replace("{}", "" if text is PO else "Save")})
        repo.write({portuguese: text.replace("ROOT", "pt-BR").replace("{}", "Salvar")})
    repo.commit()
    for command in ["init", "--yes", "--locale", "fr"], ["push"], ["pull"]:
        repo.run(*command)
    assert repo.changes() == ["?? l10n.toml"]
    assert api.api_key not in repo.read("l10n.toml")
    assert repo.stored("pt-BR") == dict.fromkeys(LAYOUTS, ("draft", "Salvar"))

    repo.commit()
    for key_id in repo.project.key_ids().values():
        ok(api.translate(key_id, "pt-BR", "Gravar"))
        ok(api.translate(key_id, "fr", "Garder"))
    repo.run("pull", folder="config/locales")
    assert len(repo.changes()) == 2 * len(LAYOUTS)
    for _, portuguese, french, text in LAYOUTS.values():
        assert repo.read(portuguese) == text.replace("ROOT", "pt-BR").replace("{}", "Gravar")
        assert "Garder" in repo.read(french)


def laid_out(folder):
    """The app's files, by their paths in its own repository."""
    corpus = outside_data("corpus")
    with (corpus / "ORIGINS.tsv").open(newline="") as origins:
        return {
            row["upstream_path"]: (corpus / row["file"]).read_bytes()
            for row in csv.DictReader(origins, delimiter="\t")
            if row["file"].startswith(f"{folder}/") and "/history/" not in row["file"]
        }


@pytest.mark.parametrize(
    ("folder", "locale", "key"),
    [
        ("json/uptime-kuma", "de-DE", "Settings"),
        ("json/excalidraw", "de-DE", "labels.paste"),
        ("yaml/redmine", "de", "button_login"),
        ("properties/omegat", "de", "BUTTON_CANCEL"),
        ("android/antennapod", "de", "settings_label"),
    ],
)
def test_a_real_app_comes_back_untouched_and_an_edit_changes_one_line(tmp_path, api, folder, locale, key):
    repo = Repo(tmp_path, api, laid_out(folder))
    repo.commit()
    repo.run("init", "--yes")
    assert len(repo.json("push")["translations"]) == 4
    assert [file["result"] for file in repo.json("pull")["files"]] == ["unchanged"] * 4
    assert repo.changes() == ["?? l10n.toml"]

    before = api.translation(key_id := repo.project.key_ids()[key], locale)["text"]
    ok(api.translate(key_id, locale, "Anders gesagt"))
    repo.run("pull")
    removed, added = repo.changed_lines()
    assert added[1:] == "Anders gesagt".join(removed[1:].rsplit(before, 1))
