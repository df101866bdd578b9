"""What a new version of a source file does to the stored keys. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from l10n_language.values import Value, value_hash
from l10n_runtime.ids import new_ids


class SourceKey(NamedTuple):
    identity: str
    source: Value
    path: str
    name: str  # Empty where it is the same as the path.
    description: str
    ordinal: bool


class StoredKey(NamedTuple):
    id: str
    obsolete: bool
    key: SourceKey


@dataclass(slots=True)
class SourceChanges:
    """Each list pairs a key's id with what the file now says, or for an obsoleted key, last said."""

    added: list[tuple[str, SourceKey]] = field(default_factory=list)
    changed: list[tuple[str, SourceKey]] = field(default_factory=list)
    restored: list[tuple[str, SourceKey]] = field(default_factory=list)
    obsoleted: list[tuple[str, SourceKey]] = field(default_factory=list)
    # Keys with a new description or path, which does not concern their translations.
    redescribed: list[tuple[str, SourceKey]] = field(default_factory=list)
    # The source that a changed key had; a restored key is here too if it came back different.
    replaced: dict[str, Value] = field(default_factory=dict)

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in ("added", "changed", "obsoleted", "restored")}

    def manifest(self) -> bytes:
        """A line for each affected key, sorted by id: its id, the change, its previous and its new source's hash."""
        lines = [f"{key_id}\tadded\t-\t{value_hash(key.source)}\n" for key_id, key in self.added]
        lines += [f"{key_id}\tobsoleted\t{value_hash(key.source)}\t-\n" for key_id, key in self.obsoleted]
        for change, keys in ("changed", self.changed), ("restored", self.restored):
            lines += [
                f"{key_id}\t{change}\t{value_hash(self.replaced.get(key_id, key.source))}\t{value_hash(key.source)}\n"
                for key_id, key in keys
            ]
        return "".join(sorted(lines)).encode()


def compare(stored: Iterable[StoredKey], uploaded: Sequence[SourceKey]) -> SourceChanges:
    changes, new_keys = SourceChanges(), []
    unseen = {row.key.identity: row for row in stored}
    for key in uploaded:
        if (row := unseen.pop(key.identity, None)) is None:
            new_keys.append(key)
        elif row.obsolete or row.key != key:
            if differs := row.key.source != key.source:
                changes.replaced[row.id] = row.key.source
            (changes.restored if row.obsolete else changes.changed if differs else changes.redescribed).append(
                (row.id, key)
            )
    changes.added = list(zip(new_ids(len(new_keys)), new_keys, strict=True))
    changes.obsoleted = [(row.id, row.key) for row in unseen.values() if not row.obsolete]
    return changes
