"""The translation memory.

A unit without a target is a revoked one. Its row stays, so that an approval which arrives late cannot bring it back.
`sources` holds each distinct source text once, however many projects and locales have it, for the fuzzy search.
"""

from l10n_runtime.schema import runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    every_right = "SELECT, INSERT, UPDATE, DELETE"
    tenant_table(
        "units",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        source_tag text NOT NULL,
        target_tag text NOT NULL,
        target_locale text NOT NULL,
        digest uuid,
        source jsonb,
        target jsonb,
        origin text,
        imported boolean NOT NULL,
        version integer NOT NULL,
        at timestamptz NOT NULL,
        PRIMARY KEY (id, tenant_id)
        """,
        allow=every_right,
    )
    sql("CREATE INDEX ON units (digest, target_locale); CREATE INDEX ON units (project_id, id)")
    tenant_table(
        "sources",
        """
        digest uuid NOT NULL,
        locale text NOT NULL,
        position bigint GENERATED ALWAYS AS IDENTITY,
        text text NOT NULL,
        PRIMARY KEY (digest, tenant_id)
        """,
        allow=every_right,
    )
    sql("CREATE INDEX ON sources (locale, tenant_id, position)")
