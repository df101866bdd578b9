"""What a translation is judged by, apart from its source."""

from collections.abc import Sequence

from l10n_language.locales import Locale
from l10n_language.messages.syntax import Syntax, message_parser
from l10n_language.qa.terms import Term, TermIndex

ALLOWABLE_INVISIBLES = "\u200e\u200f\u061c\u200b"  # LRM, RLM, ALM and ZWSP.


class Rules:
    """Built once for a file and a locale. Never changed, so threads may share it."""

    def __init__(
        self,
        syntax: Syntax,
        source_locale: Locale,
        target_locale: Locale,
        terms: Sequence[Term] = (),
        formal: bool = False,
        allowed_invisibles: str = "",
    ) -> None:
        self.syntax, self.source_locale, self.target_locale, self.formal = syntax, source_locale, target_locale, formal
        self.parse = message_parser(syntax)
        self.allowed_invisibles = frozenset(allowed_invisibles).intersection(ALLOWABLE_INVISIBLES)
        self.glossary = TermIndex((term.source, term) for term in terms if term.kind == "term")
        self.untranslatable = TermIndex(((term.source, term) for term in terms if term.kind == "dnt"), exact=True)
        self.forbidden = TermIndex((term.target, term) for term in terms if term.kind == "forbidden")
