"""Lets a release through, or says what it lacks. Only a project with a gate ever calls the receipts service."""

from collections import Counter
from collections.abc import Iterable, Sequence

from l10n_catalog.bundles import Bundle
from l10n_catalog.documents import Documents
from l10n_catalog.gate.checks import Binder, read_gate
from l10n_catalog.project_store import Project
from l10n_language.locales import parse_locale
from l10n_proto.catalog.v1 import release_gates_pb2 as pb
from l10n_proto.receipts.v1 import verifications_pb2 as verifications
from l10n_runtime.errors import ConflictError
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Call, Transaction
from l10n_verifier.canonical import canonical_json, sha256_hex

_MOST_GROUPS = 5000  # An error travels in a gRPC trailer.


class Gatekeeper:
    def __init__(self, runtime: Runtime, documents: Documents) -> None:
        self._runtime, self._documents = runtime, documents

    def admit(self, call: Call, tx: Transaction, project: Project, bundle: Bundle) -> list[pb.GateCheck]:
        """The verified checks of the very bytes that are in the bundle. Raises 409 if any other remains."""
        # Held until the release commits, so once a change of the gate is answered, no release goes by the old one.
        tx.execute("SELECT FROM projects WHERE id = %s FOR SHARE", [project.id])
        if not (gate := read_gate(tx, project.id)).purposes:
            return []
        binder = Binder(tx, self._documents, project, gate)
        checks = [check for shipped in bundle.shipped for check, _ in binder.bind(shipped)]
        self.add_states(call, project, checks)
        if lacking := [check for check in checks if not is_verified(check)]:
            raise _refusal(lacking)
        return checks

    def add_states(self, call: Call, project: Project, checks: Sequence[pb.GateCheck]) -> None:
        if not checks:
            return
        subjects = [
            verifications.Subject(
                binding_sha256=check.binding_sha256, locale=locale_key(check), result_sha256=check.result_sha256
            )
            for check in checks
        ]
        receipts = self._runtime.peers.on_behalf_of(self._runtime.own_call(call.caller.tenant_id, call.seconds_left))
        request = verifications.ReadVerificationsRequest(project_id=project.id, subjects=subjects)
        copy_states(checks, receipts.ask(request, verifications.ReadVerificationsResponse).verifications)


def is_verified(check: pb.GateCheck) -> bool:
    return check.state == verifications.VERIFICATION_STATE_VERIFIED


def locale_key(check: pb.GateCheck) -> str:
    return parse_locale(check.locale).identity_key


def copy_states(checks: Iterable[pb.GateCheck], states: Iterable[verifications.Verification]) -> None:
    for check, state in zip(checks, states, strict=True):
        check.MergeFrom(pb.GateCheck(**{field.name: value for field, value in state.ListFields()}))


def record_receipts(tx: Transaction, project: Project, release_id: str, checks: list[pb.GateCheck]) -> None:
    if not checks:
        return
    record = pb.ListReleaseReceiptsResponse(checks=checks).SerializeToString()
    tx.execute("INSERT INTO release_receipts (release_id, checks) VALUES (%s, %b)", [release_id, record])
    digest = sha256_hex(canonical_json([[check.binding_sha256, check.receipt] for check in checks]))
    tx.audit("release_receipts", "release", release_id, project_id=project.id, receipts=len(checks), sha256=digest)


def _refusal(lacking: list[pb.GateCheck]) -> ConflictError:
    groups = sorted(Counter((check.locale, check.purpose, check.state) for check in lacking).items())
    facts = pb.MissingReceipts(
        missing=[
            pb.MissingReceipts.Group(locale=locale, purpose=purpose, state=state, files=files)
            for (locale, purpose, state), files in groups[:_MOST_GROUPS]
        ]
    )
    if any(check.state == verifications.VERIFICATION_STATE_REJECTED for check in lacking):
        detail = "A verifier has rejected some of this content, which is final. Change the files that it rejected."
        return ConflictError("content_rejected", detail, facts=facts)
    detail = "The project's release gate needs verified receipts for this content. 'missing' says which."
    return ConflictError("receipts_missing", detail, facts=facts)
