"""A string: a key together with its translation in one locale."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import NotRequired, TypedDict

from l10n_language.locales import Locale
from l10n_language.values import Value
from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import not_found
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import looked_up
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum, value_fields
from l10n_workflow.files import File, read_file
from l10n_workflow.projects import Project, permitted_project
from l10n_workflow.states import UNTRANSLATED


class Waiver(TypedDict):
    detail: str | None  # The failure that was waived. Another failure of the same check is not.
    reason: str
    by: str
    at: str


class Approval(TypedDict):
    by: str
    at: str
    label: NotRequired[str]  # Who or what decided, where that is not the principal who recorded it.
    ref: NotRequired[str]


@dataclass(slots=True)
class String:
    key_id: str
    file_id: str
    identity: str
    path: str
    name: str
    source: Value
    source_revision: int
    words: int
    ordinal: bool
    obsolete: bool
    context: str
    min_length: int | None
    max_length: int | None
    key_class: str | None

    value: Value | None
    state: str
    origin: str | None
    revision: int
    made_from_revision: int
    changes: int  # Counts towards the revision of the file in this locale.
    failed_checks: str  # Their ids, with spaces between.
    blocked: bool
    waivers: dict[str, Waiver] | None
    signoffs: list[str] | None  # Who has approved a legal key that needs more approvers.
    approval: Approval | None
    last_approved: Value | None
    updated_by: str | None
    updated_at: str | None

    def is_legal(self, project: Project) -> bool:
        return is_legal(project, self.name or self.path, self.key_class)

    def as_translation(self, tag: str) -> pb.Translation:
        return translation_message(
            tag,
            self.key_id,
            self.state,
            self.revision,
            self.value,
            self.origin,
            self.updated_by,
            self.updated_at,
            self.approval,
        )


def is_legal(project: Project, name: str, key_class: str | None) -> bool:
    return key_class == "legal" or name.startswith(tuple(project.legal_prefixes))


_EXPRESSIONS = {
    "key_id": "k.id",
    "context": "coalesce(k.context, k.description)",
    "state": f"coalesce(t.state, '{UNTRANSLATED}')",
    "revision": "coalesce(t.revision, 0)",
    "made_from_revision": "coalesce(t.source_revision, 0)",
    "changes": "coalesce(t.changes, 0)",
    "failed_checks": "coalesce(t.failed_checks, '')",
    "blocked": "coalesce(t.blocked, false)",
}
_NAMES = [field.name for field in fields(String)]
_KEY_FIELDS = _NAMES[: _NAMES.index("value")]
_COLUMNS = ", ".join(_EXPRESSIONS.get(name, f"k.{name}" if name in _KEY_FIELDS else f"t.{name}") for name in _NAMES)
KEYS_WITH_TRANSLATIONS = (
    f"keys k LEFT JOIN {looked_up('translations', 'key_id = k.id AND locale = %(locale)s')} t ON true"
)
# The source that the translation `t` was made from, if it has been replaced since.
MADE_FROM = looked_up("earlier_sources", "key_id = t.key_id AND source_revision = t.source_revision")


def read_strings(session: Session, locale: str, where: str, **parameters: object) -> list[String]:
    """`where` is SQL about the key `k` and its translation `t`, and may end with an order and a limit."""
    rows = session.bulk(_COLUMNS, f"FROM {KEYS_WITH_TRANSLATIONS} WHERE {where}", parameters | {"locale": locale})
    return [String(*row) for row in rows]


def readable_string(tx: Transaction, key_id: str, locale: Locale) -> tuple[Project, File, String]:
    if (project_id := tx.value("SELECT project_id FROM keys WHERE id = %s", [key_id])) is None:
        raise not_found("key")
    project = permitted_project(tx, project_id, Permission.READ)
    [string] = read_strings(tx, locale.identity_key, "k.id = %(id)s", id=key_id)
    return project, read_file(tx, project.id, string.file_id), string


def translation_message(
    tag: str,
    key_id: str,
    state: str,
    revision: int,
    value: Value | None,
    origin: str | None,
    updated_by: str | None,
    updated_at: str | None,
    approval: Approval | None = None,
) -> pb.Translation:
    if value is None or updated_at is None:
        return pb.Translation(key_id=key_id, locale=tag, state=pb.TRANSLATION_STATE_UNTRANSLATED)
    translation = pb.Translation(
        key_id=key_id,
        locale=tag,
        state=to_enum(pb.TranslationState, state),
        revision=revision,
        origin=to_enum(pb.Origin, origin),
        updated_by=None if updated_by == "workflow" else updated_by,  # The service, which settles for Futex, has no id.
        **value_fields(value),
    )
    if approval:
        translation.MergeFrom(pb.Translation(approval_ref=approval.get("ref"), approved_by_label=approval.get("label")))
    # Protobuf's own conversion would take as long as all the rest.
    moment, shown = datetime.fromisoformat(updated_at), translation.updated_at
    shown.seconds, shown.nanos = int(moment.timestamp()), moment.microsecond * 1000
    return translation
