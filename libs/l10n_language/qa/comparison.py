"""A source and its translation, parsed once for all the checks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from l10n_language.messages.model import Message, Scenario
from l10n_language.qa.rules import Rules
from l10n_language.values import Value

_MAX_LISTED = 5
_MAX_NAME_LENGTH = 60
_NUMBERS = {"zero": 0, "one": 1, "two": 2}
_SCENARIO_BUDGET = (
    100_000  # Codes, or lines of text, visited for one form. It keeps a huge message with many variants linear.
)


@dataclass(frozen=True, slots=True)
class Subject:
    source: Value
    target: Value
    min_length: int | None = None
    max_length: int | None = None
    ordinal: bool = False


class Comparison:
    __slots__ = ("forms", "has_code", "is_plural", "rules", "sources", "subject")

    def __init__(self, subject: Subject, rules: Rules) -> None:
        self.subject, self.rules = subject, rules
        source, target, parse = subject.source, subject.target, rules.parse
        # Each text of the target: its category (empty for a plain text), the source text for it, and itself.
        self.forms: list[tuple[str, Message, Message]]
        self.sources: dict[str, Message]
        if isinstance(source, str) and isinstance(target, str):
            original, translated = parse(source), parse(target)
            self.sources, self.forms, self.is_plural = {"other": original}, [("", original, translated)], False
            self.has_code = bool(original.codes or translated.codes)
            return
        sources = {"other": source} if isinstance(source, str) else source
        self.sources = {category: parse(text) for category, text in ({"other": ""} | sources).items()}
        targets = {"": target} if isinstance(target, str) else target or {"other": ""}
        self.forms = [
            (category, self.sources.get(category, self.sources["other"]), parse(text))
            for category, text in targets.items()
        ]
        self.is_plural = self.has_code = True


def scenarios(source: Message, target: Message) -> Iterator[Scenario]:
    """The choices of variants in which to compare the two. A plural category that the target lacks is not one."""
    yield {}
    if source.selectors or target.selectors:
        own = (scenario for _, _, scenario in target.scenarios())
        inherited = (scenario for selector, _, scenario in source.scenarios() if selector.kind == "select")
        yield from islice(chain(own, inherited), scenario_limit(source, target))


def counterpart(source: Message, target: Message, scenario: Scenario) -> Scenario:
    """The source's scenario for the target's. Beside `=1`, Russian `one` is for 21, so it may follow `other`."""
    if not (spare := {name: "other" for name, key in scenario.items() if _has_exact_twin(target, name, key)}):
        return scenario
    general = {**scenario, **spare}
    return general if _names(source, general) <= _names(target, scenario) | spare.keys() else scenario


def _has_exact_twin(target: Message, name: str, key: str) -> bool:
    return key in _NUMBERS and any(
        selector.name == name and f"={_NUMBERS[key] + selector.offset}" in selector.branches
        for selector in target.selectors
    )


def _names(message: Message, scenario: Scenario) -> set[str]:
    return {code.name for codes in (message.placeholders, message.tags) for code in message.shown(codes, scenario)}


def scenario_limit(source: Message, target: Message) -> int:
    size = sum(len(message.codes) + len(message.tags) + len(message.text) // 40 for message in (source, target))
    return _SCENARIO_BUDGET // size


def listed(names: Iterable[str]) -> str:
    """A few of the names, each cut short, so that a detail stays small and never repeats a whole text."""
    distinct = list(dict.fromkeys(names))
    shown = [
        name if len(name) <= _MAX_NAME_LENGTH else name[:_MAX_NAME_LENGTH] + "…" for name in distinct[:_MAX_LISTED]
    ]
    more = f" and {len(distinct) - _MAX_LISTED} more" if len(distinct) > _MAX_LISTED else ""
    return ", ".join(shown) + more


def in_form(category: str, advice: str) -> str:
    return f"In the form {listed([category])}: {advice}" if category else advice
