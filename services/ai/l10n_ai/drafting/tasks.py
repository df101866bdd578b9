"""One key on its way to a draft: what the engine is asked, and whether an answer will do. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from l10n_ai.drafting.expansion import HOLDS_VARIANTS, Expansion, NeedsHumanError, expand
from l10n_ai.drafting.masking import AnswerError, Masked, mask, mask_example, restore
from l10n_ai.memory.search import Hit
from l10n_ai.memory.units import MAX_SOURCE_TAG
from l10n_language import qa
from l10n_language.errors import LanguageError
from l10n_language.locales import parse_locale
from l10n_language.messages import Syntax
from l10n_language.plurals import plural_categories
from l10n_language.values import Value, form_of
from l10n_proto.workflow.v1.drafts_pb2 import DraftBrief, DraftKey, DraftSelection, SurveyDraftsResponse
from l10n_runtime.wire import optional, value_of

MAX_EXAMPLES = 3
_MAX_EXAMPLE_LENGTH = 600


class Item(TypedDict):
    """One sentence as the engine sees it."""

    text: str
    placeholders: NotRequired[dict[str, str]]
    when: NotRequired[str]
    context: NotRequired[str]
    max_length: NotRequired[int]
    glossary: NotRequired[list[dict[str, str]]]
    do_not_translate: NotRequired[list[str]]
    examples: NotRequired[list[dict[str, str]]]


class Assignment:
    """What the keys of one file and locale share."""

    def __init__(self, selection: DraftSelection, brief: DraftBrief, file_path: str) -> None:
        self.selection, self.brief, self.file_path = selection, brief, file_path
        self.forbidden = [term.target for term in brief.terms if term.kind == "forbidden"]
        self.rules = qa.Rules(
            Syntax(brief.syntax, brief.placeholder_pattern),
            parse_locale(brief.source_locale, MAX_SOURCE_TAG),
            parse_locale(selection.locale),
            [qa.Term(term.kind, term.source, term.target) for term in brief.terms],
            brief.formal,
            brief.allowed_invisibles,
        )

    def expand(self, key: DraftKey) -> Expansion:
        return expand(value_of(key.source), key.ordinal, self.brief.own_zero, self.rules)


def needing_humans(selection: DraftSelection, survey: SurveyDraftsResponse) -> list[tuple[DraftKey, str]]:
    """The selected keys that cannot be drafted, each with the reason."""
    assignment, found = Assignment(selection, survey.brief, survey.file_path), []
    for key in survey.intricate:
        try:
            assignment.expand(key)
        except NeedsHumanError as error:
            found.append((key, error.reason))
    return found


@dataclass(slots=True, eq=False)
class Task:
    assignment: Assignment
    key: DraftKey
    expansion: Expansion
    masked: list[Masked]
    items: list[Item] = field(default_factory=list)  # For the sentences that have something to translate.
    answers: int = 0
    error: AnswerError | None = None  # What was wrong with the last answer.
    texts: Sequence[str] = ()  # The last answer.
    tokens: int = 0
    request_ids: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, assignment: Assignment, key: DraftKey) -> "Task":
        """Raises NeedsHumanError."""
        expansion, syntax = assignment.expand(key), assignment.rules.syntax
        masked = [mask(sentence.text, syntax, sentence.optional_names) for sentence in expansion.sentences]
        return cls(assignment, key, expansion, masked)

    @property
    def source(self) -> Value:
        return value_of(self.key.source)

    @property
    def style(self) -> str:
        brief = self.assignment.brief
        return "\n\n".join([*brief.styles, *(brief.legal_styles if self.key.legal else ())])

    def reusable(self, hits: Sequence[Hit]) -> Value | None:
        """A translation of the whole source that is fit for this key, which may have other limits, terms or syntax."""
        if not hits or hits[0].source != self.source:
            return None
        target, rules = hits[0].target, self.assignment.rules
        if isinstance(target, str) != isinstance(self.source, str):
            return None
        if not isinstance(target, str):
            needed = set(plural_categories(rules.target_locale, ordinal=self.key.ordinal))
            if not needed <= target.keys() <= needed | ({"zero"} if self.assignment.brief.own_zero else set()):
                return None
        return None if self._blocking(target) else target

    def prepare(self, hits: Sequence[Hit]) -> None:
        rules, key, examples = self.assignment.rules, self.key, self._examples(hits)
        for sentence, masked in zip(self.expansion.sentences, self.masked, strict=True):
            if not masked.has_prose:
                continue
            item, prose = Item(text=masked.text), rules.parse(sentence.text).prose
            if masked.slots:
                item["placeholders"] = masked.meanings
            if sentence.conditions:
                item["when"] = "; ".join(sentence.conditions)
            if key.context:
                item["context"] = key.context[:2000]
            if key.HasField("max_length"):
                item["max_length"] = key.max_length
            if terms := [term for found in rules.glossary.find(prose, longest_only=True) for term in found]:
                item["glossary"] = [{"source": term.source, "target": term.target} for term in terms]
            if kept := [term.source for found in rules.untranslatable.find(prose) for term in found]:
                item["do_not_translate"] = kept
            if examples and not self.items:
                item["examples"] = examples
            self.items.append(item)

    def _examples(self, hits: Sequence[Hit]) -> list[dict[str, str]]:
        examples = []
        for hit in hits[:MAX_EXAMPLES]:
            texts = form_of(hit.source, "other"), form_of(hit.target, "other")
            if all(len(text) <= _MAX_EXAMPLE_LENGTH and not HOLDS_VARIANTS.search(text) for text in texts):
                source, target = mask_example(*texts, self.assignment.rules.syntax)
                examples.append({"source": source, "target": target})
        return examples

    def value_from(self, texts: Sequence[str]) -> Value:
        """The translation, given a text for each item. Raises AnswerError unless it is safe to store."""
        answers = iter(texts)
        # A PO file may be Python's, whose % knows no numbered arguments.
        may_number = self.assignment.brief.kind != "po"
        sentences = [
            restore(masked, next(answers) if masked.has_prose else "", may_number=may_number) for masked in self.masked
        ]
        reason = "icu_qa_failed" if self.expansion.is_icu else "qa_failed"
        try:
            value = self.expansion.assemble(iter(sentences))
        except LanguageError:
            value = None
        if value is None or any(failure.check in qa.STRUCTURAL for failure in self._blocking(value)):
            problem = "The translation broke the markup. Keep each start before its end, and spaces around sentinels."
            raise AnswerError(reason, problem)
        return value

    def _blocking(self, value: Value) -> list[qa.CheckResult]:
        key = self.key
        subject = qa.Subject(self.source, value, optional(key, "min_length"), optional(key, "max_length"), key.ordinal)
        return qa.failures(subject, self.assignment.rules, blocking_only=True)
