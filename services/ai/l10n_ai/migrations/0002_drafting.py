"""The tenant's AI switch, its spend, answers that came late, and jobs."""

from l10n_runtime.schema import lookup_function, sql, tenant_table

revision = "0002"
down_revision = "0001"
_EVERY_RIGHT = "SELECT, INSERT, UPDATE, DELETE"


def upgrade() -> None:
    _spend()
    tenant_table(
        "memos",
        """
        fingerprint text NOT NULL,
        texts jsonb NOT NULL,
        request_ids jsonb NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (fingerprint, tenant_id)
        """,
        allow=_EVERY_RIGHT,
    )
    lookup_function(
        "tenants_with_old_memos()",
        returns="SETOF uuid",
        table="memos",
        query="SELECT DISTINCT tenant_id FROM memos WHERE created_at < now() - interval '7 days'",
    )
    tenant_table(
        "running_requests",
        "key bytea NOT NULL, until timestamptz NOT NULL, PRIMARY KEY (key, tenant_id)",
        allow=_EVERY_RIGHT,
    )
    _jobs()


def _spend() -> None:
    tenant_table("switches", "enabled boolean NOT NULL, approval_reference text NOT NULL, PRIMARY KEY (tenant_id)")
    tenant_table("caps", "tokens bigint NOT NULL, PRIMARY KEY (tenant_id)")
    tenant_table("spend", "day date NOT NULL, tokens bigint NOT NULL, PRIMARY KEY (day, tenant_id)")
    tenant_table(
        "holds",
        """
        id uuid NOT NULL,
        day date NOT NULL,
        tokens bigint NOT NULL,
        expires_at timestamptz NOT NULL,
        PRIMARY KEY (id, tenant_id)
        """,
        allow=_EVERY_RIGHT,
    )
    sql("CREATE INDEX ON holds (day, tenant_id)")
    # What TokenGate could not be told when a call ended.
    tenant_table(
        "unsettled", "hold text NOT NULL, tokens bigint NOT NULL, PRIMARY KEY (hold, tenant_id)", allow=_EVERY_RIGHT
    )
    lookup_function(
        "tenants_with_unsettled_holds()",
        returns="SETOF uuid",
        table="unsettled",
        query="SELECT DISTINCT tenant_id FROM unsettled",
    )


def _jobs() -> None:
    """`due_at` is when a process may take the job: a running job's holder keeps moving it on. It ends as NULL."""
    tenant_table(
        "jobs",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        locales text[] NOT NULL,
        file_ids text[] NOT NULL,
        selection bytea NOT NULL,
        state text NOT NULL DEFAULT 'queued',
        lease uuid,
        due_at timestamptz DEFAULT now(),
        total integer,
        drafted integer NOT NULL DEFAULT 0,
        failed integer NOT NULL DEFAULT 0,
        skipped integer NOT NULL DEFAULT 0,
        tm_reused integer NOT NULL DEFAULT 0,
        qa_failed integer NOT NULL DEFAULT 0,
        needs_human integer NOT NULL DEFAULT 0,
        engine_calls integer NOT NULL DEFAULT 0,
        tokens bigint NOT NULL DEFAULT 0,
        problems jsonb NOT NULL DEFAULT '[]',
        stopped text,
        stopped_detail text,
        created_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        finished_at timestamptz,
        PRIMARY KEY (id, tenant_id)
        """,
    )
    sql("CREATE INDEX ON jobs (project_id, id); CREATE INDEX ON jobs (due_at) WHERE due_at IS NOT NULL")
    lookup_function(
        "tenants_with_due_jobs()",
        returns="SETOF uuid",
        table="jobs",
        query="SELECT tenant_id FROM jobs WHERE due_at <= now() GROUP BY tenant_id ORDER BY min(due_at)",
    )
