"""This service keeps no copy of a project. It asks the workflow service, as the caller."""

from l10n_proto.workflow.v1.memory_pb2 import GetProjectOutlineRequest, GetProjectOutlineResponse
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call


def permitted_outline(peers: Peers, call: Call, project_id: str, permission: Permission) -> GetProjectOutlineResponse:
    outline = peers.on_behalf_of(call).ask(GetProjectOutlineRequest(project_id=project_id), GetProjectOutlineResponse)
    call.caller.require(permission, Scope(outline.workspace_id, project_id))
    return outline
