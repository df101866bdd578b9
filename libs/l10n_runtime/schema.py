"""Building blocks for migrations. They run as the schema's owner; the service's own role owns nothing."""

from alembic import op

CURRENT_TENANT = "nullif(current_setting('l10n.tenant', true), '')::uuid"


def sql(statements: str) -> None:
    op.get_bind().exec_driver_sql(statements, execution_options={"no_parameters": True})


def _service_role() -> str:
    return f'"{op.get_context().opts["service_role"]}"'


def tenant_table(name: str, columns: str, *, allow: str = "SELECT, INSERT, UPDATE") -> None:
    """A table whose rows belong to tenants. `tenant_id` fills itself in, and `allow` is all that the service may do.

    Foreign keys ignore row-level security, so they include tenant_id. Indexes lead with something else where they
    can: the planner takes a new tenant to have one row, and would scan all of its rows through such an index.
    """
    sql(f"""
        CREATE TABLE {name} (tenant_id uuid NOT NULL DEFAULT {CURRENT_TENANT}, {columns});
        ALTER TABLE {name} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY own_tenant ON {name} USING (tenant_id = (SELECT {CURRENT_TENANT}));
        GRANT {allow} ON {name} TO {_service_role()};
    """)


def lookup_function(signature: str, *, returns: str, table: str, query: str) -> None:
    """A function that reads `table` across tenants, to find which tenant to act in. It returns only ids or counts."""
    sql(f"""
        DROP POLICY IF EXISTS owner_lookup ON {table};
        CREATE POLICY owner_lookup ON {table} FOR SELECT TO CURRENT_USER USING (true);
        CREATE FUNCTION {signature} RETURNS {returns} LANGUAGE sql STABLE SECURITY DEFINER
            SET search_path FROM CURRENT AS $$ {query} $$;
        REVOKE ALL ON FUNCTION {signature} FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION {signature} TO {_service_role()};
    """)


def runtime_tables() -> None:
    """What this library needs in every service's schema."""
    every_right = "SELECT, INSERT, UPDATE, DELETE"
    tenant_table(
        "idempotency",
        """
        key bytea NOT NULL,
        fingerprint bytea NOT NULL,
        response bytea NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (key, tenant_id)
        """,
        allow=every_right,
    )
    lookup_function(
        "tenants_with_expired_idempotency()",
        returns="SETOF uuid",
        table="idempotency",
        query="SELECT DISTINCT tenant_id FROM idempotency WHERE created_at <= now() - interval '24 hours'",
    )
    # A function, because the record must be read after the lock is tried, in a newer snapshot.
    sql("""
        CREATE FUNCTION claim_idempotency_key(wanted bytea, lock_id bigint, OUT busy boolean,
                                              OUT fingerprint bytea, OUT response bytea)
        LANGUAGE plpgsql AS $$
        BEGIN
            busy := NOT pg_try_advisory_xact_lock(lock_id);
            SELECT i.fingerprint, i.response INTO fingerprint, response
            FROM idempotency i WHERE i.key = wanted AND i.created_at > now() - interval '24 hours';
        END $$
    """)
    tenant_table(
        "outbox",
        """
        position bigint GENERATED ALWAYS AS IDENTITY,
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        topic text NOT NULL,
        payload bytea NOT NULL,
        traceparent text NOT NULL DEFAULT '',
        written_at timestamptz NOT NULL DEFAULT now(),
        sent_at timestamptz NOT NULL DEFAULT '-infinity',
        due_at timestamptz NOT NULL DEFAULT '-infinity',
        attempts integer NOT NULL DEFAULT 0
        """,
        allow=every_right,
    )
    sql("CREATE INDEX ON outbox (tenant_id, position)")
    lookup_function(
        "tenants_with_due_events()",
        returns="SETOF uuid",
        table="outbox",
        query="SELECT DISTINCT tenant_id FROM outbox WHERE due_at <= now()",
    )
    lookup_function(
        "outbox_backlog()",
        returns="TABLE (events bigint, seconds float8)",
        table="outbox",
        query="SELECT count(*), coalesce(date_part('epoch', now() - min(written_at)), 0) FROM outbox",
    )
    tenant_table(
        "inbox",
        """
        event_id uuid NOT NULL,
        topic text NOT NULL,
        producer text NOT NULL,
        received_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (event_id, tenant_id)
        """,
        allow=every_right,
    )
    lookup_function(
        "tenants_with_old_inbox()",
        returns="SETOF uuid",
        table="inbox",
        query="SELECT DISTINCT tenant_id FROM inbox WHERE received_at < now() - interval '7 days'",
    )
    tenant_table(
        "parked_events",
        """
        event_id uuid NOT NULL,
        topic text NOT NULL,
        payload bytea NOT NULL,
        parked_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (event_id, tenant_id)
        """,
        allow="SELECT, INSERT, DELETE",
    )
    lookup_function(
        "tenants_with_parked_events()",
        returns="SETOF uuid",
        table="parked_events",
        query="SELECT DISTINCT tenant_id FROM parked_events",
    )
    lookup_function(
        "parked_event_count()", returns="bigint", table="parked_events", query="SELECT count(*) FROM parked_events"
    )
    tenant_table("data_keys", "master_key_id text NOT NULL, wrapped bytea NOT NULL, PRIMARY KEY (tenant_id)")
    lookup_function(
        "tenants_with_data_keys()", returns="SETOF uuid", table="data_keys", query="SELECT tenant_id FROM data_keys"
    )
