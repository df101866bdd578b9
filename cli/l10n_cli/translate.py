"""Starts a job that drafts with AI, and follows it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import Checkout
from l10n_cli.connection import Connection
from l10n_cli.errors import ClientError, Exit, RefusedError
from l10n_cli.push_report import listed
from l10n_cli.terminal import Terminal, counted, shortened

_ENDED = ("done", "cancelled", "failed")
_LONGEST_POLL_SECONDS = 1


@dataclass(frozen=True, slots=True)
class TranslateOptions:
    files: Sequence[Path]
    locales: Sequence[str]
    outdated: bool
    retry_failed: bool
    wait: bool


def translate(checkout: Checkout, options: TranslateOptions) -> Exit:
    terminal, stored = checkout.terminal, checkout.project.files()
    sources = checkout.pushed(checkout.sources(options.files), stored)
    if checkout.failures:
        return checkout.finish({"job": None})
    body = {
        "files": [stored[source.path]["file_id"] for source in sources],
        "locales": [locale.content_form for locale in checkout.required_locales(options.locales)],
        "include_outdated": options.outdated,
        "retry_failed": options.retry_failed,
    }
    try:
        job: replies.Job = checkout.connection.ask("POST", f"{checkout.project.url}/translate-jobs", body=body)
    except RefusedError as error:
        if error.code != "job_running":
            raise
        advice = "Follow it with `l10n translate --follow`, or stop it with `l10n translate --cancel`."
        raise ClientError(f"The project has a job that has not ended. {advice}", error.code) from None
    if not options.wait:
        terminal.say(f"Started job {job['id']}. `l10n translate --follow` shows its progress.")
        return checkout.finish({"job": job})
    try:
        return _report(checkout, _wait(checkout.connection, terminal, job))
    except KeyboardInterrupt:
        _report(checkout, _cancel(checkout.connection, job))  # Or it would go on spending tokens.
        raise


def follow(checkout: Checkout, *, cancel: bool) -> Exit:
    """For the project's newest job."""
    jobs: list[replies.Job] = list(checkout.connection.pages(f"{checkout.project.url}/translate-jobs", "jobs"))
    if not jobs:
        raise ClientError("The project has no job. Start one with `l10n translate`.", "not_found")
    if not cancel:
        return _report(checkout, _wait(checkout.connection, checkout.terminal, jobs[-1]))
    job = _cancel(checkout.connection, jobs[-1])
    checkout.terminal.say(f"The job is {job['state']}. {_summary(job)}")
    return checkout.finish({"job": job})


def _cancel(connection: Connection, job: replies.Job) -> replies.Job:
    cancelled: replies.Job = connection.ask("POST", f"/v1/translate-jobs/{job['id']}/cancel")
    return cancelled


def _wait(connection: Connection, terminal: Terminal, job: replies.Job) -> replies.Job:
    began = time.monotonic()

    def is_over(job: replies.Job) -> bool:
        return job["state"] in (*_ENDED, "paused")

    def poll() -> replies.Job:
        time.sleep(min(0.05 + (time.monotonic() - began) / 10, _LONGEST_POLL_SECONDS))
        current: replies.Job = connection.ask("GET", f"/v1/translate-jobs/{job['id']}")
        return current

    while job["total"] is None and not is_over(job):
        job = poll()
    with terminal.progress("Drafting", job["total"] or 0) as show:
        while True:
            show(job["done"], f" ({counted(job['tokens'], 'token')})")
            if is_over(job):
                return job
            job = poll()


def _summary(job: replies.Job) -> str:
    counts = {
        "from the memory": job["tm_reused"],
        "blocked by QA": job["qa_failed"],
        "failed": job["failed"],
        "left for a person": job["needs_human"],
        "skipped": job["skipped"],
    }
    details = f" ({listed(counts)})" if any(counts.values()) else ""
    return f"Drafted {counted(job['drafted'], 'string')}{details}, and spent {counted(job['tokens'], 'token')}."


def _report(checkout: Checkout, job: replies.Job) -> Exit:
    terminal = checkout.terminal
    terminal.say(_summary(job))
    terminal.note(
        *shortened([f"{at['file']}: {at['path']} ({at['locale']}): {at['reason']}" for at in job["problems"]])
    )
    outcome = checkout.finish({"job": job}, faults_found=bool(job["failed"] or job["qa_failed"]))
    if job["state"] == "done":
        return outcome
    resumes = f" It goes on by itself at {job['resumes_at']}." if job["state"] == "paused" else ""
    terminal.note(f"The job is {job['state']}. {job['stopped_detail'] or ''}".rstrip() + resumes, colour="red")
    return Exit.TRY_LATER if job["state"] == "paused" else Exit.FAILED
