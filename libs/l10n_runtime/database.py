"""Connections, and the one place where a transaction begins, is bound to a tenant, and commits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar
from uuid import UUID

import orjson
import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.rows import class_row
from psycopg.types.json import set_json_dumps, set_json_loads
from psycopg_pool import ConnectionPool, PoolTimeout

from l10n_runtime.fair_share import FairShare

Row = TypeVar("Row")
Parameters = Sequence[object] | Mapping[str, object]
Connection = psycopg.Connection[tuple[Any, ...]]

_BRIEF_SECONDS = 0.5
# A server that vanishes, as in a failover, is noticed in seconds instead of hours.
_KEEPALIVES = {"keepalives_idle": 5, "keepalives_interval": 2, "keepalives_count": 3, "tcp_user_timeout": 15_000}


def service_role(database: str, service: str) -> str:
    """Roles belong to the whole server, so their names begin with the database's."""
    return f"{database}_{service}"


def service_connection(admin_url: str, service: str, password: str) -> str:
    """The connection string of a service's own role, in the database that `admin_url` names."""
    with psycopg.connect(admin_url) as connection:
        return make_conninfo(
            admin_url,
            dbname=connection.info.dbname,
            user=service_role(connection.info.dbname, service),
            password=password,
        )


def _configure(connection: Connection) -> None:
    # Ids stay text: making UUID objects would double the cost of reading a page of rows.
    text_loader = connection.adapters.get_loader(connection.adapters.types["text"].oid, psycopg.pq.Format.TEXT)
    assert text_loader is not None
    connection.adapters.register_loader("uuid", text_loader)
    set_json_dumps(orjson.dumps, connection)
    set_json_loads(orjson.loads, connection)


def _control(connection: Connection, statement: str) -> None:
    """Begins or ends a transaction, straight through libpq: a cursor would cost more than the statement."""
    result = connection.pgconn.exec_(statement.encode())
    if result.status != psycopg.pq.ExecStatus.COMMAND_OK:
        if connection.broken:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)


class Session:
    """Statements inside one tenant's transaction. Row-level security hides every other tenant's rows."""

    def __init__(self, connection: Connection, tenant_id: str) -> None:
        self.connection = connection
        self.tenant_id = tenant_id
        self.statements = 0
        self._last_writes: list[tuple[str, Sequence[object]]] = []

    def execute(self, sql: str, parameters: Parameters = ()) -> psycopg.Cursor[tuple[Any, ...]]:
        self.statements += 1
        return self.connection.execute(sql.encode(), parameters)

    def write_last(self, sql: str, parameters: Sequence[object]) -> None:
        """For a write that the transaction does not read back. They all go in one statement, just before the commit."""
        self._last_writes.append((sql, parameters))

    def send_last_writes(self) -> None:
        if writes := self._last_writes:
            parts = ", ".join(f"write{number} AS ({sql})" for number, (sql, _) in enumerate(writes))
            self.execute(f"WITH {parts} SELECT", [value for _, parameters in writes for value in parameters])
            writes.clear()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def bulk(self, columns: str, rest: str, parameters: Parameters = ()) -> list[Any]:
        """`SELECT columns rest`, with each row as a list of JSON values, so a time is ISO 8601 text.

        Rows come as JSON because decoding them in one call is several times faster than cell by cell.
        """
        cursor = self.execute(f"SELECT json_build_array({columns})::text {rest}", parameters)
        return orjson.loads(f"[{','.join([text for (text,) in cursor.fetchall()])}]")  # type: ignore[no-any-return]

    def blob(self, sql: str, parameters: Parameters = ()) -> bytes | None:
        """Like `value`, for a large bytea: the binary protocol spares it the trip through hexadecimal."""
        self.statements += 1
        row = self.connection.execute(sql.encode(), parameters, binary=True).fetchone()
        return row[0] if row else None

    def all(self, row_type: type[Row], sql: str, parameters: Parameters = ()) -> list[Row]:
        """Rows as `row_type`, whose fields are the query's column names."""
        self.statements += 1
        return self.connection.cursor(row_factory=class_row(row_type)).execute(sql.encode(), parameters).fetchall()

    def one(self, row_type: type[Row], sql: str, parameters: Parameters = ()) -> Row | None:
        rows = self.all(row_type, sql, parameters)
        return rows[0] if rows else None


class Database:
    def __init__(self, url: str, connections: int) -> None:
        self._is_down = False
        database = self

        class WatchedConnection(Connection):
            @classmethod
            def connect(cls, *arguments: Any, **options: Any) -> Self:
                try:
                    connection = super().connect(*arguments, **options)
                except psycopg.OperationalError:
                    database._is_down = True
                    raise
                database._is_down = False
                return connection

        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            connection_class=WatchedConnection,
            kwargs={"autocommit": True, "connect_timeout": 3, **_KEEPALIVES},
            configure=_configure,
            min_size=1,
            max_size=connections,
            timeout=5,
            max_idle=30,
            # Give up early and let the next request try, instead of backing off for minutes after an outage.
            reconnect_timeout=0.2,
            open=True,
        )
        self._shares = FairShare(connections)

    @contextmanager
    def fair_share(self, tenant_id: str, seconds: float) -> Iterator[None]:
        self._shares.take(tenant_id, seconds)
        try:
            yield
        finally:
            self._shares.give_back(tenant_id)

    @contextmanager
    def session(self, tenant_id: str, *, seconds: float = 30, snapshot: bool = False) -> Iterator[Session]:
        """Commits if the block ends well. With `snapshot`, every statement sees the same moment.

        With an empty `tenant_id` no tenant's rows are visible, which suits the lookup functions.
        """
        tenant = UUID(tenant_id) if tenant_id else ""
        connection = self._begin(
            f"BEGIN {'ISOLATION LEVEL REPEATABLE READ' if snapshot else ''};"
            f"SET LOCAL l10n.tenant = '{tenant}'; SET LOCAL statement_timeout = {max(1, int(seconds * 1000))}"
        )
        try:
            yield (session := Session(connection, tenant_id))
            session.send_last_writes()
            _control(connection, "COMMIT")
        except BaseException:
            with suppress(psycopg.OperationalError):
                # Not connection.rollback(), which also throws away the connection's prepared statements.
                _control(connection, "ROLLBACK")
            raise
        finally:
            self._pool.putconn(connection)

    def _begin(self, statement: str) -> Connection:
        # After PostgreSQL restarts, every pooled connection is dead, and shows it only when used.
        while True:
            connection = self._connection()
            try:
                _control(connection, statement)
            except psycopg.OperationalError:
                was_dead = connection.broken
                self._pool.putconn(connection)
                if not was_dead:
                    raise
            else:
                return connection

    def _connection(self) -> Connection:
        """Waits long for a busy pool, but only briefly for a server that refuses connections."""
        try:
            return self._pool.getconn(_BRIEF_SECONDS)
        except PoolTimeout:
            if self._is_down:
                raise
        return self._pool.getconn()

    def tenants_from(self, lookup: str) -> list[str]:
        """The tenants that have background work, according to a function made by `schema.lookup_function`."""
        with self.session("") as session:
            return [tenant_id for (tenant_id,) in session.execute(f"SELECT * FROM {lookup}()")]

    def close(self) -> None:
        self._pool.close()
