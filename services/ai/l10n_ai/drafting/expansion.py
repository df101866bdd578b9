"""Splits a key's source into the plain sentences that its translation needs, and says how they join again. Pure."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from l10n_ai.drafting.counts import category_count, exact_count, source_category
from l10n_ai.drafting.icu_variants import IcuVariants, Sentence, TooManyVariantsError
from l10n_language import qa
from l10n_language.errors import LanguageError
from l10n_language.messages import Message, parse_icu
from l10n_language.plurals import plural_categories
from l10n_language.qa.comparison import Comparison
from l10n_language.qa.counts import count_names
from l10n_language.values import CATEGORIES, Forms, Value

HOLDS_VARIANTS = re.compile(r"(?<!\{)\{\s*+[^\s{},]++\s*+,\s*+(plural|selectordinal|select|choice)\s*+,", re.IGNORECASE)


class NeedsHumanError(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Expansion:
    sentences: list[Sentence]
    assemble: Callable[[Iterator[str]], Value]
    is_icu: bool = False


def expand(source: Value, ordinal: bool, own_zero: bool, rules: qa.Rules) -> Expansion:
    """Raises NeedsHumanError."""
    if not isinstance(source, str):
        return _of_forms(source, ordinal, own_zero, rules)
    if kinds := {kind.lower() for kind in HOLDS_VARIANTS.findall(source)}:
        if "choice" in kinds:
            raise NeedsHumanError("choice_argument")
        if rules.syntax.name != "icu":
            raise NeedsHumanError("icu_in_other_syntax")
    message = rules.parse(source)
    if rules.syntax.name == "icu" and (message.selectors or (kinds and "structure" in message.faults)):
        return _of_icu(message, rules)
    if message.selectors and rules.syntax.name == "vue":
        return _of_pipes(message)
    return Expansion([Sentence(source)], next)


def _target_categories(source: Forms, ordinal: bool, own_zero: bool, rules: qa.Rules) -> list[str]:
    wanted = {*plural_categories(rules.target_locale, ordinal=ordinal), *({"zero"} & source.keys() if own_zero else ())}
    return [category for category in CATEGORIES if category in wanted]


def _of_forms(source: Forms, ordinal: bool, own_zero: bool, rules: qa.Rules) -> Expansion:
    if any(HOLDS_VARIANTS.search(text) for text in source.values()):
        raise NeedsHumanError("plural_holds_icu")
    if "other" not in source:
        raise NeedsHumanError("source_invalid")
    comparison = Comparison(qa.Subject(source, source), rules)
    forms = comparison.sources
    names = count_names(comparison, forms["other"], forms["other"])

    def other_serves(category: str) -> bool:
        own, general = ({code.name for code in (*forms[c].placeholders, *forms[c].tags)} for c in (category, "other"))
        return own <= general and bool(names & general) and not names & own

    categories, sentences = _target_categories(source, ordinal, own_zero, rules), []
    for category in categories:
        if category in plural_categories(rules.target_locale, ordinal=ordinal):
            count = category_count(rules.target_locale, category, ordinal)
        else:
            count = exact_count(0, ordinal)
        if own_zero and "zero" in source and count.examples == (0,):
            text = source["zero"]
        else:
            text = source[source_category(count, rules.source_locale, source, other_serves)]
        sentences.append(Sentence(text, (count.described("the count"),), frozenset(names if count.single else ())))
    return Expansion(sentences, lambda translations: dict(zip(categories, translations, strict=True)))


def _of_icu(message: Message, rules: qa.Rules) -> Expansion:
    if any("other" not in selector.branches for selector in message.selectors):
        raise NeedsHumanError("source_invalid")
    tags = "tag" not in message.faults
    try:
        variants = IcuVariants(parse_icu(message.text, tags=tags), tags, rules.source_locale, rules.target_locale)
    except LanguageError:
        raise NeedsHumanError("source_invalid") from None
    except (TooManyVariantsError, RecursionError):
        raise NeedsHumanError("too_many_variants") from None
    return Expansion(variants.sentences, variants.assemble, is_icu=True)


def _of_pipes(message: Message) -> Expansion:
    """Vue leaves plural rules to each app, so the translation keeps the source's forms."""
    sentences = [
        Sentence(message.text[branch.start : branch.end], (f"the count is {'many' if key == 'other' else key}",))
        for key, branch in message.selectors[0].branches.items()
    ]
    return Expansion(sentences, "|".join)
