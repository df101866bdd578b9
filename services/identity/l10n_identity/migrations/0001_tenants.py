"""Tenants, their members and service accounts, credentials and grants."""

from l10n_runtime.schema import lookup_function, runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    _principals()
    _grants()
    _credentials()


def _principals() -> None:
    tenant_table(
        "tenants",
        """
        display_name text NOT NULL,
        legal_quorum integer NOT NULL DEFAULT 1 CHECK (legal_quorum >= 1),
        suspended boolean NOT NULL DEFAULT false,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (tenant_id)
        """,
    )
    lookup_function(
        "all_tenants()",
        returns="SETOF uuid",
        table="tenants",
        query="SELECT tenant_id FROM tenants ORDER BY created_at",
    )
    tenant_table(
        "principals",
        """
        id uuid NOT NULL,
        kind text NOT NULL,
        status text NOT NULL,
        name text,
        email text,
        email_key text,
        issuer text,
        subject text,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (tenant_id) REFERENCES tenants,
        CHECK (kind = 'member' AND status IN ('pending', 'active', 'removed', 'erased')
            OR kind = 'service_account' AND status IN ('active', 'revoked')),
        CHECK (status <> 'erased' OR num_nonnulls(name, email, email_key, issuer, subject) = 0)
        """,
    )
    sql("""
        CREATE INDEX ON principals (kind, tenant_id, id);
        CREATE UNIQUE INDEX ON principals (email_key, tenant_id) WHERE status IN ('pending', 'active');
        CREATE UNIQUE INDEX ON principals (subject, issuer, tenant_id) WHERE status = 'active';
    """)
    lookup_function(
        "tenants_of_person(text, text, text)",
        returns="SETOF uuid",
        table="principals",
        query="""
            SELECT tenant_id FROM principals WHERE status = 'active' AND issuer = $1 AND subject = $2
            UNION
            SELECT tenant_id FROM principals WHERE status IN ('pending', 'active') AND email_key = $3
        """,
    )


def _grants() -> None:
    tenant_table(
        "grants",
        """
        id uuid NOT NULL,
        principal_id uuid NOT NULL,
        template text NOT NULL,
        workspace_id uuid,
        project_id uuid CHECK (project_id IS NULL OR workspace_id IS NOT NULL),
        locale text,
        locale_key text,
        created_at timestamptz NOT NULL DEFAULT now(),
        revoked_at timestamptz,
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
    )
    sql("""
        CREATE INDEX ON grants (principal_id);
        CREATE INDEX ON grants (project_id) WHERE revoked_at IS NULL;
        CREATE INDEX ON grants (template, tenant_id) WHERE revoked_at IS NULL;
    """)


def _credentials() -> None:
    tenant_table(
        "api_keys",
        """
        id uuid NOT NULL,
        principal_id uuid NOT NULL,
        secret_sha256 bytea NOT NULL UNIQUE,
        prefix text NOT NULL,
        label text NOT NULL,
        issued_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        last_used_at timestamptz,
        revoked_at timestamptz,
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
    )
    # The columns from issuer to provider_time are null in a session that began with a link.
    tenant_table(
        "sessions",
        """
        id uuid NOT NULL,
        principal_id uuid NOT NULL,
        secret_sha256 bytea NOT NULL UNIQUE,
        issuer text,
        subject text,
        verified_email_key text,
        provider_session text,
        provider_time bigint,
        last_used_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz NOT NULL,
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
        allow="SELECT, INSERT, UPDATE, DELETE",
    )
    tenant_table(
        "sign_in_links",
        """
        principal_id uuid NOT NULL,
        secret_sha256 bytea NOT NULL UNIQUE,
        expires_at timestamptz NOT NULL,
        PRIMARY KEY (principal_id, tenant_id),
        FOREIGN KEY (principal_id, tenant_id) REFERENCES principals
        """,
        allow="SELECT, INSERT, UPDATE, DELETE",
    )
    sql("""
        CREATE INDEX ON api_keys (principal_id);
        CREATE INDEX ON sessions (principal_id);
        CREATE INDEX ON sessions (subject);
        CREATE INDEX ON sessions (provider_session);
    """)
    lookup_function(
        "tenants_of_provider_session(text, text)",
        returns="SETOF uuid",
        table="sessions",
        query="SELECT DISTINCT tenant_id FROM sessions WHERE subject = $1 OR provider_session = $2",
    )
    lookup_function(
        "tenants_with_expired_sessions()",
        returns="SETOF uuid",
        table="sessions",
        query="SELECT DISTINCT tenant_id FROM sessions WHERE expires_at <= now()",
    )
