"""A module for each feature, each with a `routes` list."""

from l10n_gateway.routes import (
    audit,
    members,
    platform,
    service_accounts,
    tenant_settings,
)

ROUTES = [
    *audit.routes,
    *platform.routes,
    *members.routes,
    *service_accounts.routes,
    *tenant_settings.routes,
]
