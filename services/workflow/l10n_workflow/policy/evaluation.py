"""Approves a file's prose under a licence."""

from collections import Counter

from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.ids import new_id
from l10n_workflow import states
from l10n_workflow.editor import Editor
from l10n_workflow.policy.licences import Licence
from l10n_workflow.strings import Approval

# Of the rule below. Approvals carry it, so that a later rule can be told from this one.
RULE_VERSION = 1


def evaluate(editor: Editor, file_id: str, licence: Licence) -> pb.PolicyEvaluation:
    """Each translation counts once: as approved, or under the first of state, class, legal and qa that stops it."""
    evaluation_id, label = new_id(), f"policy:{licence.id}@{RULE_VERSION}"
    approval = Approval(by=editor.tx.caller.principal_id, at=editor.now, label=label, ref=evaluation_id)
    grounds = {
        "approval_ref": evaluation_id,
        "approved_by_label": label,
        "approval_request_id": licence.approval_request_id,
        "futex_decision_id": licence.futex_decision_id,
    }
    tally: Counter[str] = Counter()
    for string in editor.strings_of(file_id):
        if string.value is None:
            continue
        if string.state not in (states.DRAFT, states.REVIEWED):
            tally["state"] += 1
        elif string.key_class != "prose":
            tally["class"] += 1
        else:
            tally[editor.approve_by_decision(string, approval, waivers=False, **grounds) or "approved"] += 1
    return pb.PolicyEvaluation(
        file=file_id,
        locale=editor.locale.canonical,
        evaluation_id=evaluation_id,
        licence=licence.id,
        approved=tally.pop("approved", 0),
        skipped=pb.PolicySkips(**tally),
    )
