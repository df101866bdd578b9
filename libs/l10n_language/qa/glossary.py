"""Q09 to Q11: the project's terms."""

from functools import lru_cache

from l10n_language.qa.comparison import Comparison, in_form, listed
from l10n_language.qa.terms import folded, normalized


def glossary_term(comparison: Comparison) -> str | None:
    if (glossary := comparison.rules.glossary).empty:
        return None
    for category, source, target in comparison.forms:
        if found := glossary.find(source.prose, longest_only=True):
            prose = folded(target.prose)
            missed = [terms[0] for terms in found if not any(_is_used(term.target, prose) for term in terms)]
            if missed:
                pairs = listed(f"“{term.source}” as “{term.target}”" for term in missed)
                return in_form(category, f"Translate {pairs}.")
    return None


def _is_used(term: str, prose: str) -> bool:
    """Words inflect and join into compounds, so the stem of each is enough."""
    return all(map(prose.__contains__, _stems(term)))


@lru_cache(maxsize=8192)
def _stems(term: str) -> tuple[str, ...]:
    return tuple(map(_stem, folded(term).split()))


def _stem(word: str) -> str:
    is_alphabetic = word[-1] < "\u0e00" or "\u1e00" <= word[-1] <= "\u1fff"
    return word[: max(4, len(word) - 2)] if is_alphabetic else word


def do_not_translate(comparison: Comparison) -> str | None:
    if (index := comparison.rules.untranslatable).empty:
        return None
    for category, source, target in comparison.forms:
        if wanted := index.find(source.prose):
            whole_words = {term.source for terms in index.find(target.prose) for term in terms}
            original, translated = normalized(source.prose), normalized(target.prose)
            lost = [
                f"“{term.source}”"
                for terms in wanted
                for term in terms
                if (wording := normalized(term.source)) in original
                and not (term.source in whole_words and wording in translated)
            ]
            if lost:
                return in_form(category, f"Keep {listed(lost)} exactly as in the source.")
    return None


def forbidden_term(comparison: Comparison) -> str | None:
    if (index := comparison.rules.forbidden).empty:
        return None
    for category, _, target in comparison.forms:
        if found := index.find(target.prose):
            return in_form(category, f"Replace the forbidden {listed(f'“{terms[0].target}”' for terms in found)}.")
    return None
