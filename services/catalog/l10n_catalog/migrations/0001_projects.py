"""Workspaces, projects, encrypted blobs and releases."""

from l10n_runtime.schema import runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    tenant_table(
        "workspaces",
        """
        id uuid NOT NULL,
        slug text NOT NULL,
        name text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        UNIQUE (tenant_id, slug)
        """,
    )
    tenant_table(
        "projects",
        """
        id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        slug text NOT NULL,
        name text NOT NULL,
        version integer NOT NULL,
        source_locale text NOT NULL,
        source_identity text NOT NULL,
        source_version integer NOT NULL,
        target_locales jsonb NOT NULL,
        targets_version integer NOT NULL,
        legal_prefixes text[] NOT NULL,
        created_at timestamptz NOT NULL,
        PRIMARY KEY (id, tenant_id),
        UNIQUE (tenant_id, workspace_id, slug),
        FOREIGN KEY (workspace_id, tenant_id) REFERENCES workspaces
        """,
    )
    tenant_table(
        "blobs",
        """
        sha256 text NOT NULL,
        sealed bytea NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (sha256, tenant_id)
        """,
        allow="SELECT, INSERT",
    )
    sql("ALTER TABLE blobs ALTER sealed SET STORAGE EXTERNAL")  # Ciphertext does not compress.
    tenant_table(
        "releases",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        sha256 text NOT NULL,
        size bigint NOT NULL,
        files integer NOT NULL,
        locales text[] NOT NULL,
        entries integer NOT NULL,
        created_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        withdrawn_at timestamptz,
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects,
        FOREIGN KEY (sha256, tenant_id) REFERENCES blobs
        """,
        allow="SELECT, INSERT, UPDATE (withdrawn_at)",
    )
    sql("CREATE INDEX ON releases (project_id, id)")
