"""What a tenant has spent today, and what the operator allows it."""

import hashlib

from l10n_ai.jobs.records import wake_paused
from l10n_ai.spend.meter import usage_message
from l10n_ai.spend.permits import Permits
from l10n_proto.ai.v1 import spend_pb2 as pb
from l10n_runtime.errors import InvalidError
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction


class SpendService:
    proto = pb

    def __init__(self, permits: Permits, engine_configured: bool) -> None:
        self._permits, self._engine_configured = permits, engine_configured

    def get_usage(self, request: pb.GetUsageRequest, call: Call) -> pb.GetUsageResponse:
        call.caller.require(Permission.USAGE_READ)
        tenant_id = call.caller.tenant_id
        return pb.GetUsageResponse(
            ai_tokens=usage_message(self._permits.meter.balance(tenant_id)),
            ai_enabled=self._permits.is_enabled(tenant_id),
        )

    @only_from("operator")
    @query
    def set_processing(self, request: pb.SetProcessingRequest, tx: Transaction) -> pb.SetProcessingResponse:
        reference = request.approval_reference.strip()
        if request.enabled and not 0 < len(reference) <= 200:
            detail = "Say where the tenant's consent is on record, in 1 to 200 characters, with --operator-approved."
            raise InvalidError("invalid_field", detail)
        tx.execute(
            """
            INSERT INTO switches (enabled, approval_reference) VALUES (%s, %s) ON CONFLICT (tenant_id) DO UPDATE
            SET enabled = excluded.enabled, approval_reference = excluded.approval_reference
            """,
            [request.enabled, reference],
        )
        if request.enabled:
            sha256 = hashlib.sha256(reference.encode()).hexdigest()
            tx.audit("tenant.ai_enable", "tenant", tx.tenant_id, approval_reference_sha256=sha256)
        else:
            tx.audit("tenant.ai_disable", "tenant", tx.tenant_id)
        return pb.SetProcessingResponse(engine_configured=self._engine_configured)

    @only_from("operator")
    def set_cap(self, request: pb.SetCapRequest, call: Call) -> pb.SetCapResponse:
        self._permits.meter.set_cap(call.caller.tenant_id, request.tokens)
        with call.transaction() as tx:
            wake_paused(tx)
            tx.audit("tenant.ai_cap", "tenant", tx.tenant_id, tokens=request.tokens)
        return pb.SetCapResponse()
