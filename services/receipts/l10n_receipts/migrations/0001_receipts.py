"""The receipts that were issued, and the verifications that release gates wait for."""

from l10n_runtime.schema import lookup_function, runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    tenant_table(
        "issued", "receipt_sha256 text NOT NULL, PRIMARY KEY (receipt_sha256, tenant_id)", allow="SELECT, INSERT"
    )
    # The binding holds whole files, so it is encrypted as they are, and kept only while it may be sent.
    tenant_table(
        "verifications",
        """
        binding_sha256 text NOT NULL,
        project_id uuid NOT NULL,
        locale text NOT NULL,
        result_sha256 text NOT NULL,
        purpose text NOT NULL,
        receipt text NOT NULL,
        sealed_binding bytea,
        state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'verified', 'failed', 'rejected')),
        code text,
        attempts integer NOT NULL DEFAULT 0,
        due_at timestamptz NOT NULL DEFAULT now(),
        settled_at timestamptz,
        PRIMARY KEY (binding_sha256, tenant_id),
        CHECK ((state = 'pending') = (sealed_binding IS NOT NULL))
        """,
    )
    sql("""
        ALTER TABLE verifications ALTER sealed_binding SET STORAGE EXTERNAL;
        CREATE INDEX ON verifications (purpose, tenant_id, due_at) WHERE state = 'pending';
        CREATE INDEX ON verifications (project_id) WHERE state = 'rejected';
    """)
    lookup_function(
        "tenants_with_due_verifications()",
        returns="TABLE (tenant_id uuid, purpose text)",
        table="verifications",
        query="SELECT DISTINCT tenant_id, purpose FROM verifications WHERE state = 'pending' AND due_at <= now()",
    )
