"""The one way in which translations change, whether one or ten thousand at a time.

It guards two rules for every feature built on it: nothing becomes reviewed or approved unless that exact text passes
the blocking checks against the current source and rules, and each change has its audit event and its history.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from l10n_language import qa
from l10n_language.locales import Locale
from l10n_language.values import Value, value_hash
from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.errors import ConflictError, UnprocessableError, not_found
from l10n_runtime.permissions import Permission, scope_of
from l10n_runtime.row_sets import id_array
from l10n_runtime.transaction import Transaction
from l10n_workflow import states
from l10n_workflow.edit_shapes import check_shape, check_storable
from l10n_workflow.files import File, project_files, read_file
from l10n_workflow.judging import Verdict, check_message, judge, rules_for
from l10n_workflow.locks import lock_locale, lock_string
from l10n_workflow.projects import Project, permitted_project, read_project
from l10n_workflow.saving import Changes
from l10n_workflow.strings import Approval, String, read_strings


class Editor:
    """Strings of one project and locale, under lock. Methods that refuse raise before they change anything."""

    def __init__(self, tx: Transaction, project: Project, locale: Locale, files: list[File]) -> None:
        self.tx, self.project, self.locale = tx, project, locale
        self.files = {file.id: file for file in files}
        self.now = datetime.now(UTC).isoformat()
        self.changes = Changes()
        self._rules: dict[str, qa.Rules] = {}
        self._verdicts: dict[str, Verdict] = {}

    def can(self, permission: Permission) -> bool:
        return self.tx.caller.can(permission, scope_of(self.project, self.locale.identity_key))

    def file(self, file_id: str) -> File:
        if file_id not in self.files:
            raise not_found("file")
        return self.files[file_id]

    def strings_where(self, where: str, **parameters: object) -> list[String]:
        """Read each string once: a second copy would not know what was done to the first."""
        found = read_strings(self.tx, self.locale.identity_key, where, **parameters)
        return [string for string in found if string.file_id in self.files]

    def strings_of(self, file_id: str) -> list[String]:
        """The file's active keys, by id."""
        return self.strings_where("k.file_id = %(id)s AND NOT k.obsolete ORDER BY k.id", id=self.file(file_id).id)

    def strings_by_id(self, key_ids: Collection[str]) -> dict[str, String]:
        """Obsolete keys too. Ids that are not this project's are left out."""
        where = "k.id = ANY (%(ids)s::uuid[])"
        return {string.key_id: string for string in self.strings_where(where, ids=id_array(key_ids))}

    def rules(self, file_id: str) -> qa.Rules:
        if file_id not in self._rules:
            self._rules[file_id] = rules_for(self.tx, self.project, self.files[file_id], self.locale)
        return self._rules[file_id]

    def verdict(self, string: String) -> Verdict:
        if string.key_id not in self._verdicts:
            self._verdicts[string.key_id] = judge(string, self.rules(string.file_id))
        return self._verdicts[string.key_id]

    def check_value(self, string: String, value: Value) -> None:
        check_shape(value, string, self.files[string.file_id], self.locale)
        check_storable(value, string, self.files[string.file_id])

    def edit(self, string: String, value: Value, origin: str, revision: int | None, **audit: object) -> None:
        """Checks the value, and writes it as a draft."""
        self.check_value(string, value)
        require_active(string)
        require_revision(string, revision)
        self.write(string, value, origin, states.DRAFT, **audit)

    def write(
        self, string: String, value: Value, origin: str, state: str, reason: str = "", /, **audit: object
    ) -> str | None:
        """Stores a checked value, in `state` or as near it as is allowed. Returns why it fell short, if it did."""
        before = string.state
        string.value, string.origin, string.revision = value, origin, string.revision + 1
        string.made_from_revision = string.source_revision
        string.waivers = string.signoffs = string.approval = None
        self._verdicts.pop(string.key_id, None)
        reached, shortfall = self._clamp(string, state)
        self._enter(string, reached)
        self._record(string, "translation", "write", before, reason, origin=origin, **audit)
        return shortfall

    def raise_to(self, string: String, state: str, reason: str = "", /, **audit: object) -> str | None:
        """Moves unchanged text up from draft or reviewed, as far as is allowed, and never down. Like `write`."""
        ladder, before = (states.DRAFT, *states.VOUCHED_FOR), string.state
        if before not in ladder or state not in ladder or ladder.index(state) <= ladder.index(before):
            return None
        reached, shortfall = self._clamp(string, state)
        if ladder.index(reached) > ladder.index(before):
            self._enter(string, reached)
            self._record(
                string,
                "translation_state",
                "review" if reached == states.REVIEWED else "approve",
                before,
                reason,
                **audit,
            )
        return shortfall

    def transition(self, string: String, action: str, revision: int | None, reason: str = "") -> None:
        """One step of the state machine. Approving a legal key may leave it reviewed, with one more sign-off."""
        step, before = states.STEPS[action], string.state
        require_active(string)
        if before not in step.starts or string.value is None:
            detail = f"The translation is {before}; {action} needs it to be {' or '.join(step.starts)}."
            raise ConflictError("invalid_transition", detail)
        require_revision(string, revision)
        if action in ("review", "approve"):
            self._require_passing(string)
        if action == "confirm":
            self.check_value(string, string.value)
            string.made_from_revision = string.source_revision
        if action == "revoke":
            string.last_approved = None
        if action == "approve" and string.is_legal(self.project) and not self._sign_off(string):
            return
        signoffs = {"approvers": string.signoffs} if action == "approve" and string.signoffs else {}
        self._enter(string, step.end)
        self._record(string, "translation_state", action, before, reason, **signoffs)

    def approve_by_decision(self, string: String, approval: Approval, *, waivers: bool, **audit: object) -> str | None:
        """Approves a draft or reviewed text on the strength of a request or a licence. Or says why not."""
        if obstacle := self._beyond_decisions(string):
            return obstacle
        verdict = self.verdict(string)
        if verdict.blocking or (not waivers and any(failure.blocking for failure in verdict.failures)):
            return "qa"
        before = string.state
        self._enter(string, states.APPROVED)
        string.approval = approval
        self._record(string, "translation_state", "approve", before, **audit)
        return None

    def send_back(self, string: String, reason: str, **audit: object) -> str | None:
        """Returns a draft or reviewed text to its translator, on the strength of a decision. Or says why not."""
        if obstacle := self._beyond_decisions(string):
            return obstacle
        before = string.state
        self._enter(string, states.DRAFT)
        self._record(string, "translation_state", "reject", before, reason, **audit)
        return None

    def waive(self, string: String, check: str, reason: str) -> None:
        require_active(string)
        failure = next((failure for failure in self.verdict(string).failures if failure.check == check), None)
        if failure is None:
            raise ConflictError("check_not_failing", "Only a check that the translation fails now can be waived.")
        string.waivers = (string.waivers or {}) | {
            check: {"detail": failure.detail, "reason": reason, "by": self.tx.caller.principal_id, "at": self.now}
        }
        del self._verdicts[string.key_id]
        self._record(string, "qa_waiver.create", "waive", string.state, reason, check=check)

    def end_waiver(self, string: String, check: str) -> None:
        if not string.waivers or check not in string.waivers:
            raise not_found("waiver")
        if string.state in states.VOUCHED_FOR:
            detail = f"The translation is {string.state} under this waiver. Return it to draft first."
            raise ConflictError("waiver_in_use", detail)
        del string.waivers[check]
        self._verdicts.pop(string.key_id, None)
        self._record(string, "qa_waiver.delete", "unwaive", string.state, check=check)

    def _beyond_decisions(self, string: String) -> str | None:
        if string.obsolete or string.state not in (states.DRAFT, states.REVIEWED):
            return "state"
        return "legal" if string.is_legal(self.project) else None

    def _clamp(self, string: String, wanted: str) -> tuple[str, str | None]:
        if wanted not in states.VOUCHED_FOR:
            return wanted, None
        if not self.can(Permission.APPROVE if wanted == states.APPROVED else Permission.REVIEW):
            return states.DRAFT, "permission"
        if self.verdict(string).blocking:
            return states.DRAFT, "qa"
        if wanted == states.APPROVED and self.tx.caller.legal_quorum > 1 and string.is_legal(self.project):
            return states.REVIEWED, "legal"
        return wanted, None

    def _require_passing(self, string: String) -> None:
        if blocking := self.verdict(string).blocking:
            detail = " ".join(f"{failure.check} {failure.name}: {failure.detail}" for failure in blocking)
            raise UnprocessableError("qa_failed", detail, facts=pb.FailedChecks(checks=map(check_message, blocking)))

    def _sign_off(self, string: String) -> bool:
        """Whether the quorum is now met."""
        approver, earlier = self.tx.caller.principal_id, string.signoffs or []
        string.signoffs = earlier if approver in earlier else [*earlier, approver]
        if len(string.signoffs) >= self.tx.caller.legal_quorum:
            return True
        if approver not in earlier:
            self._record(string, "translation_signoff", "sign_off", string.state, approvals=len(string.signoffs))
        return False

    def _enter(self, string: String, state: str) -> None:
        string.state, string.signoffs, string.approval = state, None, None
        if state == states.APPROVED:
            string.approval = {"by": self.tx.caller.principal_id, "at": self.now}
            string.last_approved = string.value

    def _record(
        self, string: String, event: str, action: str, before: str, reason: str = "", /, **audit: object
    ) -> None:
        assert string.value is not None
        verdict = self.verdict(string)
        string.failed_checks, string.blocked = verdict.failed_checks, bool(verdict.blocking)
        string.changes += 1
        string.updated_by, string.updated_at = self.tx.caller.principal_id, self.now
        self.changes.note(string, action, before, reason)
        self.tx.audit(
            event,
            "key",
            string.key_id,
            project_id=self.project.id,
            locale=self.locale.content_form,
            action=action,
            previous_state=before,
            state=string.state,
            revision=string.revision,
            source_sha256=value_hash(string.source),
            target_sha256=value_hash(string.value),
            **audit,
        )

    def save(self) -> None:
        self.changes.save(self.tx, self.project, self.files, self.locale, self.now)
        self.changes = Changes()


