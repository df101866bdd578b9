"""Takes the jobs that are due, and keeps their leases. A job whose process has died comes due again."""

from threading import Lock, Thread

from l10n_ai.drafting.runs import Drafter
from l10n_ai.jobs.attempts import LEASE_SECONDS, Attempt
from l10n_ai.jobs.records import COLUMNS, Job
from l10n_runtime import logs
from l10n_runtime.service import Runtime

_MAX_JOBS = 8
_MAX_JOBS_OF_A_TENANT = 2


class JobRunner:
    def __init__(self, runtime: Runtime, drafter: Drafter) -> None:
        self._runtime, self._drafter = runtime, drafter
        self._attempts: dict[Thread, Attempt] = {}
        self._lock = Lock()

    def tend(self) -> None:
        with self._lock:
            self._attempts = {thread: attempt for thread, attempt in self._attempts.items() if thread.is_alive()}
            for attempt in self._attempts.values():
                attempt.renew_lease()
            for tenant_id in self._runtime.database.tenants_from("tenants_with_due_jobs"):
                own = sum(attempt.tenant_id == tenant_id for attempt in self._attempts.values())
                if len(self._attempts) < _MAX_JOBS and own < _MAX_JOBS_OF_A_TENANT and (job := self._take(tenant_id)):
                    attempt = Attempt(self._runtime, self._drafter, tenant_id, job)
                    thread = Thread(target=_run, args=[attempt], daemon=True)
                    self._attempts[thread] = attempt
                    thread.start()

    def _take(self, tenant_id: str) -> Job | None:
        with self._runtime.database.session(tenant_id) as session:
            return session.one(
                Job,
                f"""
                UPDATE jobs SET state = 'running', lease = gen_random_uuid(), stopped = NULL, stopped_detail = NULL,
                                due_at = now() + interval '{LEASE_SECONDS} seconds'
                WHERE id = (SELECT id FROM jobs WHERE due_at <= now() ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING {COLUMNS}
                """,
            )


def _run(attempt: Attempt) -> None:
    with logs.failure_logged("job_failed"):
        attempt.run()
