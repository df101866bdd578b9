"""Writes to a tenant's audit log as a service does, and reaches into its storage as an intruder would."""

import time
from contextlib import closing, contextmanager

from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer, checkpoint_all
from l10n_chain.events import event_hash
from l10n_runtime.caller import Caller
from l10n_runtime.database import Database
from l10n_runtime.keyring import Keyring
from l10n_runtime.transaction import Call
from tests.support.api import ok


@contextmanager
def producer(stack, tenant_id, service="identity"):
    """A call in the service's schema. The running service's relay sends what its transactions write."""
    with closing(Database(stack.database_url(service), 4)) as database:
        yield Call(Caller.operator(tenant_id), database, lambda: None, time.monotonic() + 3600, b"")


class AuditLog:
    def __init__(self, stack, api):
        self.stack, self.api, self.tenant_id = stack, api, api.tenant_id

    def record(self, count, action="test", target_type="thing", target_id="one", **payload):
        """One transaction's events, numbered in their payloads."""
        with producer(self.stack, self.tenant_id) as call, call.transaction() as tx:
            for number in range(count):
                tx.audit(action, target_type, target_id, number=number, **payload)

    def anchor(self):
        """Makes a checkpoint of the head now, and keeps the service from making the next one soon."""
        ok(self.api.get("/v1/audit/events", params={"limit": 1}))
        self.sql("UPDATE audit.heads SET checkpoint_due_at = '-infinity' WHERE {mine}")
        with closing(Database(self.stack.database_url("audit"), 1)) as database:
            checkpoint_all(database, Signer(Keyring(self.stack.folder.secrets)), Anchors(self.stack.folder.anchors), 60)
        self.sql("UPDATE audit.heads SET checkpoint_due_at = now() + interval '1 hour' WHERE {mine}")

    def anchor_files(self):
        return sorted((self.stack.folder.anchors / self.tenant_id).glob("*/*.json"))

    def sql(self, statement, parameters=None):
        """As the superuser. `{mine}` selects this tenant's rows."""
        with self.stack.database() as connection:
            cursor = connection.execute(statement.replace("{mine}", f"tenant_id = '{self.tenant_id}'"), parameters)
            return cursor.fetchall() if cursor.description else None

    def rewrite(self, seq):
        """Changes an event, gives it and all later ones fresh hashes, and drops the checkpoints that would tell."""
        rows = self.sql(
            """
            SELECT seq, encode(prev_hash, 'hex'), event_id::text, occurred_at, actor_kind, actor_id, request_id,
                   action, target_type, CASE seq WHEN %(seq)s THEN 'forged' ELSE target_id END, payload::text
            FROM audit.events WHERE {mine} AND seq >= %(seq)s ORDER BY seq
            """,
            {"seq": seq},
        )
        last_hash = rows[0][1]
        with self.stack.database() as connection:
            for number, _, *fields in rows:
                previous, last_hash = last_hash, event_hash(self.tenant_id, number, [*fields, last_hash])
                connection.execute(
                    "UPDATE audit.events SET target_id = %s, prev_hash = %s, hash = %s "
                    "WHERE tenant_id = %s AND seq = %s",
                    [fields[-2], bytes.fromhex(previous), bytes.fromhex(last_hash), self.tenant_id, number],
                )
        self.sql("UPDATE audit.heads SET hash = %s WHERE {mine}", [last_hash])
        self.sql("DELETE FROM audit.checkpoints WHERE {mine} AND seq >= %s", [seq])

    def verify(self, **parameters):
        return ok(self.api.get("/v1/audit/verify", params=parameters))

    def breaks(self, **parameters):
        return [(found["seq"], found["kind"]) for found in self.verify(**parameters)["breaks"]]

    def export(self, form="ndjson", **parameters):
        response = self.api.get("/v1/audit/export", params={"format": form, **parameters})
        assert response.status_code == 200, response.text
        return response.content
