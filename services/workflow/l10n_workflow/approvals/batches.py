"""What a request puts to its decider."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import orjson

from l10n_language.values import value_hash
from l10n_runtime.errors import ConflictError
from l10n_runtime.wire import value_size
from l10n_workflow.approvals.requests import Item
from l10n_workflow.editor import Editor
from l10n_workflow.snapshots import file_revision
from l10n_workflow.strings import String

MAX_ITEMS = 200
MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Proposal:
    context: str
    file_id: str | None = None
    file_revision: int | None = None
    items: Sequence[Item] = ()
    has_more: bool = False
    review_url: str | None = None


def canonical_json(context: Mapping[str, object]) -> str:
    return orjson.dumps(context, option=orjson.OPT_SORT_KEYS).decode()


def propose_translations(editor: Editor, file_id: str, review_url: str | None) -> Proposal:
    ready = list(islice(_ready(editor, file_id), MAX_ITEMS + 1))
    if not ready:
        detail = "No draft or reviewed translation of this file passes the blocking checks, legal keys aside."
        raise ConflictError("nothing_to_approve", detail)
    items: list[Item] = []
    shown, size = [], 0
    for string in ready[:MAX_ITEMS]:
        assert string.value is not None
        if (size := size + value_size(string.source) + value_size(string.value)) > MAX_CHARACTERS and items:
            break
        digest = value_hash(string.value)
        shown.append({"key": string.path, "source": string.source, "target": string.value, "targetHash": digest})
        items.append(
            Item(
                key_id=string.key_id,
                path=string.path,
                revision=string.revision,
                source_revision=string.source_revision,
                target_hash=digest,
            )
        )
    context = canonical_json({"items": shown, **({"review_url": review_url} if review_url else {})})
    revision = file_revision(editor.tx, editor.file(file_id), editor.locale)
    return Proposal(context, file_id, revision, items, len(ready) > len(items), review_url)


def _ready(editor: Editor, file_id: str) -> Iterator[String]:
    """By key id. Only as many strings are read and judged as it takes to fill a batch."""
    candidates = editor.tx.value(
        """
        SELECT coalesce(json_agg(key_id ORDER BY key_id), '[]') FROM translations
        WHERE file_id = %s AND locale = %s AND state IN ('draft', 'reviewed') AND NOT obsolete
        """,
        [file_id, editor.locale.identity_key],
    )
    for start in range(0, len(candidates), 2 * MAX_ITEMS):
        for _, string in sorted(editor.strings_by_id(candidates[start : start + 2 * MAX_ITEMS]).items()):
            if not string.is_legal(editor.project) and not editor.verdict(string).blocking:
                yield string
