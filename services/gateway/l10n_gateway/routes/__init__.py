"""A module for each feature, each with a `routes` list."""

from l10n_gateway.routes import (
    audit,
    exports,
    locales,
    members,
    platform,
    projects,
    releases,
    service_accounts,
    tenant_settings,
    translations,
    uploads,
    workspaces,
)

ROUTES = [
    *audit.routes,
    *exports.routes,
    *locales.routes,
    *members.routes,
    *platform.routes,
    *projects.routes,
    *releases.routes,
    *service_accounts.routes,
    *tenant_settings.routes,
    *translations.routes,
    *uploads.routes,
    *workspaces.routes,
]
