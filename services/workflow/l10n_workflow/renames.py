"""Gives a key that was only renamed what the old key had. The project must be locked."""

from collections.abc import Sequence

from l10n_language.locales import parse_locale
from l10n_runtime.row_sets import id_array, update_rows
from l10n_runtime.transaction import Transaction
from l10n_workflow import states
from l10n_workflow.editor import editing_many
from l10n_workflow.key_context import CONTEXT_COLUMNS
from l10n_workflow.past_texts import FROM_RENAMED_KEY
from l10n_workflow.projects import Project
from l10n_workflow.source_changes import Rename, SourceKey
from l10n_workflow.strings import is_legal


def carry_over(tx: Transaction, project: Project, file_id: str, renames: Sequence[Rename]) -> None:
    _carry_settings(tx, project, renames)
    new_ids = {rename.old_id: rename.new_id for rename in renames}
    for (tag,) in tx.execute("SELECT tag FROM file_locales WHERE file_id = %s ORDER BY locale", [file_id]).fetchall():
        with editing_many(tx, project.id, parse_locale(tag), None) as editor:
            strings = editor.strings_by_id([*new_ids, *new_ids.values()])
            for old_id, new_id in new_ids.items():
                if (old := strings[old_id]).value is not None and old.origin:
                    # A new name is no reason to trust a text that was outdated or needed attention.
                    state = states.DRAFT if old.state in states.VOUCHED_FOR else old.state
                    editor.write(strings[new_id], old.value, old.origin, state, FROM_RENAMED_KEY, renamed_from=old_id)


def _carry_settings(tx: Transaction, project: Project, renames: Sequence[Rename]) -> None:
    """Context, limits and class. A key that leaves a legal prefix stays legal, or its drafts would be shipped."""
    old_ids = id_array(old_id for old_id, *_ in renames)
    found = tx.bulk(f"id, {', '.join(CONTEXT_COLUMNS)}", "FROM keys WHERE id = ANY (%s::uuid[])", [old_ids])
    settings = {old_id: dict(zip(CONTEXT_COLUMNS, values, strict=True)) for old_id, *values in found}
    for old_id, old, _, new in renames:
        if _is_legal(project, old) and not _is_legal(project, new):
            settings[old_id]["key_class"] = "legal"
    update_rows(tx, "keys", "id", CONTEXT_COLUMNS, {new_id: settings[old_id] for old_id, _, new_id, _ in renames})


def _is_legal(project: Project, key: SourceKey) -> bool:
    return is_legal(project, key.name or key.path, None)
