"""The values that the package takes and gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from l10n_catalog.formats.tree import Node
from l10n_language.values import Value


@dataclass(frozen=True, slots=True)
class Format:
    kind: str
    profile: str = ""  # YAML: rails or flat.
    dialect: str = ""  # JSON: chrome, arb, formatjs, or none.
    root_locale: str = ""  # Rails: the BCP 47 tag that the root must name.
    last_duplicate_wins: bool = False
    source_locale: str = ""  # The language that the source is written in.


@dataclass(slots=True, eq=False)
class Unit:
    """One string to translate. Not frozen, which would triple the cost of making one: treat it as if it were."""

    identity: str  # The key's segments, joined by dots, with their own dots and backslashes escaped.
    path: str  # `name`, made distinct where two keys have the same one.
    name: str  # The plain dotted join.
    value: Value
    context: str
    # The rest is the package's own. `node` is the text, the plural's group or, where forms are siblings, the first.
    node: Node = field(repr=False)
    forms: dict[str, Node] | None = field(default=None, repr=False)  # By label: what the file calls each form.
    stem: str | None = None  # What the keys begin with, where forms are siblings.
    ordinal: bool = False


class Entry(NamedTuple):
    """One text of an exported file."""

    unit: Unit
    name: str
    category: str  # Empty for a plain text.
    text: str
