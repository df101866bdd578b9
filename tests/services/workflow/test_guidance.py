"""The glossary, style instructions and key context."""

from unittest.mock import ANY

import pytest

from tests.support.api import ok, refusal

TERM = {"kind": "term", "locale": "de", "source": "cart", "target": "Warenkorb"}


def test_an_entry_is_created_read_replaced_listed_and_deleted_with_an_event_each(api, project):
    url = f"{project.url}/glossary"
    entry = ok(api.post(url, json=TERM | {"locale": "DE"}), 201)
    made = dict.fromkeys(["id", "created_by", "created_at", "updated_at"], ANY)
    assert entry == TERM | made | {"project_id": project.id, "note": None} == ok(api.get(f"{url}/{entry['id']}"))
    other = ok(api.post(url, json={"kind": "dnt", "source": "Zorp", "locale": None}), 201)

    replaced = ok(api.put(f"{url}/{entry['id']}", json=TERM | {"target": "Korb", "note": "Short"}))
    assert replaced == entry | {"target": "Korb", "note": "Short", "updated_at": ANY}
    assert api.pages(url, "terms", limit=1) == [replaced, other]
    assert api.pages(url, "terms", kind="dnt") == [other]
    assert refusal(api.get(f"{api.new_project().url}/glossary/{entry['id']}")) == (404, "not_found")
    assert ok(api.delete(f"{url}/{entry['id']}")) == replaced
    actions = [event["action"] for event in api.events() if event["target_id"] == entry["id"]]
    assert actions == ["glossary_term.create", "glossary_term.update", "glossary_term.delete"]


def test_a_wrong_entry_is_refused_with_its_code(api, project):
    url = f"{project.url}/glossary"
    ok(api.post(url, json=TERM), 201)
    second = ok(api.post(url, json=TERM | {"target": "خرید\u200cها"}), 201)
    for body, expected in [
        (TERM | {"locale": "de-Latn"}, (409, "term_exists")),
        (TERM | {"locale": None}, (422, "term_shape")),
        (TERM | {"kind": "dnt"}, (422, "term_shape")),
        (TERM | {"kind": "forbidden"}, (422, "term_shape")),
        (TERM | {"source": "cart "}, (422, "term_invalid")),
        (TERM | {"target": "a\0b"}, (422, "term_invalid")),
        (TERM | {"locale": "zh"}, (422, "locale_script_required")),
    ]:
        assert refusal(api.post(url, json=body)) == refusal(api.put(f"{url}/{second['id']}", json=body)) == expected
    assert refusal(api.put(f"{url}/{second['id']}", json={"kind": "dnt", "source": "Zorp"})) == (422, "term_shape")


def test_the_glossary_goes_out_to_a_spreadsheet_and_comes_back(api, project):
    def load(place, content):
        return api.post(f"{place.url}/glossary.csv", content=content, headers={"Content-Type": "text/csv"})

    def entries(place):
        return [[term[name] for name in (*TERM, "note")] for term in api.pages(f"{place.url}/glossary", "terms")]

    ok(api.post(f"{project.url}/glossary", json=TERM | {"note": 'Not "Wagen",\nplease'}))
    ok(api.post(f"{project.url}/glossary", json={"kind": "dnt", "source": "=SUM(A1)"}))
    exported, copy = api.get(f"{project.url}/glossary.csv").content, api.new_project()
    assert exported.startswith(b"\xef\xbb\xbfkind,locale,source,target,note\r\n")
    assert b"dnt,,'=SUM(A1),," in exported

    assert ok(load(copy, exported)) == {"created": 2, "updated": 0, "unchanged": 0, "ignored_columns": []}
    assert entries(copy) == entries(project)
    changed = exported.replace(b"please", b"ever") + b"forbidden,de,,Wagen,\r\n"
    assert ok(load(copy, changed)) == {"created": 1, "updated": 1, "unchanged": 1, "ignored_columns": []}

    refused = load(project, changed + b"term,,bag,Tasche,\r\n")
    assert (refusal(refused), refused.json()["line"]) == ((422, "term_shape"), 6)
    assert len(entries(project)) == 2


def test_style_instructions_are_set_ordered_and_deleted(api, project):
    def put(locale, scope, text, **more):
        return api.put(f"{project.url}/style", json={"locale": locale, "scope": scope, "text": text} | more)

    for locale, scope in ("DE", "legal"), ("de", "default"), ("*", "default"):
        ok(put(locale, scope, "Be brief."))
    styles = ok(put("de", "default", "Siezen.", register="formal"))["styles"]
    assert [list(style.values())[:4] for style in styles] == [
        ["*", "default", "Be brief.", None],
        ["de", "default", "Siezen.", "formal"],
        ["de", "legal", "Be brief.", None],
    ]
    assert refusal(put("de", "legal", "x", register="formal")) == (422, "register_scope")
    assert refusal(put("de", "default", "", register="formal")) == (422, "register_scope")
    assert ok(put("de", "default", "")) == {"styles": [styles[0], styles[2]]} == ok(api.get(f"{project.url}/style"))
    assert len(api.events("project_style.set")) == 5


@pytest.fixture
def context_url(project):
    described = {"park": {"defaultMessage": "Park", "description": "verb"}, "b": {"defaultMessage": "B"}}
    return f"{project.url}/files/{project.add_file(described, dialect='formatjs')}/context"


def test_context_starts_from_the_files_descriptions_and_what_is_set_outlasts_uploads(api, project, context_url):
    nothing = dict.fromkeys(["context", "min_length", "max_length", "class"])
    assert ok(api.get(context_url)) == {"keys": [nothing | {"path": "park", "context": "verb"}]}

    entry = {"path": "b", "context": "A letter", "min_length": 1, "max_length": 3, "class": "prose"}
    assert ok(api.put(context_url, json={"keys": [entry]})) == {"file": ANY, "keys": [entry]}
    project.add_file(
        {"park": {"defaultMessage": "Park", "description": "noun"}, "b": {"defaultMessage": "Bee"}}, dialect="formatjs"
    )
    assert ok(api.get(context_url)) == {"keys": [entry, nothing | {"path": "park", "context": "noun"}]}
    assert len(api.events("key_context.set")) == 1


def test_one_wrong_context_entry_writes_nothing(api, context_url):
    before = ok(api.get(context_url))
    for wrong, expected in [
        ({"path": "missing"}, (422, "key_unknown")),
        ({"path": "park", "min_length": 5, "max_length": 4}, (422, "length_range")),
        ({"path": "park", "context": " verb"}, (422, "context_invalid")),
        ({"path": "b"}, (400, "invalid_field")),
        ({"path": "park", "key_class": "legal"}, (400, "unknown_field")),
    ]:
        assert refusal(api.put(context_url, json={"keys": [{"path": "b", "class": "claim"}, wrong]})) == expected
    assert ok(api.get(context_url)) == before
