"""Calls every route as every kind of caller, and compares with permission_table.py."""

import pytest

from l10n_gateway.routes import ROUTES
from tests.security import permission_table as table
from tests.security.permission_table import AUTHENTICATED, PUBLIC, ROWS, SESSION
from tests.security.row_requests import NAME, ids_in, send_row
from tests.security.world import World
from tests.support.api import Api, ok

TENANT_TEMPLATES = ["org_admin", "org_auditor", "org_billing", "member_manager"]
PROJECT_TEMPLATES = ["project_manager", "viewer", "translator", "reviewer", "approver", "ci"]
PROJECT_TEMPLATES += ["push", "build", "publisher", "runner", "terminologist"]
# Refusals that come before the permission check, or instead of it.
NOT_REACHED = {400, 401, 403, 404, 405, 415, 500}


def each(rows):
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.route)


def send(client, row, world, **swapped):
    return send_row(client, row, world, **swapped).status_code


@pytest.fixture(scope="module")
def world(stack):
    return World(stack)


@pytest.fixture(scope="module")
def other_world(stack):
    world = World(stack)
    world.nobody = world.api.new_account()
    return world


@pytest.fixture(scope="module")
def callers(world):
    api, here = world.api, {"project_id": world.project_id}
    sibling = api.new_project(workspace_id=world.workspace_id)
    return {
        "nobody": api.new_account(),
        "admin of another workspace": api.with_grant("ws_admin", workspace_id=api.new_workspace()),
        "manager of a sibling project": api.with_grant("project_manager", project_id=sibling.id),
        "approver of French": api.with_grant("approver", locale="fr", **here),
        **{template: api.with_grant(template, **here) for template in PROJECT_TEMPLATES},
        "ws_admin": api.with_grant("ws_admin", workspace_id=world.workspace_id),
        **{template: api.with_grant(template) for template in TENANT_TEMPLATES},
    }


def test_every_route_has_a_row_and_every_row_a_route():
    routes = {NAME.sub("{}", f"{method} {route.path}") for route in ROUTES for method in route.methods}
    rows = {NAME.sub("{}", row.route) for row in ROWS}
    assert sorted(routes - rows) == [], f"Add a row for each to {table.__file__}"
    assert sorted(rows - routes) == []


def test_the_callers_cover_every_template_that_the_api_takes(world, callers):
    schema = ok(world.api.get("/openapi.json"))["components"]["schemas"]["GrantCreate"]
    assert sorted(schema["properties"]["template"]["enum"]) == sorted(
        {*TENANT_TEMPLATES, "ws_admin", *PROJECT_TEMPLATES}
    )
    assert set(callers) > table.READ | table.AUDIT_READ | table.USAGE_READ | table.MEMBERS_MANAGE


def test_only_the_public_routes_ask_for_no_credential(stack, world):
    open_routes = [route for route in ROUTES if route.terms.needs is None]
    assert {NAME.sub("{}", f"{method} {route.path}") for route in open_routes for method in route.methods} == {
        NAME.sub("{}", row.route) for row in ROWS if row.allowed == PUBLIC
    }
    anonymous = Api(stack.url, None)
    statuses = [(row, send(anonymous, row, world)) for row in ROWS]
    assert [row.route for row, status in statuses if (status == 500 if row.allowed == PUBLIC else status != 401)] == []


@each([row for row in ROWS if row.allowed not in (PUBLIC, SESSION)])
def test_each_template_may_call_what_the_table_says_and_no_more(row, world, callers):
    allowed = set(callers) if row.allowed == AUTHENTICATED else row.allowed
    statuses = {name: send(client, row, world) for name, client in callers.items()}
    seen = {name: status if status in NOT_REACHED else "allowed" for name, status in statuses.items()}
    assert seen == {name: "allowed" if name in allowed else 403 for name in callers}


@each([row for row in ROWS if row.allowed == SESSION])
def test_a_session_route_takes_any_member_and_no_key(row, stack, world):
    assert send(world.api, row, world) == 401
    assert send(stack.signed_in_member(world.api), row, world) not in NOT_REACHED


@each([row for row in ROWS if row.allowed not in (PUBLIC, SESSION) and ids_in(row)])
def test_another_tenants_ids_are_not_found(row, world, other_world):
    """Whatever the stranger holds at home, and also beneath an id of their own."""
    statuses = {"as an admin": send(other_world.api, row, world), "with no grant": send(other_world.nobody, row, world)}
    for name in NAME.findall(row.route):
        if name.endswith("_id"):
            statuses[f"only {name}"] = send(other_world.api, row, other_world, **{name: getattr(world, name)})
    assert statuses == dict.fromkeys(statuses, 404)
