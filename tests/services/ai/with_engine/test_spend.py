import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from l10n_admin.stack.ports import free_ports
from l10n_ai.settings import TokenGateSettings
from l10n_ai.spend.ledger import Ledger
from l10n_ai.spend.meter import Balance
from l10n_ai.spend.tokengate import TokenGate
from l10n_proto.ai.v1 import spend_pb2
from l10n_proto.ai.v1.translate_pb2 import STOP_AI_DAILY_CAP, TranslateRequest, TranslateResponse
from l10n_runtime.database import Database
from l10n_runtime.errors import DomainError, RateLimitedError
from tests.support.api import ok, refusal
from tests.support.engine import JsonServer, Reply, translated


def translate(client, file, locale="de", batch=50):
    request = TranslateRequest(
        project_id=file.project.id, file_id=file.file_id, locale=locale, batch=batch, budget_seconds=25
    )
    return client.ask(request, TranslateResponse)


def code_of(action, *arguments):
    with pytest.raises(DomainError) as refused:
        action(*arguments)
    return refused.value.status, refused.value.code


def test_nothing_is_sent_until_the_operator_enables_the_tenant_and_caps_it(ai_stack, engine):
    api = ai_stack.new_tenant()
    project = api.new_project()
    body = {"file": project.add_file({"a": "Hello"}), "locale": "de"}
    start = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    window = {"window_start": f"{start:%FT%TZ}", "reset_at": f"{start + timedelta(1):%FT%TZ}"}

    def send():
        return api.post(f"{project.url}/translate", json=body)

    def admin(command, *arguments):
        return ai_stack.admin("tenant", command, api.tenant_id, *arguments)

    assert refusal(send()) == (409, "ai_processing_disabled")
    assert "--operator-approved" in admin("ai", "--enable").stderr
    assert "ai-cap" in admin("ai", "--enable", "--operator-approved", "DPA-7").stdout
    assert (refusal(send()), engine.asked) == ((409, "ai_spend_unassigned"), [])
    uncapped = {"limit": None, "used": None, "remaining": None, "capped": False}
    assert ok(api.get("/v1/usage"))["ai_tokens"] == uncapped | window
    assert admin("ai-cap", "5000").stdout == "AI is on.\nSpent today: 0 of 5,000 tokens.\n"
    assert ok(send())["drafted"] == 1
    capped = {"limit": 5000, "used": engine.tokens, "remaining": 5000 - engine.tokens, "capped": True}
    assert ok(api.get("/v1/usage"))["ai_tokens"] == capped | window
    assert admin("ai", "--disable").returncode == 0
    assert refusal(send()) == (409, "ai_processing_disabled")
    actions = [event["action"] for event in api.events() if event["action"].startswith("tenant.ai")]
    assert actions == ["tenant.ai_enable", "tenant.ai_cap", "tenant.ai_disable"]
    assert "no tenant" in ai_stack.admin("tenant", "ai-cap", str(uuid.uuid4()), "1").stderr


def test_what_fits_under_the_cap_is_drafted_and_then_the_answer_is_429(drafting, engine):
    file = drafting(200)
    file.set_cap(2500)
    answer = file.run(batch=200)
    assert (answer["stopped"], 0 < answer["drafted"] < 200, engine.tokens <= 2500) == ("ai_daily_cap", True, True)
    response = file.send()
    usage = file.usage()
    assert refusal(response) == (429, "ai_daily_cap")
    assert [response.json()[name] for name in ("limit", "used", "reset_at")] == [2500, engine.tokens, usage["reset_at"]]
    until_reset = (datetime.fromisoformat(usage["reset_at"]) - datetime.now(UTC)).total_seconds()
    assert int(response.headers["retry-after"]) == pytest.approx(until_reset, abs=10)


def test_a_hold_settles_once_and_an_abandoned_one_counts_as_spent(ai_stack):
    tenant_id = str(uuid.uuid4())
    with closing(Database(ai_stack.database_url("ai"), 4)) as database:
        ledger = Ledger(database)
        ledger.set_cap(tenant_id, 1000)
        hold = ledger.reserve(tenant_id, 500, 60)
        ledger.reserve(tenant_id, 100, -1)
        assert ledger.balance(tenant_id) == Balance(1000, 100, 400)
        for _ in range(2):
            ledger.settle(tenant_id, hold, 30)
        assert ledger.balance(tenant_id) == Balance(1000, 130, 870)
        with database.session(tenant_id) as session:
            session.execute("UPDATE spend SET day = day - 1")
            session.execute("UPDATE holds SET day = day - 1")
        assert ledger.balance(tenant_id) == Balance(1000, 0, 1000)


