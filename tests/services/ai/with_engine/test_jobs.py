import os
import signal
import threading

import pytest

from tests.support.api import ok, refusal
from tests.support.engine import translated
from tests.support.stack import wait_for


def start(api, project, **body):
    return api.post(f"{project.url}/translate-jobs", json={"locales": ["de"]} | body)


def reaching(api, job, **wanted):
    def look():
        response = api.get(f"/v1/translate-jobs/{job['id']}")
        return response.is_success and wanted.items() <= response.json().items() and response.json()

    return wait_for(look)


def test_a_job_drafts_every_file_into_every_target_locale(api, project, drafting, engine):
    file = drafting(250)
    project.add_file({"hard": "{0, choice, 0#a|1#b}", "bad": "Hi {x}", "good": "Bye"}, path="b.json", syntax="icu")
    assert refusal(start(api, project, locales=["en"])) == (422, "no_target_locales")
    ok(api.put(f"{project.url}/locales", json={"locales": ["fr", "de"]}, headers={"If-Match": '"v0"'}))
    engine.script = lambda data: translated(data, lambda item: item["text"].replace("⟦1⟧", "?"))
    runner = api.with_grant("runner", project_id=project.id)

    response = start(runner, project, locales=[])
    job = reaching(api, ok(response, 202), state="done")

    assert response.headers["location"] == f"/v1/translate-jobs/{job['id']}"
    assert job | {"created_at": 0, "finished_at": 0, "problems": 0} == {
        "id": job["id"],
        "project_id": project.id,
        "state": "done",
        "locales": ["de", "fr"],
        "total": 504,
        "done": 504,
        "drafted": 502,
        "failed": 2,
        "skipped": 0,
        "tm_reused": 0,
        "qa_failed": 0,
        "needs_human": 2,
        "engine_calls": len(engine.asked),
        "tokens": engine.tokens,
        "problems": 0,
        "stopped": None,
        "stopped_detail": None,
        "resumes_at": None,
        "created_by": runner.principal_id,
        "created_at": 0,
        "finished_at": 0,
    }
    assert sorted(tuple(problem.values()) for problem in job["problems"]) == [
        ("b.json", locale, *problem)
        for locale in ("de", "fr")
        for problem in (("bad", "placeholder_mismatch"), ("hard", "choice_argument"))
    ]
    assert file.run(locale="fr")["remaining"] == 0
    assert api.pages(f"{project.url}/translate-jobs", "jobs") == [job]
    assert [len(api.events(f"translate_job.{what}")) for what in ("start", "end")] == [1, 1]


def test_a_cancelled_job_writes_no_more_and_its_answers_serve_the_next(api, project, drafting, engine, gate):
    file = drafting(200)
    job = ok(start(api, project))
    wait_for(lambda: len(engine.asked) == 6)  # Of eight: the others are kept for requests.
    assert reaching(api, job, state="running")["total"] == 200
    second = start(api, project, locales=["fr", "DE"])
    assert (refusal(second), second.json()["job_id"]) == ((409, "job_running"), job["id"])

    assert ok(api.post(f"/v1/translate-jobs/{job['id']}/cancel"))["state"] == "cancelled"
    gate.set()

    assert file.settled_usage()["used"] == engine.tokens
    reaching(api, job, state="cancelled", tokens=engine.tokens)
    assert file.stored() == {}
    assert "memo" in {key["via"] for key in file.run(batch=200)["keys"]}


def test_a_job_pauses_at_the_cap_and_goes_on_when_it_is_raised(api, project, drafting, engine):
    file = drafting(200)
    file.set_cap(2500)
    job = reaching(api, ok(start(api, project)), state="paused")
    assert (job["stopped"], job["total"], 0 < job["done"] < 200, engine.tokens <= 2500) == (
        "ai_daily_cap",
        200,
        True,
        True,
    )
    file.set_cap(10**6)
    job = reaching(api, job, state="done")
    assert (job["drafted"], job["tokens"], job["stopped"]) == (200, engine.tokens, None)
    assert sum(len(data["items"]) for data in engine.asked) == 200


@pytest.mark.parametrize(("loss", "code"), [("grant", "forbidden"), ("account", "unauthenticated")])
def test_a_job_stops_when_its_starter_loses_access(api, project, drafting, engine, gate, loss, code):
    file, runner = drafting(3), api.with_grant("runner", project_id=project.id)
    job = ok(start(runner, project))
    wait_for(lambda: engine.asked)
    path = f"/v1/grants/{runner.grant_id}" if loss == "grant" else f"/v1/service-accounts/{runner.principal_id}"
    api.delete(path).raise_for_status()
    gate.set()
    assert (reaching(api, job, state="failed")["stopped"], file.stored()) == (code, {})


def test_a_job_gives_up_on_an_engine_that_never_answers_usably(api, project, drafting, engine):
    file, engine.script = drafting(400), lambda _: "No."
    job = reaching(api, ok(start(api, project)), state="failed")
    assert (job["stopped"], job["failed"] < 100) == ("engine_unusable", True)
    file.settled_usage()


def test_a_job_resumes_after_its_process_is_killed_without_redoing_its_drafts(ai_stack, api, project, drafting, engine):
    file, restarted = drafting(100), threading.Event()
    engine.script = lambda data: ("number 0" in str(data) or restarted.wait(60)) and translated(data)
    job = reaching(api, ok(start(api, project)), drafted=20)
    wait_for(lambda: len(engine.asked) == 5)

    os.kill(ai_stack.children()["ai"], signal.SIGKILL)
    restarted.set()
    with ai_stack.database() as database:  # Spares the test the wait for the lease to run out.
        database.execute("UPDATE ai.jobs SET due_at = now() WHERE id = %s", [job["id"]])

    job = reaching(api, job, state="done")
    assert (job["drafted"], job["total"], len(file.stored()), len(engine.asked)) == (100, 100, 100, 9)
