from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_ERRORS, LOCALE_REFUSALS, MAX_INT32, Body, LocaleTag, PathId, Uuid
from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS

routes = Routes("Policy approval")


class LicenceCreate(Body):
    locale: LocaleTag
    sample_size: int = Field(ge=300, le=100_000, description="How many translations a person checked.")
    corrections: int = Field(ge=0, description="How many of them needed a correction.")
    meaning_errors: int = Field(ge=0, description="How many of them had the wrong meaning.")
    sample_ref: str = Field(min_length=1, max_length=500, description="Where the record of the check is.")


class PolicyPut(Body):
    locale: LocaleTag
    enabled: bool


class PolicyApprove(Body):
    file: Uuid
    locale: LocaleTag


@routes.add("GET /v1/projects/{project_id}/licences", Terms({200: pb.ListLicencesResponse}, "read"))
async def list_licences(call: Call, project_id: PathId) -> Response:
    """The project's licences and failed samples, oldest first."""
    request = pb.ListLicencesRequest(project_id=project_id)
    return json_response(await call.ask(request, pb.ListLicencesResponse, BULK_SECONDS))


@routes.add(
    "POST /v1/projects/{project_id}/licences",
    Terms(
        {201: pb.Licence},
        "release",
        {409: "licence_pending", 422: f"sample_invalid, {LOCALE_REFUSALS}", 503: f"futex_unavailable, {LANGUAGE_CORE}"},
        Keyed.REQUIRED,
    ),
)
async def create_licence(call: Call, project_id: PathId, body: LicenceCreate) -> Response:
    """Records a checked sample. With at most 5% corrections and no meaning error, it raises a request for a licence.

    Any other sample ends the locale's active licence, and cancels a request for one.
    """
    request = pb.CreateLicenceRequest(
        project_id=project_id,
        locale=body.locale,
        sample_size=body.sample_size,
        # A count too large to send is larger than any sample, and gets the same refusal.
        corrections=min(body.corrections, MAX_INT32),
        meaning_errors=min(body.meaning_errors, MAX_INT32),
        sample_ref=body.sample_ref,
    )
    return json_response((await call.ask(request, pb.CreateLicenceResponse, BULK_SECONDS)).licence, 201)


@routes.add("GET /v1/projects/{project_id}/policy", Terms({200: pb.ListPolicySwitchesResponse}, "read", LOCALE_ERRORS))
async def list_policy_switches(call: Call, project_id: PathId, locale: LocaleTag | None = None) -> Response:
    """The kill switch of one locale, or else of each target locale and each other whose switch was ever set."""
    request = pb.ListPolicySwitchesRequest(project_id=project_id, locale=locale)
    return json_response(await call.ask(request, pb.ListPolicySwitchesResponse))


@routes.add(
    "PUT /v1/projects/{project_id}/policy", Terms({200: pb.PolicySwitch}, "manage", LOCALE_ERRORS, Keyed.REQUIRED)
)
async def set_policy_switch(call: Call, project_id: PathId, body: PolicyPut) -> Response:
    """Turns policy approval off or on for a locale. Its licence, and what is approved already, stay as they are."""
    request = pb.SetPolicySwitchRequest(project_id=project_id, locale=body.locale, enabled=body.enabled)
    return json_response((await call.ask(request, pb.SetPolicySwitchResponse, BULK_SECONDS)).policy_switch)


@routes.add(
    "POST /v1/projects/{project_id}/policy-approve",
    Terms(
        {200: pb.PolicyEvaluation},
        "release",
        {**LOCALE_ERRORS, 409: "policy_unlicensed, policy_disabled"},
        Keyed.REQUIRED,
    ),
)
async def approve_by_policy(call: Call, project_id: PathId, body: PolicyApprove) -> Response:
    """Approves the file's draft and reviewed prose that passes the blocking checks with no waiver, legal keys aside."""
    request = pb.ApproveByPolicyRequest(project_id=project_id, file_id=body.file, locale=body.locale)
    return json_response((await call.ask(request, pb.ApproveByPolicyResponse, BULK_SECONDS)).evaluation)
