"""The parts of the server's replies that the command reads."""

from typing import NotRequired, TypedDict


class Named(TypedDict):
    """A workspace or a project."""

    id: str
    slug: str


class ProjectRecord(Named):
    source_locale: str


class StoredFile(TypedDict):
    file_id: str
    path: str
    version: int
    sha256: str


class FileRecord(StoredFile):
    keys: int
    syntax: str
    placeholder_pattern: str | None


class FileRevisions(StoredFile):
    revisions: dict[str, int]


class KeyChanges(TypedDict):
    added: list[str]
    changed: list[str]
    obsoleted: list[str]
    restored: list[str]
    renamed: dict[str, str]


class Upload(TypedDict):
    file_id: str
    keys: int
    added: int
    changed: int
    obsoleted: int
    restored: int
    outdated: int
    renamed: int
    changes: NotRequired[KeyChanges]  # In a dry run.


class Check(TypedDict):
    check: str
    name: str
    blocking: bool
    detail: str | None
    waiver: NotRequired[object]


class ImportNote(TypedDict):
    key: str
    line: int
    result: str
    reason: NotRequired[str]
    detail: NotRequired[str]
    checks: list[Check]


class TranslationImport(TypedDict):
    written: int
    unchanged: int
    raised: int
    clamped: int
    kept: int
    refused: int
    unknown_keys: int
    blocked: int
    needs_attention: int
    notes: list[ImportNote]


class KeptText(TypedDict):
    key: str
    line: int
    conflict: bool


class Merge(TypedDict):
    revision: int
    changed: int
    added: int
    kept: list[KeptText]
    skipped: list[str]
    content_base64: str | None


class Counts(TypedDict):
    total: int
    untranslated: int
    draft: int
    needs_attention: int
    reviewed: int
    approved: int
    outdated: int


class LocaleProgress(TypedDict):
    locale: str
    keys: Counts
    words: Counts


class FileProgress(TypedDict):
    file_id: str
    locales: list[LocaleProgress]


class Progress(TypedDict):
    locales: list[LocaleProgress]
    files: list[FileProgress]


class Translation(TypedDict):
    state: str


class StringView(TypedDict):
    file_id: str
    path: str
    translation: Translation
    failed_checks: list[Check]


class ReleasedStrings(TypedDict):
    approved: int
    last_approved: int
    fell_back: int


class Release(TypedDict):
    id: str
    project_id: str
    sha256: str
    size: int
    files: int
    locales: list[str]
    created_at: str
    withdrawn: bool
    strings: dict[str, ReleasedStrings]


class XliffUnit(TypedDict):
    unit: str
    result: str
    state: str | None
    clamped: str | None
    checks: list[Check]
    reason: NotRequired[str]


class XliffImport(TypedDict):
    locale: str
    written: int
    unchanged: int
    skipped: int
    conflicts: int
    units: list[XliffUnit]


class JobProblem(TypedDict):
    file: str
    locale: str
    path: str
    reason: str


class Job(TypedDict):
    id: str
    state: str
    total: int | None
    done: int
    drafted: int
    failed: int
    skipped: int
    tm_reused: int
    qa_failed: int
    needs_human: int
    tokens: int
    problems: list[JobProblem]
    stopped: str | None
    stopped_detail: str | None
    resumes_at: str | None
