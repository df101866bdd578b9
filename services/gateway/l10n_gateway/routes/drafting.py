from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_REFUSALS,
    Body,
    Cursor,
    Limit,
    LocaleTag,
    PathId,
    Uuid,
    page,
)
from l10n_proto.ai.v1 import jobs_pb2 as jobs
from l10n_proto.ai.v1 import spend_pb2 as spend
from l10n_proto.ai.v1 import translate_pb2 as pb
from l10n_runtime.permissions import Permission

routes = Routes("AI drafts")
_BUDGET_SECONDS = 25
_NOT_ALLOWED = "ai_processing_disabled, ai_spend_unassigned"
_OUTAGES = f"ai_unavailable, metering_unavailable, {LANGUAGE_CORE}"


def _in_utc(text: str) -> str:
    try:
        if (moment := datetime.fromisoformat(text.upper())).tzinfo:
            return moment.astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        pass
    raise ValueError("Must be a time with its zone, such as 2030-01-31T12:00:00Z")


Moment = Annotated[str, AfterValidator(_in_utc), WithJsonSchema({"type": "string", "format": "date-time"})]


class _Options(Body):
    include_outdated: bool = Field(False, description="Also replace outdated translations.")
    include_drafts: bool = Field(False, description="Also replace AI's own drafts. A person's draft always stays.")
    drafted_before: Moment | None = Field(None, description="With include_drafts: only drafts older than this.")
    retry_failed: bool = Field(False, description="Also try the keys that have failed for their current source.")

    def options(self) -> pb.DraftOptions:
        return pb.DraftOptions(
            include_outdated=self.include_outdated,
            include_drafts=self.include_drafts,
            drafted_before=datetime.fromisoformat(self.drafted_before) if self.drafted_before else None,
            retry_failed=self.retry_failed,
        )


class TranslateBatch(_Options):
    file: Uuid
    locale: LocaleTag
    batch: int = Field(50, ge=1, le=200, description="The most keys to draft.")
    budget_seconds: int = Field(_BUDGET_SECONDS, ge=1, le=_BUDGET_SECONDS, description="How long to wait for answers.")


class TranslateJobStart(_Options):
    locales: list[LocaleTag] = Field([], max_length=500, description="Without it, the project's target locales.")
    files: list[Uuid] = Field([], max_length=10_000, description="Without it, every file.")


@routes.add(
    "POST /v1/projects/{project_id}/translate",
    Terms(
        {200: pb.TranslateResponse},
        "jobs-run",
        {409: _NOT_ALLOWED, 422: LOCALE_REFUSALS, 429: "ai_daily_cap", 503: f"ai_busy, {_OUTAGES}"},
        Keyed.REQUIRED,
    ),
)
async def translate_batch(call: Call, project_id: PathId, body: TranslateBatch) -> Response:
    """Drafts some of a file's untranslated keys, from the memory or by the engine. Repeat it until `remaining` is 0.

    Drafts are stored as they arrive. If `stopped` is set, those stay, and the next request takes what is left.
    """
    request = pb.TranslateRequest(
        project_id=project_id,
        file_id=body.file,
        locale=body.locale,
        batch=body.batch,
        budget_seconds=body.budget_seconds,
        options=body.options(),
    )
    return json_response(await call.ask(request, pb.TranslateResponse, body.budget_seconds + 20))


@routes.add(
    "POST /v1/projects/{project_id}/translate-jobs",
    Terms(
        {202: jobs.TranslateJob},
        "jobs-run",
        {
            409: f"job_running, {_NOT_ALLOWED}",
            422: f"no_target_locales, {LOCALE_REFUSALS}",
            429: "ai_daily_cap",
            503: _OUTAGES,
        },
        Keyed.REQUIRED,
        headers={"Location": "Where to read the job's progress."},
    ),
)
async def start_translate_job(call: Call, project_id: PathId, body: TranslateJobStart) -> Response:
    """Drafts a whole project in the background, as the caller. The job outlasts restarts, and pauses at the cap."""
    request = jobs.StartJobRequest(
        project_id=project_id, locales=body.locales, file_ids=body.files, options=body.options()
    )
    job = (await call.ask(request, jobs.StartJobResponse)).job
    return json_response(job, 202, {"Location": f"/v1/translate-jobs/{job.id}"})


@routes.add("GET /v1/projects/{project_id}/translate-jobs", Terms({200: jobs.ListJobsResponse}, "read"))
async def list_translate_jobs(
    call: Call, project_id: PathId, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Response:
    """The project's jobs, oldest first."""
    request = jobs.ListJobsRequest(project_id=project_id, page=page(cursor, limit))
    return json_response(await call.ask(request, jobs.ListJobsResponse))


@routes.add("GET /v1/translate-jobs/{job_id}", Terms({200: jobs.TranslateJob}, "read"))
async def get_translate_job(call: Call, job_id: PathId) -> Response:
    """A job's state, its progress as `done` of `total`, and the tokens that it has spent."""
    return json_response((await call.ask(jobs.GetJobRequest(job_id=job_id), jobs.GetJobResponse)).job)


@routes.add(
    "POST /v1/translate-jobs/{job_id}/cancel", Terms({200: jobs.TranslateJob}, "jobs-run", keyed=Keyed.OPTIONAL)
)
async def cancel_translate_job(call: Call, job_id: PathId) -> Response:
    """Stops a job. Its drafts stay. A job that has ended is left as it is."""
    return json_response((await call.ask(jobs.CancelJobRequest(job_id=job_id), jobs.CancelJobResponse)).job)


@routes.add("GET /v1/usage", Terms({200: spend.GetUsageResponse}, Permission.USAGE_READ, {503: "metering_unavailable"}))
async def get_usage(call: Call) -> Response:
    """The AI tokens that the tenant has spent since 00:00 UTC, and its cap."""
    return json_response(await call.ask(spend.GetUsageRequest(), spend.GetUsageResponse))
