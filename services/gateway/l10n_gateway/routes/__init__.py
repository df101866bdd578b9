"""A module for each feature, each with a `routes` list."""

from l10n_gateway.routes import (
    audit,
    exports,
    files,
    grants,
    locales,
    members,
    platform,
    projects,
    releases,
    service_accounts,
    sessions,
    tenant_settings,
    translated_files,
    translations,
    uploads,
    workspaces,
)

ROUTES = [
    *audit.routes,
    *exports.routes,
    *files.routes,
    *grants.routes,
    *locales.routes,
    *members.routes,
    *platform.routes,
    *projects.routes,
    *releases.routes,
    *service_accounts.routes,
    *sessions.routes,
    *tenant_settings.routes,
    *translated_files.routes,
    *translations.routes,
    *uploads.routes,
    *workspaces.routes,
]
