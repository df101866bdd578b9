"""A service's process: gRPC on a pool of threads, and events and chores on the main thread's event loop."""

import asyncio
import gc
import signal
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import grpc
import psycopg
from grpc_health.v1 import health_pb2, health_pb2_grpc

from l10n_runtime import logs
from l10n_runtime.caller import Caller, TokenVerifier, sign_token
from l10n_runtime.data_keys import DataKeyService
from l10n_runtime.database import Database
from l10n_runtime.events.bus import Bus
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.events.relay import Relay
from l10n_runtime.idempotency import delete_expired_records
from l10n_runtime.keyring import Keyring
from l10n_runtime.rpc import BULK_SECONDS, SIZE_OPTIONS
from l10n_runtime.rpc_client import Peers
from l10n_runtime.rpc_server import Dispatcher, Handler
from l10n_runtime.settings import ServiceSettings
from l10n_runtime.transaction import Call

_THREADS = 32
_QUEUED_CALLS = 1024
_DRAIN_SECONDS = 10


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


class _Health(health_pb2_grpc.HealthServicer):
    """Ready means that the database answers. NATS is left out, as writes go on without it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def Check(self, request: object, context: object) -> health_pb2.HealthCheckResponse:  # noqa: N802
        try:
            with self._database.session(""):
                return health_pb2.HealthCheckResponse(status="SERVING")
        except psycopg.OperationalError:
            return health_pb2.HealthCheckResponse(status="NOT_SERVING")


def run_service(name: str, build: Callable[[Runtime], Parts]) -> None:
    """Serves until SIGTERM or SIGINT, then lets running calls finish."""
    logs.configure_logging(name)
    # A small request gives up the interpreter at each statement, and must get it back soon from a bulk one.
    sys.setswitchinterval(0.001)
    asyncio.run(_serve(name, ServiceSettings(), build))


async def _serve(name: str, settings: ServiceSettings, build: Callable[[Runtime], Parts]) -> None:
    stopping = asyncio.Event()
    for signal_number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(signal_number, stopping.set)

    database = Database(settings.database_url.get_secret_value(), settings.database_connections)
    bus = Bus(settings.nats_url.get_secret_value(), settings.nats_namespace)
    relay = Relay(name, database, bus)
    runtime = Runtime(name, Keyring(settings.secrets_dir), database, Peers(settings.addresses), bus, relay)
    parts = build(runtime)

    server = grpc.server(
        ThreadPoolExecutor(_THREADS),
        options=[*SIZE_OPTIONS, ("grpc.so_reuseport", 0)],
        maximum_concurrent_rpcs=_QUEUED_CALLS,
    )
    dispatcher = Dispatcher(TokenVerifier(runtime.keyring), database, relay.wake)
    for handler in *parts.handlers, DataKeyService(runtime.keyring):
        dispatcher.register(server, handler)
    health_pb2_grpc.add_HealthServicer_to_server(_Health(database), server)
    server.add_insecure_port(settings.listen)

    background = [bus.connect(), relay.run()]
    background += [consumer.run(database, bus) for consumer in parts.consumers]
    background += [chore.run() for chore in (*parts.chores, Chore(900, partial(delete_expired_records, database)))]
    tasks = [asyncio.create_task(work) for work in background]
    # Bulk work makes many objects and no cycles; at the default threshold, collecting would be a third of its time.
    gc.freeze()
    gc.set_threshold(50_000)
    server.start()
    logs.log("started", listen=settings.listen)

    await stopping.wait()
    await asyncio.to_thread(server.stop(_DRAIN_SECONDS).wait)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks, timeout=1)
    with suppress(Exception):
        await asyncio.wait_for(bus.client.close(), 1)
    database.close()
