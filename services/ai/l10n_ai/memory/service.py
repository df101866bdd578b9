"""Suggestions for a key, and a project's memory as TMX."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime

from l10n_ai.memory.search import Hit, Memory
from l10n_ai.memory.units import MAX_SOURCE_TAG, Shelf, Unit, forget_imports, store
from l10n_ai.outlines import permitted_outline
from l10n_language.locales import parse_locale
from l10n_language.values import form_of
from l10n_proto.ai.v1 import memory_pb2 as pb
from l10n_proto.workflow.v1.memory_pb2 import GetKeySourceRequest, GetKeySourceResponse
from l10n_proto.workflow.v1.translations_pb2 import Origin
from l10n_runtime.ids import NIL_ID
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import chunks, received_upload, to_enum, to_forms, value_of

_MAX_SUGGESTIONS = 5


class MemoryService:
    proto = pb

    def __init__(self, memory: Memory, peers: Peers) -> None:
        self._memory, self._peers = memory, peers

    def suggest(self, request: pb.SuggestRequest, call: Call) -> pb.SuggestResponse:
        locale = requested_locale(request.locale)
        key = self._peers.on_behalf_of(call).ask(GetKeySourceRequest(key_id=request.key_id), GetKeySourceResponse)
        if key.memory_behind:
            self._memory.catch_up(call.caller.tenant_id)
        locales = parse_locale(key.source_locale, MAX_SOURCE_TAG), locale
        with call.transaction() as tx:
            hits = self._memory.best(tx, locales, value_of(key.source), _MAX_SUGGESTIONS)
        return pb.SuggestResponse(key_id=request.key_id, locale=locale.canonical, suggestions=map(_suggestion, hits))

    def import_memory(self, parts: Iterator[pb.ImportMemoryRequest], call: Call) -> pb.ImportMemoryResponse:
        from l10n_ai.memory.tmx import read_tmx  # Here, as lxml would add to every idle process.

        header, content = received_upload(parts)
        outline = permitted_outline(self._peers, call, header.project_id, Permission.GLOSSARY_WRITE)
        project = Scope(outline.workspace_id, header.project_id)
        source_locale = requested_locale(outline.source_locale, MAX_SOURCE_TAG)
        pairs = read_tmx(content, source_locale, [*map(parse_locale, outline.target_locales.values())])
        counts = {locale.content_form: len(texts) for locale, texts in pairs.by_locale.items()}

        def add(tx: Transaction) -> pb.ImportMemoryResponse:
            _lock_imports(tx, header.project_id)
            store(
                tx,
                (
                    (
                        Shelf(project, source_locale, locale, imported=True),
                        datetime.now(UTC),
                        [Unit(f"tmx {source}", source, target, "import") for source, target in texts.items()],
                    )
                    for locale, texts in pairs.by_locale.items()
                ),
            )
            sha256 = hashlib.sha256(content).hexdigest()
            tx.audit("memory.import", "project", header.project_id, sha256=sha256, locales=counts)
            return pb.ImportMemoryResponse(
                imported=sum(counts.values()),
                locales=counts,
                skipped=pairs.skipped,
                unknown_languages=pairs.unknown_languages,
            )

        return call.once(pb.ImportMemoryResponse, add)

    def export_memory(self, request: pb.ExportMemoryRequest, call: Call) -> Iterator[pb.ExportMemoryResponse]:
        from l10n_ai.memory.tmx import TMX_TAIL, tmx_head, tmx_units

        locale = requested_locale(request.locale).identity_key if request.locale else ""
        outline = permitted_outline(self._peers, call, request.project_id, Permission.EXPORT)
        if outline.memory_behind:
            self._memory.catch_up(call.caller.tenant_id)
        yield pb.ExportMemoryResponse()
        yield pb.ExportMemoryResponse(chunk=tmx_head(outline.source_locale))
        parameters = {"project": request.project_id, "locale": locale, "after": NIL_ID}
        while True:
            with call.transaction() as tx:  # One for each page, so that a slow download holds no connection.
                rows = tx.execute(
                    """
                    SELECT id, source_tag, source, target_tag, target, at FROM units
                    WHERE project_id = %(project)s AND id > %(after)s AND target IS NOT NULL
                      AND %(locale)s IN ('', target_locale)
                    ORDER BY id LIMIT 1000
                    """,
                    parameters,
                ).fetchall()
            if not rows:
                break
            for chunk in chunks(b"".join(unit for row in rows for unit in tmx_units(*row[1:]))):
                yield pb.ExportMemoryResponse(chunk=chunk)
            parameters["after"] = rows[-1][0]
        yield pb.ExportMemoryResponse(chunk=TMX_TAIL)

    def forget_imports(self, request: pb.ForgetImportsRequest, call: Call) -> pb.ForgetImportsResponse:
        permitted_outline(self._peers, call, request.project_id, Permission.GLOSSARY_WRITE)

        def forget(tx: Transaction) -> pb.ForgetImportsResponse:
            _lock_imports(tx, request.project_id)
            if removed := forget_imports(tx, request.project_id):
                tx.audit("memory.forget_imports", "project", request.project_id, removed=removed)
            return pb.ForgetImportsResponse(removed=removed)

        return call.once(pb.ForgetImportsResponse, forget)


def _lock_imports(tx: Transaction, project_id: str) -> None:
    """Two files with the same pairs in another order would deadlock."""
    tx.execute("SELECT pg_advisory_xact_lock(hashtext('l10n memory imports'), hashtext(%s))", [project_id])


def _suggestion(hit: Hit) -> pb.Suggestion:
    return pb.Suggestion(
        score=int(hit.score),
        match=pb.MATCH_EXACT if hit.score == 100 else pb.MATCH_FUZZY,
        source=form_of(hit.source, "other"),
        target=form_of(hit.target, "other"),
        origin=to_enum(Origin, hit.origin),
        project_id=hit.project_id,
        forms=None if isinstance(hit.target, str) else to_forms(hit.target),
    )
