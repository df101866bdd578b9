"""The Futex adapter, and all that we assume of Futex. It is untried against the real service.

Known: the members of a new decision other than `policy_id`, the final statuses, the shape of an outcome, and what a
webhook's signature covers. Assumed: the three paths, the bearer key, the names `policy_id`, `decision_id` (or `id`)
and `context`, that a signature is hexadecimal and a timestamp in Unix seconds, and where a webhook holds the id.
"""

import hashlib
import hmac
import re
import threading
import time
from typing import Annotated, TypeVar

import httpx
import orjson
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from l10n_runtime.errors import UnauthenticatedError, UnavailableError
from l10n_workflow.approvals import requests
from l10n_workflow.approvals.deciders import DeciderUnavailableError, Decision, Ticket
from l10n_workflow.approvals.requests import Request
from l10n_workflow.approvals.settings import FutexSettings

_DECISIONS = "/v1/decisions"
_FINAL = (requests.APPROVED, requests.REJECTED, requests.CHANGES_REQUESTED, requests.TIMED_OUT, requests.CANCELLED)
_REPLAY_SECONDS = 300
_CALL_SECONDS = 10
_MAX_REPLY_BYTES = 32 << 20  # A reply may repeat the context.
# A quarter of the service's threads, so that a Futex that hangs cannot stop translators from working.
_CALLS_AT_ONCE = 8

Reply = TypeVar("Reply", bound=BaseModel)
# It goes into a path and into audit events.
_DecisionId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,128}$")]


class _Created(BaseModel):
    decision_id: _DecisionId = Field(validation_alias=AliasChoices("decision_id", "id"))
    context_hash: str | None = None


class _Remark(BaseModel):
    text: str | None = None
    actor_id: str | None = None


class _Outcome(BaseModel):
    reasons: list[_Remark] | None = None
    justifications: list[_Remark] | None = None


class _State(BaseModel):
    status: str
    outcome: _Outcome | None = None
    message: str | None = Field(None, validation_alias=AliasPath("feedback_for_agent", "message"))


class _Event(BaseModel):
    decision_id: _DecisionId = Field(
        validation_alias=AliasChoices(
            "decision_id", AliasPath("data", "decision_id"), AliasPath("decision", "id"), AliasPath("data", "id")
        )
    )


class Futex:
    def __init__(self, settings: FutexSettings) -> None:
        self._settings = settings
        self._slots = threading.BoundedSemaphore(_CALLS_AT_ONCE)
        headers = {"Authorization": f"Bearer {settings.api_key.get_secret_value()}", "Content-Type": "application/json"}
        self._client = (
            httpx.Client(base_url=settings.url, headers=headers, timeout=_CALL_SECONDS)
            if settings.is_complete
            else None
        )

    def submit(self, request: Request, context: str) -> Ticket:
        action: dict[str, object] = {"project": request.project_id, "locale": request.tag}
        if request.file_id:
            action |= {"file": request.file_id, "revision": request.file_revision, "count": request.item_count}
        else:
            action |= {"licence": "policy_approval"}
        body = {
            "policy_id": self._settings.policy_id,
            "idempotency_key": request.id,
            "expires_in_hours": requests.OPEN_HOURS,
            "proposed_action": action,
            "context": orjson.Fragment(context),  # The very bytes that we stored.
        }
        created = _parsed(_Created, self._send("POST", _DECISIONS, orjson.dumps(body)))
        return Ticket(created.decision_id, _storable(created.context_hash, 200))

    def read(self, decision_id: str) -> Decision | None:
        state = _parsed(_State, self._send("GET", f"{_DECISIONS}/{decision_id}"))
        if state.status not in _FINAL:
            return None
        outcome = state.outcome or _Outcome()
        remarks = [*(outcome.reasons or ()), *(outcome.justifications or ())]
        actors = dict.fromkeys(remark.actor_id for remark in remarks if remark.actor_id)
        texts = dict.fromkeys(remark.text for remark in remarks if remark.text)
        reason = "\n".join(texts) or state.message
        return Decision(state.status, _storable(", ".join(actors), 500), _storable(reason, 2000))

    def withdraw(self, decision_id: str) -> None:
        self._send("POST", f"{_DECISIONS}/{decision_id}/cancel", b"{}")

    def announced_decision(self, body: bytes, signature: str, timestamp: str) -> str | None:
        """Verifies a webhook, and returns the id of the decision that it names. Nothing else in it is believed."""
        if not (secret := self._settings.webhook_secret.get_secret_value()):
            raise retry_later("This server has no FUTEX_WEBHOOK_SECRET.")
        expected = hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()
        if not hmac.compare_digest(f"sha256={expected}".encode(), signature.encode().lower()):
            raise UnauthenticatedError("signature_invalid", "X-HITL-Signature does not match the timestamp and body.")
        if not re.fullmatch(r"[0-9]{1,15}", timestamp):
            raise UnauthenticatedError("timestamp_invalid", "X-HITL-Timestamp must be a Unix time in seconds.")
        if abs(time.time() - int(timestamp)) > _REPLAY_SECONDS:
            raise UnauthenticatedError("timestamp_stale", f"X-HITL-Timestamp is more than {_REPLAY_SECONDS} s off.")
        try:
            return _Event.model_validate_json(body).decision_id
        except ValidationError:
            return None

    def _send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        if self._client is None:
            raise DeciderUnavailableError("unconfigured")
        if not self._slots.acquire(timeout=1):
            raise DeciderUnavailableError("busy")
        give_up_at, content = time.monotonic() + _CALL_SECONDS, bytearray()
        try:
            with self._client.stream(method, path, content=body) as response:
                if not response.is_success:
                    raise DeciderUnavailableError(f"status_{response.status_code}")
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > _MAX_REPLY_BYTES or time.monotonic() > give_up_at:
                        raise DeciderUnavailableError("reply_too_long")
        except httpx.HTTPError as error:
            raise DeciderUnavailableError(type(error).__name__) from None
        finally:
            self._slots.release()
        return bytes(content)


def retry_later(detail: str) -> UnavailableError:
    """Futex sends a webhook again after a 503."""
    return UnavailableError("retry", detail, headers={"Retry-After": "30"})


def _parsed(reply_type: type[Reply], content: bytes) -> Reply:
    try:
        return reply_type.model_validate_json(content)
    except ValidationError:
        raise DeciderUnavailableError("reply_unreadable") from None


def _storable(text: str | None, length: int) -> str | None:
    return text.replace("\0", "")[:length] if text else None
