"""What goes into an export or a release, as of one moment."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from l10n_language.locales import Locale
from l10n_proto.workflow.v1 import snapshots_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.database import Session
from l10n_runtime.errors import GoneError, NotFoundError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import looked_up
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import batches, from_enum, optional, to_enum, value_fields
from l10n_workflow.files import File, permitted_file, project_files
from l10n_workflow.judging import rules_stamp
from l10n_workflow.last_approved import last_approved_entries
from l10n_workflow.own_values import read_own_values
from l10n_workflow.projects import Project, permitted_project
from l10n_workflow.stored_checks import read_checked, require_current_checks
from l10n_workflow.strings import MADE_FROM

_IS_LEGAL = """
    (k.key_class IS NOT DISTINCT FROM 'legal'
     OR coalesce(nullif(k.name, ''), k.path) ^@ ANY (%(legal_prefixes)s::text[]))
"""
_SELECTED = {
    pb.SELECTION_UNSPECIFIED: "true",
    pb.SELECTION_APPROVED: "t.state = 'approved'",
    pb.SELECTION_USABLE: f"""
        NOT t.blocked AND t.state <> 'needs_attention' AND (t.state = 'approved' OR NOT {_IS_LEGAL})
    """,
}
_FROM = f"FROM translations t CROSS JOIN {looked_up('keys', 'id = t.key_id')} k"
_OF_FILE = "t.file_id = %(file_id)s AND t.locale = %(locale)s AND NOT t.obsolete"


class SnapshotService:
    proto = pb

    def snapshot_file(self, request: pb.SnapshotFileRequest, call: Call) -> Iterator[pb.SnapshotFileResponse]:
        head, entries = read_checked(call, partial(_export, request))
        yield head
        yield from (pb.SnapshotFileResponse(entries=batch) for batch in _batched(entries))

    def snapshot_release(self, request: pb.SnapshotReleaseRequest, call: Call) -> Iterator[pb.SnapshotReleaseResponse]:
        with call.transaction(snapshot=True) as tx:
            # Not RELEASE: those who vouch for a release must see what would ship.
            project = permitted_project(tx, request.project_id, Permission.EXPORT)
            files, tags = project_files(tx, project.id), locale_tags(tx, project)
            last_approved = last_approved_entries(tx, project, files, tags) if request.last_approved else {}
            released = _approved_locales(tx, project) | {locale for _, locale in last_approved}
            locales = {locale: tags[locale] for locale in sorted(released) if request.locale in ("", locale)}
            for file in (file for file in files if request.file_id in ("", file.id)):
                if not locales:
                    yield pb.SnapshotReleaseResponse(file=file.as_version())
                for locale, tag in locales.items():
                    entries = selected_entries(tx, project, file, locale, pb.SELECTION_APPROVED)
                    earlier = last_approved.pop((file.id, locale), [])
                    yield pb.SnapshotReleaseResponse(
                        file=file.as_version(),
                        locale=tag,
                        own_values=_own_values(tx, project, file, locale, pb.SELECTION_APPROVED),
                        last_approved=len(earlier),
                    )
                    yield from (pb.SnapshotReleaseResponse(entries=batch) for batch in _batched(entries + earlier))


def _batched(entries: Iterable[pb.SnapshotEntry]) -> Iterator[list[pb.SnapshotEntry]]:
    return batches(entries, pb.SnapshotEntry.ByteSize)


def _export(request: pb.SnapshotFileRequest, tx: Transaction) -> tuple[pb.SnapshotFileResponse, list[pb.SnapshotEntry]]:
    terms = request.terms
    locale = requested_locale(terms.locale) if terms.HasField("locale") else None
    project, file = permitted_file(tx, terms.project_id, terms.file_id, Permission.EXPORT)
    revision = file_revision(tx, file, locale) + rules_revision(project, file, terms.selection)
    _require_revision(optional(terms, "expected_revision"), revision)
    head = pb.SnapshotFileResponse(file=file.as_version(), revision=revision)
    if revision in terms.known_revisions:
        return head, []

    entries = []
    if locale and revision != request.rendered_revision:
        if terms.selection == pb.SELECTION_USABLE:
            require_current_checks(tx, project, [file], locale)
        read = _detailed_entries if terms.metadata else selected_entries
        entries = read(tx, project, file, locale.identity_key, terms.selection)
        head.own_values.update(_own_values(tx, project, file, locale.identity_key, terms.selection))
    tx.audit(
        "export",
        "file",
        file.id,
        project_id=project.id,
        format=file.kind,
        version=file.version,
        revision=revision,
        locale=locale and locale.content_form,
        fallback="omit" if terms.omit else "source",
        state=from_enum(pb.Selection, terms.selection) or None,
        metadata=terms.metadata,
        merge=terms.merge,
    )
    return head, entries


def file_revision(session: Session, file: File, locale: Locale | None) -> int:
    """The file's version, plus every change to its translations in the locale."""
    if locale is None:
        return file.version
    return file.version + sum(locale_changes(session, [file.id], [locale.identity_key]).values())


