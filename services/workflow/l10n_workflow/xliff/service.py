from collections.abc import Iterator
from functools import partial

from l10n_proto.workflow.v1 import xliff_pb2 as pb
from l10n_runtime.errors import InvalidError
from l10n_runtime.permissions import Permission, scope_of
from l10n_runtime.transaction import Call
from l10n_runtime.wire import batches
from l10n_workflow.projects import read_project
from l10n_workflow.xliff.deliveries import commit_delivery
from l10n_workflow.xliff.hand_offs import hand_off


class XliffUnitService:
    proto = pb

    def hand_off(self, request: pb.HandOffRequest, call: Call) -> Iterator[pb.HandOffResponse]:
        whole = call.once(pb.HandOffResponse, partial(hand_off, request))
        yield pb.HandOffResponse(head=whole.head)
        yield from (pb.HandOffResponse(units=units) for units in batches(whole.units, pb.HandedUnit.ByteSize))

    def prepare_delivery(self, request: pb.PrepareDeliveryRequest, call: Call) -> pb.PrepareDeliveryResponse:
        with call.transaction() as tx:
            if (earlier := call.replay(tx, pb.CommitDeliveryResponse)) is not None:
                return pb.PrepareDeliveryResponse(replayed=earlier.imported)
            project = read_project(tx, request.project_id)
        # The locale is in the document, which is parsed only for a caller who may translate into some locale.
        scopes = [scope_of(project, grant.scope.locale) for grant in call.caller.grants]
        if not any(call.caller.can(Permission.TRANSLATE, scope) for scope in scopes):
            call.caller.require(Permission.TRANSLATE, scope_of(project))
        return pb.PrepareDeliveryResponse()

    def commit_delivery(self, parts: Iterator[pb.CommitDeliveryRequest], call: Call) -> pb.CommitDeliveryResponse:
        header = next(parts).header
        units = [unit for part in parts for unit in part.units]
        if len(units) != header.unit_count:  # A cancelled stream can look like one that has ended.
            raise InvalidError("invalid_body", "The upload ended early.")
        return call.once(pb.CommitDeliveryResponse, partial(commit_delivery, header, units))
