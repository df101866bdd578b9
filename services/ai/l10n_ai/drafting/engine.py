"""One call to an OpenAI-compatible chat endpoint."""

import re
import time
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import orjson
from pydantic import BaseModel, NonNegativeInt, ValidationError

from l10n_ai.drafting.prompts import INSTRUCTIONS, Prompt
from l10n_ai.settings import AiSettings
from l10n_runtime.errors import UnavailableError

if TYPE_CHECKING:
    import httpx

_MAX_REPLY_BYTES = 8 << 20
# Their thoughts would use up the room for the answer, and they ignore the temperature while they think.
_THINK_UNASKED = ("deepseek-v4", "deepseek-flash")
_ADVICE = {
    401: "Check L10N_AI_API_KEY.",
    402: "Check the balance of the account.",
    403: "Check L10N_AI_API_KEY.",
    404: "Check L10N_AI_BASE_URL and L10N_AI_MODEL.",
    400: "Check L10N_AI_MODEL, L10N_AI_LIMIT_FIELD and L10N_AI_EXTRA_BODY.",
    422: "Check L10N_AI_MODEL, L10N_AI_LIMIT_FIELD and L10N_AI_EXTRA_BODY.",
}


def ai_unavailable(detail: str) -> UnavailableError:
    return UnavailableError("ai_unavailable", detail, headers={"Retry-After": "30"})


@dataclass(frozen=True, slots=True)
class Answer:
    content: str
    finish_reason: str
    tokens: int | None  # None if the engine did not say.
    request_id: str = ""


@dataclass(frozen=True, slots=True)
class Outage:
    detail: str
    tokens: int | None = 0  # None if the engine may have done the work.
    retry_after: float | None = None  # None if asking again will not help.


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    completion_tokens: NonNegativeInt = 0
    total_tokens: NonNegativeInt = 0  # Reasoning tokens are in it already.


class _Message(BaseModel):
    content: object = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = []
    usage: _Usage | None = None


class Engine:
    def __init__(self, settings: AiSettings) -> None:
        self._settings = settings
        self.model, self.call_seconds = settings.model, settings.call_seconds
        self.configured = settings.base_url is not None
        self._has_answered = False

    def require_configured(self) -> None:
        if not self.configured:
            raise ai_unavailable(
                "No engine is configured. The operator sets L10N_AI_BASE_URL, L10N_AI_API_KEY and L10N_AI_MODEL."
            )

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx  # Here, as a server without an engine never needs it.

        key = self._settings.api_key
        return httpx.Client(
            base_url=str(self._settings.base_url),
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {},
            timeout=httpx.Timeout(self.call_seconds, connect=5),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=self._settings.concurrency),
        )

    def _output_tokens(self, prompt: Prompt) -> int:
        return min(prompt.output_tokens + self._settings.reasoning_tokens, self._settings.max_output_tokens)

    def most_tokens(self, prompt: Prompt) -> int:
        return prompt.input_tokens + self._output_tokens(prompt)

    def ask(self, prompt: Prompt) -> Answer | Outage:
        import httpx

        body = {
            "model": self.model,
            "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": prompt.data}],
            "temperature": 0,
            "response_format": {"type": "json_object"},
            **({"thinking": {"type": "disabled"}} if self.model.startswith(_THINK_UNASKED) else {}),
            **self._settings.extra_body,
            self._settings.limit_field: self._output_tokens(prompt),
        }
        give_up_at, content = time.monotonic() + self.call_seconds, bytearray()
        unanswered = Outage("The engine did not answer in time.", tokens=None)
        try:
            members = {name: value for name, value in body.items() if value is not None}
            with self._client.stream("POST", "chat/completions", json=members) as response:
                if response.status_code != 200:
                    return self._refusal(response)
                # A busy engine sends blank lines for minutes, which no read timeout notices.
                for piece in response.iter_bytes():
                    content += piece
                    if time.monotonic() > give_up_at or len(content) > _MAX_REPLY_BYTES:
                        return unanswered
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            return Outage("The engine cannot be reached. Check L10N_AI_BASE_URL.", retry_after=0)
        except httpx.TimeoutException:
            return unanswered
        except httpx.HTTPError:
            return Outage("The engine closed the connection before it had answered.", tokens=None, retry_after=0)
        return self._read(content, re.sub(r"[^\w.:\-]", "", response.headers.get("x-request-id", ""))[:128])

    def _refusal(self, response: "httpx.Response") -> Answer | Outage:
        """Its body is never shown or logged: it may quote the key, or a tenant's text."""
        status = response.status_code
        if status in (400, 413, 422) and self._has_answered:  # The settings work, so the fault is in these texts.
            return Answer("", "refused", 0)
        wait = response.headers.get("retry-after", "")
        passing = status in (408, 409, 429) or status >= 500
        return Outage(
            f"The engine answered {status}. {_ADVICE.get(status, 'Try again later.')}",
            retry_after=(int(wait) if re.fullmatch("[0-9]{1,6}", wait) else 0) if passing else None,
        )

    def _read(self, content: bytearray, request_id: str) -> Answer | Outage:
        try:
            completion = _Completion.model_validate(orjson.loads(content))
        except (orjson.JSONDecodeError, ValidationError):
            completion = _Completion()
        usage = completion.usage or _Usage()
        tokens = min(usage.total_tokens or usage.prompt_tokens + usage.completion_tokens, 1 << 28) or None
        if not completion.choices:
            return Outage("The engine's reply is no chat completion. Check L10N_AI_BASE_URL.", tokens, retry_after=0)
        self._has_answered = True
        choice = completion.choices[0]
        text = choice.message and choice.message.content
        return Answer(text if isinstance(text, str) else "", choice.finish_reason or "stop", tokens, request_id)
