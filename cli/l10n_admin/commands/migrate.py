from typing import Annotated

import typer

from l10n_admin.connection import read_password
from l10n_admin.errors import AdminError
from l10n_runtime.settings import SERVICES


def migrate(
    postgres_url: Annotated[str, typer.Option(envvar="L10N_POSTGRES_URL", help="A user who may create roles.")],
) -> None:
    """Create or upgrade each service's schema and roles. `up` does this by itself."""
    # Imported here, as SQLAlchemy would slow every other command.
    import psycopg
    from alembic.util import CommandError
    from sqlalchemy.exc import DBAPIError

    from l10n_runtime import migrate as migrations

    for service in SERVICES:
        try:
            migrations.migrate(postgres_url, service, read_password(f"database-{service}"))
        except (psycopg.Error, DBAPIError, CommandError) as error:
            raise AdminError(f"Could not migrate {service}: {getattr(error, 'orig', error)}") from None
