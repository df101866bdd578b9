"""Spells out what grants confer, as the names that the API shows. Nothing is decided from these names."""

from collections import defaultdict
from functools import cache

from l10n_gateway.call import Call
from l10n_proto.catalog.v1.projects_pb2 import ListScopesRequest, ListScopesResponse
from l10n_proto.identity.v1.grants_pb2 import GrantScope
from l10n_runtime.ids import short_id
from l10n_runtime.permissions import LOCALE_PERMISSIONS, PROJECT_PERMISSIONS, TEMPLATES, TENANT_PERMISSIONS, Permission


async def list_scopes(call: Call, workspace_id: str = "", project_id: str = "") -> ListScopesResponse:
    request = ListScopesRequest(workspace_id=workspace_id, project_id=project_id)
    return await call.backends.ask(request, ListScopesResponse, call.backends.own_token(call.credential.tenant_id))


@cache
def _in_order(template: str, level: frozenset[Permission]) -> list[Permission]:
    return sorted(TEMPLATES[template] & level)


class PermissionNames:
    def __init__(self, scopes: ListScopesResponse) -> None:
        self._workspace_ids = list(scopes.workspace_ids)
        # By workspace; the empty id has them all.
        self._project_ids: defaultdict[str, list[str]] = defaultdict(list)
        for project in scopes.projects:
            self._project_ids[""].append(project.id)
            self._project_ids[project.workspace_id].append(project.id)

    def by_target(self, template: str, scope: GrantScope) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        if of_tenant := _in_order(template, TENANT_PERMISSIONS):
            names["org"] = list(map(str, of_tenant))
        if Permission.WORKSPACE_ADMIN in TEMPLATES[template]:
            for workspace_id in [scope.workspace_id] if scope.workspace_id else self._workspace_ids:
                target = f"ws_{short_id(workspace_id)}"
                names[target] = [f"{target}_{Permission.WORKSPACE_ADMIN}"]
        locale = f"loc_{scope.locale}_" if scope.locale else "anyloc_"
        endings = [
            (locale if permission in LOCALE_PERMISSIONS else "") + permission
            for permission in _in_order(template, PROJECT_PERMISSIONS)
        ]
        if endings:
            for project_id in [scope.project_id] if scope.project_id else self._project_ids[scope.workspace_id]:
                target = f"p_{short_id(project_id)}"
                names[target] = [f"{target}_{ending}" for ending in endings]
        return names
