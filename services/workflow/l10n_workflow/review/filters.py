"""Finds the strings that a filter describes."""

from l10n_proto.workflow.v1 import review_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import Origin, TranslationState
from l10n_runtime.database import Session
from l10n_runtime.wire import from_enum
from l10n_workflow.files import File, project_files, read_file
from l10n_workflow.projects import Project

_CONDITIONS = {
    "states": "coalesce(t.state, 'untranslated') = ANY (%(states)s)",
    "check": "strpos(t.failed_checks, %(check)s) > 0",
    "origin": "t.origin = %(origin)s",
    "search": "strpos(k.folded, %(search)s) > 0 OR strpos(t.folded, %(search)s) > 0",
}
_QA = {
    pb.QA_FILTER_BLOCKING: "t.blocked",
    pb.QA_FILTER_FAILED: "t.failed_checks <> ''",
    pb.QA_FILTER_PASSED: "t.failed_checks = ''",
}


def files_in(session: Session, project: Project, file_id: str) -> list[File]:
    """The file that is named, or else all of them."""
    return [read_file(session, project.id, file_id)] if file_id else project_files(session, project.id)


def filter_sql(project: Project, wanted: pb.StringFilter) -> tuple[str, dict[str, object]]:
    """A condition for `read_strings`, and its parameters. Conditions on checks need current stored results."""
    parameters: dict[str, object] = {
        "project_id": project.id,
        "file_id": wanted.file_id,
        "states": [from_enum(TranslationState, state) for state in wanted.states],
        "check": wanted.check,
        "origin": from_enum(Origin, wanted.origin),
        "search": wanted.search.casefold(),
    }
    on_translation = [condition for name, condition in _CONDITIONS.items() if parameters[name]]
    on_translation += [_QA[wanted.qa]] if wanted.qa else []
    where = "k.project_id = %(project_id)s AND NOT k.obsolete" + (
        " AND k.file_id = %(file_id)s" if wanted.file_id else ""
    )
    return where + "".join(f" AND ({condition})" for condition in on_translation), parameters
