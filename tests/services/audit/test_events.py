from itertools import pairwise

from tests.support.api import ok


def test_a_new_tenant_reads_its_own_creation_at_once_as_a_whole_chain(api):
    events = api.events()
    assert (events[0]["action"], events[0]["target_id"]) == ("tenant.create", api.tenant_id)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert all(later["prev_hash"] == earlier["hash"] for earlier, later in pairwise(events))
    verdict = ok(api.get("/v1/audit/verify"))
    assert (verdict["events"], verdict["head_seq"], verdict["breaks"]) == (len(events), len(events), [])
