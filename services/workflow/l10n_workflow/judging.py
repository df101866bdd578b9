"""Runs the QA checks on stored strings, under the project's current rules."""

from dataclasses import dataclass
from datetime import datetime
from threading import Lock

from cachetools import LRUCache, cached

from l10n_language import qa
from l10n_language.locales import Locale, parse_locale
from l10n_language.messages import Syntax
from l10n_language.values import Value
from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.wire import to_enum
from l10n_workflow.files import File
from l10n_workflow.projects import Project
from l10n_workflow.strings import String, Waiver


def covering_locales(locale: Locale) -> list[str]:
    """The identity keys whose rules apply, widest first: every locale's, then `de`'s, then `de-DE`'s."""
    subtags = locale.identity_key.split("-")
    return ["-".join(subtags[:length]) for length in range(len(subtags) + 1)]


def rules_stamp(project: Project, file: File) -> int:
    """Rises whenever the same string could get another verdict."""
    return qa.VERSION + project.rules_version + file.rules_version


def terms_for(session: Session, project_id: str, locale: Locale) -> list[qa.Term]:
    """Where `de` and `de-CH` both translate a term, only the nearer one's entries count."""
    rows = session.execute(
        """
        SELECT kind, source, target FROM (
            SELECT id, kind, source, target, rank() OVER (PARTITION BY kind, source ORDER BY length(locale) DESC)
            FROM terms WHERE project_id = %s AND locale = ANY (%s)) ranked
        WHERE kind <> 'term' OR rank = 1 ORDER BY id
        """,
        [project_id, covering_locales(locale)],
    )
    return [qa.Term(*row) for row in rows]


# Keyed by the time of the last change: a version number is used again if its transaction rolls back.
@cached(
    LRUCache(256),
    key=lambda _, project, syntax, locale: (project.id, project.rules_changed_at, syntax, locale),
    lock=Lock(),
)
def _rules(session: Session, project: Project, syntax: Syntax, locale: Locale) -> qa.Rules:
    [(formal, invisibles)] = session.execute(
        """
        SELECT (SELECT bool_or(formal) FROM styles WHERE project_id = %(id)s AND locale = ANY (%(locales)s)),
               (SELECT string_agg(characters, '') FROM allowed_invisibles
                WHERE project_id = %(id)s AND locale = ANY (%(locales)s))
        """,
        {"id": project.id, "locales": covering_locales(locale)},
    )
    terms = terms_for(session, project.id, locale)
    return qa.Rules(syntax, parse_locale(project.source_locale, 64), locale, terms, bool(formal), invisibles or "")


def rules_for(session: Session, project: Project, file: File, locale: Locale) -> qa.Rules:
    return _rules(session, project, Syntax(file.syntax, file.placeholder_pattern), locale)


def subject_of(string: String, value: Value) -> qa.Subject:
    return qa.Subject(string.source, value, string.min_length, string.max_length, string.ordinal)


def waiver_for(string: String, result: qa.CheckResult) -> Waiver | None:
    waiver = string.waivers.get(result.check) if string.waivers else None
    return waiver if waiver and result.status == "fail" and waiver["detail"] == result.detail else None


@dataclass(frozen=True, slots=True)
class Verdict:
    failures: list[qa.CheckResult]
    # The failed blocking checks that no waiver covers.
    blocking: list[qa.CheckResult]

    @property
    def failed_checks(self) -> str:
        return " ".join(failure.check for failure in self.failures)


_CLEAN = Verdict([], [])


def judge(string: String, rules: qa.Rules) -> Verdict:
    if string.value is None or not (failures := qa.failures(subject_of(string, string.value), rules)):
        return _CLEAN
    return Verdict(failures, [failure for failure in failures if failure.blocking and not waiver_for(string, failure)])


def check_message(result: qa.CheckResult, waiver: Waiver | None = None) -> pb.QaCheck:
    return pb.QaCheck(
        check=result.check,
        name=result.name,
        blocking=result.blocking,
        status=to_enum(pb.CheckStatus, result.status),
        detail=result.detail,
        waiver=pb.Waiver(
            reason=waiver["reason"], waived_by=waiver["by"], waived_at=datetime.fromisoformat(waiver["at"])
        )
        if waiver
        else None,
    )
