"""Approval requests, licences and approval by policy, through REST."""

from benchmarks.catalogues import strings
from tests.support.api import ok
from tests.support.approvals import Drafts, decide, grant_licence, licences


def run(bench):
    api = bench.stack.new_tenant()
    for size in bench.sizes:
        _run(bench, api, size)


def _run(bench, api, size):
    def timed(what, action, at_most=None):
        return bench.time(f"{what}, {size:,} keys", action, settle=api, at_most=at_most if size == 10_000 else None)

    source, target = ({"_".join(key): text for key, text in texts.items()} for texts in strings(size))
    file = Drafts(api.new_project(), source, target)
    file.classify("prose")
    request = timed("Raise a request for 200 strings", lambda: ok(file.ask()))
    timed("Reject it", lambda: ok(decide(api, request["id"], "reject", reason="Again, please")))
    timed("Ask for a licence and grant it", lambda: grant_licence(file.project))
    timed("List licences, counting the changed prose", lambda: licences(file.project))
    assert timed("Approve every string by policy", lambda: ok(file.by_policy()), 2000)["approved"] == size