def locale_changes(session: Session, file_ids: list[str], locales: list[str]) -> dict[tuple[str, str], int]:
    """By file and locale, how often its translations and own values have changed."""
    rows = session.execute(
        """
        SELECT file_id, locale, sum(changes)::bigint
        FROM (SELECT file_id, locale, changes FROM tallies UNION ALL SELECT file_id, locale, changes FROM own_values) c
        WHERE file_id = ANY (%s::uuid[]) AND locale = ANY (%s) GROUP BY file_id, locale
        """,
        [file_ids, locales],
    )
    return {(file_id, locale): changes for file_id, locale, changes in rows}


def rules_revision(project: Project, file: File, selection: pb.Selection.ValueType) -> int:
    """What the QA rules add to a revision: they decide what is usable."""
    return rules_stamp(project, file) if selection == pb.SELECTION_USABLE else 0


def _own_values(
    session: Session, project: Project, file: File, locale: str, selection: pb.Selection.ValueType
) -> dict[str, str]:
    """Nobody approves these, so in what is shipped none stands in for a legal text."""
    literals = read_own_values(session, file.id, locale)
    if literals and selection != pb.SELECTION_UNSPECIFIED:
        for (identity,) in session.execute(
            f"SELECT identity FROM keys k WHERE file_id = %(id)s AND identity = ANY (%(identities)s) AND {_IS_LEGAL}",
            {"id": file.id, "identities": list(literals), "legal_prefixes": project.legal_prefixes},
        ):
            del literals[identity]
    return literals


def _require_revision(expected: int | None, current: int) -> None:
    if expected is None or expected == current:
        return
    detail, headers = f"The current revision is {current}.", {"ETag": f'"r{current}"'}
    if expected < current:
        raise GoneError("revision_superseded", detail, headers=headers)
    raise NotFoundError("revision_not_found", detail, headers=headers)


def selected_entries(
    session: Session, project: Project, file: File, locale: str, selection: pb.Selection.ValueType
) -> list[pb.SnapshotEntry]:
    rows = session.bulk(
        "k.identity, t.value, t.state = 'needs_attention'",
        f"{_FROM} WHERE {_OF_FILE} AND {_SELECTED[selection]}",
        {"file_id": file.id, "locale": locale, "legal_prefixes": project.legal_prefixes},
    )
    return [pb.SnapshotEntry(identity=identity, fuzzy=fuzzy, **value_fields(value)) for identity, value, fuzzy in rows]


def _detailed_entries(
    session: Session, project: Project, file: File, locale: str, selection: pb.Selection.ValueType
) -> list[pb.SnapshotEntry]:
    rows = session.bulk(
        f"k.identity, t.value, {_SELECTED[selection]}, t.state, s.source, t.approval",
        f"""
        {_FROM} LEFT JOIN {MADE_FROM} s ON true
        WHERE {_OF_FILE}
        """,
        {"file_id": file.id, "locale": locale, "legal_prefixes": project.legal_prefixes},
    )
    return [
        pb.SnapshotEntry(
            identity=identity,
            details=pb.EntryDetails(
                selected=selected,
                state=to_enum(TranslationState, state),
                made_from=None if made_from is None else pb.EntryDetails.Source(**value_fields(made_from)),
                approved_at=approval and datetime.fromisoformat(approval["at"]),
                approved_by=approval and approval["by"],
            ),
            **value_fields(value),
        )
        for identity, value, selected, state, made_from, approval in rows
    ]


def locale_tags(session: Session, project: Project) -> dict[str, str]:
    """The project's locales by identity key, spelt as in the target set, or else as they were first written."""
    written = session.execute(
        """
        SELECT DISTINCT ON (l.locale) l.locale, l.tag FROM files f JOIN file_locales l ON l.file_id = f.id
        WHERE f.project_id = %s AND f.deleted_at IS NULL ORDER BY l.locale, l.created_at
        """,
        [project.id],
    )
    return dict(written.fetchall()) | project.target_locales


def _approved_locales(session: Session, project: Project) -> set[str]:
    approved = session.execute(
        """
        SELECT t.locale FROM files f JOIN tallies t ON t.file_id = f.id
        WHERE f.project_id = %s AND t.state = 'approved' GROUP BY t.locale HAVING sum(t.keys) > 0
        """,
        [project.id],
    )
    return {locale for (locale,) in approved}
