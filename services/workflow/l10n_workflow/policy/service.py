"""Licences, the kill switch, and approval by policy."""

from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.errors import ConflictError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Call, Transaction
from l10n_workflow.approvals.desk import Desk
from l10n_workflow.editor import editing_many
from l10n_workflow.locks import lock_locale
from l10n_workflow.policy.evaluation import evaluate
from l10n_workflow.policy.licences import Licence, active_licence, read_licences, record_lapse
from l10n_workflow.policy.samples import record_sample
from l10n_workflow.policy.switches import set_switch, stored_switches, switch_of
from l10n_workflow.projects import permitted_project


class _LapsedError(Exception):
    def __init__(self, licence: Licence) -> None:
        self.licence = licence


class PolicyService:
    proto = pb

    def __init__(self, runtime: Runtime, desk: Desk) -> None:
        self._runtime, self._desk = runtime, desk

    def create_licence(self, request: pb.CreateLicenceRequest, call: Call) -> pb.CreateLicenceResponse:
        locale = requested_locale(request.locale)

        def create(tx: Transaction) -> pb.CreateLicenceResponse:
            with editing_many(tx, request.project_id, locale, Permission.RELEASE) as editor:
                return pb.CreateLicenceResponse(licence=record_sample(editor, self._desk, request).as_message())

        def show(tx: Transaction, request_id: str) -> pb.CreateLicenceResponse:
            [licence] = read_licences(tx, "l.approval_request_id = %s", [request_id])
            return pb.CreateLicenceResponse(licence=licence.as_message())

        def unsent(reply: pb.CreateLicenceResponse) -> str | None:
            awaits_ticket = self._desk.sends_outside and not reply.licence.HasField("futex_decision_id")
            return (reply.licence.approval_request_id or None) if awaits_ticket else None

        return self._desk.raise_once(call, pb.CreateLicenceResponse, create, unsent, show)

    def list_licences(self, request: pb.ListLicencesRequest, call: Call) -> pb.ListLicencesResponse:
        with call.transaction(snapshot=True) as tx:
            project = permitted_project(tx, request.project_id, Permission.READ)
            found = read_licences(tx, "l.project_id = %s", [project.id])
        for licence in found:
            if licence.lapse_is_unrecorded:
                self._record_lapse(call, licence)
        return pb.ListLicencesResponse(licences=[licence.as_message() for licence in found])

    @command
    def set_policy_switch(self, request: pb.SetPolicySwitchRequest, tx: Transaction) -> pb.SetPolicySwitchResponse:
        locale = requested_locale(request.locale)
        project = permitted_project(tx, request.project_id, Permission.MANAGE)
        set_switch(tx, project.id, locale, enabled=request.enabled)
        return pb.SetPolicySwitchResponse(policy_switch=switch_of(tx, project.id, locale))

    @query
    def list_policy_switches(
        self, request: pb.ListPolicySwitchesRequest, tx: Transaction
    ) -> pb.ListPolicySwitchesResponse:
        locale = requested_locale(request.locale) if request.HasField("locale") else None
        project = permitted_project(tx, request.project_id, Permission.READ)
        if locale:
            return pb.ListPolicySwitchesResponse(switches=[switch_of(tx, project.id, locale)])
        switches = {key: pb.PolicySwitch(locale=tag, enabled=True) for key, tag in project.target_locales.items()}
        switches |= stored_switches(tx, project.id)
        return pb.ListPolicySwitchesResponse(switches=[switches[key] for key in sorted(switches)])

    def approve_by_policy(self, request: pb.ApproveByPolicyRequest, call: Call) -> pb.ApproveByPolicyResponse:
        locale = requested_locale(request.locale)

        def approve(tx: Transaction) -> pb.ApproveByPolicyResponse:
            with editing_many(tx, request.project_id, locale, Permission.RELEASE) as editor:
                file = editor.file(request.file_id)
                if (licence := active_licence(tx, editor.project.id, locale.identity_key)) is None:
                    raise _unlicensed()
                if licence.lapse_is_unrecorded:
                    raise _LapsedError(licence)
                if not switch_of(tx, editor.project.id, locale).enabled:
                    raise ConflictError("policy_disabled", "Policy approval is switched off for this locale.")
                return pb.ApproveByPolicyResponse(evaluation=evaluate(editor, file.id, licence))

        try:
            return call.once(pb.ApproveByPolicyResponse, approve)
        except _LapsedError as lapsed:
            self._record_lapse(call, lapsed.licence)
            raise _unlicensed() from None

    def _record_lapse(self, call: Call, licence: Licence) -> None:
        """In the service's own name: the caller only happened to look first."""
        with self._runtime.own_call(call.caller.tenant_id, call.seconds_left).transaction() as tx:
            lock_locale(tx, licence.project_id, licence.locale)
            if tx.value("SELECT state = 'active' FROM licences WHERE id = %s", [licence.id]):
                record_lapse(tx, licence)


def _unlicensed() -> ConflictError:
    return ConflictError("policy_unlicensed", "The locale has no active licence. Send a checked sample to ask for one.")
