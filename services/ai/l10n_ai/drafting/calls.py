"""The engine calls of one run: each waits for room and for tokens, goes in a thread of its own, and is settled."""

import contextvars
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Lock, Thread

from l10n_ai.drafting.bulkhead import Bulkhead
from l10n_ai.drafting.engine import Answer, Engine, Outage, ai_unavailable
from l10n_ai.drafting.overdue import Overdue
from l10n_ai.drafting.prompts import Prompt, prompt_for
from l10n_ai.drafting.tasks import Task
from l10n_ai.spend.meter import CapReachedError
from l10n_ai.spend.permits import Permits
from l10n_runtime import logs
from l10n_runtime.errors import DomainError, UnavailableError
from l10n_runtime.metrics import Metric

_BUSY_SECONDS = 2.0
_RETRIES = 2
_MAX_RETRY_SECONDS = 10
_POLL_SECONDS = 0.05
_CAP_POLL_SECONDS = 0.25
_TOKENS = Metric(
    "Counter", "l10n_ai_tokens", "Tokens spent. The basis is reported (by the engine) or reserved.", "basis"
)
_CALLS = Metric("Histogram", "l10n_ai_call_seconds", "Engine calls. The outcome is answered or outage.", "outcome")
Answered = tuple[list[Task], Answer]


@dataclass(frozen=True, slots=True)
class Outlet:
    """What all the runs of a process share."""

    engine: Engine
    bulkhead: Bulkhead
    permits: Permits
    overdue: Overdue


class Calls:
    """All methods but the callbacks belong to one thread. `count` gets numbers of calls and of tokens."""

    def __init__(
        self,
        outlet: Outlet,
        tenant_id: str,
        count: Callable[[int, int], None],
        late: Callable[[Answered], None],
        *,
        background: bool,
    ) -> None:
        self._outlet, self._tenant_id, self._background = outlet, tenant_id, background
        self._count, self._late = count, late
        # Each batch, with the outages that it has met.
        self.waiting: deque[tuple[list[Task], int]] = deque()
        # Why no more calls are sent.
        self.refusal: DomainError | None = None
        # Why the waiting ones have not been sent yet, if that is the cap.
        self.held_back: DomainError | None = None
        self._open = 0
        self._results: SimpleQueue[tuple[list[Task], int, Answer | Outage]] = SimpleQueue()
        self._closed, self._lock = False, Lock()
        self._unanswered: set[Task] = set()
        self._not_before = 0.0
        self._full_since: float | None = None

    @property
    def unfinished(self) -> bool:
        return bool(self._open or (self.waiting and not self.refusal))

    def send_waiting(self) -> None:
        try:
            while self.waiting and not self.refusal and time.monotonic() >= self._not_before and self._enter():
                try:
                    self._send_first()
                except BaseException:
                    self._outlet.bulkhead.leave()
                    raise
        except CapReachedError as reached:
            self._make_fit(reached)
        except DomainError as refusal:
            self.refusal = refusal

    def _enter(self) -> bool:
        self._outlet.engine.require_configured()
        if self._outlet.bulkhead.try_enter(background=self._background):
            self._full_since = None
            return True
        if not (self._open or self._background):
            self._full_since = self._full_since or time.monotonic()
            if time.monotonic() - self._full_since > _BUSY_SECONDS:
                raise ai_busy()
        return False

    def _send_first(self) -> None:
        engine, prompt = self._outlet.engine, prompt_for(self.waiting[0][0])
        hold = self._outlet.permits.reserve(self._tenant_id, engine.most_tokens(prompt))
        self.held_back = None
        self._open += 1
        with self._lock:
            self._unanswered.update(self.waiting[0][0])
        arguments = self._call, *self.waiting.popleft(), prompt, hold
        # A daemon, as a process that is told to stop cannot wait minutes for the engine.
        Thread(target=contextvars.copy_context().run, args=arguments, daemon=True).start()

    def _make_fit(self, reached: CapReachedError) -> None:
        """Calls reserve more than they use, so room comes back as they end. Failing that, fewer keys may fit."""
        batch, outages = self.waiting[0]
        if self._open or reached.may_clear:
            self.held_back, self._not_before = reached.refusal, time.monotonic() + _CAP_POLL_SECONDS
        elif len(batch) > 1:
            self.waiting[0] = batch[len(batch) // 2 :], outages
            self.waiting.appendleft((batch[: len(batch) // 2], outages))
            self.send_waiting()
        else:
            self.refusal = reached.refusal

    def _call(self, batch: list[Task], outages: int, prompt: Prompt, hold: str) -> None:
        engine, began = self._outlet.engine, time.monotonic()
        result: Answer | Outage = Outage("The call to the engine failed. The server's log has the cause.")
        with logs.failure_logged("engine_call_failed"):
            self._count(1, 0)
            result = engine.ask(prompt)
        self._outlet.bulkhead.leave()
        # Where the engine does not say what a call cost, all that was reserved for it counts as spent.
        tokens = engine.most_tokens(prompt) if result.tokens is None else result.tokens
        for index, task in enumerate(batch):
            task.tokens += tokens // len(batch) + (index < tokens % len(batch))
        with logs.failure_logged("settlement_failed", tenant_id=self._tenant_id, tokens=tokens):
            self._outlet.permits.meter.settle(self._tenant_id, hold, tokens)
            self._count(0, tokens)
        seconds = time.monotonic() - began
        _TOKENS.record(tokens, "reserved" if result.tokens is None else "reported")
        _CALLS.record(seconds, "outage" if isinstance(result, Outage) else "answered")
        logs.log(
            "engine_call",
            tenant_id=self._tenant_id,
            keys=len(batch),
            tokens=tokens,
            outcome=result.detail if isinstance(result, Outage) else "answered",
            ms=round(seconds * 1000),
        )
        with self._lock:
            if not self._closed:
                self._unanswered.difference_update(batch)
                self._results.put((batch, outages, result))
                return
        self._hand_in_late(batch, result)
        self._outlet.overdue.remove(batch)

    def _hand_in_late(self, batch: list[Task], result: Answer | Outage) -> None:
        if isinstance(result, Answer):
            with logs.failure_logged("memo_failed"):
                self._late((batch, result))

    def next_answer(self) -> Answered | None:
        """Waits a moment for one."""
        try:
            batch, outages, result = self._results.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        self._open -= 1
        if isinstance(result, Answer):
            return batch, result
        if result.retry_after is None or result.retry_after > _MAX_RETRY_SECONDS or outages == _RETRIES:
            self.refusal = self.refusal or ai_unavailable(result.detail)
        else:
            self._not_before = max(self._not_before, time.monotonic() + max(result.retry_after, 0.25 * 3**outages))
            self.waiting.append((batch, outages + 1))
        return None

    def close(self) -> None:
        """Open calls go on, and are settled. Their answers go to `late`."""
        with self._lock:
            self._closed = True
            self._outlet.overdue.add(self._tenant_id, self._unanswered)
        while not self._results.empty():
            batch, _, result = self._results.get()
            self._hand_in_late(batch, result)


def ai_busy() -> UnavailableError:
    detail = "The server has as many engine calls open as it allows. Try again shortly."
    return UnavailableError("ai_busy", detail, headers={"Retry-After": "5"})
