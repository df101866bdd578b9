"""Schemathesis makes requests from our own document, valid and not. None may crash or be answered outside it."""

import os
import uuid

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from l10n_gateway.routes import ROUTES
from tests.security.world import World

EXAMPLES = int(os.environ.get("L10N_FUZZ_EXAMPLES", "3"))
CHECKS = [content_type_conformance, response_schema_conformance, status_code_conformance]
# A 503 that names what the operator has not set up is an answer, not a crash.
NOT_SET_UP = {"ai_unavailable", "retry"}


@pytest.fixture(scope="module")
def document(ours):
    return schemathesis.openapi.from_dict(ours.content)


@pytest.fixture(scope="module")
def world(stack):
    return World(stack)


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.name)
def test_no_request_crashes_or_is_answered_outside_the_document(stack, document, world, route):
    operation = document[route.path_format][next(iter(route.methods))]
    # Made-up ids name nothing, and would stop at 404. Removals keep them, so that the world stays whole.
    real = {name: getattr(world, name) for name in route.param_convertors if "DELETE" not in route.methods}
    credential = {"Authorization": f"Bearer {world.api.api_key}", "L10n-Tenant": world.tenant_id}

    takes_input = route.dependant.query_params or route.body_field or route.terms.needs
    for mode in GenerationMode if takes_input else [GenerationMode.POSITIVE]:

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            case.path_parameters.update(real)
            response = case.call(base_url=stack.url, headers=credential | {"Idempotency-Key": str(uuid.uuid4())})
            is_excused = response.status_code == 503 and response.json()["code"] in NOT_SET_UP
            case.validate_response(response, checks=CHECKS if is_excused else [*CHECKS, not_a_server_error])

        send()
