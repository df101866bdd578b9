"""Gives a service its schema and its two roles, and brings its tables up to date."""

from importlib import resources
from pathlib import Path

import psycopg
import sqlalchemy
from alembic import command
from alembic.config import Config
from psycopg import sql

from l10n_runtime.database import service_role


def migrate(admin_url: str, service: str, password: str) -> None:
    """`admin_url` must be able to create roles and schemas. `password` becomes that of the service's role."""
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(admin_url), poolclass=sqlalchemy.NullPool
    )
    with engine.begin() as connection:
        driver = connection.connection.driver_connection
        assert isinstance(driver, psycopg.Connection)
        role = service_role(driver.info.dbname, service)
        # Replicas may start together. Waiting for a table's lock is bounded, as requests queue up behind it.
        driver.execute("SELECT pg_advisory_xact_lock(hashtext('l10n migrations'))")
        driver.execute("SET LOCAL lock_timeout = '10s'")
        _provision(driver, service, role, password)
        config = Config(attributes={"connection": connection, "schema": service, "service_role": role})
        versions = resources.files(f"l10n_{service}") / "migrations"
        for option, path in (
            ("script_location", Path(__file__).with_name("alembic_env")),
            ("version_locations", versions),
        ):
            config.set_main_option(option, str(path).replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        command.upgrade(config, "head")
        driver.execute(sql.SQL("GRANT SELECT ON alembic_version TO {}").format(sql.Identifier(role)))


def _provision(connection: psycopg.Connection, schema: str, role: str, password: str) -> None:
    """Leaves the transaction acting as the schema's owner."""
    owner = f"{role}_owner"
    for name in role, owner:
        if not connection.execute("SELECT FROM pg_roles WHERE rolname = %s", [name]).rowcount:
            connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))
    verifier = connection.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256").decode()
    statements = sql.SQL("""
        GRANT {owner} TO CURRENT_USER;
        ALTER ROLE {role} LOGIN PASSWORD {verifier};
        ALTER ROLE {role} SET search_path = {schema};
        ALTER ROLE {role} SET jit = off;
        -- A plan made while a table was small is kept when an import makes it large.
        ALTER ROLE {role} SET enable_seqscan = off;
        -- A bitmap scan loses the order of the index, so each page of a list would sort all that follows it.
        ALTER ROLE {role} SET enable_bitmapscan = off;
        -- The locks of a replica that vanishes are freed within a minute.
        ALTER ROLE {role} SET tcp_keepalives_idle = 20;
        ALTER ROLE {role} SET tcp_keepalives_interval = 10;
        ALTER ROLE {role} SET tcp_keepalives_count = 3;
        ALTER ROLE {role} SET timezone = 'UTC';
        CREATE SCHEMA IF NOT EXISTS {schema} AUTHORIZATION {owner};
        SET LOCAL ROLE {owner};
        GRANT USAGE ON SCHEMA {schema} TO {role};
        SET LOCAL search_path = {schema}, pg_temp;
    """)
    names = {"owner": sql.Identifier(owner), "role": sql.Identifier(role), "schema": sql.Identifier(schema)}
    connection.execute(statements.format(verifier=verifier, **names))
