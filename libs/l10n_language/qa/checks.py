"""The registry of checks. A check is a function that returns what to change, or None."""

from collections.abc import Callable
from dataclasses import dataclass

from l10n_language.qa import (
    content,
    glossary,
    language,
    literals,
    markup,
    placeholders,
    plural_coverage,
    register,
    typography,
)
from l10n_language.qa.comparison import Comparison, Subject
from l10n_language.qa.rules import Rules

VERSION = 1  # Raise it when any check's verdicts change, so that stored results are redone.


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: str
    name: str
    blocking: bool
    status: str  # pass, fail or skipped
    detail: str | None


@dataclass(frozen=True, slots=True)
class Check:
    id: str
    run: Callable[[Comparison], str | None]  # Its name is the check's name.
    blocking: bool = False
    applies: Callable[[Comparison], bool] = lambda _: True  # Tells `skipped` from `pass`.

    def result(self, status: str, detail: str | None = None) -> CheckResult:
        return CheckResult(self.id, self.run.__name__, self.blocking, status, detail)


CHECKS = (
    Check("Q01", placeholders.syntax, blocking=True),
    Check("Q02", placeholders.placeholder_missing, blocking=True),
    Check("Q03", placeholders.placeholder_unknown, blocking=True),
    Check("Q04", placeholders.variants, blocking=True),
    Check("Q05", markup.markup, blocking=True),
    Check("Q06", typography.whitespace),
    Check("Q07", typography.punctuation),
    Check("Q08", literals.literals),
    Check("Q09", glossary.glossary_term, applies=lambda c: not c.rules.glossary.empty),
    Check("Q10", glossary.do_not_translate, blocking=True, applies=lambda c: not c.rules.untranslatable.empty),
    Check("Q11", glossary.forbidden_term, blocking=True, applies=lambda c: not c.rules.forbidden.empty),
    Check("Q12", language.same_as_source, applies=language.is_another_language),
    Check("Q14", language.wrong_script, applies=language.has_known_script),
    Check("Q16", content.empty, blocking=True),
    Check("Q17", content.length, blocking=True, applies=content.has_limits),
    Check("Q18", content.invisible_characters, blocking=True),
    Check("Q19", register.register, applies=register.is_formal),
    Check("Q20", plural_coverage.plural_coverage, applies=plural_coverage.has_variants),
)
_BLOCKING_CHECKS = tuple(check for check in CHECKS if check.blocking)
BLOCKING = frozenset(check.id for check in _BLOCKING_CHECKS)
# Those whose failure breaks the message in the app.
STRUCTURAL = frozenset({"Q01", "Q02", "Q03", "Q04", "Q05"})


def annotate(subject: Subject, rules: Rules) -> list[CheckResult]:
    """Every check's result, in order."""
    comparison = Comparison(subject, rules)
    return [
        check.result("fail", detail)
        if (detail := check.run(comparison))
        else check.result("pass" if check.applies(comparison) else "skipped")
        for check in CHECKS
    ]


def failures(subject: Subject, rules: Rules, *, blocking_only: bool = False) -> list[CheckResult]:
    """Only the failed checks, in order."""
    comparison = Comparison(subject, rules)
    checks = _BLOCKING_CHECKS if blocking_only else CHECKS
    return [check.result("fail", detail) for check in checks if (detail := check.run(comparison))]