def require_active(string: String) -> None:
    if string.obsolete:
        raise ConflictError("key_obsolete", "The latest version of the source file no longer has this key.")


def require_revision(string: String, revision: int | None) -> None:
    if revision not in (None, string.revision):
        detail = f"The translation is now at revision {string.revision}. Read it again before you change it."
        raise ConflictError("revision_mismatch", detail)


@contextmanager
def editing_one(
    tx: Transaction, key_id: str, locale: Locale, permission: Permission
) -> Iterator[tuple[Editor, String]]:
    if (project_id := lock_string(tx, key_id, locale.identity_key)) is None:
        raise not_found("key")
    project = permitted_project(tx, project_id, permission, locale.identity_key)
    [string] = read_strings(tx, locale.identity_key, "k.id = %(id)s", id=key_id)
    editor = Editor(tx, project, locale, [read_file(tx, project_id, string.file_id)])
    yield editor, string
    editor.save()


@contextmanager
def editing_many(tx: Transaction, project_id: str, locale: Locale, permission: Permission | None) -> Iterator[Editor]:
    """`permission` is None only for work that the service does in its own name."""
    if permission is not None:
        permitted_project(tx, project_id, permission, locale.identity_key)
    lock_locale(tx, project_id, locale.identity_key)
    editor = Editor(tx, read_project(tx, project_id), locale, project_files(tx, project_id))
    yield editor
    editor.save()
