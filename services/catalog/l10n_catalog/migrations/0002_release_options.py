"""How a release was laid out, and how many of each locale's strings fell back."""

from l10n_runtime.schema import sql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    sql("""
        ALTER TABLE releases ADD layout text NOT NULL DEFAULT 'locale', ADD fallback text NOT NULL DEFAULT 'source',
            ADD strings jsonb NOT NULL DEFAULT '{}'
    """)
