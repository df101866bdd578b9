import sys

import typer
from pydantic import ValidationError
from pydantic_settings import SettingsError

from l10n_admin.commands import audit, backup, doctor, keys, migrate, secrets, sign_in_link, tenant, tenant_ai, up
from l10n_admin.errors import AdminError
from l10n_runtime.errors import DomainError
from l10n_runtime.startup import explain

app = typer.Typer(
    help="Run and administer L10n.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command()(up.up)
app.command()(doctor.doctor)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(migrate.migrate)
app.add_typer(audit.app, name="audit")
app.command()(sign_in_link.sign_in_link)
tenant.app.command()(tenant_ai.ai)
tenant.app.command()(tenant_ai.ai_cap)
app.add_typer(tenant.app, name="tenant")
app.add_typer(keys.app, name="keys")
app.add_typer(secrets.app, name="secrets")


def main() -> None:
    try:
        app(prog_name="l10n-admin")
    except (AdminError, SettingsError) as error:
        sys.exit(f"l10n-admin: {error}")
    except ValidationError as error:
        sys.exit(f"l10n-admin: {explain(error)}")
    except DomainError as error:
        sys.exit(f"l10n-admin: {error.detail} ({error.code})")
