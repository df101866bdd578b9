"""Issuing a receipt, and answering whether one holds."""

import json

from l10n_language.errors import LanguageError
from l10n_proto.receipts.v1 import receipts_pb2 as pb
from l10n_receipts.answers import read_request
from l10n_receipts.issuers import require_issuer
from l10n_receipts.signatures import Notary
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.idempotency import Idempotency
from l10n_runtime.permissions import scope_of
from l10n_runtime.rpc_server import command
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import to_enum
from l10n_verifier import CommercialProfile
from l10n_verifier.bindings import Binding, Purpose, read_binding
from l10n_verifier.errors import RuleError, require
from l10n_verifier.gates import JOB_PREFIX


class ReceiptService:
    proto = pb

    def __init__(self, notary: Notary, profile: CommercialProfile | None) -> None:
        self._notary, self._profile = notary, profile

    @command
    def issue_receipt(self, request: pb.IssueReceiptRequest, tx: Transaction) -> pb.IssueReceiptResponse:
        project = request.project
        try:
            binding = read_binding(json.loads(request.binding.content), self._profile)
            # Otherwise a grant in any one project would open the gate of every other.
            is_foreign = binding.job_id.startswith(JOB_PREFIX) and binding.job_id != JOB_PREFIX + project.id
            require(not is_foreign, "job_id", "must not name another project")
        except RuleError as error:
            raise UnprocessableError("binding_invalid", str(error), field=error.field) from None
        require_issuer(tx.caller, binding.purpose, scope_of(project, _granted_locale(binding)))
        receipt = self._notary.issue(tx, binding.sha256)
        facts = {"binding_sha256": binding.sha256, "receipt_sha256": receipt.sha256, "key_id": receipt.key_id}
        tx.audit(
            "receipt_issue",
            "receipt",
            receipt.id,
            project_id=project.id,
            purpose=binding.purpose,
            result_sha256=binding.result_sha256,
            **facts,
        )
        purpose = to_enum(pb.Purpose, binding.purpose)
        return pb.IssueReceiptResponse(receipt=str(receipt), id=receipt.id, purpose=purpose, **facts)

    def verify_receipt(self, request: pb.VerifyReceiptRequest, call: Call) -> pb.VerifyReceiptResponse:
        asked, caller = read_request(request.body, request.headers), call.caller
        # No Idempotency-Key holds a NUL, so this never meets the key of another operation.
        key = bytes.fromhex(asked.echo["request_sha256"]) + b"\0" + asked.echo["request_id"].encode()
        with call.transaction() as tx:
            Idempotency.from_metadata(key, caller.tenant_id, caller.principal_id).pin(tx)
            verified = self._notary.holds(tx, asked.receipt, asked.binding.sha256)
        return pb.VerifyReceiptResponse(verified=verified, **asked.echo)


def _granted_locale(binding: Binding) -> str:
    """The protocol takes any token as a locale. One that is not BCP 47 needs a grant for every locale."""
    if binding.purpose is Purpose.QUALITY:
        return ""
    from l10n_language.locales import parse_locale  # Here, as CLDR would stay in the memory of an idle process.

    try:
        return parse_locale(binding.target_locale).identity_key
    except LanguageError:
        return ""
