"""Closes a request and carries out its decision. The editor's lock makes that happen once, however many try."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from psycopg.types.json import Json

from l10n_language.values import value_hash
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Transaction
from l10n_workflow import states
from l10n_workflow.approvals import requests
from l10n_workflow.approvals.deciders import Decision
from l10n_workflow.approvals.requests import Item, Request, read_contents, read_request
from l10n_workflow.editor import Editor, editing_many
from l10n_workflow.policy.licences import settle_licence
from l10n_workflow.projects import source_version
from l10n_workflow.strings import Approval

_DECIDED = (requests.APPROVED, requests.REJECTED, requests.CHANGES_REQUESTED)


@contextmanager
def settling(tx: Transaction, request_id: str, permission: Permission | None) -> Iterator[tuple[Editor, Request]]:
    """The request as it is under lock, which may be closed by now."""
    seen = read_request(tx, request_id)
    with editing_many(tx, seen.project_id, requested_locale(seen.tag), permission) as editor:
        yield editor, read_request(tx, request_id, lock=True)


def settle(editor: Editor, request: Request, decision: Decision, *, withdraw: bool = False) -> None:
    """`withdraw` is for a request that we end ourselves: the sweep then tells the outside decider, if there is one."""
    assert request.is_open
    _, items = read_contents(editor.tx, request.id)
    if items and decision.status in _DECIDED:
        _apply(editor, request, decision, items)
    else:
        for item in items:
            item["outcome"] = "unchanged"
    editor.tx.execute(
        """
        UPDATE approval_requests
        SET status = %s, decided_by = %s, reason = %s, decided_at = %s, items = %s,
            check_at = CASE WHEN %s AND futex_decision_id IS NOT NULL THEN now() END
        WHERE id = %s
        """,
        [decision.status, decision.decided_by, decision.reason, editor.now, Json(items), withdraw, request.id],
    )
    request.audit(
        editor.tx,
        "failed" if decision.status == requests.FAILED else "settled",
        status=decision.status,
        futex_decision_id=request.futex_decision_id,
        outcomes=dict(Counter(item["outcome"] for item in items)),
    )
    if request.file_id is None:
        settle_licence(editor.tx, request.id, granted=decision.status == requests.APPROVED)


def _apply(editor: Editor, request: Request, decision: Decision, items: list[Item]) -> None:
    strings = editor.strings_by_id([item["key_id"] for item in items])
    same_source_locale = source_version(editor.tx, request.project_id) == request.source_version
    grounds = {"approval_request_id": request.id, "futex_decision_id": request.futex_decision_id}
    approval = Approval(
        by=editor.tx.caller.principal_id,
        at=editor.now,
        label=f"{request.channel}:{decision.decided_by or request.futex_decision_id}",
        ref=request.futex_decision_id or request.id,
    )
    for item in items:
        string, change = strings.get(item["key_id"]), None
        if string is None or string.obsolete:  # The editor has no strings of a deleted file.
            change = "obsolete"
        elif not same_source_locale or string.source_revision != item["source_revision"]:
            change = "source"
        elif (string.revision, value_hash(string.value or "")) != (item["revision"], item["target_hash"]):
            change = "text"
        elif string.state == states.APPROVED:
            item["outcome"] = "unchanged"
        elif decision.status == requests.APPROVED:
            item["outcome"] = "approved"
            change = editor.approve_by_decision(string, approval, waivers=True, approval_ref=approval["ref"], **grounds)
        else:
            item["outcome"] = "returned"
            change = editor.send_back(string, decision.reason or "", **grounds)
        if change is not None:
            item["outcome"], item["changed"] = "skipped_changed", change
