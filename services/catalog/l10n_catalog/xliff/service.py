"""The RPCs. The workflow service decides, records and commits; this side only writes and reads documents."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from l10n_catalog.formats.refusals import line_at, line_start, refusal
from l10n_catalog.xliff.parsing import INVALID, offset_of
from l10n_catalog.xliff.reader import Delivery, read_xliff
from l10n_catalog.xliff.writer import Options, write_xliff
from l10n_proto.catalog.v1 import xliff_pb2 as pb
from l10n_proto.workflow.v1 import xliff_pb2 as units
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call
from l10n_runtime.wire import batches, chunks, received_upload

_OWN_ID = re.compile(r"[0-9a-f-]{36}(?:\.[a-z]{3,5})?")


class XliffService:
    proto = pb

    def __init__(self, peers: Peers) -> None:
        self._peers = peers

    def export_xliff(self, request: pb.ExportXliffRequest, call: Call) -> Iterator[pb.ExportXliffResponse]:
        first, *rest = self._peers.on_behalf_of(call, idempotent=True).stream(request.terms, units.HandOffResponse)
        head, options = first.head, Options(request.terms.version, request.notes, request.inline_codes)
        content = write_xliff(head, [unit for part in rest for unit in part.units], options)
        file_name = f"{PurePosixPath(head.file.path).stem}.{head.target_locale}.xlf"
        yield pb.ExportXliffResponse(header=pb.ExportXliffResponse.Header(size=len(content), file_name=file_name))
        yield from (pb.ExportXliffResponse(chunk=chunk) for chunk in chunks(content))

    def import_xliff(self, parts: Iterator[pb.ImportXliffRequest], call: Call) -> pb.ImportXliffResponse:
        header, content = received_upload(parts)
        prepared = self._peers.on_behalf_of(call, idempotent=True).ask(
            units.PrepareDeliveryRequest(project_id=header.terms.project_id), units.PrepareDeliveryResponse
        )
        if prepared.HasField("replayed"):
            return pb.ImportXliffResponse(imported=prepared.replayed)
        delivery = read_xliff(content)
        if not delivery.target_locale and not header.terms.HasField("locale"):
            detail = "The document names no target language. Add it, or pass the parameter locale."
            raise refusal(INVALID, detail, delivery.text, offset_of(delivery.text, "xliff", 0))
        requests = _commit_requests(header.terms, delivery, hashlib.sha256(content).hexdigest())
        try:
            committed = self._peers.on_behalf_of(call, idempotent=True).ask(requests, units.CommitDeliveryResponse)
        except UnprocessableError as error:
            if isinstance(error.facts, units.RefusedUnit):
                error.facts = _position(delivery, error.facts.index)
            raise
        return pb.ImportXliffResponse(imported=committed.imported)


def _commit_requests(
    terms: units.DeliveryTerms, delivery: Delivery, sha256: str
) -> Iterator[units.CommitDeliveryRequest]:
    yield units.CommitDeliveryRequest(
        header=units.CommitDeliveryRequest.Header(
            terms=terms,
            version=delivery.version,
            sha256=sha256,
            source_locales=sorted(delivery.source_locales),
            target_locale=terms.locale or delivery.target_locale,
            unit_count=len(delivery.units),
        )
    )
    for batch in batches(delivery.units, units.DeliveredUnit.ByteSize):
        yield units.CommitDeliveryRequest(units=batch)


def _position(delivery: Delivery, index: int) -> pb.UnitPosition:
    text, offset, unit_id = delivery.text, delivery.offset_of_unit(index), delivery.units[index].id
    return pb.UnitPosition(
        line=line_at(text, offset),
        column=offset - line_start(text, offset) + 1,
        unit=unit_id if _OWN_ID.fullmatch(unit_id) else None,
    )
