"""Finds the translations of texts like a given one, among the projects that the caller may read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from psycopg.types.json import Json

from l10n_ai.memory.index import SourceIndex
from l10n_ai.memory.units import MAX_FUZZY_LENGTH, digest
from l10n_language.locales import Locale
from l10n_language.values import Value, form_of
from l10n_runtime.events.bus import Bus
from l10n_runtime.permissions import TEMPLATES, Permission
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
        """Misses nothing: it looks further while the nearest texts have no translation that the caller may see."""
        text, candidates = form_of(source, "other"), _CANDIDATES
        while True:
            [scores] = self._scores(tx, locales[0], [text], candidates)
            hits = _ranked(source, scores, _units(tx, locales, scores))
            if len(hits) >= limit or len(scores) < candidates:
                return hits[:limit]
            candidates *= 32

    def for_each(
        self, tx: Transaction, locales: tuple[Locale, Locale], sources: Sequence[Value], limit: int
    ) -> list[list[Hit]]:
        """In one pass: every exact match, and the fuzzy ones among each source's nearest texts."""
        all_scores = self._scores(tx, locales[0], [form_of(source, "other") for source in sources], _CANDIDATES)
        units = _units(tx, locales, {text for scores in all_scores for text in scores})
        return [_ranked(source, scores, units)[:limit] for source, scores in zip(sources, all_scores, strict=True)]

    def _scores(self, tx: Transaction, locale: Locale, texts: list[str], candidates: int) -> list[dict[str, float]]:
        short = list({text for text in texts if len(text) <= MAX_FUZZY_LENGTH})
        nearest = dict(zip(short, self._index.nearest(tx, locale.identity_key, short, candidates), strict=True))
        return [{text: 100.0} | dict(nearest.get(text, ())) for text in texts]


_Row = tuple[Value, Value, str, str]


def _units(tx: Transaction, locales: tuple[Locale, Locale], texts: Iterable[str]) -> dict[str, list[_Row]]:
    """By source text, newest first. What was approved here comes before what a TMX file said."""
    scopes = [grant.scope for grant in tx.caller.grants if Permission.READ in TEMPLATES[grant.template]]
    rows = tx.bulk(
        "u.source, u.target, u.origin, u.project_id",
        """
        FROM json_array_elements_text(%(digests)s) d, LATERAL (
            SELECT DISTINCT ON (source) source, target, origin, project_id, imported, at FROM units
            WHERE digest = d::uuid AND target_locale = %(locale)s AND (
                %(all)s OR project_id = ANY (%(projects)s::uuid[]) OR workspace_id = ANY (%(workspaces)s::uuid[]))
            ORDER BY source, imported, at DESC, id) u
        ORDER BY u.imported, u.at DESC
        """,
        {
            "digests": Json([digest(locales[0].identity_key, text) for text in texts]),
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


def _ranked(source: Value, scores: dict[str, float], units: dict[str, list[_Row]]) -> list[Hit]:
    """One hit for each text. Where a plural and a plain text share one, that which is the whole source wins."""
    return [
        Hit(score, *next((row for row in rows if row[0] == source), rows[0]))
        for text, score in scores.items()
        if (rows := units.get(text))
    ]
