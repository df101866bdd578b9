import json
import random
import uuid
from datetime import UTC, datetime

import pytest
from rapidfuzz import fuzz

from l10n_ai.memory.index import SourceIndex
from l10n_ai.memory.units import APPROVALS, Shelf, Unit, store
from l10n_language.locales import parse_locale
from l10n_proto.runtime.v1.events_pb2 import Event
from l10n_proto.workflow.v1.memory_pb2 import ApprovalChange, Approvals, Wording
from l10n_runtime.database import Database
from l10n_runtime.permissions import Scope
from tests.support.api import ok, refusal


def suggested(api, key_id, locale="de"):
    found = ok(api.get(f"/v1/keys/{key_id}/suggestions/{locale}"))["suggestions"]
    return [(each["score"], each["match"], each["target"]) for each in found]


def keys_of(project, content):
    project.add_file(content)
    return project.key_ids()


@pytest.fixture
def database(stack):
    database = Database(stack.database_url("ai"), 2)
    yield database
    database.close()


def test_an_approval_is_suggested_at_once_exact_first_and_a_draft_never(api, project):
    texts = {"a": "Save the file", "b": "Save the files", "c": "Close all windows", "d": "Save the filter"}
    keys = keys_of(project, texts | {"asked": "Save the file"})
    api.approve(keys["b"], "de", "Dateien speichern")
    api.approve(keys["c"], "de", "Alle Fenster schließen")
    ok(api.translate(keys["d"], "de", "Filter speichern"))
    api.approve(keys["a"], "de", "Datei speichern")

    answer = ok(api.get(f"/v1/keys/{keys['asked']}/suggestions/DE"))

    shared = {"origin": "human", "project_id": project.id}
    assert answer == {
        "key_id": keys["asked"],
        "locale": "de",
        "suggestions": [
            {"score": 100, "match": "exact", "source": "Save the file", "target": "Datei speichern"} | shared,
            {"score": 96, "match": "fuzzy", "source": "Save the files", "target": "Dateien speichern"} | shared,
        ],
    }
    assert suggested(api, keys["asked"], "fr") == []


def test_units_collapse_to_the_newest_and_a_revocation_uncovers_the_older(api, project):
    keys = keys_of(project, {"a": "Open", "b": "Open"})
    api.approve(keys["a"], "de", "Offen")
    api.approve(keys["b"], "de", "Öffnen")
    assert suggested(api, keys["a"]) == [(100, "exact", "Öffnen")]
    ok(api.transition(keys["b"], "de", "revoke"))
    assert suggested(api, keys["a"]) == [(100, "exact", "Offen")]
    ok(api.transition(keys["a"], "de", "revoke"))
    assert suggested(api, keys["a"]) == []


def test_the_translation_of_an_earlier_source_stays_as_a_fuzzy_match(api, project):
    key = keys_of(project, {"a": "Delete this account"})["a"]
    api.approve(key, "de", "Dieses Konto löschen")
    project.add_file({"a": "Delete this account now"})
    assert suggested(api, key) == [(90, "fuzzy", "Dieses Konto löschen")]


def test_a_plural_is_found_by_its_other_form_even_with_the_longest_texts(api, project):
    long = "é" * 32_000
    categories = "zero", "one", "two", "few", "many", "other"
    key = keys_of(project, {f"n_{category}": f"{category} {long}" for category in categories})["n"]
    forms = {category: f"{category} {'ب' * 32_000}" for category in categories}
    api.approve(key, "ar", forms)
    [found] = ok(api.get(f"/v1/keys/{key}/suggestions/ar"))["suggestions"]
    assert (found["source"], found["target"], found["forms"]) == (f"other {long}", forms["other"], forms)


def test_a_caller_sees_only_readable_projects_however_many_nearer_texts_are_hidden(stack, api, project):
    hidden = api.new_project()
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>Show the report {n}</seg></tuv><tuv xml:lang="de"><seg>Geheim</seg></tuv></tu>'
        for n in range(100)
    )
    tmx = f"<tmx><body>{units}</body></tmx>"
    keys = keys_of(project, {"asked": "Show the report", "near": "Show the last report"})
    api.approve(keys["near"], "de", "Letzten Bericht zeigen")

    for _ in range(2):  # The index then holds each hidden text twice.
        ok(api.delete(f"{hidden.url}/memory/imported"))
        ok(api.post(f"{hidden.url}/memory", content=tmx, headers={"Content-Type": "text/xml"}))
        assert [target for _, _, target in suggested(api, keys["asked"])] == ["Geheim"] * 5
    for scope in {"project_id": project.id}, {"workspace_id": project.workspace_id}:
        assert suggested(api.with_grant("viewer", **scope), keys["asked"]) == [(85, "fuzzy", "Letzten Bericht zeigen")]
    path = f"/v1/keys/{keys['asked']}/suggestions"
    assert refusal(api.with_grant("viewer", project_id=hidden.id).get(f"{path}/de")) == (403, "forbidden")
    assert refusal(api.get(f"{path}/de_DE")) == (422, "locale_ill_formed")
    stranger = stack.new_tenant()
    assert refusal(stranger.get(f"{path}/de")) == (404, "not_found")
    assert suggested(stranger, keys_of(stranger.new_project(), {"a": "Show the report"})["a"]) == []


@pytest.mark.parametrize(("order", "expected"), [((3, 2, 1), ["Neu"]), ((2, 1), []), ((1, 3, 2), ["Neu"])])
def test_events_give_the_same_memory_in_any_order(api, project, database, order, expected):
    key = keys_of(project, {"a": "Save"})["a"]
    for version in order:
        change = ApprovalChange(key_id=key, source_sha256="0", version=version, origin="ORIGIN_HUMAN")
        if target := {1: "Alt", 2: None, 3: "Neu"}[version]:
            change.MergeFrom(ApprovalChange(source=Wording(text="Save"), target=Wording(text=target)))
        event = Approvals(
            project_id=project.id,
            workspace_id=project.workspace_id,
            source_locale="en",
            target_locale="de",
            changes=[change],
        )
        with database.session(api.tenant_id) as session:
            APPROVALS.apply(session, [Event(payload=event.SerializeToString())])
    assert [target for _, _, target in suggested(api, key)] == expected


@pytest.mark.parametrize("max_bytes", [2000, 1 << 20])
def test_the_index_finds_what_a_full_scan_finds_whether_or_not_it_has_room(database, max_bytes):
    rng, index, tenant_id = random.Random(1), SourceIndex(max_bytes), str(uuid.uuid4())
    shelf = Shelf(Scope(tenant_id, tenant_id), parse_locale("en"), parse_locale("de"), imported=True)
    texts = set()
    for _ in range(2):  # The second time, as a replica that another one has written past.
        new = {"".join(rng.choices("ab ", k=rng.randint(1, 40))) for _ in range(300)}
        texts |= new
        queries = rng.sample(sorted(texts), 30)
        with database.session(tenant_id) as session:
            store(session, [(shelf, datetime.now(UTC), [Unit(text, text, json.dumps(text), "import") for text in new])])
            found = index.nearest(session, "en-latn", queries, 1000)
        assert [{text for text, _ in best} for best in found] == [
            {text for text in texts if fuzz.ratio(query, text) >= 75} for query in queries
        ]
