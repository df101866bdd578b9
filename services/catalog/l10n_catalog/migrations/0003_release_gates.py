"""The receipts that a project's releases need, and those that each release had."""

from l10n_runtime.schema import tenant_table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    tenant_table(
        "release_gates",
        """
        project_id uuid NOT NULL,
        purposes text[] NOT NULL,
        review_provider jsonb,
        PRIMARY KEY (project_id, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
    )
    tenant_table(
        "release_receipts",
        """
        release_id uuid NOT NULL,
        checks bytea NOT NULL,
        PRIMARY KEY (release_id, tenant_id),
        FOREIGN KEY (release_id, tenant_id) REFERENCES releases
        """,
        allow="SELECT, INSERT",
    )
