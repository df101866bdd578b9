from tests.support.api import ok, refusal
from tests.support.engine import allow_ai


def test_without_an_engine_only_the_memory_drafts_and_the_answer_says_what_to_set(stack, api, project):
    allow_ai(stack, api)
    body = {"file": project.add_file({"a": "Save", "b": "Save", "c": "Close"}), "locale": "de"}
    for response in (
        api.post(f"{project.url}/translate", json=body),
        api.post(f"{project.url}/translate-jobs", json={"locales": ["de"]}),
    ):
        assert (refusal(response), response.headers["retry-after"]) == ((503, "ai_unavailable"), "30")
        assert "L10N_AI_BASE_URL" in response.json()["detail"]
    api.approve(project.key_ids()["a"], "de", "Speichern")
    answer = ok(api.post(f"{project.url}/translate", json=body))
    assert [answer[name] for name in ("tm_reused", "remaining", "stopped")] == [1, 1, "ai_unavailable"]
