"""What a new version of a source file does to the stored keys. Pure."""

from collections import defaultdict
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


class Rename(NamedTuple):
    old_id: str
    old: SourceKey
    new_id: str
    new: SourceKey


Keyed = tuple[str, SourceKey]


@dataclass(slots=True)
class SourceChanges:
    """Each list pairs a key's id with what the file now says, or for an obsoleted key, last said."""

    added: list[Keyed] = field(default_factory=list)
    changed: list[Keyed] = field(default_factory=list)
    restored: list[Keyed] = field(default_factory=list)
    obsoleted: list[Keyed] = field(default_factory=list)
    # Keys with a new description or path, which does not concern their translations.
    redescribed: list[Keyed] = field(default_factory=list)
    # The source that a changed key had; a restored key is here too if it came back different.
    replaced: dict[str, Value] = field(default_factory=dict)

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in ("added", "changed", "obsoleted", "restored")}

    def renames(self) -> list[Rename]:
        """Where exactly one obsoleted key and one added key have the same text."""
        by_text: dict[tuple[str, bool, bool], tuple[list[Keyed], list[Keyed]]] = defaultdict(lambda: ([], []))
        for side, keys in enumerate((self.obsoleted, self.added) if self.obsoleted and self.added else ()):
            for key_id, key in keys:
                by_text[value_hash(key.source), isinstance(key.source, str), key.ordinal][side].append((key_id, key))
        return [Rename(*old[0], *new[0]) for old, new in by_text.values() if len(old) == len(new) == 1]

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
