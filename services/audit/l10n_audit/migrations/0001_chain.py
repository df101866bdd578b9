"""The chain, its checkpoints, and the batches that wait to join it."""

from l10n_runtime.schema import lookup_function, runtime_tables, sql, tenant_table

revision = "0001"
down_revision = None


def upgrade() -> None:
    runtime_tables()
    tenant_table(
        "arrivals",
        """
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        occurred_at timestamptz NOT NULL,
        part integer NOT NULL,
        received_at timestamptz NOT NULL DEFAULT now(),
        batch bytea NOT NULL
        """,
        allow="SELECT, INSERT, DELETE",
    )
    sql("CREATE INDEX ON arrivals (tenant_id, occurred_at, part, id)")
    # A batch stays for a second or so: compressing it would be wasted.
    sql("ALTER TABLE arrivals ALTER batch SET STORAGE EXTERNAL")
    lookup_function(
        "tenants_with_arrivals()",
        returns="SETOF uuid",
        table="arrivals",
        query="SELECT DISTINCT tenant_id FROM arrivals",
    )
    # Times are text and the payload is json, not jsonb, so that they keep the characters that were hashed.
    tenant_table(
        "events",
        """
        seq bigint NOT NULL CHECK (seq > 0),
        event_id uuid NOT NULL,
        occurred_at text NOT NULL,
        actor_kind text NOT NULL,
        actor_id text NOT NULL,
        request_id text NOT NULL,
        action text NOT NULL,
        target_type text NOT NULL,
        target_id text NOT NULL,
        payload json NOT NULL,
        prev_hash bytea NOT NULL,
        hash bytea NOT NULL,
        PRIMARY KEY (tenant_id, seq)
        """,
        allow="SELECT, INSERT",
    )
    tenant_table(
        "checkpoints",
        """
        seq bigint NOT NULL,
        hash text NOT NULL,
        signed_at text NOT NULL,
        key_id text NOT NULL,
        signature text NOT NULL,
        PRIMARY KEY (tenant_id, seq)
        """,
        allow="SELECT, INSERT",
    )
    tenant_table(
        "heads",
        """
        seq bigint NOT NULL,
        hash text NOT NULL,
        checkpoint_seq bigint NOT NULL DEFAULT 0,
        checkpoint_due_at timestamptz NOT NULL DEFAULT '-infinity',
        PRIMARY KEY (tenant_id)
        """,
    )
    lookup_function(
        "tenants_due_a_checkpoint()",
        returns="SETOF uuid",
        table="heads",
        query="SELECT tenant_id FROM heads WHERE seq > checkpoint_seq AND checkpoint_due_at <= now()",
    )
