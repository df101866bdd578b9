"""A checked sample: one that passes asks for a licence, and one that fails ends the locale's."""

from l10n_language.values import value_hash
from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.errors import ConflictError, UnprocessableError
from l10n_runtime.ids import new_id
from l10n_workflow.approvals import requests
from l10n_workflow.approvals.batches import Proposal, canonical_json
from l10n_workflow.approvals.deciders import Decision
from l10n_workflow.approvals.desk import Desk
from l10n_workflow.approvals.requests import open_request, read_request
from l10n_workflow.approvals.settlement import settle
from l10n_workflow.editor import Editor
from l10n_workflow.policy import licences
from l10n_workflow.policy.licences import Licence, active_licence, read_licences, record_lapse, sample_passes


def record_sample(editor: Editor, desk: Desk, sample: pb.CreateLicenceRequest) -> Licence:
    if max(sample.corrections, sample.meaning_errors) > sample.sample_size:
        raise UnprocessableError("sample_invalid", "Neither corrections nor meaning_errors can exceed sample_size.")
    tx, project_id, locale, licence_id = editor.tx, editor.project.id, editor.locale, new_id()
    counts = {name: getattr(sample, name) for name in ("sample_size", "corrections", "meaning_errors")}
    waiting = open_request(tx, project_id, locale.identity_key, None)
    if sample_passes(*counts.values()):
        if waiting:
            detail = f"A licence for this locale waits for the decision on request {waiting.id}."
            raise ConflictError("licence_pending", detail)
        facts = {"id": licence_id, "locale": locale.content_form, "sample_ref": sample.sample_ref, **counts}
        state, request_id = licences.REQUESTED, desk.record(editor, Proposal(canonical_json({"licence": facts})))
    else:
        state, request_id = licences.SAMPLE_FAILED, None
    tx.execute(
        """
        INSERT INTO licences (id, project_id, locale, tag, state, approval_request_id, sample_ref, sample_size,
                              corrections, meaning_errors)
        VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
        """,
        [
            *(licence_id, project_id, locale.identity_key, locale.content_form, state, request_id),
            *(sample.sample_ref, *counts.values()),
        ],
    )
    [licence] = read_licences(tx, "l.id = %s", [licence_id])
    licence.audit(tx, state, sample_ref_sha256=value_hash(sample.sample_ref), **counts)
    if state == licences.SAMPLE_FAILED:
        if active := active_licence(tx, project_id, locale.identity_key):
            record_lapse(tx, active, "sample_failed")
        if waiting:  # Else the earlier sample could still earn a licence, after this one has failed.
            decision = Decision(requests.CANCELLED, tx.caller.principal_id, "A later sample failed.")
            settle(editor, read_request(tx, waiting.id, lock=True), decision, withdraw=True)
    return licence
