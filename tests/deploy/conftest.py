import sys
from urllib.parse import urlsplit

import psycopg
import pytest

from l10n_runtime.settings import SERVICES
from tests.deploy.cluster import Cluster
from tests.deploy.collector import Collector
from tests.deploy.manifests import Manifests
from tests.support.engine import ScriptedEngine
from tests.support.stack import answers, wait_for


@pytest.fixture(scope="package")
def production():
    return Manifests.render("production")


@pytest.fixture(scope="package")
def collector():
    with Collector() as server:
        yield server


@pytest.fixture(scope="package")
def started_cluster(stack, production, collector, tmp_path_factory):
    """On the shared stack's servers, in a database and a stream of its own."""
    if sys.platform != "linux":
        pytest.skip("Only Linux has every loopback address")
    with stack.database() as database:
        database.execute("CREATE ROLE cluster_admin LOGIN CREATEROLE PASSWORD 'for-these-tests-only'")
        database.execute("CREATE DATABASE cluster OWNER cluster_admin")
        postgres = f"postgresql://cluster_admin:for-these-tests-only@{database.info.host}:{database.info.port}/cluster"
    nats = stack.nats_url()
    if not urlsplit(nats).password:  # A container's server asks for none, and so takes any.
        nats = nats.replace("//", "//l10n:for-these-tests-only@")

    with ScriptedEngine() as engine:

        def own_settings(name):
            traces = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "200"}
            own = {"ai": engine.settings, "gateway": {"L10N_BODIES_MIB": "51"}}
            return {"L10N_NATS_NAMESPACE": "cluster"} | traces | own.get(name, {})

        servers = {"L10N_POSTGRES_URL": postgres, "L10N_NATS_URL": nats}
        with Cluster(tmp_path_factory.mktemp("cluster"), production, servers, own_settings) as cluster:
            cluster.database = lambda: psycopg.connect(stack.database_url(), dbname="cluster")
            # As after `kubectl apply`, the services are there before their tables, and wait.
            cluster.start_missing()
            wait_for(lambda: all("waiting_for_migrated_database" in cluster.log(name) for name in SERVICES), 120)
            assert not answers(f"{cluster.monitor('catalog')}/readyz")
            assert (migration := cluster.run("migrate")).returncode == 0, migration.stderr
            yield cluster


@pytest.fixture
def cluster(started_cluster):
    started_cluster.start_missing()
    started_cluster.wait_until_ready()
    return started_cluster


@pytest.fixture
def api(cluster):
    with cluster.new_tenant() as client:
        yield client
