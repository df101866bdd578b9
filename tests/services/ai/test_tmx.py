import pytest

from l10n_ai.memory.tmx import read_tmx
from l10n_language.locales import parse_locale
from l10n_runtime.errors import UnprocessableError
from tests.support.api import ok, refusal
from tests.support.outside_data import outside_data

XML = {"Content-Type": "application/xml"}


def tmx(*units, prolog='<!DOCTYPE tmx SYSTEM "tmx14.dtd">', srclang="en-US"):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    return f'{prolog}\n<tmx version="1.4"><header srclang="{srclang}"/><body>{body}</body></tmx>'


def read(content, source="en", targets=()):
    content = content if isinstance(content, bytes) else content.encode()
    pairs = read_tmx(content, parse_locale(source), [*map(parse_locale, targets)])
    return {locale.content_form: texts for locale, texts in pairs.by_locale.items()}


def test_an_import_is_suggested_and_can_be_undone(api, project):
    project.add_file({"a": "Good morning", "b": "Good night"})
    keys = project.key_ids()
    api.approve(keys["b"], "de", "Gute Nacht")
    content = tmx(
        {"en-US": "Good morning", "de": "Guten Morgen", "FR_fr": "Bonjour", "nonsense!": "?"},
        {"en-US": "Good night", "de": "Nacht"},
        {"de": "Ohne Quelle"},
    )

    def targets():
        answers = (ok(api.get(f"/v1/keys/{keys[name]}/suggestions/de")) for name in "ab")
        return [[each["target"] for each in answer["suggestions"]] for answer in answers]

    assert ok(api.post(f"{project.url}/memory", content=content, headers=XML)) == {
        "imported": 3,
        "locales": {"de": 2, "fr-FR": 1},
        "skipped": 1,
        "unknown_languages": ["nonsense!"],
    }
    assert targets() == [["Guten Morgen"], ["Gute Nacht"]]
    assert ok(api.delete(f"{project.url}/memory/imported")) == {"removed": 3}
    assert targets() == [[], ["Gute Nacht"]]
    assert [event["action"] for event in api.events()][-2:] == ["memory.import", "memory.forget_imports"]


def test_an_export_reads_back_the_same(api, project):
    project.add_file({"a": " <b>Tom</b> & Jerry\r\n", "n_one": "One egg", "n_other": "Eggs"})
    keys = project.key_ids()
    api.approve(keys["a"], "de", " <b>Tom</b> & Jerry 🐭\r\n")
    api.approve(keys["n"], "fr", {"one": "Un œuf", "many": "D’œufs", "other": "Œufs"})
    german = {"de": {" <b>Tom</b> & Jerry\r\n": " <b>Tom</b> & Jerry 🐭\r\n"}}
    assert read(api.get(f"{project.url}/memory").content) == german | {"fr": {"One egg": "Un œuf", "Eggs": "Œufs"}}
    assert read(api.get(f"{project.url}/memory", params={"locale": "de"}).content) == german


def test_a_viewer_may_neither_import_nor_export(api, project):
    viewer, url = api.with_grant("viewer", project_id=project.id), f"{project.url}/memory"
    answers = viewer.post(url, content=tmx(), headers=XML), viewer.get(url), viewer.delete(f"{url}/imported")
    assert {*map(refusal, answers)} == {(403, "forbidden")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_inline_codes_become_the_markup_that_they_hold(encoding):
    bold = '<bpt i="1">&lt;b></bpt>{}<!-- note --><ept i="1">&lt;/b></ept>'
    content = tmx({"en-US": bold.format("Size"), "de": bold.format("Größe")}).replace("\n", "\r\n").encode(encoding)
    assert read(content) == {"de": {"<b>Size</b>": "<b>Größe</b>"}}


def test_a_regional_tag_goes_to_the_projects_language_only_where_it_is_the_one_variety():
    content = tmx({"en-GB": "Colour", "en-US": "Color", "de-DE": "Farbe", "pt-BR": "Cor", "pt-PT": "Côr"})
    assert read(content, targets=["de", "pt"]) == {
        "en-GB": {"Color": "Colour"},
        "de": {"Color": "Farbe"},
        "pt-BR": {"Color": "Cor"},
        "pt-PT": {"Color": "Côr"},
    }


def test_bad_files_are_refused_with_their_cause(tmp_path):
    (local := tmp_path / "local.txt").write_text("local")
    outside = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{local.as_uri()}">]>'
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for content, code in [
        ("", "malformed"),
        ("<tmx><body>", "malformed"),
        ("<xliff/>", "malformed"),
        ("<tu/>", "malformed"),
        (tmx({"en": "&e;", "de": "x"}, prolog=outside), "malformed"),
        (tmx({"en": "&e9;", "de": "x"}, prolog=f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{growing}]>'), "malformed"),
        (tmx({"fr": "Oui", "de": "Ja"}), "source_locale_absent"),
    ]:
        with pytest.raises(UnprocessableError) as refused:
            read(content)
        assert refused.value.code == code


def test_every_real_file_gives_translations():
    files = sorted(outside_data("corpus/tmx").rglob("*.tmx"))
    assert files
    assert [file.name for file in files if not read(file.read_bytes())] == []
