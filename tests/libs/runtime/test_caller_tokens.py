"""Reaching a service's gRPC port grants nothing."""

import importlib
import json
import pkgutil

import grpc
import pytest

import l10n_proto
from l10n_proto.catalog.v1.projects_pb2 import (
    GetProjectRequest,
    GetProjectResponse,
    ListScopesRequest,
    ListScopesResponse,
)
from l10n_proto.identity.v1.tenants_pb2 import CreateTenantRequest, CreateTenantResponse
from l10n_proto.runtime.v1.caller_pb2 import CallerClaims, CallerToken
from l10n_runtime.caller import Caller, CallerKind, sign_token
from l10n_runtime.errors import ForbiddenError, UnauthenticatedError
from l10n_runtime.keyring import Keyring
from l10n_runtime.permissions import Grant
from l10n_runtime.rpc import CHANNEL_OPTIONS, Method


def every_method():
    names = [module.name for module in pkgutil.walk_packages(l10n_proto.__path__, "l10n_proto.") if not module.ispkg]
    files = [importlib.import_module(name).DESCRIPTOR for name in names]
    return [
        Method.of(method) for file in files for service in file.services_by_name.values() for method in service.methods
    ]


def test_every_rpc_refuses_a_call_without_a_caller_token(stack):
    addresses = json.loads(stack.folder.addresses_file.read_text())
    answers = {}
    for method in every_method():  # Those of the package "runtime" are served by every service.
        with grpc.insecure_channel(addresses.get(method.service, addresses["catalog"]), CHANNEL_OPTIONS) as channel:
            request = iter([method.request_type()]) if method.shape.startswith("stream") else method.request_type()
            call = method.bind(channel)
            result = (call if method.shape.endswith("stream") else call.future)(request, timeout=30)
            answers[method.path] = result.code()
    assert len(answers) > 50
    assert answers == dict.fromkeys(answers, grpc.StatusCode.UNAUTHENTICATED)


def test_a_token_counts_only_while_fresh_unaltered_and_signed_by_the_right_key(stack, project, tmp_path):
    keyring, stranger = stack.operator.keyring, Keyring(tmp_path)
    admin = Caller(CallerKind.SERVICE_ACCOUNT, project.api.tenant_id, "someone", (Grant("org_admin"),))

    def get_project(token):
        return stack.operator.peers.with_token(token).ask(GetProjectRequest(project_id=project.id), GetProjectResponse)

    good = sign_token(keyring, admin)
    assert get_project(good).project.id == project.id

    stranger.add("caller")
    altered, misissued = CallerToken.FromString(good), CallerToken.FromString(good)
    altered.claims += CallerClaims(principal_id="someone else").SerializeToString()
    misissued.issuer = "service-gateway"
    misissued.key_id, misissued.signature = keyring.sign(misissued.issuer, misissued.claims)
    expired = sign_token(keyring, admin, seconds=-1)
    for token in (
        b"\xff",
        expired,
        sign_token(stranger, admin),
        altered.SerializeToString(),
        misissued.SerializeToString(),
    ):
        with pytest.raises(UnauthenticatedError):
            get_project(token)


def test_methods_for_services_and_for_the_operator_are_closed_to_each_other_and_to_users(stack, project):
    tenant_id = project.api.tenant_id
    admin = Caller(CallerKind.SERVICE_ACCOUNT, tenant_id, "gateway", (Grant("org_admin"),))
    for caller, request, response_type in [
        (admin, CreateTenantRequest(name="Mine"), CreateTenantResponse),
        (admin, ListScopesRequest(), ListScopesResponse),
        (Caller.service("workflow", tenant_id), ListScopesRequest(), ListScopesResponse),
        (Caller.service("gateway", tenant_id), GetProjectRequest(project_id=project.id), GetProjectResponse),
    ]:
        with pytest.raises(ForbiddenError):
            stack.operator.peers.with_token(sign_token(stack.operator.keyring, caller)).ask(request, response_type)
