import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.services.ai.with_engine.conftest import Drafting
from tests.support.api import ok, refusal
from tests.support.engine import Reply, allow_ai, translated
from tests.support.stack import wait_for

GREETING = "Hello <b>{name}</b>"
DAMAGE = {
    "dropped": lambda text: text.replace("⟦2⟧", ""),
    "repeated": lambda text: text + " ⟦2⟧",
    "invented": lambda text: text + " ⟦9⟧",
    "spelt out": lambda text: text + " {name}",
    "tagged": lambda text: text + " <script>",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_placeholder_is_asked_for_twice_more_and_then_recorded(project, drafting, engine, damage):
    file = drafting({"bad": GREETING, "good": "Fine"}, syntax="icu")
    engine.script = lambda data: translated(
        data, lambda item: DAMAGE[damage](item["text"]) if "⟦" in item["text"] else "Gut"
    )

    answer = file.run()

    failed = [{"path": "bad", "reason": "placeholder_mismatch", "rejected": DAMAGE[damage]("Hello ⟦1⟧⟦2⟧⟦3⟧")}]
    assert (answer["failed_keys"], answer["remaining"], file.stored()) == (failed, 0, {"good": "Gut"})
    assert [(len(data["items"]), "problem" in data) for data in engine.asked] == [(2, False), (1, True), (1, True)]
    assert (answer["engine_calls"], answer["tokens"], file.usage()["used"]) == (3, engine.tokens, engine.tokens)


def test_a_failed_key_is_tried_again_only_on_request_or_with_a_new_source(project, drafting, engine):
    file = drafting({"a": "A {x}", "b": "B {x}"}, syntax="icu")
    engine.script = lambda data: translated(data, lambda item: "Lost")
    file.run()
    engine.reset()
    again = file.run()
    assert (again["engine_calls"], [key["path"] for key in again["failed_keys"]]) == (0, ["a", "b"])
    project.add_file({"a": "A {x}", "b": "New {x}"})
    assert [key["path"] for key in file.run()["keys"]] == ["b"]
    assert (file.run(retry_failed=True)["failed_keys"], file.stored()) == ([], {"a": "DE A {x}", "b": "DE New {x}"})


def test_an_icu_message_whose_tags_no_longer_nest_is_not_written(drafting, engine):
    file = drafting({"a": "{n, plural, one {<b>One</b>} other {<b>Many</b>}}"}, syntax="icu")
    engine.script = lambda data: translated(data, lambda item: "⟦2⟧Viele⟦1⟧")
    assert ([key["reason"] for key in file.run()["failed_keys"]], file.stored()) == (["icu_qa_failed"], {})


def test_a_key_missing_doubled_or_blank_in_a_batch_is_asked_for_alone(drafting, engine):
    def script(data):
        entries = translated(data)
        if len(entries) == 1:
            return entries
        return [entries[1], entries[1], entries[2] | {"text": " "}, entries[3] | {"text": 7}, entries[4], "stray"]

    file, engine.script = drafting(5), script
    assert file.run()["engine_calls"] == 5
    assert file.stored() == {f"k{number}": f"DE Text number {number}" for number in range(5)}


def test_an_answer_that_was_cut_off_is_not_trusted_and_gets_more_room(drafting, engine):
    file, engine.finish_reason = drafting(1), "length"
    assert [key["reason"] for key in file.run()["failed_keys"]] == ["answer_cut_off"]
    first, second, third = (request["max_tokens"] for request in engine.requests)
    assert first < second < third


def test_a_text_that_the_engine_refuses_fails_alone(drafting, engine):
    file = drafting({"first": "Fine", "bad": "Refused", "good": "Also fine"})
    file.run(batch=1)
    engine.script = lambda data: Reply({}, 400) if "Refused" in str(data) else translated(data)
    assert [(key["path"], key["reason"]) for key in file.run()["failed_keys"]] == [("bad", "engine_refused")]
    assert list(file.stored()) == ["first", "good"]


@pytest.mark.parametrize(("status", "calls"), [(429, 3), (500, 3), (401, 1)])
def test_an_engine_that_is_down_costs_nothing_and_fails_no_key(drafting, engine, status, calls):
    file, engine.script = drafting(2), lambda _: Reply({"error": "secret"}, status)
    response = file.send()
    assert (refusal(response), response.headers["retry-after"]) == ((503, "ai_unavailable"), "30")
    assert (len(engine.asked), file.stored(), "secret" in response.text) == (calls, {}, False)
    assert file.settled_usage()["used"] == 0
    engine.reset()
    assert file.run()["drafted"] == 2


def test_an_outage_after_some_drafts_keeps_them(drafting, engine):
    file = drafting(21)
    engine.script = lambda data: translated(data) if len(data["items"]) > 1 else Reply({}, 429, {"Retry-After": 60})
    answer = file.run()
    assert (answer["drafted"], answer["remaining"], answer["stopped"]) == (20, 1, "ai_unavailable")


def test_a_late_answer_is_counted_kept_and_used_once(ai_stack, api, drafting, engine, gate):
    file = drafting(3)
    late = file.run(budget_seconds=1)
    assert (late["stopped"], late["drafted"], late["remaining"], file.stored()) == ("deadline", 0, 3, {})
    gate.set()
    with ai_stack.database() as database:
        wait_for(lambda: database.execute("SELECT FROM ai.memos WHERE tenant_id = %s", [api.tenant_id]).rowcount)
    assert file.usage()["used"] == engine.tokens > 0

    assert {key["via"] for key in file.run(locale="fr")["keys"]} == {"engine"}
    again = file.run()
    assert ({key["via"] for key in again["keys"]}, again["engine_calls"], again["drafted"]) == ({"memo"}, 0, 3)
    assert {key["via"] for key in file.run(include_drafts=True)["keys"]} == {"engine"}
    assert file.usage()["used"] == engine.tokens


def test_a_request_that_is_repeated_while_the_answer_is_overdue_waits_for_it(drafting, engine, gate):
    file = drafting(3)
    assert [file.run(budget_seconds=1)["engine_calls"] for _ in range(2)] == [1, 0]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(file.run)
        gate.set()
    assert ([key["via"] for key in waiting.result()["keys"]], len(engine.asked)) == (["memo"] * 3, 1)


def test_a_late_answer_serves_only_the_same_request_of_the_same_tenant(ai_stack, api, project, drafting, engine, gate):
    file = drafting({"a": "Basket", "b": "Till"})
    file.run(budget_seconds=1)
    gate.set()
    with ai_stack.database() as database:
        wait_for(lambda: database.execute("SELECT FROM ai.memos WHERE tenant_id = %s", [api.tenant_id]).rowcount)
    allow_ai(ai_stack, stranger := ai_stack.new_tenant())
    theirs = Drafting(ai_stack, stranger.new_project(), {"a": "Basket", "b": "Till"})
    ok(api.post(f"{project.url}/glossary", json={"kind": "term", "source": "basket", "target": "Korb", "locale": "de"}))
    assert [key["via"] for each in (theirs, file) for key in each.run()["keys"]] == [*["engine"] * 3, "memo"]


def test_a_call_that_breaks_off_is_tried_again_and_counts_as_all_that_it_reserved(drafting, engine):
    file = drafting(2)
    engine.script = lambda data: Reply() if len(engine.asked) == 1 else translated(data)
    answer = file.run()
    assert (answer["drafted"], answer["engine_calls"]) == (2, 2)
    assert file.usage()["used"] == answer["tokens"] > engine.tokens + engine.requests[0]["max_tokens"]


def test_calls_that_never_answer_fill_the_bulkhead_until_they_are_given_up(api, drafting, engine, gate):
    file = drafting({f"k{number}": f"Text number {number}" for number in range(200)} | {"k1": "Text number 0"})
    api.approve(file.keys["k0"], "it", "Testo numero 0")
    with ThreadPoolExecutor() as pool:
        hanging = pool.submit(file.send, batch=200)
        wait_for(lambda: len(engine.asked) == 8)
        reserved = (usage := file.usage())["limit"] - usage["remaining"]
        partly = pool.submit(file.run, locale="it")
        busy = file.send(locale="fr")
        assert (refusal(busy), busy.headers["retry-after"]) == ((503, "ai_busy"), "5")
        assert (partly.result()["tm_reused"], partly.result()["stopped"]) == (1, "ai_busy")
    assert (refusal(hanging.result()), file.stored()) == ((503, "ai_unavailable"), {})
    assert file.settled_usage()["used"] >= reserved > 0
    gate.set()
    wait_for(lambda: engine.tokens)


def test_whatever_the_engine_does_no_broken_draft_is_stored_and_each_token_counts_once(drafting, engine):
    source = {f"k{n}": f"{GREETING} no. {n}" for n in range(60)}
    file, rng, lock = drafting(source, syntax="icu"), random.Random(6), threading.Lock()

    def script(data):
        with lock:
            if rng.random() < 0.15:
                return rng.choice([Reply({}, 429), Reply({}, 500), "", "   ", "[]", '{"translations": 1}'])
            changes = [*DAMAGE.values(), *[str] * 12]
            entries = translated(data, lambda item: rng.choice(changes)(item["text"]))
            return [entry for entry in entries if rng.random() > 0.05]

    engine.script = script
    answer = wait_for(lambda: (r := file.send(batch=200)).is_success and not r.json()["remaining"] and r.json())

    stored = file.stored()
    assert stored == {path: source[path] for path in stored}
    assert sorted([*stored, *(key["path"] for key in answer["failed_keys"])]) == sorted(source)
    assert len(stored) > 40
    assert file.settled_usage()["used"] == engine.tokens
    assert not re.search("[{}<>]", "".join(item["text"] for data in engine.asked for item in data["items"]))
