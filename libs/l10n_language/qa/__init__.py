"""Quality checks of a translation against its source."""

from l10n_language.qa.checks import BLOCKING, CHECKS, STRUCTURAL, VERSION, CheckResult, annotate, failures
from l10n_language.qa.comparison import Subject
from l10n_language.qa.rules import ALLOWABLE_INVISIBLES, Rules
from l10n_language.qa.terms import Term

__all__ = [
    "ALLOWABLE_INVISIBLES",
    "BLOCKING",
    "CHECKS",
    "STRUCTURAL",
    "VERSION",
    "CheckResult",
    "Rules",
    "Subject",
    "Term",
    "annotate",
    "failures",
]
