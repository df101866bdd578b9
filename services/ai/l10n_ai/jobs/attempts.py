"""One stretch of a job in one process: from taking it to its end, a pause, or the loss of its lease.

No position is stored. What is left to do is whatever the workflow service still selects, so a job that is taken
again counts afresh and pays for nothing that it has written.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event

import psycopg
from psycopg.types.json import Jsonb

from l10n_ai.drafting.runs import Drafter, Page, Run
from l10n_ai.drafting.tasks import Assignment, needing_humans
from l10n_ai.jobs.records import MAX_PROBLEMS, Job, Problem
from l10n_proto.ai.v1.translate_pb2 import VIA_ENGINE, VIA_TM, KeyReport
from l10n_proto.identity.v1.authentication_pb2 import IssueJobTokenRequest, IssueJobTokenResponse
from l10n_proto.workflow.v1 import drafts_pb2 as drafts
from l10n_runtime import logs
from l10n_runtime.caller import TokenVerifier
from l10n_runtime.errors import DomainError, NotFoundError, UnprocessableError, internal_error, unavailable
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Call

LEASE_SECONDS = 8
_PAGE = 200
_MAX_PAUSE_SECONDS = 900
_HOPELESS_FAILURES = 60
_HELD = "id = %(id)s AND lease = %(lease)s AND state = 'running'"


class _LeaseLostError(Exception):
    pass


class Attempt:
    background = True

    def __init__(self, runtime: Runtime, drafter: Drafter, tenant_id: str, job: Job) -> None:
        self._runtime, self._drafter, self._job = runtime, drafter, job
        self.tenant_id = tenant_id
        self._verifier = TokenVerifier(runtime.keyring)
        self._lost = Event()
        self._answers: Counter[int] = Counter()

    def _update(self, assignments: str, where: str = _HELD, **parameters: object) -> bool:
        parameters |= {"id": self._job.id, "lease": self._job.lease}
        with self._runtime.database.session(self.tenant_id) as session:
            return bool(session.execute(f"UPDATE jobs SET {assignments} WHERE {where}", parameters).rowcount)

    def renew_lease(self) -> None:
        """Fails once the job is cancelled, or another process has taken it."""
        if not self._update(f"due_at = now() + interval '{LEASE_SECONDS} seconds'"):
            self._lost.set()

    def call(self) -> Call:
        self.renew_lease()
        if self._lost.is_set():
            raise _LeaseLostError
        runtime, request = self._runtime, IssueJobTokenRequest(principal_id=self._job.created_by)
        identity = runtime.peers.on_behalf_of(runtime.own_call(self.tenant_id))
        token = identity.ask(request, IssueJobTokenResponse).caller_token
        deadline = time.monotonic() + BULK_SECONDS
        return Call(self._verifier.verify(token), runtime.database, runtime.relay.wake, deadline, token)

    def is_over(self) -> bool:
        return self._lost.is_set()

    def count(self, calls: int, tokens: int) -> None:
        assignments = "engine_calls = engine_calls + %(calls)s, tokens = tokens + %(tokens)s"
        self._update(assignments, "id = %(id)s", calls=calls, tokens=tokens)

    def report(self, assignment: Assignment, reports: Sequence[KeyReport]) -> None:
        drafted = [report for report in reports if report.status == drafts.DRAFT_STATUS_DRAFTED]
        problems = [
            Problem(file=assignment.file_path, locale=assignment.selection.locale, path=each.path, reason=each.reason)
            for each in reports
            if each.status == drafts.DRAFT_STATUS_FAILED
        ]
        self._update(
            f"""
            drafted = drafted + %(drafted)s, failed = failed + %(failed)s, skipped = skipped + %(skipped)s,
            tm_reused = tm_reused + %(reused)s, qa_failed = qa_failed + %(blocked)s,
            problems = CASE WHEN jsonb_array_length(problems) < {MAX_PROBLEMS} THEN problems || %(problems)s
                            ELSE problems END
            """,
            "id = %(id)s",
            drafted=len(drafted),
            failed=len(problems),
            skipped=len(reports) - len(drafted) - len(problems),
            reused=sum(report.via == VIA_TM for report in drafted),
            blocked=sum(bool(report.qa_failed) for report in drafted),
            problems=Jsonb(problems),
        )
        self._answers.update(report.status for report in reports if report.via == VIA_ENGINE)
        failed = self._answers[drafts.DRAFT_STATUS_FAILED]
        if failed >= _HOPELESS_FAILURES and failed == self._answers.total():
            detail = f"The engine gave no usable answer for any of the first {failed} keys. Check its settings."
            raise UnprocessableError("engine_unusable", detail)

    def run(self) -> None:
        logs.request_id.set(self._job.id)
        try:
            self._drafter.outlet.permits.require_allowed(self.tenant_id)
            stop = Run(self._drafter, self).draft(self._pages(self._survey()))
        except _LeaseLostError:
            return
        except DomainError as error:
            stop = error
        except Exception as error:
            logs.log_failure("job_failed", error)
            stop = unavailable("database") if isinstance(error, psycopg.OperationalError) else internal_error()
        self._end(stop)

    def _survey(self) -> list[tuple[drafts.DraftSelection, str]]:
        """Counts the work. Returns each file and locale that has some, with the file's path."""
        work, problems, counts = [], list[Problem](), Counter[str]()
        for locale in self._job.locales:
            for file_id in self._job.file_ids:
                selection = drafts.DraftSelection.FromString(self._job.selection)
                selection.file_id, selection.locale = file_id, locale
                request = drafts.SurveyDraftsRequest(selection=selection)
                try:
                    survey = self._drafter.workflow(self).ask(request, drafts.SurveyDraftsResponse)
                except NotFoundError:  # The file has been deleted.
                    continue
                hard = [(key.path, reason) for key, reason in needing_humans(selection, survey)]
                counts.update(wanted=survey.selected - len(hard), needs_human=len(hard), failed=len(survey.failed))
                problems += [
                    Problem(file=survey.file_path, locale=locale, path=path, reason=reason)
                    for path, reason in [*hard, *((key.path, key.reason) for key in survey.failed)]
                ][: MAX_PROBLEMS - len(problems)]
                if survey.selected > len(hard):
                    work.append((selection, survey.file_path))
        self._update(
            """
            total = drafted + skipped + %(failed)s + %(wanted)s, failed = %(failed)s, needs_human = %(needs_human)s,
            problems = %(problems)s
            """,
            wanted=counts["wanted"],
            failed=counts["failed"],
            needs_human=counts["needs_human"],
            problems=Jsonb(problems),
        )
        return work

    def _pages(self, work: list[tuple[drafts.DraftSelection, str]]) -> Iterator[Page]:
        for selection, file_path in work:
            request = drafts.ListDraftKeysRequest(selection=selection, limit=_PAGE, after="")
            with suppress(NotFoundError):
                while (page := self._drafter.workflow(self).ask(request, drafts.ListDraftKeysResponse)).keys:
                    yield Assignment(selection, page.brief, file_path), page
                    request.after = page.keys[-1].version.key_id

    def _end(self, stop: DomainError | None) -> None:
        """A stop that says when to try again is a pause. Any other is for good."""
        why = {"code": stop and stop.code, "detail": stop and stop.detail}
        noted = "stopped = %(code)s, stopped_detail = %(detail)s"
        if stop and "Retry-After" in stop.headers:
            seconds = min(max(int(stop.headers["Retry-After"]), 3), _MAX_PAUSE_SECONDS)
            self._update(f"state = 'paused', due_at = now() + interval '{seconds} seconds', {noted}", _HELD, **why)
            return
        state, job = "failed" if stop else "done", self._job
        with self._runtime.own_call(self.tenant_id).transaction() as tx:
            ended = tx.execute(
                f"""
                UPDATE jobs SET state = %(state)s, due_at = NULL, finished_at = now(), {noted}
                WHERE {_HELD} RETURNING drafted, tokens
                """,
                why | {"state": state, "id": job.id, "lease": job.lease},
            )
            for drafted, tokens in ended.fetchall():
                facts = {"state": state, "stopped": why["code"], "drafted": drafted, "tokens": tokens}
                tx.audit("translate_job.end", "translate_job", job.id, project_id=job.project_id, **facts)
