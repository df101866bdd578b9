"""Authentication and grants, in a tenant with 500 projects and 500 grants."""

from benchmarks.load import load
from tests.support.api import ok

_PROJECTS = 500


def run(bench):
    api = bench.stack.new_tenant()
    workspace_id = api.new_workspace()
    projects = [api.new_project(workspace_id=workspace_id) for _ in range(_PROJECTS)]
    one, many = api.with_grant("viewer", project_id=projects[0].id), api.new_account()

    ungranted = iter(projects)
    bench.time(
        "Grant on a project",
        lambda: ok(api.grant(many.principal_id, "translator", project_id=next(ungranted).id, locale="de")),
        runs=_PROJECTS,
    )
    bench.time("List the grants", lambda: ok(api.get("/v1/grants")), runs=5)
    for who, client in ("one grant", one), (f"{_PROJECTS} grants", many), ("org_admin", api):
        bench.report(f"Who am I, with {who}, p50", _p50(client, "/v1/me"), "ms")
        bench.report(f"Read a project, with {who}, p50", _p50(client, projects[0].url), "ms")
    bench.time("First request with a key", lambda new: ok(new.get("/v1/workspaces")), before=api.new_account, runs=50)


def _p50(client, path):
    return load(client, lambda _: ("GET", path, b""), clients=1, seconds=1).p50_ms
