"""Setting a gate, showing what it asks for, and taking receipts for that."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from psycopg.types.json import Jsonb

from l10n_catalog.bundles import ship, snapshot_request, whole_files
from l10n_catalog.documents import Documents
from l10n_catalog.gate.checks import Binder, Gate, read_gate
from l10n_catalog.gate.keeper import Gatekeeper, copy_states, is_verified, locale_key
from l10n_catalog.project_store import Project, permitted_project
from l10n_catalog.releases import permitted_release
from l10n_proto.api.v1.json_pb2 import CanonicalJson
from l10n_proto.catalog.v1 import release_gates_pb2 as pb
from l10n_proto.receipts.v1 import receipts_pb2 as receipts
from l10n_proto.receipts.v1.verifications_pb2 import QueueVerificationsRequest, QueueVerificationsResponse
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotReleaseResponse
from l10n_runtime.errors import ConflictError, TooLargeError, UnprocessableError, not_found
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_client import Peers
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import from_enum, to_enum
from l10n_verifier.canonical import canonical_json, sha256_hex
from l10n_verifier.gates import PRIMARY_PROVIDER

_PAGE_BYTES = 16 << 20
_SUBMISSION_BYTES = 64 << 20
# For each file in each locale, its checks and their bindings. Nothing is rendered until they are asked for.
Files = Iterator[Iterator[tuple[pb.GateCheck, bytes]]]


class ReleaseGateService:
    proto = pb

    def __init__(self, peers: Peers, documents: Documents, keeper: Gatekeeper) -> None:
        self._peers, self._documents, self._keeper = peers, documents, keeper

    @query
    def get_release_gate(self, request: pb.GetReleaseGateRequest, tx: Transaction) -> pb.GetReleaseGateResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        return pb.GetReleaseGateResponse(gate=_shown(read_gate(tx, project.id)))

    @command
    def set_release_gate(self, request: pb.SetReleaseGateRequest, tx: Transaction) -> pb.SetReleaseGateResponse:
        project = permitted_project(tx, request.project_id, Permission.MANAGE, lock=True)
        if request.gate.review_provider.id == PRIMARY_PROVIDER["id"]:
            detail = "The reviewer's id must differ from that of the primary provider, which is l10n."
            raise UnprocessableError("provider_not_independent", detail, field="review_provider.id")
        purposes = [from_enum(receipts.Purpose, purpose) for purpose in sorted(set(request.gate.purposes))]
        provider = {field.name: value for field, value in request.gate.review_provider.ListFields()} or None
        before, gate = read_gate(tx, project.id), Gate(purposes, provider)
        if gate != before:
            tx.execute(
                """
                INSERT INTO release_gates (project_id, purposes, review_provider) VALUES (%s, %s, %s)
                ON CONFLICT (project_id, tenant_id)
                DO UPDATE SET purposes = excluded.purposes, review_provider = excluded.review_provider
                """,
                [project.id, purposes, provider and Jsonb(provider)],
            )
            tx.audit(
                "release_gate_set",
                "project",
                project.id,
                purposes=purposes,
                purposes_before=before.purposes,
                review_provider_sha256=provider and sha256_hex(canonical_json(provider)),
            )
        return pb.SetReleaseGateResponse(gate=_shown(gate))

    def get_gate_status(self, request: pb.GetGateStatusRequest, call: Call) -> pb.GetGateStatusResponse:
        with call.transaction() as tx:
            project = permitted_project(tx, request.selection.project_id, Permission.EXPORT)
            checks = [check for file in self._files(call, tx, project, request.selection) for check, _ in file]
        self._keeper.add_states(call, project, checks)
        return pb.GetGateStatusResponse(all_verified=all(map(is_verified, checks)), checks=checks)

    def list_gate_bindings(self, request: pb.ListGateBindingsRequest, call: Call) -> pb.ListGateBindingsResponse:
        page, size = pb.ListGateBindingsResponse(), 0
        with call.transaction() as tx:
            project = permitted_project(tx, request.selection.project_id, Permission.EXPORT)
            files = islice(self._files(call, tx, project, request.selection), request.skip, None)
            for taken, file in enumerate(files):
                if taken == request.limit or size >= _PAGE_BYTES:
                    page.next_cursor = str(request.skip + taken)
                    break
                for check, binding in file:
                    check.binding.content = binding
                    page.checks.append(check)
                    size += len(binding)
            self._keeper.add_states(call, project, page.checks)
            if page.checks:  # They hold whole files, as an export does.
                tx.audit("bindings_export", "project", project.id, bindings=len(page.checks))
        return page

    def submit_receipts(self, request: pb.SubmitReceiptsRequest, call: Call) -> pb.SubmitReceiptsResponse:
        wanted = [item.binding_sha256 for item in request.receipts]
        with call.transaction() as tx:
            project = permitted_project(tx, request.selection.project_id, Permission.EXPORT)
            found = _find(self._files(call, tx, project, request.selection), Counter(wanted))
        queue = QueueVerificationsRequest(
            project=receipts.ProjectPlace(id=project.id, workspace_id=project.workspace_id), retry=request.retry
        )
        for index, item in enumerate(request.receipts):
            if item.binding_sha256 not in found:
                detail = "The gate does not ask for this binding now, with these options. Fetch the bindings again."
                raise ConflictError("binding_not_current", detail, field=f"receipts.{index}.binding_sha256")
            check, binding = found[item.binding_sha256]
            queue.items.add(binding=CanonicalJson(content=binding), locale=locale_key(check), receipt=item.receipt)
        queued = self._peers.on_behalf_of(call).ask(queue, QueueVerificationsResponse)
        response = pb.SubmitReceiptsResponse(checks=[found[binding_sha256][0] for binding_sha256 in wanted])
        copy_states(response.checks, queued.verifications)
        return response

    @query
    def list_release_receipts(
        self, request: pb.ListReleaseReceiptsRequest, tx: Transaction
    ) -> pb.ListReleaseReceiptsResponse:
        release = permitted_release(tx, request.release_id, Permission.READ)
        record = tx.blob("SELECT checks FROM release_receipts WHERE release_id = %s", [release.id])
        return pb.ListReleaseReceiptsResponse.FromString(record or b"")

    def _files(self, call: Call, tx: Transaction, project: Project, selection: pb.GateSelection) -> Files:
        request = snapshot_request(project.id, selection.fallback)
        request.file_id = selection.file_id
        if selection.HasField("locale"):
            request.locale = requested_locale(selection.locale).identity_key
        gate, only = read_gate(tx, project.id), from_enum(receipts.Purpose, selection.purpose)
        gate = replace(gate, purposes=[purpose for purpose in gate.purposes if only in ("", purpose)])
        if not gate.purposes:
            return
        binder = Binder(tx, self._documents, project, gate)

        def bound(part: SnapshotReleaseResponse) -> Iterator[tuple[pb.GateCheck, bytes]]:
            yield from binder.bind(ship(tx, self._documents, part))

        snapshot, has_files = self._peers.on_behalf_of(call).stream(request, SnapshotReleaseResponse), False
        for part in whole_files(snapshot):
            has_files = True
            if part.locale:
                yield bound(part)
        if selection.file_id and not has_files:
            raise not_found("file")


def _find(files: Files, wanted: Counter[str]) -> dict[str, tuple[pb.GateCheck, bytes]]:
    found, size = {}, 0
    for check, binding in (pair for file in files for pair in file):
        if check.binding_sha256 in wanted and check.binding_sha256 not in found:
            found[check.binding_sha256] = check, binding
            if (size := size + len(binding) * wanted[check.binding_sha256]) > _SUBMISSION_BYTES:
                detail = f"The bindings of these receipts pass {_SUBMISSION_BYTES >> 20} MiB. Send fewer at a time."
                raise TooLargeError("payload_too_large", detail)
            if len(found) == len(wanted):
                break
    return found


def _shown(gate: Gate) -> pb.ReleaseGate:
    return pb.ReleaseGate(
        purposes=[to_enum(receipts.Purpose, word) for word in gate.purposes],
        review_provider=pb.ReviewProvider(**gate.review_provider) if gate.review_provider else None,
    )
