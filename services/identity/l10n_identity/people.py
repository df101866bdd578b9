"""A person as the provider knows them, and the member that they are in a tenant."""

from dataclasses import dataclass

from l10n_identity.principals import COLUMNS, Principal
from l10n_runtime.database import Session


@dataclass(frozen=True, slots=True)
class Person:
    """Every field is None for someone who came by a link: they are known in that one tenant only."""

    issuer: str | None = None
    subject: str | None = None
    verified_email_key: str | None = None
    provider_session: str | None = None
    provider_time: int | None = None  # When they signed in, by the provider's clock.


def member_for(session: Session, person: Person) -> Principal | None:
    """An address finds a member only until a subject is bound to them, since addresses change hands."""
    return session.one(
        Principal,
        f"""
        SELECT {COLUMNS} FROM principals
        WHERE status = 'active' AND issuer = %s AND subject = %s
            OR status IN ('pending', 'active') AND subject IS NULL AND email_key = %s
        ORDER BY subject NULLS LAST LIMIT 1
        """,
        [person.issuer, person.subject, person.verified_email_key],
    )
