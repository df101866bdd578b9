"""TokenGate as the meter. A tenant's id is its subject. All that is assumed of its API is in this file."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from l10n_ai.settings import TokenGateSettings
from l10n_ai.spend.meter import Balance, CapReachedError, spend_unassigned
from l10n_runtime import logs
from l10n_runtime.database import Database
from l10n_runtime.errors import ConflictError, UnavailableError
from l10n_runtime.ids import new_id

Model = TypeVar("Model", bound=BaseModel)


class _Policy(BaseModel):
    resource: str = ""
    policy_id: str = ""
    kind: str = "quota"
    limit: int
    used: int | None = None
    remaining: int | None = None

    @property
    def balance(self) -> Balance:
        used = self.used or 0
        return Balance(self.limit, used, self.limit - used if self.remaining is None else self.remaining)


class _Usage(BaseModel):
    policies: list[_Policy]


class _Reservation(BaseModel):
    reservation_id: str
    degraded: bool = False
    results: list[_Policy] = []


class _Problem(BaseModel):
    code: str = ""
    current_status: str = ""
    blocking_policy: _Policy | None = None


def _unavailable(cause: str) -> UnavailableError:
    detail = f"TokenGate {cause}, so the daily cap cannot be checked. Nothing is sent to the engine until it can."
    return UnavailableError("metering_unavailable", detail, headers={"Retry-After": "30"})


def _read(response: httpx.Response, model: type[Model]) -> Model:
    if response.is_success != (model is _Problem):
        try:
            return model.model_validate_json(response.content)
        except ValidationError:
            pass
    raise _unavailable(f"gave an unexpected answer, with the status {response.status_code}")


def _require_success(response: httpx.Response) -> None:
    if not response.is_success:
        raise _unavailable(f"answered {response.status_code}")


class TokenGate:
    def __init__(self, settings: TokenGateSettings, database: Database) -> None:
        self._resource, self._plan_id, self._database = settings.resource, settings.plan_id, database
        headers = {"Authorization": f"Bearer {settings.api_key.get_secret_value()}"} if settings.api_key else {}
        self._client = httpx.Client(base_url=str(settings.url), headers=headers, timeout=3)

    def _send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> httpx.Response:
        """Every request is safe to repeat: those that count carry their own idempotency key."""
        for _ in range(2):
            try:
                return self._client.request(method, f"v1/{path}", json=body)
            except httpx.HTTPError:
                continue
        raise _unavailable("cannot be reached")

    def _items(self, tokens: int) -> list[dict[str, object]]:
        return [{"resource": self._resource, "amount": tokens}]

    def _quota(self, policies: list[_Policy]) -> _Policy | None:
        """TokenGate lets a subject without a policy spend freely, so its absence has to be noticed here."""
        quotas = [policy for policy in policies if (policy.resource, policy.kind) == (self._resource, "quota")]
        return min(quotas, key=lambda policy: policy.limit, default=None)

    def _current_quota(self, tenant_id: str) -> _Policy | None:
        return self._quota(_read(self._send("GET", f"subjects/{tenant_id}/usage"), _Usage).policies)

    def balance(self, tenant_id: str) -> Balance | None:
        return quota.balance if (quota := self._current_quota(tenant_id)) else None

    def reserve(self, tenant_id: str, tokens: int, seconds: int) -> str:
        body = {"subject": tenant_id, "items": self._items(tokens), "idempotency_key": new_id(), "ttl_seconds": seconds}
        response = self._send("POST", "reserve", body)
        if response.status_code == 429:
            problem = _read(response, _Problem)
            if problem.code == "quota_exceeded" and problem.blocking_policy:
                raise CapReachedError(problem.blocking_policy.balance, may_clear=False)
        reservation = _read(response, _Reservation)
        if reservation.degraded or not self._quota(reservation.results):
            self.settle(tenant_id, reservation.reservation_id, 0)
            raise _unavailable("is not counting at present") if reservation.degraded else spend_unassigned()
        return reservation.reservation_id

    def settle(self, tenant_id: str, hold: str, tokens: int) -> None:
        try:
            self._tell(tenant_id, hold, tokens)
        except UnavailableError:
            if tokens:  # Else the hold may as well expire.
                with self._database.session(tenant_id) as session:
                    session.execute(
                        "INSERT INTO unsettled (hold, tokens) VALUES (%s, %s) ON CONFLICT DO NOTHING", [hold, tokens]
                    )

    def _tell(self, tenant_id: str, hold: str, tokens: int) -> None:
        path = f"reservations/{quote(hold, safe='')}"
        if not tokens:
            self._send("POST", f"{path}/release", {"idempotency_key": f"release-{hold}"})
            return
        items = self._items(tokens)
        response = self._send("POST", f"{path}/commit", {"actuals": items, "idempotency_key": f"commit-{hold}"})
        if response.status_code == 409 and (problem := _read(response, _Problem)).code == "reservation_not_held":
            if problem.current_status == "committed":
                return
            # The hold has expired, but the tokens were spent all the same.
            body = {"subject": tenant_id, "items": items, "idempotency_key": f"consume-{hold}"}
            response = self._send("POST", "consume", body)
        _require_success(response)

    def settle_unsettled(self) -> None:
        for tenant_id in self._database.tenants_from("tenants_with_unsettled_holds"):
            with logs.failure_logged("settlement_failed", tenant_id=tenant_id):
                with self._database.session(tenant_id) as session:
                    unsettled = session.execute("SELECT hold, tokens FROM unsettled").fetchall()
                for hold, tokens in unsettled:
                    self._tell(tenant_id, hold, tokens)
                    with self._database.session(tenant_id) as session:
                        session.execute("DELETE FROM unsettled WHERE hold = %s", [hold])

    def set_cap(self, tenant_id: str, tokens: int) -> None:
        if (quota := self._current_quota(tenant_id)) is None and self._plan_id:
            _require_success(self._send("PUT", f"subjects/{tenant_id}/assignment", {"plan_id": self._plan_id}))
            quota = self._current_quota(tenant_id)
        if quota is None:
            detail = f"Set L10N_TOKENGATE_PLAN_ID to a plan that has a daily quota of the resource {self._resource}."
            raise ConflictError("ai_spend_unassigned", detail)
        overrides = {"overrides": [{"policy_id": quota.policy_id, "limit_amount": tokens}]}
        _require_success(self._send("PUT", f"subjects/{tenant_id}/overrides", overrides))
