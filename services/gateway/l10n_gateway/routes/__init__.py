"""A module for each feature, each with a `routes` list."""

from l10n_gateway.routes import (
    audit,
    platform,
)

ROUTES = [
    *audit.routes,
    *platform.routes,
]
