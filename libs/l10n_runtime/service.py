"""A service's process: gRPC on a pool of threads, and events and chores on the main thread's event loop."""

import asyncio
import signal
import sys
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

import grpc
import psycopg
from grpc_health.v1 import health_pb2_grpc
from psycopg.conninfo import conninfo_to_dict

from l10n_runtime import logs
from l10n_runtime.caller import Caller, TokenVerifier, sign_token
from l10n_runtime.data_keys import DataKeyService
from l10n_runtime.database import Database
from l10n_runtime.events import inbox
from l10n_runtime.events.bus import Bus
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.events.relay import Relay
from l10n_runtime.idempotency import delete_expired_records
from l10n_runtime.keyring import Keyring
from l10n_runtime.rpc import BULK_SECONDS, SERVER_OPTIONS
from l10n_runtime.rpc_client import Peers
from l10n_runtime.rpc_server import Dispatcher, Handler
from l10n_runtime.settings import ServiceSettings
from l10n_runtime.startup import StartupError, collect_rarely, password_in, process, require_password, require_secrets
from l10n_runtime.status import Health, StatusService, is_migrated
from l10n_runtime.tls import server_credentials
from l10n_runtime.transaction import Call

_THREADS = 32
_QUEUED_CALLS = 1024


@dataclass(frozen=True, slots=True)
class Runtime:
    """What a service builds its parts from."""

    name: str
    keyring: Keyring
    database: Database
    peers: Peers
    bus: Bus
    relay: Relay

    def own_call(self, tenant_id: str, seconds: float = BULK_SECONDS) -> Call:
        """For work that the service does in its own name."""
        caller = Caller.service(self.name, tenant_id)
        return Call(
            caller, self.database, self.relay.wake, time.monotonic() + seconds, sign_token(self.keyring, caller)
        )


@dataclass(frozen=True, slots=True)
class Chore:
    """Background work, run in a thread, with a pause between runs. Every replica runs it."""

    pause_seconds: float
    work: Callable[[], None]

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self.pause_seconds)
            try:
                await asyncio.to_thread(self.work)
            except Exception as error:
                logs.log_failure("chore_failed", error)


@dataclass(frozen=True, slots=True)
class Parts:
    handlers: Sequence[Handler]
    consumers: Sequence[Consumer] = ()
    chores: Sequence[Chore] = ()


def run_service(name: str, build: Callable[[Runtime], Parts]) -> None:
    """Serves until SIGTERM or SIGINT, then lets running calls finish."""
    # A small request gives up the interpreter at each statement, and must get it back soon from a bulk one.
    sys.setswitchinterval(0.001)
    with process(name):
        settings = ServiceSettings()
        _check(name, settings)
        asyncio.run(_serve(name, settings, build))


def _check(name: str, settings: ServiceSettings) -> None:
    require_secrets(name, settings)
    try:
        database = conninfo_to_dict(settings.database_url.get_secret_value())
    except psycopg.ProgrammingError:
        raise StartupError("L10N_DATABASE_URL: Must be a PostgreSQL URL or connection string.") from None
    if settings.uses_network:
        require_password("L10N_DATABASE_URL", str(database.get("password", "")))
        require_password("L10N_NATS_URL", password_in(settings.nats_url.get_secret_value()))


async def _serve(name: str, settings: ServiceSettings, build: Callable[[Runtime], Parts]) -> None:
    stopping = asyncio.Event()
    for signal_number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(signal_number, stopping.set)

    with closing(Database(settings.database_url.get_secret_value(), settings.database_connections)) as database:
        # In an upgrade, the old replicas go on serving until the migration has run.
        while not await asyncio.to_thread(is_migrated, database, name):
            logs.log("waiting_for_migrated_database")
            await asyncio.sleep(0.5)
            if stopping.is_set():
                return
        bus = Bus(settings.nats_url.get_secret_value(), settings.nats_namespace, settings.nats_replicas)
        peers = Peers(settings.addresses, settings.tls_dir)
        runtime = Runtime(name, Keyring(settings.secrets_dir), database, peers, bus, Relay(name, database, bus))
        parts = build(runtime)
        health = Health(database)
        server = _start_server(settings, runtime, parts.handlers, health)
        tasks = [asyncio.create_task(work) for work in (stopping.wait(), *_background(runtime, parts))]
        collect_rarely()
        logs.log("started", listen=settings.listen)

        # Background work never ends. If some does, a new process is better than one that limps on.
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for error in filter(None, (task.exception() for task in ended)):
            logs.log_failure("background_work_failed", error)
        await health.withdraw()
        await asyncio.to_thread(server.stop(settings.drain_seconds).wait)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=1)
        with suppress(Exception):
            await asyncio.wait_for(bus.client.close(), 1)
    if not stopping.is_set():
        sys.exit(f"{name} stopped, as its background work or its NATS client did. Check L10N_NATS_URL.")


def _background(runtime: Runtime, parts: Parts) -> list[Coroutine[None, None, None]]:
    database, bus = runtime.database, runtime.bus
    chores = [
        *parts.chores,
        Chore(900, partial(delete_expired_records, database)),
        Chore(900, partial(inbox.prune, database, bus)),
        *(Chore(60, partial(consumer.retry_parked, database)) for consumer in parts.consumers),
    ]
    consumers = [consumer.run(database, bus) for consumer in parts.consumers]
    return [bus.run(), runtime.relay.run(), *consumers, *(chore.run() for chore in chores)]


def _start_server(
    settings: ServiceSettings, runtime: Runtime, handlers: Sequence[Handler], health: Health
) -> grpc.Server:
    # A client looks for new replicas only when a connection ends.
    renewal = [("grpc.max_connection_age_ms", 60_000)] if settings.uses_network else []
    server = grpc.server(
        ThreadPoolExecutor(_THREADS), options=[*SERVER_OPTIONS, *renewal], maximum_concurrent_rpcs=_QUEUED_CALLS
    )
    status = StatusService(runtime.database, runtime.bus, runtime.keyring)
    dispatcher = Dispatcher(TokenVerifier(runtime.keyring), runtime.database, runtime.relay.wake)
    for handler in *handlers, DataKeyService(runtime.keyring), status:
        dispatcher.register(server, handler)
    health_pb2_grpc.add_HealthServicer_to_server(health, server)
    try:
        if settings.tls_dir:
            server.add_secure_port(settings.listen, server_credentials(settings.tls_dir))
        else:
            server.add_insecure_port(settings.listen)
    except RuntimeError:
        raise StartupError("L10N_LISTEN: Cannot listen there, or the files in L10N_TLS_DIR are not valid.") from None
    if settings.metrics_port:
        from l10n_runtime.monitor import serve_monitor

        serve_monitor(settings.metrics_host, settings.metrics_port, health.is_ready, status.measure)
    server.start()
    return server
