"""Renders a file from the workflow service's snapshot of it."""

from collections.abc import Iterator
from typing import NamedTuple

from l10n_catalog.documents import Documents, fuzzy_in, translations_in
from l10n_catalog.export_metadata import render_metadata
from l10n_catalog.memory_cache import MemoryCache
from l10n_language.locales import parse_locale
from l10n_proto.catalog.v1 import files_pb2 as pb
from l10n_proto.workflow.v1 import snapshots_pb2 as snapshots
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call
from l10n_runtime.wire import chunks

_CACHE_BYTES = 48 << 20


class _Rendered(NamedTuple):
    revision: int
    content: bytes


class ExportService:
    proto = pb

    def __init__(self, peers: Peers, documents: Documents) -> None:
        self._peers, self._documents = peers, documents
        self._rendered: MemoryCache[_Rendered] = MemoryCache(_CACHE_BYTES)

    def export_file(self, request: pb.ExportFileRequest, call: Call) -> Iterator[pb.ExportFileResponse]:
        terms = request.terms
        key = call.caller.tenant_id, terms.file_id, terms.locale, terms.selection, terms.omit, terms.metadata
        rendered = self._rendered.get(key) or _Rendered(0, b"")
        # Asked even when the answer is at hand: it authorises, records the event, and knows the current revision.
        head, *rest = self._peers.on_behalf_of(call).stream(
            snapshots.SnapshotFileRequest(terms=terms, rendered_revision=rendered.revision),
            snapshots.SnapshotFileResponse,
        )
        header = pb.ExportFileResponse.Header(
            revision=head.revision, is_json=terms.metadata or head.file.format.kind == "json"
        )
        if head.revision in terms.known_revisions:
            header.not_modified = True
            yield pb.ExportFileResponse(header=header)
            return
        if head.revision != rendered.revision:
            entries = [entry for part in rest for entry in part.entries]
            rendered = _Rendered(head.revision, self._render(call, terms, head, entries))
            self._rendered.put(key, rendered, len(rendered.content))
        header.size = len(rendered.content)
        yield pb.ExportFileResponse(header=header)
        yield from (pb.ExportFileResponse(chunk=chunk) for chunk in chunks(rendered.content))

    def _render(
        self,
        call: Call,
        terms: snapshots.ExportTerms,
        head: snapshots.SnapshotFileResponse,
        entries: list[snapshots.SnapshotEntry],
    ) -> bytes:
        with call.transaction() as tx:
            if not terms.HasField("locale"):
                return self._documents.content(tx, head.file)
            document = self._documents.parsed(tx, head.file)
        locale = parse_locale(terms.locale)
        if terms.metadata:
            return render_metadata(document, terms, locale, head.revision, entries)
        return document.render(
            translations_in(entries), locale, omit=terms.omit, fuzzy=fuzzy_in(entries), own_values=head.own_values
        )
