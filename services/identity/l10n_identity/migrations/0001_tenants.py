"""Tenants, service accounts, API keys and grants."""

from l10n_runtime.schema import runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    tenant_table(
        "tenants",
        """
        display_name text NOT NULL,
        legal_quorum integer NOT NULL DEFAULT 1 CHECK (legal_quorum >= 1),
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (tenant_id)
        """,
    )
    tenant_table(
        "principals",
        """
        id uuid NOT NULL,
        kind text NOT NULL,
        label text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (tenant_id) REFERENCES tenants
        """,
    )
    tenant_table(
        "api_keys",
        """
        id uuid NOT NULL,
        principal_id uuid NOT NULL,
        secret_sha256 bytea NOT NULL UNIQUE,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
    )
    tenant_table(
        "grants",
        """
        id uuid NOT NULL,
        principal_id uuid NOT NULL,
        template text NOT NULL,
        workspace_id uuid,
        project_id uuid,
        locale text,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
    )
    sql("CREATE INDEX ON grants (principal_id)")
