"""Projects, files, keys and translations.

A source or a translation is jsonb: a string, or an object of plural forms. A locale column holds an identity key.
The tables that grow by the key have no foreign keys, which would double the cost of an import; their rows are never
deleted, and take their ids from rows read under row-level security. Their second indexes are partial on a
condition that always holds, so that only a query that names the first column can use them: without statistics the
planner would scan one whole for each key.
"""

from l10n_runtime.schema import runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    _sources()
    _translations()
    _tallies()


def _sources() -> None:
    tenant_table(
        "projects",
        """
        id uuid NOT NULL,
        version integer NOT NULL,
        workspace_id uuid NOT NULL,
        source_locale text NOT NULL,
        source_version integer NOT NULL,
        legal_prefixes text[] NOT NULL,
        target_locales jsonb NOT NULL,
        rules_version integer NOT NULL DEFAULT 0,
        rules_changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
        PRIMARY KEY (id, tenant_id)
        """,
    )
    tenant_table(
        "files",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        path text NOT NULL,
        version integer NOT NULL,
        sha256 text NOT NULL,
        size bigint NOT NULL,
        kind text NOT NULL,
        profile text NOT NULL,
        dialect text NOT NULL,
        root_locale text NOT NULL,
        last_duplicate_wins boolean NOT NULL,
        source_locale text NOT NULL,
        syntax text NOT NULL,
        placeholder_pattern text NOT NULL,
        syntax_chosen boolean NOT NULL,
        own_zero boolean NOT NULL,
        key_count integer NOT NULL,
        word_count bigint NOT NULL,
        rules_version integer NOT NULL DEFAULT 0,
        updated_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        UNIQUE (project_id, path),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
    )
    tenant_table(
        "manifests",
        """
        file_id uuid NOT NULL,
        version integer NOT NULL,
        content bytea NOT NULL,
        PRIMARY KEY (file_id, version, tenant_id),
        FOREIGN KEY (file_id, tenant_id) REFERENCES files
        """,
        allow="SELECT, INSERT",
    )
    sql("ALTER TABLE manifests ALTER content SET STORAGE EXTERNAL")  # Hashes do not compress.
    tenant_table(
        "keys",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        file_id uuid NOT NULL,
        identity text NOT NULL,
        path text NOT NULL,
        name text NOT NULL,
        source jsonb NOT NULL,
        source_revision integer NOT NULL DEFAULT 1,
        words integer NOT NULL,
        folded text NOT NULL,
        description text NOT NULL,
        ordinal boolean NOT NULL,
        obsolete boolean NOT NULL DEFAULT false,
        context text,
        min_length integer,
        max_length integer,
        key_class text,
        PRIMARY KEY (id, tenant_id)
        """,
    )
    sql("""
        CREATE INDEX ON keys (project_id, id) WHERE project_id IS NOT NULL;
        CREATE INDEX ON keys (file_id, id) WHERE file_id IS NOT NULL;
    """)
    tenant_table(
        "earlier_sources",
        """
        key_id uuid NOT NULL,
        source_revision integer NOT NULL,
        source jsonb NOT NULL,
        PRIMARY KEY (key_id, source_revision, tenant_id)
        """,
        allow="SELECT, INSERT",
    )


def _translations() -> None:
    tenant_table(
        "translations",
        """
        key_id uuid NOT NULL,
        locale text NOT NULL,
        file_id uuid NOT NULL,
        value jsonb NOT NULL,
        folded text NOT NULL,
        state text NOT NULL,
        origin text NOT NULL,
        revision integer NOT NULL,
        source_revision integer NOT NULL,
        changes integer NOT NULL,
        words integer NOT NULL,
        obsolete boolean NOT NULL DEFAULT false,
        failed_checks text NOT NULL,
        blocked boolean NOT NULL,
        unchecked boolean NOT NULL DEFAULT false,
        waivers jsonb,
        signoffs jsonb,
        approval jsonb,
        last_approved jsonb,
        updated_by text NOT NULL,
        updated_at timestamptz NOT NULL,
        PRIMARY KEY (key_id, locale, tenant_id)
        """,
    )
    sql("""
        ALTER TABLE translations SET (fillfactor = 85);
        CREATE INDEX ON translations (file_id, locale) WHERE file_id IS NOT NULL;
        CREATE INDEX ON translations (file_id, locale) WHERE file_id IS NOT NULL AND unchecked;
    """)
    tenant_table(
        "history",
        """
        key_id uuid NOT NULL,
        locale text NOT NULL,
        position bigint GENERATED ALWAYS AS IDENTITY,
        action text NOT NULL,
        state text NOT NULL,
        revision integer NOT NULL,
        value jsonb,
        origin text,
        reason text,
        actor_id text NOT NULL,
        at timestamptz NOT NULL
        """,
        allow="SELECT, INSERT",
    )
    sql("CREATE INDEX ON history (key_id)")
    tenant_table(
        "file_locales",
        """
        file_id uuid NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        checked_under integer NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (file_id, locale, tenant_id),
        FOREIGN KEY (file_id, tenant_id) REFERENCES files
        """,
    )


def _tallies() -> None:
    """Running totals of the translations, so that progress and ETags cost the same in a project of any size.

    Each total is spread over slots, so that concurrent writers do not wait for one another's commits.
    """
    tenant_table(
        "tallies",
        """
        file_id uuid NOT NULL,
        locale text NOT NULL,
        state text NOT NULL,
        slot integer NOT NULL,
        keys bigint NOT NULL,
        words bigint NOT NULL,
        changes bigint NOT NULL,
        PRIMARY KEY (file_id, locale, state, slot, tenant_id)
        """,
    )
    rows = "SELECT {sign} AS sign, file_id, locale, state, words, obsolete, changes FROM {table}"
    added, removed = rows.format(sign=1, table="new_rows"), rows.format(sign=-1, table="old_rows")
    for event, tables, changed in (
        ("insert", "NEW TABLE AS new_rows", added),
        ("update", "NEW TABLE AS new_rows OLD TABLE AS old_rows", f"{added} UNION ALL {removed}"),
    ):
        sql(f"""
            CREATE FUNCTION tally_{event}() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                INSERT INTO tallies (file_id, locale, state, slot, keys, words, changes)
                SELECT file_id, locale, state, pg_backend_pid() % 8, sum(sign * (NOT obsolete)::integer),
                       sum(sign * words * (NOT obsolete)::integer), sum(sign * changes)
                FROM ({changed}) changed GROUP BY file_id, locale, state ORDER BY file_id, locale, state
                ON CONFLICT (file_id, locale, state, slot, tenant_id) DO UPDATE
                SET keys = tallies.keys + excluded.keys, words = tallies.words + excluded.words,
                    changes = tallies.changes + excluded.changes;
                RETURN NULL;
            END $$;
            CREATE TRIGGER tally_{event} AFTER {event} ON translations REFERENCING {tables}
                FOR EACH STATEMENT EXECUTE FUNCTION tally_{event}();
        """)
