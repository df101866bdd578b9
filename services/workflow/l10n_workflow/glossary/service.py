"""Stored glossary entries. Each change makes the project's stored QA results stale."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from operator import attrgetter

from psycopg.errors import UniqueViolation
from psycopg.types.json import Json

from l10n_proto.workflow.v1 import glossary_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import ConflictError, UnprocessableError, not_found
from l10n_runtime.ids import new_id, new_ids
from l10n_runtime.locales import requested_locale, require_language_core
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import chunks, from_enum, optional, received_upload
from l10n_workflow.glossary.spreadsheet import read_sheet, write_sheet
from l10n_workflow.glossary.terms import MAX_TERMS, Term, checked_term
from l10n_workflow.projects import locked_project, permitted_project, rules_changed

_SELECT = """
    SELECT id, project_id, 'TERM_KIND_' || upper(kind) AS kind, nullif(tag, '') AS locale, nullif(source, '') AS source,
           nullif(target, '') AS target, note, created_by, created_at, updated_at
    FROM terms WHERE project_id = %(project_id)s
"""


class GlossaryService:
    proto = pb

    @query
    def get_term(self, request: pb.GetTermRequest, tx: Transaction) -> pb.GetTermResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        return pb.GetTermResponse(entry=_entry(tx, project.id, request.term_id))

    @query
    def list_terms(self, request: pb.ListTermsRequest, tx: Transaction) -> pb.ListTermsResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        found = tx.all(
            pb.GlossaryEntry,
            f"{_SELECT} AND %(kind)s IN ('', kind) AND id > %(after)s ORDER BY id LIMIT %(limit)s",
            {"project_id": project.id, "kind": from_enum(pb.TermKind, request.kind)} | page_parameters(request.page),
        )
        terms, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListTermsResponse(terms=terms, next_cursor=next_cursor)

    @command
    def create_term(self, request: pb.CreateTermRequest, tx: Transaction) -> pb.CreateTermResponse:
        project, term_id = locked_project(tx, request.project_id, Permission.GLOSSARY_WRITE), new_id()
        _store(tx, project.id, created={term_id: _term(request.term)}, updated={})
        return pb.CreateTermResponse(entry=_entry(tx, project.id, term_id))

    @command
    def replace_term(self, request: pb.ReplaceTermRequest, tx: Transaction) -> pb.ReplaceTermResponse:
        project = locked_project(tx, request.project_id, Permission.GLOSSARY_WRITE)
        if _entry(tx, project.id, request.term_id).kind != request.term.kind:
            raise UnprocessableError("term_shape", "An entry's kind cannot change. Delete it, and create another.")
        _store(tx, project.id, created={}, updated={request.term_id: _term(request.term)})
        return pb.ReplaceTermResponse(entry=_entry(tx, project.id, request.term_id))

    @command
    def delete_term(self, request: pb.DeleteTermRequest, tx: Transaction) -> pb.DeleteTermResponse:
        project = locked_project(tx, request.project_id, Permission.GLOSSARY_WRITE)
        entry = _entry(tx, project.id, request.term_id)
        tx.execute("DELETE FROM terms WHERE id = %s", [entry.id])
        rules_changed(tx, project.id)
        _audit(tx, "delete", project.id, entry.id, from_enum(pb.TermKind, entry.kind), entry.locale)
        return pb.DeleteTermResponse(entry=entry)

    def import_glossary(self, parts: Iterator[pb.ImportGlossaryRequest], call: Call) -> pb.ImportGlossaryResponse:
        return call.once(pb.ImportGlossaryResponse, partial(_import, *received_upload(parts)))

    def export_glossary(self, request: pb.ExportGlossaryRequest, call: Call) -> Iterator[pb.ExportGlossaryResponse]:
        with call.transaction() as tx:
            terms = _stored(tx, permitted_project(tx, request.project_id, Permission.READ).id)
        yield pb.ExportGlossaryResponse()
        yield from (pb.ExportGlossaryResponse(chunk=chunk) for chunk in chunks(write_sheet(terms.values())))


def _import(header: pb.ImportGlossaryRequest.Header, content: bytes, tx: Transaction) -> pb.ImportGlossaryResponse:
    permitted_project(tx, header.project_id, Permission.GLOSSARY_WRITE)
    require_language_core()
    sheet = read_sheet(content, requested_locale(header.locale) if header.locale else None)
    project = locked_project(tx, header.project_id, Permission.GLOSSARY_WRITE)
    stored = {term.identity: (term_id, term) for term_id, term in _stored(tx, project.id).items()}
    new, updated = [], {}
    for identity, term in {term.identity: term for term in sheet.terms}.items():
        term_id, before = stored.get(identity, ("", None))
        if before is None:
            new.append(replace(term, note=term.note or None))
        elif term.note is not None and term.note != (before.note or "").replace("\r\n", "\n").strip():
            updated[term_id] = replace(before, note=term.note or None)
    if new or updated:
        _store(tx, project.id, dict(zip(new_ids(len(new)), new, strict=True)), updated)
    unchanged = len(sheet.terms) - len(new) - len(updated)
    return pb.ImportGlossaryResponse(
        created=len(new), updated=len(updated), unchanged=unchanged, ignored_columns=sheet.ignored_columns
    )


def _term(given: pb.TermFields) -> Term:
    locale = requested_locale(given.locale) if given.locale else None
    return checked_term(from_enum(pb.TermKind, given.kind), locale, given.source, given.target, optional(given, "note"))


def _entry(session: Session, project_id: str, term_id: str) -> pb.GlossaryEntry:
    entry = session.one(pb.GlossaryEntry, f"{_SELECT} AND id = %(id)s", {"project_id": project_id, "id": term_id})
    if entry is None:
        raise not_found("glossary entry")
    return entry


def _stored(session: Session, project_id: str) -> dict[str, Term]:
    rows = session.bulk(
        "id, kind, locale, tag, source, target, note", "FROM terms WHERE project_id = %s ORDER BY id", [project_id]
    )
    return {term_id: Term(*rest) for term_id, *rest in rows}


def _store(tx: Transaction, project_id: str, created: dict[str, Term], updated: dict[str, Term]) -> None:
    if (
        created
        and tx.value("SELECT count(*) FROM terms WHERE project_id = %s", [project_id]) + len(created) > MAX_TERMS
    ):
        raise UnprocessableError("too_many_terms", f"A glossary has at most {MAX_TERMS:,} entries.")
    try:
        tx.execute(
            """
            INSERT INTO terms (project_id, created_by, id, kind, locale, tag, source, target, note)
            SELECT %s, %s, r.* FROM json_to_recordset(%s)
                AS r (id uuid, kind text, locale text, tag text, source text, target text, note text)
            ON CONFLICT (id, tenant_id) DO UPDATE
            SET locale = excluded.locale, tag = excluded.tag, source = excluded.source, target = excluded.target,
                note = excluded.note, updated_at = now()
            """,
            [
                project_id,
                tx.caller.principal_id,
                Json([{"id": i, **asdict(t)} for i, t in (created | updated).items()]),
            ],
        )
    except UniqueViolation:
        raise ConflictError("term_exists", "An entry with this kind, locale, source and target exists.") from None
    rules_changed(tx, project_id)
    for action, terms in ("create", created), ("update", updated):
        for term_id, term in terms.items():
            _audit(tx, action, project_id, term_id, term.kind, term.tag)


def _audit(tx: Transaction, action: str, project_id: str, term_id: str, kind: str, tag: str) -> None:
    tx.audit(f"glossary_term.{action}", "glossary_term", term_id, project_id=project_id, kind=kind, locale=tag or None)
