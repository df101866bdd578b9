"""The built-in meter. A hold that is never settled, because its process died, counts as spent."""

from l10n_ai.spend.meter import Balance, CapReachedError, spend_unassigned
from l10n_runtime.database import Database, Session
from l10n_runtime.ids import new_id


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def balance(self, tenant_id: str) -> Balance | None:
        with self._database.session(tenant_id) as session:
            return _balance(session)

    def reserve(self, tenant_id: str, tokens: int, seconds: int) -> str:
        with self._database.session(tenant_id) as session:
            session.execute("SELECT FROM caps FOR UPDATE")  # The balance is read after it, in a newer snapshot.
            if (balance := _balance(session)) is None:
                raise spend_unassigned()
            if tokens > balance.remaining:
                raise CapReachedError(balance, may_clear=tokens <= balance.limit - balance.used)
            hold = new_id()
            session.execute(
                """
                INSERT INTO holds (id, day, tokens, expires_at)
                VALUES (%s, current_date, %s, now() + %s * interval '1 second')
                """,
                [hold, tokens, seconds],
            )
            return hold

    def settle(self, tenant_id: str, hold: str, tokens: int) -> None:
        with self._database.session(tenant_id) as session:
            session.execute(
                """
                WITH ended AS (DELETE FROM holds WHERE id = %s RETURNING day)
                INSERT INTO spend (day, tokens) SELECT day, %s FROM ended
                ON CONFLICT (day, tenant_id) DO UPDATE SET tokens = spend.tokens + excluded.tokens
                """,
                [hold, tokens],
            )

    def set_cap(self, tenant_id: str, tokens: int) -> None:
        with self._database.session(tenant_id) as session:
            session.execute(
                "INSERT INTO caps (tokens) VALUES (%s) ON CONFLICT (tenant_id) DO UPDATE SET tokens = excluded.tokens",
                [tokens],
            )


def _balance(session: Session) -> Balance | None:
    """The session's time zone is UTC."""
    return session.one(
        Balance,
        """
        SELECT caps.tokens AS limit, settled + abandoned AS used, caps.tokens - settled - held AS remaining
        FROM caps,
             (SELECT coalesce(sum(tokens), 0)::bigint AS settled FROM spend WHERE day = current_date) s,
             (SELECT coalesce(sum(tokens), 0)::bigint AS held,
                     coalesce(sum(tokens) FILTER (WHERE expires_at < now()), 0)::bigint AS abandoned
              FROM holds WHERE day = current_date) h
        """,
    )
