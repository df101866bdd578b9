"""The life of a translation. Pure."""

from dataclasses import dataclass

from l10n_runtime.permissions import Permission

UNTRANSLATED = "untranslated"
DRAFT = "draft"
NEEDS_ATTENTION = "needs_attention"
REVIEWED = "reviewed"
APPROVED = "approved"
OUTDATED = "outdated"

# A translation is in one of these only while it passes the blocking checks, or did when it got there.
VOUCHED_FOR = (REVIEWED, APPROVED)


@dataclass(frozen=True, slots=True)
class Step:
    starts: tuple[str, ...]
    end: str
    permission: Permission


STEPS = {
    "review": Step((DRAFT,), REVIEWED, Permission.REVIEW),
    "reject": Step((REVIEWED,), DRAFT, Permission.REVIEW),
    "approve": Step((REVIEWED,), APPROVED, Permission.APPROVE),
    "revoke": Step((APPROVED,), REVIEWED, Permission.APPROVE),
    "confirm": Step((OUTDATED, NEEDS_ATTENTION), DRAFT, Permission.TRANSLATE),
}
