"""A module for each feature, each with a `routes` list."""

from l10n_gateway.routes import (
    platform,
)

ROUTES = [
    *platform.routes,
]
