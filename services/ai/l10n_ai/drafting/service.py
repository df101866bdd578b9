"""Drafts one batch of a file's keys while the caller waits."""

import time
from collections.abc import Sequence
from functools import partial
from threading import Lock

from l10n_ai.drafting.bulkhead import Bulkhead
from l10n_ai.drafting.calls import ai_busy
from l10n_ai.drafting.long_commands import once_without_transaction
from l10n_ai.drafting.runs import Drafter, Run, selection_for
from l10n_ai.drafting.tasks import Assignment, needing_humans
from l10n_proto.ai.v1 import translate_pb2 as pb
from l10n_proto.workflow.v1 import drafts_pb2 as drafts
from l10n_runtime.errors import DomainError
from l10n_runtime.locales import requested_locale
from l10n_runtime.transaction import Call

_MAX_REQUESTS = 24  # Each holds one of the server's threads, and suggestions need some.
_STOPS = {"ai_busy": pb.STOP_AI_BUSY, "ai_daily_cap": pb.STOP_AI_DAILY_CAP}


class _Request:
    background = False

    def __init__(self, call: Call, seconds: float) -> None:
        self._call, self._ends_at, self._lock = call, time.monotonic() + seconds, Lock()
        self.tenant_id = call.caller.tenant_id
        self.reports: list[pb.KeyReport] = []
        self.calls = self.tokens = 0

    def call(self) -> Call:
        return self._call

    def is_over(self) -> bool:
        return time.monotonic() > self._ends_at

    def report(self, assignment: Assignment, reports: Sequence[pb.KeyReport]) -> None:
        self.reports += reports

    def count(self, calls: int, tokens: int) -> None:
        with self._lock:
            self.calls, self.tokens = self.calls + calls, self.tokens + tokens


class TranslateService:
    proto = pb

    def __init__(self, drafter: Drafter) -> None:
        self._drafter, self._requests = drafter, Bulkhead(_MAX_REQUESTS)

    def translate(self, request: pb.TranslateRequest, call: Call) -> pb.TranslateResponse:
        return once_without_transaction(call, pb.TranslateResponse, partial(self._translate, request, call))

    def _translate(self, request: pb.TranslateRequest, call: Call) -> pb.TranslateResponse:
        owner = _Request(call, request.budget_seconds)
        selection = selection_for(request.project_id, request.options)
        selection.file_id, selection.locale = request.file_id, requested_locale(request.locale).canonical
        survey = self._survey(owner, selection)
        self._drafter.outlet.permits.require_allowed(owner.tenant_id)
        if not self._requests.try_enter(background=False):
            raise ai_busy()
        try:
            skipped = [key.version.key_id for key, _ in needing_humans(selection, survey)]
            wanted = drafts.ListDraftKeysRequest(selection=selection, limit=request.batch, skipped_ids=skipped)
            page = self._drafter.workflow(owner).ask(wanted, drafts.ListDraftKeysResponse)
            run = Run(self._drafter, owner)
            refusal = run.draft(iter([(Assignment(selection, page.brief, survey.file_path), page)]))
        finally:
            self._requests.leave()
        if refusal and not owner.reports:
            raise refusal
        order = {key.version.key_id: index for index, key in enumerate(page.keys)}
        owner.reports.sort(key=lambda report: order[report.key_id])
        response = _response(owner, selection, self._survey(owner, selection) if owner.reports else survey)
        response.batch = request.batch
        _note_stop(response, refusal, run.cut_short)
        return response

    def _survey(self, owner: _Request, selection: drafts.DraftSelection) -> drafts.SurveyDraftsResponse:
        request = drafts.SurveyDraftsRequest(selection=selection)
        return self._drafter.workflow(owner).ask(request, drafts.SurveyDraftsResponse)


def _response(
    owner: _Request, selection: drafts.DraftSelection, left: drafts.SurveyDraftsResponse
) -> pb.TranslateResponse:
    drafted = [report for report in owner.reports if report.status == drafts.DRAFT_STATUS_DRAFTED]
    reasons = {key.path: reason for key, reason in needing_humans(selection, left)}
    return pb.TranslateResponse(
        file=selection.file_id,
        locale=selection.locale,
        drafted=len(drafted),
        tm_reused=sum(report.via == pb.VIA_TM for report in drafted),
        engine_calls=owner.calls,
        tokens=owner.tokens,
        remaining=left.selected - len(reasons),
        needs_human=len(reasons),
        needs_human_keys=list(reasons),
        needs_human_reasons=reasons,
        failed_keys=left.failed,
        qa_failed=[
            pb.BlockedDraft(path=report.path, checks=report.qa_failed) for report in drafted if report.qa_failed
        ],
        drafted_before=selection.drafted_before if selection.HasField("drafted_before") else None,
        keys=owner.reports,
    )


def _note_stop(response: pb.TranslateResponse, refusal: DomainError | None, cut_short: bool) -> None:
    if refusal:
        response.stopped, response.stopped_detail = _STOPS.get(refusal.code, pb.STOP_AI_UNAVAILABLE), refusal.detail
    elif cut_short:
        response.stopped = pb.STOP_DEADLINE
        response.stopped_detail = "Time ran out. Answers that still arrive are kept for the next request."
