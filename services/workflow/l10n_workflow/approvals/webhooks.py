"""Futex's webhook. It is only a hint to read a decision now, instead of at the next poll."""

from l10n_proto.workflow.v1 import approvals_pb2 as pb
from l10n_runtime.service import Runtime
from l10n_workflow.approvals.deciders import DeciderUnavailableError
from l10n_workflow.approvals.desk import Desk
from l10n_workflow.approvals.futex import Futex, retry_later
from l10n_workflow.approvals.requests import read_request

_EVENTS_KEPT = 100
_EVENT_ID_LENGTH = 200


class Webhooks:
    def __init__(self, runtime: Runtime, futex: Futex, desk: Desk) -> None:
        self._runtime, self._futex, self._desk = runtime, futex, desk

    def receive(self, webhook: pb.ReceiveFutexWebhookRequest) -> pb.WebhookResult.ValueType:
        decision_id = self._futex.announced_decision(webhook.body, webhook.signature, webhook.timestamp)
        with self._runtime.database.session("") as session:
            found = session.execute("SELECT * FROM request_for_decision(%s)", [decision_id]).fetchone()
        if found is None:
            return pb.WEBHOOK_RESULT_NOT_OURS
        tenant_id, request_id = found
        call = self._runtime.own_call(tenant_id)
        event = {"id": request_id, "event_id": webhook.event_id[:_EVENT_ID_LENGTH]}
        with call.transaction() as tx:
            request = read_request(tx, request_id)
            seen = tx.value(
                "SELECT %(event_id)s = ANY (futex_event_ids) FROM approval_requests WHERE id = %(id)s", event
            )
        if seen or not request.is_open:
            return pb.WEBHOOK_RESULT_DUPLICATE
        try:
            if self._desk.follow(call, request):
                return pb.WEBHOOK_RESULT_SETTLED
        except DeciderUnavailableError as error:
            raise retry_later(f"The decision could not be read from Futex ({error}).") from None
        if webhook.event_id:
            with call.transaction() as tx:
                tx.execute(
                    f"""
                    UPDATE approval_requests
                    SET futex_event_ids = (%(event_id)s::text || futex_event_ids)[:{_EVENTS_KEPT}] WHERE id = %(id)s
                    """,
                    event,
                )
        return pb.WEBHOOK_RESULT_STILL_OPEN
