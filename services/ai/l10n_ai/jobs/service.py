"""Starting, watching and cancelling jobs."""

from operator import attrgetter

from l10n_ai.drafting.calls import Outlet
from l10n_ai.drafting.runs import selection_for
from l10n_ai.jobs.records import COLUMNS, Job, read_job
from l10n_ai.jobs.runner import JobRunner
from l10n_ai.memory.units import MAX_SOURCE_TAG
from l10n_ai.outlines import permitted_outline
from l10n_ai.spend.meter import daily_cap
from l10n_language.locales import parse_locale
from l10n_proto.ai.v1 import jobs_pb2 as pb
from l10n_runtime import logs
from l10n_runtime.errors import ConflictError, UnprocessableError, not_found
from l10n_runtime.ids import new_id
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_client import Peers
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction


class JobService:
    proto = pb

    def __init__(self, runner: JobRunner, outlet: Outlet, peers: Peers) -> None:
        self._runner, self._outlet, self._peers = runner, outlet, peers

    def start_job(self, request: pb.StartJobRequest, call: Call) -> pb.StartJobResponse:
        with call.transaction() as tx:
            if (earlier := call.replay(tx, pb.StartJobResponse)) is not None:
                return earlier
        outline = permitted_outline(self._peers, call, request.project_id, Permission.JOBS_RUN)
        if not set(request.file_ids) <= set(outline.file_ids):
            raise not_found("file")
        tags = request.locales or sorted(outline.target_locales.values())
        locales = {locale.identity_key: locale.content_form for locale in map(requested_locale, tags)}
        locales.pop(requested_locale(outline.source_locale, MAX_SOURCE_TAG).identity_key, None)
        if not locales:
            detail = "Name locales other than the source's, or give the project target locales."
            raise UnprocessableError("no_target_locales", detail)
        balance = self._outlet.permits.require_allowed(call.caller.tenant_id)
        self._outlet.engine.require_configured()
        if balance.used >= balance.limit:
            raise daily_cap(balance)

        def add(tx: Transaction) -> pb.StartJobResponse:
            _require_none_running(tx, request.project_id, set(locales))
            job_id, file_ids = new_id(), list(dict.fromkeys(request.file_ids or outline.file_ids))
            selection = selection_for(request.project_id, request.options).SerializeToString()
            tx.execute(
                """
                INSERT INTO jobs (id, project_id, workspace_id, locales, file_ids, selection, created_by)
                VALUES (%s, %s, %s, %s, %s, %s, %s)
                """,
                [
                    *(job_id, request.project_id, outline.workspace_id),
                    *([*locales.values()], file_ids, selection, tx.caller.principal_id),
                ],
            )
            tx.audit(
                "translate_job.start",
                "translate_job",
                job_id,
                project_id=request.project_id,
                locales=[*locales.values()],
            )
            return pb.StartJobResponse(job=read_job(tx, job_id).as_message())

        response = call.once(pb.StartJobResponse, add)
        with logs.failure_logged("chore_failed"):  # Only so that it starts at once.
            self._runner.tend()
        return response

    @query
    def get_job(self, request: pb.GetJobRequest, tx: Transaction) -> pb.GetJobResponse:
        return pb.GetJobResponse(job=_permitted_job(tx, request.job_id, Permission.READ).as_message())

    def list_jobs(self, request: pb.ListJobsRequest, call: Call) -> pb.ListJobsResponse:
        permitted_outline(self._peers, call, request.project_id, Permission.READ)
        with call.transaction() as tx:
            found = tx.all(
                Job,
                f"SELECT {COLUMNS} FROM jobs WHERE project_id = %(id)s AND id > %(after)s ORDER BY id LIMIT %(limit)s",
                {"id": request.project_id} | page_parameters(request.page),
            )
        jobs, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListJobsResponse(jobs=[job.as_message() for job in jobs], next_cursor=next_cursor)

    @command
    def cancel_job(self, request: pb.CancelJobRequest, tx: Transaction) -> pb.CancelJobResponse:
        job = _permitted_job(tx, request.job_id, Permission.JOBS_RUN)
        cancelled = tx.execute(
            """
            UPDATE jobs SET state = 'cancelled', due_at = NULL, finished_at = now(),
                            stopped = NULL, stopped_detail = NULL
            WHERE id = %s AND due_at IS NOT NULL
            """,
            [job.id],
        )
        if cancelled.rowcount:
            tx.audit("translate_job.cancel", "translate_job", job.id, project_id=job.project_id)
        return pb.CancelJobResponse(job=read_job(tx, job.id).as_message())


def _permitted_job(tx: Transaction, job_id: str, permission: Permission) -> Job:
    job = read_job(tx, job_id)
    tx.caller.require(permission, Scope(job.workspace_id, job.project_id))
    return job


def _require_none_running(tx: Transaction, project_id: str, locales: set[str]) -> None:
    """Two jobs in one locale would pay twice for the same keys."""
    tx.execute("SELECT pg_advisory_xact_lock(hashtext('l10n translate jobs'), hashtext(%s))", [project_id])
    unfinished = tx.execute("SELECT id, locales FROM jobs WHERE project_id = %s AND due_at IS NOT NULL", [project_id])
    for job_id, tags in unfinished:
        if any(parse_locale(tag).identity_key in locales for tag in tags):
            detail = "A job is already drafting one of these locales in this project. Wait for it, or cancel it."
            raise ConflictError("job_running", detail, facts=pb.RunningJob(job_id=job_id))
