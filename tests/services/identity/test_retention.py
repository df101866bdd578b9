from contextlib import closing

from l10n_identity.sessions import delete_expired_sessions
from l10n_runtime.database import Database
from l10n_runtime.idempotency import delete_expired_records


def test_expired_sessions_and_replies_are_deleted_and_live_ones_stay(stack):
    old, new = stack.new_tenant(), stack.new_tenant()
    for api in old, new:
        stack.signed_in_member(api)
    with stack.database() as admin, closing(Database(stack.database_url("identity"), 1)) as database:
        for table, column in ("sessions", "expires_at"), ("idempotency", "created_at"):
            ageing = f"UPDATE identity.{table} SET {column} = now() - interval '24 hours' WHERE tenant_id = %s"
            assert admin.execute(ageing, [old.tenant_id]).rowcount == 1
        delete_expired_sessions(database)
        delete_expired_records(database)
        left = [
            admin.execute(f"SELECT FROM identity.{table} WHERE tenant_id = %s", [api.tenant_id]).rowcount
            for api in (old, new)
            for table in ("sessions", "idempotency")
        ]
    assert left == [0, 0, 1, 1]
