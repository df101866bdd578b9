"""Approval requests, licences for policy approval, and its kill switch."""

from l10n_runtime.schema import lookup_function, sql, tenant_table

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _requests()
    _policy()


def _requests() -> None:
    """A request for a licence has no file. `check_at` is when background work next looks at the request, if ever."""
    tenant_table(
        "approval_requests",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        file_id uuid,
        file_revision bigint,
        locale text NOT NULL,
        tag text NOT NULL,
        source_version integer NOT NULL,
        channel text NOT NULL,
        status text NOT NULL,
        item_count integer NOT NULL,
        has_more boolean NOT NULL,
        items json NOT NULL,
        context text NOT NULL,
        review_url text,
        requested_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz NOT NULL,
        check_at timestamptz,
        decided_by text,
        decided_at timestamptz,
        reason text,
        futex_decision_id text,
        futex_context_hash text,
        futex_event_ids text[] NOT NULL DEFAULT '{}',
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects,
        FOREIGN KEY (file_id, tenant_id) REFERENCES files
        """,
    )
    sql("""
        CREATE INDEX ON approval_requests (project_id, id);
        CREATE UNIQUE INDEX ON approval_requests (project_id, locale, coalesce(file_id, project_id))
            WHERE status IN ('submitting', 'pending');
        CREATE INDEX ON approval_requests (tenant_id, id) WHERE status = 'pending' AND channel = 'inbox';
        CREATE INDEX ON approval_requests (check_at) WHERE check_at IS NOT NULL;
        CREATE UNIQUE INDEX ON approval_requests (futex_decision_id) WHERE futex_decision_id IS NOT NULL;
    """)
    lookup_function(
        "tenants_with_due_requests()",
        returns="SETOF uuid",
        table="approval_requests",
        query="SELECT DISTINCT tenant_id FROM approval_requests WHERE check_at <= now()",
    )
    lookup_function(
        "request_for_decision(decision_id text)",
        returns="TABLE (tenant_id uuid, id uuid)",
        table="approval_requests",
        query="SELECT tenant_id, id FROM approval_requests WHERE futex_decision_id = decision_id",
    )


def _policy() -> None:
    tenant_table(
        "licences",
        """
        id uuid NOT NULL,
        project_id uuid NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        state text NOT NULL,
        sample_size integer NOT NULL,
        corrections integer NOT NULL,
        meaning_errors integer NOT NULL,
        sample_ref text NOT NULL,
        approval_request_id uuid UNIQUE,
        created_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz,
        source_locale_changed_at timestamptz,
        lapsed_at timestamptz,
        lapse_reason text,
        prose_keys integer,
        prose_changed_since_grant integer,
        PRIMARY KEY (id, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects,
        FOREIGN KEY (approval_request_id, tenant_id) REFERENCES approval_requests
        """,
    )
    sql("""
        CREATE INDEX ON licences (project_id, id);
        CREATE UNIQUE INDEX ON licences (project_id, locale) WHERE state = 'active';
    """)
    # The locale's translations as they were when an active licence was granted.
    tenant_table(
        "licensed_revisions",
        """
        licence_id uuid NOT NULL,
        key_id uuid NOT NULL,
        revision integer NOT NULL,
        source_revision integer NOT NULL,
        PRIMARY KEY (licence_id, key_id, tenant_id)
        """,
        allow="SELECT, INSERT, DELETE",
    )
    tenant_table(
        "policy_switches",
        """
        project_id uuid NOT NULL,
        locale text NOT NULL,
        tag text NOT NULL,
        enabled boolean NOT NULL,
        updated_by text NOT NULL,
        updated_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (project_id, locale, tenant_id),
        FOREIGN KEY (project_id, tenant_id) REFERENCES projects
        """,
    )
