"""Tells the translation memory of approvals, and of their revocation."""

from collections.abc import Iterable
from datetime import datetime

from l10n_language.locales import Locale
from l10n_language.values import value_hash
from l10n_proto.workflow.v1 import memory_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import Origin
from l10n_runtime.transaction import MAX_EVENT_BYTES, MEMORY_TOPIC, Transaction
from l10n_runtime.wire import batches, to_enum, value_fields
from l10n_workflow.projects import Project
from l10n_workflow.states import APPROVED
from l10n_workflow.strings import String

# SQL for whether the memory has yet to confirm some event of this tenant.
MEMORY_BEHIND = f"EXISTS (SELECT FROM outbox WHERE topic = '{MEMORY_TOPIC}')"
_MAX_CHANGE_BYTES = 900_000  # NATS would refuse a larger one for ever. Six longest forms on each side are smaller.


def approval_change(string: String, action: str) -> pb.ApprovalChange | None:
    """What the action, just taken, means for the memory. An edit leaves the approved text there."""
    approved = string.state == APPROVED and action in ("approve", "write")
    if not approved and action != "revoke":
        return None
    change = pb.ApprovalChange(key_id=string.key_id, source_sha256=value_hash(string.source), version=string.changes)
    if approved and string.value is not None:
        change.source.CopyFrom(pb.Wording(**value_fields(string.source)))
        change.target.CopyFrom(pb.Wording(**value_fields(string.value)))
        change.origin = to_enum(Origin, string.origin)
        if change.ByteSize() > _MAX_CHANGE_BYTES:
            change.ClearField("source")
            change.ClearField("target")
    return change


def publish_approvals(
    tx: Transaction, project: Project, locale: Locale, now: str, changes: Iterable[pb.ApprovalChange]
) -> None:
    for batch in batches(changes, pb.ApprovalChange.ByteSize, MAX_EVENT_BYTES):
        event = pb.Approvals(
            project_id=project.id,
            workspace_id=project.workspace_id,
            source_locale=project.source_locale,
            target_locale=locale.content_form,
            at=datetime.fromisoformat(now),
            changes=batch,
        )
        tx.publish(MEMORY_TOPIC, event)
