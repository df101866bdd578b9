"""What a project adds to the QA checks: its glossary, its style, and the invisible characters that it allows.

A locale of '' stands for every locale.
"""

from l10n_runtime.schema import sql, tenant_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    every_right = "SELECT, INSERT, UPDATE, DELETE"
    tenant_table(
        "terms",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        kind text NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        source text NOT NULL,
        target text NOT NULL,
        note text,
        created_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        updated_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        UNIQUE (project_id, kind, locale, source, target),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
        allow=every_right,
    )
    sql("CREATE INDEX ON terms (project_id, id)")
    tenant_table(
        "styles",
        """
        project_id uuid NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        scope text NOT NULL,
        text text NOT NULL,
        formal boolean NOT NULL,
        updated_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (project_id, locale, scope, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
        allow=every_right,
    )
    tenant_table(
        "allowed_invisibles",
        """
        project_id uuid NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        characters text NOT NULL,
        PRIMARY KEY (project_id, locale, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
        allow=every_right,
    )