def test_twenty_calls_on_two_processes_never_reserve_past_the_cap(ai_stack, api, drafting, engine, another_ai):
    file, cap, committed = drafting(20), 9000, []
    file.set_cap(cap)
    clients = ai_stack.operator.client(api.tenant_id), another_ai()(api.tenant_id)
    locales = "de fr es it nl pl cs sv da fi hu ro bg el tr uk ja ko th vi"

    def script(data):
        with engine.lock:  # Just after this call's reservation, when the sum is at its highest.
            [(tokens,)] = database.execute(
                """
                SELECT sum(tokens) FROM (SELECT tenant_id, tokens FROM ai.holds
                                         UNION ALL SELECT tenant_id, tokens FROM ai.spend) t WHERE tenant_id = %s
                """,
                [api.tenant_id],
            )
        committed.append(tokens)
        time.sleep(0.05)
        return translated(data)

    def run(number, locale):
        with suppress(RateLimitedError):
            return translate(clients[number % 2], file, locale).drafted
        return 0

    engine.script = script
    with ai_stack.database() as database, ThreadPoolExecutor(20) as pool:
        drafted = list(pool.map(run, range(20), locales.split()))

    assert cap * 0.8 < max(committed) <= cap
    assert 0 < sum(drafted) < 400
    assert file.settled_usage()["used"] == engine.tokens <= cap


def test_spend_is_a_metric(api, drafting, engine, another_ai):
    [port] = free_ports(1)
    translate(another_ai(L10N_METRICS_PORT=str(port))(api.tenant_id), drafting(21))
    assert {
        f'l10n_ai_tokens_total{{basis="reported"}} {engine.tokens}.0',
        'l10n_ai_call_seconds_count{outcome="answered"} 2.0',
    } <= set(httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text.splitlines())


class ScriptedTokenGate(JsonServer):
    """One subject, as TokenGate's client library describes the service."""

    def __init__(self):
        super().__init__()
        self.limit, self.spent, self.holds, self.replies = None, 0, {}, {}
        self.down, self.degraded = "", False  # `down` is a part of the paths that fail.

    def _policies(self):
        if self.limit is None:
            return []
        used = self.spent + sum(self.holds.values())
        numbers = {"limit": self.limit, "used": used, "remaining": self.limit - used}
        return [{"resource": "ai_tokens", "policy_id": "daily", "kind": "quota"} | numbers]

    def answer(self, method, path, headers, body):
        if headers["authorization"] != "Bearer tg_1_key" or (self.down and self.down in path):
            return Reply({"code": "backend_unavailable"}, 503)
        with self.lock:
            if not (key := (body or {}).get("idempotency_key")):
                return self._act(path.split("/"), body)
            if key not in self.replies:
                self.replies[key] = self._act(path.split("/"), body)
            return self.replies[key]

    def _act(self, parts, body):
        match parts[2:]:
            case ["subjects", _, "usage"]:
                return Reply({"policies": self._policies()})
            case ["subjects", _, "assignment"]:
                self.limit = 0
            case ["subjects", _, "overrides"]:
                self.limit = body["overrides"][0]["limit_amount"]
            case ["reserve"]:
                amount, policies = body["items"][0]["amount"], self._policies()
                if policies and amount > policies[0]["remaining"]:
                    blocking = {name: policies[0][name] for name in ("limit", "used", "remaining")}
                    return Reply({"code": "quota_exceeded", "blocking_policy": blocking}, 429)
                self.holds[hold := str(uuid.uuid4())] = amount
                return Reply({"reservation_id": hold, "degraded": self.degraded, "results": self._policies()}, 201)
            case ["reservations", hold, _]:
                if self.holds.pop(hold, None) is None:
                    return Reply({"code": "reservation_not_held", "current_status": "expired"}, 409)
                self.spent += sum(item["amount"] for item in body.get("actuals", []))
            case ["consume"]:
                self.spent += body["items"][0]["amount"]
        return Reply({})


def test_tokengate_can_count_in_place_of_the_ledger(ai_stack, api, drafting, engine, another_ai):
    file = drafting(200)
    with ScriptedTokenGate() as gate, closing(Database(ai_stack.database_url("ai"), 4)) as database:
        settings = {"url": gate.url, "api_key": "tg_1_key", "plan_id": "plan"}
        client = another_ai(**{f"L10N_TOKENGATE_{name.upper()}": value for name, value in settings.items()})(
            api.tenant_id
        )
        assert code_of(translate, client, file) == (409, "ai_spend_unassigned")
        client.ask(spend_pb2.SetCapRequest(tokens=4000), spend_pb2.SetCapResponse)

        gate.down = "/v1"
        assert code_of(client.ask, spend_pb2.GetUsageRequest(), spend_pb2.GetUsageResponse)[1] == "metering_unavailable"
        for gate.down, gate.degraded in ("/v1", False), ("/reserve", False), ("", True):
            assert code_of(translate, client, file) == (503, "metering_unavailable")
        assert (engine.asked, gate.holds) == ([], {})

        gate.down, gate.degraded = "/commit", False
        assert translate(client, file, batch=2).drafted == 2
        gate.holds.clear()  # It expires before TokenGate is back.
        gate.down = ""
        for _ in range(2):
            TokenGate(TokenGateSettings(**settings), database).settle_unsettled()
        assert gate.spent == engine.tokens

        assert translate(client, file, batch=200).stopped == STOP_AI_DAILY_CAP
        assert code_of(translate, client, file) == (429, "ai_daily_cap")
        usage = client.ask(spend_pb2.GetUsageRequest(), spend_pb2.GetUsageResponse).ai_tokens
        assert (usage.limit, usage.used, gate.holds) == (4000, engine.tokens, {})
    assert file.usage()["used"] == 0
