"""Alembic's entry point, shared by the services. `l10n_runtime.migrate` supplies the connection."""

from alembic import context

attributes = context.config.attributes
context.configure(
    connection=attributes["connection"],
    version_table_schema=attributes["schema"],
    service_role=attributes["service_role"],
)
context.run_migrations()
