"""Where the tests' PostgreSQL and NATS come from."""

from contextlib import ExitStack, contextmanager

import docker
from docker.errors import DockerException
from testcontainers.community.postgres import PostgresContainer
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy


def _docker_answers():
    try:
        return docker.from_env(timeout=5).ping()
    except DockerException:
        return False


@contextmanager
def server_settings():
    """The URLs of containers where a Docker engine answers; otherwise none, so the stack starts local binaries."""
    if not _docker_answers():
        yield {}
        return
    postgres = PostgresContainer("postgres:15", driver=None).with_command("postgres -c max_connections=250")
    nats = DockerContainer("nats:2.10").with_command("--jetstream").with_exposed_ports(4222)
    with ExitStack() as running:
        running.enter_context(postgres)
        running.enter_context(nats.waiting_for(LogMessageWaitStrategy("Server is ready")))
        yield {
            "L10N_POSTGRES_URL": postgres.get_connection_url(),
            "L10N_NATS_URL": f"nats://{nats.get_container_host_ip()}:{nats.get_exposed_port(4222)}",
        }
