import pytest

from tests.support.audit_log import AuditLog


@pytest.fixture
def log(stack, api):
    """30 events. There are checkpoints at the tenant's creation, at 10 and at 20."""
    log = AuditLog(stack, api)
    log.anchor()
    log.record(10 - len(api.events()))
    log.anchor()
    log.record(10)
    log.anchor()
    log.record(10)
    assert len(api.events()) == 30
    return log
