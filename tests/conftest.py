import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import server_settings
from tests.support.stack import Stack

# Seeded, and never timed, so that a property test gives the same result on every machine.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """Shared by all tests, which keep apart by each having tenants of their own."""
    with server_settings() as servers, Stack(tmp_path_factory.mktemp("stack"), servers) as running:
        yield running
        crashes = [
            line
            for log in running.folder.log_file("*").parent.iterdir()
            for line in running.logs(log.stem)
            if line.get("status") == 500 or line.get("outcome") == "internal_error"
        ]
    assert crashes == []


@pytest.fixture
def api(stack):
    """The org_admin of a new tenant."""
    with stack.new_tenant() as client:
        yield client


@pytest.fixture
def project(api):
    return api.new_project()
