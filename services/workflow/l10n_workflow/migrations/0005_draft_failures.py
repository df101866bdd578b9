"""The keys that AI could not draft, so that they are not paid for again until their source changes."""

from l10n_runtime.schema import tenant_table

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    tenant_table(
        "draft_failures",
        """
        key_id uuid NOT NULL,
        locale text NOT NULL,
        source_revision integer NOT NULL,
        revision integer NOT NULL,
        reason text NOT NULL,
        rejected text NOT NULL,
        failed_at timestamptz NOT NULL,
        PRIMARY KEY (key_id, locale, tenant_id)
        """,
    )
