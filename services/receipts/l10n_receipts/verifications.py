"""The receipts that were put against a gate's bindings, and how each stands. A binding has one at a time."""

import json
from collections.abc import Callable, Sequence

from l10n_proto.receipts.v1 import verifications_pb2 as pb
from l10n_receipts.issuers import require_issuer
from l10n_receipts.signatures import Notary
from l10n_receipts.verifiers import Verifiers
from l10n_runtime.database import Session
from l10n_runtime.encryption import Vault
from l10n_runtime.errors import ConflictError, UnprocessableError
from l10n_runtime.permissions import Permission, scope_of
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction
from l10n_verifier.bindings import Binding, read_binding
from l10n_verifier.canonical import sha256_hex
from l10n_verifier.errors import RuleError
from l10n_verifier.fields import receipt_text

Item = pb.QueueVerificationsRequest.Item


def binding_label(binding_sha256: str) -> str:
    return f"binding {binding_sha256}"


class VerificationService:
    proto = pb

    def __init__(self, notary: Notary, vault: Vault, verifiers: Verifiers, on_queued: Callable[[], None]) -> None:
        self._notary, self._vault, self._verifiers, self._on_queued = notary, vault, verifiers, on_queued

    @only_from("catalog")
    @query
    def read_verifications(self, request: pb.ReadVerificationsRequest, tx: Transaction) -> pb.ReadVerificationsResponse:
        return pb.ReadVerificationsResponse(verifications=_standing(tx, request.project_id, request.subjects))

    def queue_verifications(self, request: pb.QueueVerificationsRequest, call: Call) -> pb.QueueVerificationsResponse:
        project_id = request.project.id
        bindings = [read_binding(json.loads(item.binding.content)) for item in request.items]
        subjects = [
            pb.Subject(binding_sha256=binding.sha256, locale=item.locale, result_sha256=binding.result_sha256)
            for item, binding in zip(request.items, bindings, strict=True)
        ]
        with call.transaction() as tx:
            tx.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"verifications {project_id}"])
            wanted: dict[str, tuple[Item, Binding]] = {}
            for index, (item, binding, held) in enumerate(
                zip(request.items, bindings, _standing(tx, project_id, subjects), strict=True)
            ):
                field, where = f"receipts.{index}.receipt", scope_of(request.project, item.locale)
                if not tx.caller.can(Permission.RELEASE, where):
                    require_issuer(tx.caller, binding.purpose, where)
                self._require_plausible(tx, binding, item.receipt, field)
                if _is_wanted(held, item.receipt, field, retry=request.retry):
                    wanted.setdefault(binding.sha256, (item, binding))  # Files with the same bytes share one.
            self._queue(tx, project_id, list(wanted.values()))
            response = pb.QueueVerificationsResponse(verifications=_standing(tx, project_id, subjects))
        self._on_queued()
        return response

    def _require_plausible(self, session: Session, binding: Binding, receipt: str, field: str) -> None:
        """A verdict is for good, so a slip that can be seen here must not earn one."""
        try:
            receipt_text(receipt)
        except RuleError as error:
            raise UnprocessableError("receipt_invalid", str(error), field=field) from None
        holds = self._notary.could_hold_elsewhere if self._verifiers.is_outside(binding.purpose) else self._notary.holds
        if not holds(session, receipt, binding.sha256):
            detail = "This receipt was not issued for this binding in this tenant, or it has been altered since."
            raise UnprocessableError("receipt_mismatch", detail, field=field)

    def _queue(self, tx: Transaction, project_id: str, wanted: list[tuple[Item, Binding]]) -> None:
        if not wanted:
            return
        rows = [(b.sha256, item.locale, b.result_sha256, b.purpose.value, item.receipt) for item, b in wanted]
        sealed = self._vault.seal_all(tx, [(b.canonical, binding_label(b.sha256)) for _, b in wanted])
        tx.execute(
            """
            INSERT INTO verifications AS v
                (project_id, binding_sha256, locale, result_sha256, purpose, receipt, sealed_binding)
            SELECT %s, * FROM unnest(%b::text[], %b::text[], %b::text[], %b::text[], %b::text[], %b::bytea[])
            ON CONFLICT (binding_sha256, tenant_id) DO UPDATE
            SET receipt = excluded.receipt, sealed_binding = excluded.sealed_binding, state = 'pending', code = NULL,
                attempts = 0, due_at = now(), settled_at = NULL
            WHERE v.state = 'failed'
            """,
            [project_id, *map(list, zip(*rows, strict=True)), sealed],
        )
        for item, binding in wanted:
            facts = {"purpose": binding.purpose, "receipt_sha256": sha256_hex(item.receipt.encode())}
            tx.audit("receipt_submit", "binding", binding.sha256, project_id=project_id, **facts)


def _is_wanted(held: pb.Verification, receipt: str, field: str, *, retry: bool) -> bool:
    if held.state == pb.VERIFICATION_STATE_PENDING and held.receipt != receipt:
        detail = "Another receipt for this binding is being verified. Wait for its outcome."
        raise ConflictError("verification_pending", detail, field=field, headers={"Retry-After": "1"})
    if held.state == pb.VERIFICATION_STATE_FAILED:
        return retry or held.receipt != receipt
    return held.state == pb.VERIFICATION_STATE_MISSING


def _standing(session: Session, project_id: str, subjects: Sequence[pb.Subject]) -> list[pb.Verification]:
    """A rejection goes by the bytes, so no other purpose, reviewer or source file gives them a second chance."""
    return session.all(
        pb.Verification,
        """
        WITH rejected AS MATERIALIZED (
            SELECT locale, result_sha256, min(code) AS code FROM verifications
            WHERE project_id = %(project_id)s AND state = 'rejected' GROUP BY locale, result_sha256
        )
        SELECT upper('verification_state_' || CASE WHEN r.code IS NULL THEN coalesce(v.state, 'missing')
                                                   ELSE 'rejected' END) AS state,
            coalesce(r.code, v.code) AS code, v.attempts, v.receipt, v.settled_at
        FROM unnest(%(bindings)b::text[], %(locales)b::text[], %(results)b::text[])
            WITH ORDINALITY s (binding_sha256, locale, result_sha256, position)
        LEFT JOIN rejected r ON r.locale = s.locale AND r.result_sha256 = s.result_sha256
        LEFT JOIN LATERAL (SELECT * FROM verifications WHERE binding_sha256 = s.binding_sha256 LIMIT 1) v ON true
        ORDER BY s.position
        """,
        {
            "project_id": project_id,
            "bindings": [subject.binding_sha256 for subject in subjects],
            "locales": [subject.locale for subject in subjects],
            "results": [subject.result_sha256 for subject in subjects],
        },
    )
