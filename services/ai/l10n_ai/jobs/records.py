"""A job's row."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import TypedDict

from l10n_proto.ai.v1 import jobs_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import not_found
from l10n_runtime.wire import to_enum

MAX_PROBLEMS = 100


class Problem(TypedDict):
    file: str
    locale: str
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    project_id: str
    workspace_id: str
    locales: list[str]
    file_ids: list[str]
    selection: bytes  # A DraftSelection without its file and locale.
    state: str
    lease: str | None
    due_at: datetime | None
    total: int | None
    drafted: int
    failed: int
    skipped: int
    tm_reused: int
    qa_failed: int
    needs_human: int
    engine_calls: int
    tokens: int
    problems: list[Problem]
    stopped: str | None
    stopped_detail: str | None
    created_by: str
    created_at: datetime
    finished_at: datetime | None

    def as_message(self) -> pb.TranslateJob:
        done = self.drafted + self.failed + self.skipped
        shown = {
            name: value for name, value in asdict(self).items() if name in pb.TranslateJob.DESCRIPTOR.fields_by_name
        }
        shown |= {
            "state": to_enum(pb.JobState, self.state),
            "done": done,
            # Keys come and go, and people translate, while a job runs.
            "total": done if self.state == "done" else None if self.total is None else max(self.total, done),
            "resumes_at": self.due_at if self.state == "paused" else None,
            "problems": self.problems[:MAX_PROBLEMS],
        }
        return pb.TranslateJob(**shown)


COLUMNS = ", ".join(field.name for field in fields(Job))


def read_job(session: Session, job_id: str) -> Job:
    if (job := session.one(Job, f"SELECT {COLUMNS} FROM jobs WHERE id = %s", [job_id])) is None:
        raise not_found("job")
    return job


def wake_paused(session: Session) -> None:
    session.execute("UPDATE jobs SET due_at = now() WHERE due_at IS NOT NULL AND state = 'paused'")
