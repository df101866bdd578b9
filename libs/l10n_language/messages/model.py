"""The one model that every syntax is read into: a text, with the places where it is code and not prose."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_DEPTH = 20
OBJECT = "\ufffc"  # Stands for a placeholder in prose.
VARIANT_BREAK = "\u2029"  # Parts the variants of a selector in prose.
UNKNOWN_TYPE = "?"

# A reference prints another message; an escape prints fixed text; structure is the frame around variants.
CodeKind = Literal["placeholder", "reference", "escape", "structure", "open", "close", "standalone"]
Scenario = Mapping[str, str]  # The variant key that each argument selects; `other` for the rest.

_NEAREST_KEY = {"=0": "zero", "=1": "one", "=2": "two", "zero": "=0", "one": "=1", "two": "=2"}


class Code(NamedTuple):
    start: int
    end: int
    kind: CodeKind
    name: str = ""  # For an escape, the text that it prints.
    type: str = ""  # How a placeholder is formatted; for a tag, its attributes.


class Branch(NamedTuple):
    start: int
    end: int
    selectors: Sequence["Selector"] = ()


class Selector(NamedTuple):
    """A choice between variants: an ICU plural or select, a Java choice, or Vue's pipes."""

    start: int
    end: int
    name: str
    kind: str  # plural, selectordinal, select, choice or pipes
    branches: dict[str, Branch]  # In the order of the text.
    offset: int = 0

    def branch_for(self, key: str) -> Branch:
        branches = self.branches
        found = branches.get(key) or branches.get(_NEAREST_KEY.get(key, "other")) or branches.get("other")
        return found or next(reversed(branches.values()))


@dataclass(slots=True)
class Reading:
    """What a syntax finds in a text. Reading never fails: what the runtime would refuse or misprint is a fault."""

    codes: list[Code] = field(default_factory=list)  # In order, not overlapping.
    selectors: list[Selector] = field(default_factory=list)  # The outermost ones.
    faults: dict[str, str] = field(default_factory=dict)  # Kind of fault to advice.
    # False where apps skip the formatter for a text like this one, so that its translation cannot upset it.
    formatted: bool = True


class Message:
    """Never changed once it is read. The defaults describe plain prose, which most texts are."""

    codes: Sequence[Code] = ()  # All but tags.
    placeholders: Sequence[Code] = ()
    tags: Sequence[Code] = ()
    selectors: Sequence[Selector] = ()  # At every depth, outer ones first.
    outer_selectors: Sequence[Selector] = ()
    faults: Mapping[str, str] = {}
    formatted = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.prose = text  # What a reader sees, of all variants, with OBJECT for each placeholder.

    def written(self, code: Code) -> str:
        return self.text[code.start : code.end]

    def without_code(self) -> str:
        """The text at its full length, tags included, with OBJECT over all other code."""
        return blanked(self.text, self.codes)

    def scenarios(self) -> Iterator[tuple[Selector, str, Scenario]]:
        """A way to reach each variant."""
        return _scenarios(self.outer_selectors, {})

    def shown(self, codes: Sequence[Code], scenario: Scenario) -> Sequence[Code]:
        """Those of `codes` that are in the variants that the scenario selects."""
        if not self.selectors:
            return codes
        return [code for start, end in self.ranges(scenario) for code in _within(codes, start, end)]

    def ranges(self, scenario: Scenario) -> Iterator[tuple[int, int]]:
        """The parts of the text that the scenario prints."""
        return _ranges(Branch(0, len(self.text), self.outer_selectors), scenario)

    def printed(self, scenario: Scenario) -> str:
        """The selected variants with escapes resolved, and tags and placeholders as they are written."""
        parts: list[str] = []
        for start, end in self.ranges(scenario):
            position = start
            for code in _within(self.codes, start, end):
                if code.kind == "escape":
                    parts += self.text[position : code.start], code.name
                    position = code.end
            parts.append(self.text[position:end])
        return "".join(parts)

    def length_range(self) -> tuple[int, int]:
        """Characters in the shortest and the longest choice of variants."""
        return _length_range(Branch(0, len(self.text), self.outer_selectors))


def blanked(text: str, codes: Sequence[Code]) -> str:
    return replaced(text, codes, lambda code: OBJECT * (code.end - code.start))


def replaced(text: str, codes: Sequence[Code], replacement: Callable[[Code], str]) -> str:
    parts: list[str] = []
    position = 0
    for code in codes:
        parts += text[position : code.start], replacement(code)
        position = code.end
    parts.append(text[position:])
    return "".join(parts)


def _within(codes: Sequence[Code], start: int, end: int) -> Sequence[Code]:
    return codes[bisect_left(codes, (start,)) : bisect_left(codes, (end,))]


def all_selectors(selectors: Sequence[Selector]) -> Iterator[Selector]:
    for selector in selectors:
        yield selector
        for branch in selector.branches.values():
            yield from all_selectors(branch.selectors)


def _scenarios(selectors: Sequence[Selector], outer: Scenario) -> Iterator[tuple[Selector, str, Scenario]]:
    for selector in selectors:
        for key, branch in selector.branches.items():
            scenario = {**outer, selector.name: key}
            yield selector, key, scenario
            yield from _scenarios(branch.selectors, scenario)


def _ranges(branch: Branch, scenario: Scenario) -> Iterator[tuple[int, int]]:
    position = branch.start
    for selector in branch.selectors:
        yield position, selector.start
        yield from _ranges(selector.branch_for(scenario.get(selector.name, "other")), scenario)
        position = selector.end
    yield position, branch.end


def _length_range(branch: Branch) -> tuple[int, int]:
    shortest = longest = branch.end - branch.start - sum(inner.end - inner.start for inner in branch.selectors)
    for selector in branch.selectors:
        ranges = [_length_range(inner) for inner in selector.branches.values()]
        shortest += min(low for low, _ in ranges)
        longest += max(high for _, high in ranges)
    return shortest, longest
