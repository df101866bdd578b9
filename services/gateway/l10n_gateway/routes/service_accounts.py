from typing import Annotated

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import NO_LIMIT, Body, Cursor, OptionalLimit, PathId, page
from l10n_proto.identity.v1 import service_accounts_pb2 as pb

routes = Routes("Service accounts")
_MANAGE = "org_members-manage"
_BOUNDED = "org_members-manage, and all that the account holds"
_ACCOUNT = "/v1/service-accounts/{service_account_id}"
Label = Annotated[str, Field(max_length=64)]


class ServiceAccountCreate(Body):
    label: Label


class ApiKeyCreate(Body):
    label: Label = ""


@routes.add("POST /v1/service-accounts", Terms({201: pb.ServiceAccount}, needs=_MANAGE, keyed=Keyed.OPTIONAL))
async def create_service_account(call: Call, body: ServiceAccountCreate) -> Response:
    """Creates an account for a program. It has no grant and no key yet."""
    response = await call.ask(pb.CreateServiceAccountRequest(label=body.label), pb.CreateServiceAccountResponse)
    return json_response(response.service_account, 201)


@routes.add("GET /v1/service-accounts", Terms({200: pb.ListServiceAccountsResponse}, needs=_MANAGE))
async def list_service_accounts(call: Call, cursor: Cursor = None, limit: OptionalLimit = None) -> Response:
    """The tenant's service accounts, oldest first. Revoked ones are included."""
    request = pb.ListServiceAccountsRequest(page=page(cursor, limit or NO_LIMIT))
    return json_response(await call.ask(request, pb.ListServiceAccountsResponse))


@routes.add(f"GET {_ACCOUNT}", Terms({200: pb.ServiceAccount}, needs=_MANAGE))
async def get_service_account(call: Call, service_account_id: PathId) -> Response:
    """One service account."""
    request = pb.GetServiceAccountRequest(service_account_id=service_account_id)
    return json_response((await call.ask(request, pb.GetServiceAccountResponse)).service_account)


@routes.add(f"DELETE {_ACCOUNT}", Terms({200: pb.ServiceAccount}, needs=_BOUNDED, errors={409: "last_org_admin"}))
async def revoke_service_account(call: Call, service_account_id: PathId) -> Response:
    """Revokes the account, with all its keys and grants."""
    request = pb.RevokeServiceAccountRequest(service_account_id=service_account_id)
    return json_response((await call.change_access(request, pb.RevokeServiceAccountResponse)).service_account)


@routes.add(
    f"POST {_ACCOUNT}/keys",
    Terms(
        {201: pb.IssueApiKeyResponse},
        needs=_BOUNDED,
        keyed=Keyed.OPTIONAL,
        errors={409: "key_limit, key_already_issued, principal_inactive"},
    ),
)
async def issue_api_key(call: Call, service_account_id: PathId, body: ApiKeyCreate | None = None) -> Response:
    """Issues a key, which is shown in this reply only. An account has at most 20 active keys."""
    request = pb.IssueApiKeyRequest(service_account_id=service_account_id, label=body.label if body else "")
    return json_response(await call.ask(request, pb.IssueApiKeyResponse), 201)


@routes.add(f"GET {_ACCOUNT}/keys", Terms({200: pb.ListApiKeysResponse}, needs=_MANAGE))
async def list_api_keys(
    call: Call, service_account_id: PathId, cursor: Cursor = None, limit: OptionalLimit = None
) -> Response:
    """The account's keys, oldest first, with their last use and without their secrets."""
    request = pb.ListApiKeysRequest(service_account_id=service_account_id, page=page(cursor, limit or NO_LIMIT))
    return json_response(await call.ask(request, pb.ListApiKeysResponse))


@routes.add(f"DELETE {_ACCOUNT}/keys/{{key_id}}", Terms({200: pb.ApiKey}, needs=_BOUNDED))
async def revoke_api_key(call: Call, service_account_id: PathId, key_id: PathId) -> Response:
    """Revokes one key."""
    request = pb.RevokeApiKeyRequest(service_account_id=service_account_id, key_id=key_id)
    return json_response((await call.change_access(request, pb.RevokeApiKeyResponse)).key)
