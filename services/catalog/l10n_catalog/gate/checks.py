"""What a project's gate asks for: a binding for each shipped file, in each locale, for each purpose."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from l10n_catalog.bundles import ShippedFile
from l10n_catalog.documents import Documents
from l10n_catalog.project_store import Project
from l10n_proto.catalog.v1.release_gates_pb2 import GateCheck
from l10n_proto.receipts.v1 import receipts_pb2
from l10n_runtime.database import Session
from l10n_runtime.wire import to_enum
from l10n_verifier.bindings import Purpose
from l10n_verifier.canonical import sha256_hex
from l10n_verifier.gates import Side, gate_binding


@dataclass(frozen=True, slots=True)
class Gate:
    purposes: list[str] = field(default_factory=list)  # With none, the gate is off.
    review_provider: dict[str, str] | None = None


def read_gate(session: Session, project_id: str) -> Gate:
    sql = "SELECT purposes, review_provider FROM release_gates WHERE project_id = %s"
    return session.one(Gate, sql, [project_id]) or Gate()


class Binder:
    def __init__(self, session: Session, documents: Documents, project: Project, gate: Gate) -> None:
        self._session, self._documents, self._project, self._gate = session, documents, project, gate
        self._source: tuple[str, Side] | None = None  # A file's locales come one after another.

    def bind(self, shipped: ShippedFile) -> Iterator[tuple[GateCheck, bytes]]:
        """Each check, as yet without its state, and its binding."""
        file = shipped.file
        scanned = self._documents.parsed(self._session, file).file
        if self._source is None or self._source[0] != file.file_id:
            self._source = file.file_id, Side.of(self._project.source_locale, file.sha256, scanned.text)
        target = Side.of(shipped.locale, sha256_hex(shipped.content), scanned.decode(shipped.content)[0])
        for purpose in map(Purpose, self._gate.purposes):
            binding = gate_binding(self._project.id, self._source[1], target, purpose, self._gate.review_provider)
            check = GateCheck(
                locale=shipped.locale,
                file_id=file.file_id,
                path=file.path,
                purpose=to_enum(receipts_pb2.Purpose, purpose),
                result_sha256=target.file_sha256,
                binding_sha256=sha256_hex(binding),
            )
            yield check, binding
