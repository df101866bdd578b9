"""Finds the translations of texts like a given one, among the projects that the caller may read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from l10n_ai.memory.index import SourceIndex
from l10n_ai.memory.texts import Scored
from l10n_ai.memory.units import MAX_FUZZY_LENGTH, digest
from l10n_language.locales import Locale
from l10n_language.values import Value, form_of
from l10n_runtime.events.bus import Bus
from l10n_runtime.permissions import TEMPLATES, Permission
from l10n_runtime.row_sets import id_array
from l10n_runtime.transaction import MEMORY_TOPIC, Transaction

_CANDIDATES = 16


@dataclass(frozen=True, slots=True)
class Hit:
    score: float
    source: Value
    target: Value
    origin: str
    project_id: str


class Memory:
    def __init__(self, index: SourceIndex, bus: Bus) -> None:
        self._index, self._bus = index, bus

    def catch_up(self, tenant_id: str) -> None:
        self._bus.catch_up(tenant_id, MEMORY_TOPIC, ["workflow"])

    def best(self, tx: Transaction, locales: tuple[Locale, Locale], source: Value, limit: int) -> list[Hit]:
        """Looks further while the nearest texts have no translation that the caller may see."""
        text, candidates = form_of(source, "other"), _CANDIDATES
        while True:
            [nearest] = self._nearest(tx, locales[0], [text], candidates)
            hits = _ranked(source, nearest, _units(tx, locales, dict(nearest)))
            if len(hits) >= limit or len(nearest) <= candidates:
                return hits[:limit]
            candidates *= 32

    def for_each(
        self, tx: Transaction, locales: tuple[Locale, Locale], sources: Sequence[Value], limit: int
    ) -> list[list[Hit]]:
        """In one pass: every exact match, and the fuzzy ones among each source's nearest texts."""
        found = self._nearest(tx, locales[0], [form_of(source, "other") for source in sources], _CANDIDATES)
        units = _units(tx, locales, {text for nearest in found for text, _ in nearest})
        return [_ranked(source, nearest, units)[:limit] for source, nearest in zip(sources, found, strict=True)]

    def _nearest(self, tx: Transaction, locale: Locale, texts: list[str], candidates: int) -> list[list[Scored]]:
        """Each text itself, and then its candidates. One that was removed and imported again is among them twice."""
        short = list({text for text in texts if len(text) <= MAX_FUZZY_LENGTH})
        nearest = dict(zip(short, self._index.nearest(tx, locale.identity_key, short, candidates), strict=True))
        return [[(text, 100.0), *nearest.get(text, ())] for text in texts]


_Row = tuple[Value, Value, str, str]


def _units(tx: Transaction, locales: tuple[Locale, Locale], texts: Iterable[str]) -> dict[str, list[_Row]]:
    """By source text, newest first. What was approved here comes before what a TMX file said."""
    scopes = [grant.scope for grant in tx.caller.grants if Permission.READ in TEMPLATES[grant.template]]
    # Under row-level security, a digest that is cast in the condition would not reach the index.
    rows = tx.bulk(
        "u.source, u.target, u.origin, u.project_id",
        """
        FROM unnest(%(digests)s::uuid[]) d, LATERAL (
            SELECT DISTINCT ON (source) source, target, origin, project_id, imported, at FROM units
            WHERE digest = d AND target_locale = %(locale)s AND (
                %(all)s OR project_id = ANY (%(projects)s::uuid[]) OR workspace_id = ANY (%(workspaces)s::uuid[]))
            ORDER BY source, imported, at DESC, id) u
        ORDER BY u.imported, u.at DESC
        """,
        {
            "digests": id_array(digest(locales[0].identity_key, text) for text in texts),
            "locale": locales[1].identity_key,
            "all": tx.caller.can(Permission.READ),
            "projects": [scope.project_id for scope in scopes if scope.project_id],
            "workspaces": [scope.workspace_id for scope in scopes if scope.workspace_id and not scope.project_id],
        },
    )
    by_text = defaultdict(list)
    for row in rows:
        by_text[form_of(row[0], "other")].append(row)
    return by_text


def _ranked(source: Value, nearest: list[Scored], units: dict[str, list[_Row]]) -> list[Hit]:
    """One hit for each text. Where a plural and a plain text share one, that which is the whole source wins."""
    return [
        Hit(score, *next((row for row in rows if row[0] == source), rows[0]))
        for text, score in dict(nearest).items()
        if (rows := units.get(text))
    ]
