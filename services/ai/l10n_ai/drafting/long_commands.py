"""An Idempotency-Key for work that takes many transactions, and too long to hold a connection for."""

from collections.abc import Callable
from typing import TypeVar

from google.protobuf.message import Message

from l10n_runtime.idempotency import still_running
from l10n_runtime.transaction import Call

Response = TypeVar("Response", bound=Message)


def once_without_transaction(call: Call, response_type: type[Response], work: Callable[[], Response]) -> Response:
    """The key is leased until the call's deadline, so a process that dies does not keep it."""
    if (idempotency := call.idempotency) is None:
        return work()
    with call.transaction() as tx:
        if (earlier := call.replay(tx, response_type)) is not None:
            return earlier
        leased = tx.execute(
            """
            INSERT INTO running_requests (key, until) VALUES (%s, now() + %s * interval '1 second')
            ON CONFLICT (key, tenant_id) DO UPDATE SET until = excluded.until WHERE running_requests.until < now()
            """,
            [idempotency.key, call.seconds_left],
        )
        if not leased.rowcount:
            raise still_running()
    response = None
    try:
        return (response := work())
    finally:
        with call.database.session(call.caller.tenant_id) as session:
            # A repeat that has just found no record must then find the lease, not take a new one.
            idempotency.wait_for_claim(session)
            session.execute("DELETE FROM running_requests WHERE key = %s", [idempotency.key])
            if response is not None:
                idempotency.record(session, response.SerializeToString())
