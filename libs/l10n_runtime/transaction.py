"""A caller's transaction: it holds the change, its events and its idempotency record."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

import orjson
from google.protobuf.message import Message

from l10n_proto.runtime.v1.events_pb2 import AuditBatch, AuditEntry
from l10n_runtime import logs, tracing
from l10n_runtime.caller import Caller
from l10n_runtime.database import Connection, Database, Session
from l10n_runtime.idempotency import Idempotency
from l10n_runtime.wire import batches

AUDIT_TOPIC = "audit"
MEMORY_TOPIC = "memory"
MAX_EVENT_BYTES = 256 << 10  # NATS refuses a message over 1 MB.
Response = TypeVar("Response", bound=Message)


class Transaction(Session):
    def __init__(self, connection: Connection, caller: Caller) -> None:
        super().__init__(connection, caller.tenant_id)
        self.caller = caller
        self._audit_entries: list[AuditEntry] = []
        self._events: list[tuple[str, bytes]] = []

    def audit(self, action: str, target_type: str, target_id: str, /, **payload: object) -> None:
        """Records an audit event. The payload holds ids, hashes and numbers: never names, addresses or text."""
        content = orjson.dumps(payload, option=orjson.OPT_SORT_KEYS)
        self._audit_entries.append(
            AuditEntry(action=action, target_type=target_type, target_id=target_id, payload=content)
        )

    def publish(self, topic: str, event: Message) -> None:
        """Sends an event, of at most MAX_EVENT_BYTES or so, to the topic's one consumer if this transaction commits."""
        self._events.append((topic, event.SerializeToString()))

    def write_outbox(self) -> bool:
        now = datetime.now(UTC)
        parts = batches(self._audit_entries, lambda entry: len(entry.payload) + 100, MAX_EVENT_BYTES)
        for part, entries in enumerate(parts):
            batch = AuditBatch(
                actor_kind=self.caller.kind,
                actor_id=self.caller.principal_id,
                request_id=logs.request_id.get(),
                occurred_at=now,
                entries=entries,
                part=part,
            )
            self.publish(AUDIT_TOPIC, batch)
        if self._events:
            rows = ", ".join(["(%s, %s, %b)"] * len(self._events))
            values = [value for event in self._events for value in (tracing.parent.get(), *event)]
            self.write_last(f"INSERT INTO outbox (traceparent, topic, payload) VALUES {rows}", values)
        self.send_last_writes()
        return bool(self._events)


@dataclass(slots=True)
class Call:
    """One RPC, or one piece of background work, on behalf of a caller."""

    caller: Caller
    database: Database
    on_events: Callable[[], None]
    deadline: float
    token: bytes
    idempotency_metadata: bytes = b""
    statements: int = 0

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def idempotency(self) -> Idempotency | None:
        if not self.idempotency_metadata:
            return None
        return Idempotency.from_metadata(self.idempotency_metadata, self.caller.tenant_id, self.caller.principal_id)

    @contextmanager
    def transaction(self, *, snapshot: bool = False) -> Iterator[Transaction]:
        with (
            self.database.fair_share(self.caller.tenant_id, self.seconds_left),
            self.database.session(self.caller.tenant_id, seconds=self.seconds_left, snapshot=snapshot) as session,
        ):
            transaction = Transaction(session.connection, self.caller)
            try:
                yield transaction
                has_events = transaction.write_outbox()
            finally:
                self.statements += transaction.statements
        if has_events:
            self.on_events()

    def replay(self, transaction: Transaction, response_type: type[Response]) -> Response | None:
        """The answer that the call's Idempotency-Key has already. If it has none, the transaction now holds the key."""
        earlier = idempotency.claim(transaction) if (idempotency := self.idempotency) else None
        return None if earlier is None else response_type.FromString(earlier)

    def once(self, response_type: type[Response], effect: Callable[[Transaction], Response]) -> Response:
        """Runs `effect` in a transaction, unless the call's Idempotency-Key has an answer already.

        A refusal has no effect, so it is not recorded, and its key may be used again.
        """
        with self.transaction() as transaction:
            if (earlier := self.replay(transaction, response_type)) is not None:
                return earlier
            response = effect(transaction)
            if idempotency := self.idempotency:
                idempotency.record(transaction, response.SerializeToString())
            return response
