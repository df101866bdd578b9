"""A service's own account of its health, for probes, metrics and `l10n-admin doctor`."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib import resources

import psycopg
from grpc_health.v1 import health, health_pb2

from l10n_proto.runtime.v1 import status_pb2 as pb
from l10n_runtime import logs
from l10n_runtime.database import Database
from l10n_runtime.events.bus import Bus
from l10n_runtime.keyring import MASTER, Keyring
from l10n_runtime.metrics import Metric
from l10n_runtime.rpc_server import only_from
from l10n_runtime.transaction import Call

_WITHDRAWAL_SECONDS = 0.3

_NATS = Metric("Gauge", "l10n_nats_connected", "1 while the service is connected to NATS.")
_OUTBOX = Metric("Gauge", "l10n_outbox_events", "Events that their consumer has not confirmed yet.")
_LAG = Metric("Gauge", "l10n_outbox_lag_seconds", "The age of the oldest unconfirmed event.")
_PARKED = Metric("Gauge", "l10n_parked_events", "Events that were set aside because they could not be applied.")


def is_migrated(database: Database, service: str) -> bool:
    """Whether the tables are those of this release, or of a later one. Migrations' files begin with their number."""
    names = [file.name for file in (resources.files(f"l10n_{service}") / "migrations").iterdir()]
    newest = max(name[:4] for name in names if name[:4].isdigit())
    try:
        with database.session("") as session:
            return bool(session.value("SELECT version_num >= %s FROM alembic_version", [newest]))
    except psycopg.Error as error:
        logs.log_failure("database_not_usable", error)
        return False


class Health(health.HealthServicer):
    """`Check` is for probes. Callers that take turns over replicas `Watch`, to learn that this one is about to stop."""

    def __init__(self, database: Database) -> None:
        super().__init__(experimental_thread_pool=ThreadPoolExecutor(1))  # A watch must not queue behind calls.
        self._database = database

    async def withdraw(self) -> None:
        """A server that stops cancels the calls that have arrived but not begun, so its callers turn away first."""
        self.enter_graceful_shutdown()
        await asyncio.sleep(_WITHDRAWAL_SECONDS)

    def is_ready(self) -> bool:
        """Whether the database answers. NATS is left out, as writes go on without it."""
        try:
            with self._database.session(""):
                return True
        except psycopg.OperationalError:
            return False

    def Check(self, request: object, context: object) -> health_pb2.HealthCheckResponse:  # noqa: N802
        return health_pb2.HealthCheckResponse(status="SERVING" if self.is_ready() else "NOT_SERVING")


class StatusService:
    proto = pb

    def __init__(self, database: Database, bus: Bus, keyring: Keyring) -> None:
        self._database, self._bus, self._keyring = database, bus, keyring

    @only_from("operator")
    def get_status(self, request: pb.GetStatusRequest, call: Call) -> pb.GetStatusResponse:
        status, in_use = self.measure(), set[str]()
        for tenant_id in self._database.tenants_from("tenants_with_data_keys"):
            with self._database.session(tenant_id) as session:
                in_use.add(session.value("SELECT master_key_id FROM data_keys"))
        status.missing_master_keys.extend(sorted(in_use.difference(self._keyring.key_ids(MASTER))))
        return status

    def measure(self) -> pb.GetStatusResponse:
        _NATS.record(connected := self._bus.client.is_connected)
        with self._database.session("", seconds=5) as session:
            [(events, lag, parked)] = session.execute("SELECT *, parked_event_count() FROM outbox_backlog()")
        for gauge, value in (_OUTBOX, events), (_LAG, lag), (_PARKED, parked):
            gauge.record(value)
        return pb.GetStatusResponse(
            nats_connected=connected, outbox_events=events, outbox_lag_seconds=lag, parked_events=parked
        )
