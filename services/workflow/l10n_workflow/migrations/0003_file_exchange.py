"""Files that can be deleted and restored, and the values of a translated file that are not texts."""

from l10n_runtime.schema import sql, tenant_table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # A deleted file's keys are all obsolete. `withheld_keys` has the ids of those that were not before.
    sql("""
        ALTER TABLE files ADD deleted_at timestamptz, ADD withheld_keys json, DROP CONSTRAINT files_project_id_path_key;
        CREATE UNIQUE INDEX ON files (project_id, path) WHERE deleted_at IS NULL;
        CREATE INDEX ON files (project_id, id);
    """)
    sql("ALTER TABLE outbox ALTER payload SET STORAGE EXTERNAL")  # Compressing events costs more than writing them.
    tenant_table(
        "own_values",
        """
        file_id uuid NOT NULL,
        locale text NOT NULL,
        literals jsonb NOT NULL,
        changes integer NOT NULL DEFAULT 1,
        PRIMARY KEY (file_id, locale, tenant_id),
        FOREIGN KEY (file_id, tenant_id) REFERENCES files
        """,
    )
