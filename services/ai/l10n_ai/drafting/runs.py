"""A run takes keys from the memory, the memo or the engine to the workflow service, for a request or for a job."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from l10n_ai.drafting.calls import Answered, Calls, Outlet
from l10n_ai.drafting.engine import Answer
from l10n_ai.drafting.expansion import NeedsHumanError
from l10n_ai.drafting.masking import AnswerError
from l10n_ai.drafting.memos import keep_memos, take_memos
from l10n_ai.drafting.prompts import PROMPT_SHA256, fingerprint, in_batches, read_answer
from l10n_ai.drafting.tasks import MAX_EXAMPLES, Assignment, Task
from l10n_ai.memory.search import Memory
from l10n_language.values import Value
from l10n_proto.ai.v1.translate_pb2 import DraftOptions, KeyReport, Via
from l10n_proto.workflow.v1 import drafts_pb2 as pb
from l10n_proto.workflow.v1.memory_pb2 import Wording
from l10n_runtime.database import Database
from l10n_runtime.errors import DomainError, UnavailableError
from l10n_runtime.rpc_client import Client, Peers
from l10n_runtime.transaction import Call
from l10n_runtime.wire import to_enum, value_fields

_MAX_ANSWERS = 3
_MAX_REJECTED_LENGTH = 500
_FINISH_PROBLEMS = {
    "length": ("answer_cut_off", "The answer was too long. Give the JSON alone."),
    "content_filter": ("engine_refused", "There was no answer."),
    "refused": ("engine_refused", "There was no answer."),
}
Page = tuple[Assignment, pb.ListDraftKeysResponse]
# A task with its translation, or with None if it has failed for good, and where that came from.
_Outcome = tuple[Task, Value | None, str]


class Owner(Protocol):
    """Whom a run works for."""

    tenant_id: str
    background: bool

    def call(self) -> Call:
        """The authority for the next step. Raises if there is none any more."""

    def is_over(self) -> bool: ...

    def report(self, assignment: Assignment, reports: Sequence[KeyReport]) -> None: ...

    def count(self, calls: int, tokens: int) -> None:
        """Called from any thread, and also after the run has ended."""


@dataclass(frozen=True, slots=True)
class Drafter:
    outlet: Outlet
    memory: Memory
    database: Database
    peers: Peers

    def workflow(self, owner: Owner) -> Client:
        return self.peers.on_behalf_of(owner.call())


def selection_for(project_id: str, options: DraftOptions) -> pb.DraftSelection:
    """Without its file and locale. It leaves out what is drafted, or fails, from now on, so that work has an end."""
    now = datetime.now(UTC)
    before = min(now, options.drafted_before.ToDatetime(UTC)) if options.HasField("drafted_before") else now
    return pb.DraftSelection(
        project_id=project_id,
        include_outdated=options.include_outdated,
        drafted_before=before if options.include_drafts else None,
        failed_before=now if options.retry_failed else None,
    )


class Run:
    def __init__(self, drafter: Drafter, owner: Owner) -> None:
        self._drafter, self._owner, self._model = drafter, owner, drafter.outlet.engine.model
        self._calls = Calls(drafter.outlet, owner.tenant_id, owner.count, self._keep_late, background=owner.background)
        self.cut_short = False

    def draft(self, pages: Iterator[Page]) -> DomainError | None:
        """Returns why the engine could not be asked for the rest, if it could not."""
        calls, has_more = self._calls, True
        try:
            while True:
                if has_more and not calls.refusal and len(calls.waiting) < self._drafter.outlet.bulkhead.size:
                    if page := next(pages, None):
                        self._take_on(*page)
                    has_more = page is not None
                elif not calls.unfinished:
                    return calls.refusal
                elif answered := calls.next_answer():
                    self._receive(*answered)
                if self._owner.is_over() and (calls.unfinished or (has_more and self._owner.background)):
                    self.cut_short = True
                    return calls.refusal or calls.held_back
                calls.send_waiting()
        finally:
            calls.close()

    def _take_on(self, assignment: Assignment, page: pb.ListDraftKeysResponse) -> None:
        tasks = []
        for key in page.keys:
            with suppress(NeedsHumanError):
                tasks.append(Task.of(assignment, key))
        if page.memory_behind:
            with suppress(UnavailableError):  # A draft is reviewed anyway, so it need not wait for the event bus.
                self._drafter.memory.catch_up(self._owner.tenant_id)
        locales = assignment.rules.source_locale, assignment.rules.target_locale
        outcomes: list[_Outcome] = []
        asked: list[tuple[str, Task]] = []
        with self._owner.call().transaction() as tx:
            all_hits = self._drafter.memory.for_each(tx, locales, [task.source for task in tasks], MAX_EXAMPLES)
            for task, hits in zip(tasks, all_hits, strict=True):
                if (value := task.reusable(hits)) is not None:
                    outcomes.append((task, value, "tm"))
                    continue
                task.prepare(hits)
                if task.items:
                    asked.append((fingerprint(task, self._model), task))
                else:
                    outcomes.append((task, _checked(task, ()), "copy"))
        self._write(outcomes)
        self._recall_or_ask(asked)

    def _recall_or_ask(self, asked: list[tuple[str, Task]]) -> None:
        owner, requests = self._owner, {request for request, _ in asked}
        while not (owner.is_over() or self._drafter.outlet.overdue.wait_for(owner.tenant_id, requests, 0.1)):
            pass
        with self._drafter.database.session(owner.tenant_id) as session:
            memos = take_memos(session, list(requests))
        outcomes: list[_Outcome] = []
        unanswered = []
        for request, task in asked:
            if request in memos and (value := _checked(task, memos[request][0])) is not None:
                task.request_ids = memos[request][1]
                outcomes.append((task, value, "memo"))
            else:
                task.error = None
                unanswered.append(task)
        self._write(outcomes)
        self._calls.waiting.extend((batch, 0) for batch in in_batches(unanswered))

    def _receive(self, batch: list[Task], answer: Answer) -> None:
        outcomes: list[_Outcome] = []
        for task, value in zip(batch, _values(batch, answer), strict=True):
            if value is None and task.answers < _MAX_ANSWERS:
                self._calls.waiting.appendleft(([task], 0))
            else:
                outcomes.append((task, value, "engine"))
        self._write(outcomes)

    def _keep_late(self, answered: Answered) -> None:
        self._keep([task for task, value in zip(answered[0], _values(*answered), strict=True) if value is not None])

    def _keep(self, tasks: list[Task]) -> None:
        if tasks:
            with self._drafter.database.session(self._owner.tenant_id) as session:
                keep_memos(session, {fingerprint(task, self._model): task for task in tasks})

    def _write(self, outcomes: list[_Outcome]) -> None:
        if not outcomes:
            return
        assignment = outcomes[0][0].assignment
        request = pb.WriteDraftsRequest(
            project_id=assignment.selection.project_id,
            locale=assignment.selection.locale,
            source_locale=assignment.brief.source_locale,
            drafts=[self._new_draft(*outcome) for outcome in outcomes],
        )
        try:
            results = self._drafter.workflow(self._owner).ask(request, pb.WriteDraftsResponse).results
        except Exception:
            self._keep([task for task, value, _ in outcomes if task.items and value is not None])
            raise
        reports = [
            KeyReport(
                key_id=task.key.version.key_id,
                path=task.key.path,
                status=result.status,
                via=to_enum(Via, via),
                tokens=task.tokens,
                reason=result.reason or None,
                qa_failed=result.qa_failed,
            )
            for (task, _, via), result in zip(outcomes, results, strict=True)
        ]
        self._owner.report(assignment, reports)

    def _new_draft(self, task: Task, value: Value | None, via: str) -> pb.NewDraft:
        draft = pb.NewDraft(version=task.key.version, via=via, request_ids=task.request_ids)
        if task.items:
            draft.model, draft.prompt_sha256 = self._model, PROMPT_SHA256
        if value is not None:
            draft.value.CopyFrom(Wording(**value_fields(value)))
        elif task.error:
            draft.failure.reason = task.error.reason
            draft.failure.rejected = "\n".join(task.texts)[:_MAX_REJECTED_LENGTH].replace("\0", "\ufffd")
        return draft


def _checked(task: Task, texts: Sequence[str]) -> Value | None:
    task.texts = texts
    try:
        return task.value_from(texts)
    except AnswerError as error:
        task.error = error
        return None


def _values(batch: list[Task], answer: Answer) -> list[Value | None]:
    """Each task's translation, or None where the answer has no usable one. The task then says why."""
    malformed = "invalid_answer", "The answer must be the JSON described, with each id exactly once."
    values: list[Value | None] = []
    for task, texts in zip(batch, read_answer(batch, answer.content), strict=True):
        task.answers += 1
        task.request_ids += filter(None, [answer.request_id])
        if texts is not None and answer.finish_reason == "stop":
            values.append(_checked(task, texts))
        else:
            task.error = AnswerError(*_FINISH_PROBLEMS.get(answer.finish_reason, malformed))
            task.texts = [answer.content] if len(batch) == 1 else []
            values.append(None)
    return values
