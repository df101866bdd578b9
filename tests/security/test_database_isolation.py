"""What PostgreSQL itself enforces, for every table of every service, present and future."""

import psycopg
import pytest

from l10n_runtime.settings import SERVICES

TABLES = """
    SELECT c.oid, n.nspname, c.relname, c.relrowsecurity AND c.relforcerowsecurity AS forced
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
"""
# The tables that hold nothing of any tenant's.
SHARED_TABLES = {"alembic_version", "language_pins"}


@pytest.fixture(scope="module")
def tenant_tables(stack):
    with stack.database() as database:
        tables = [table for table in database.execute(TABLES) if table[2] not in SHARED_TABLES]
    assert {schema for _, schema, _, _ in tables} == set(SERVICES)
    return tables


def test_every_tenant_table_forces_row_level_security(tenant_tables):
    assert [f"{schema}.{name}" for _, schema, name, forced in tenant_tables if not forced] == []


def test_the_only_policy_that_applies_to_a_service_binds_it_to_one_tenant(stack, tenant_tables):
    with stack.database() as database:
        policies = database.execute(
            """
            SELECT schemaname, tablename, cmd, qual, with_check FROM pg_policies
            WHERE roles <> ARRAY[current_database() || '_' || schemaname || '_owner']::name[]
            """
        ).fetchall()
    assert sorted(policy[:2] for policy in policies) == sorted(table[1:3] for table in tenant_tables)
    [(command, rule, check)] = {policy[2:] for policy in policies}
    assert (command, check) == ("ALL", None)
    assert rule.startswith("(tenant_id = ( SELECT (NULLIF(current_setting('l10n.tenant'")


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_role_owns_nothing_bypasses_nothing_and_reaches_only_its_schema(stack, tenant_tables, service):
    with stack.database(service) as database:
        powers = database.execute(
            """
            SELECT rolsuper, rolbypassrls, rolcreaterole, rolcreatedb, rolreplication,
                EXISTS (SELECT FROM pg_auth_members WHERE member = r.oid),
                EXISTS (SELECT FROM pg_shdepend WHERE refobjid = r.oid AND deptype = 'o'),
                EXISTS (SELECT FROM pg_namespace n WHERE has_schema_privilege(n.oid, 'CREATE') AND nspname !~ '^pg_')
            FROM pg_roles r WHERE rolname = current_user
            """
        ).fetchone()
        assert powers == (False,) * 8
        for oid, schema, name, _ in tenant_tables:
            if schema == service:
                # TRUNCATE ignores row-level security.
                assert database.execute("SELECT has_table_privilege(%s::oid, 'TRUNCATE')", [oid]).fetchone() == (False,)
            else:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    database.execute(f"SELECT FROM {schema}.{name}")


@pytest.mark.parametrize("service", SERVICES)
def test_with_no_tenant_set_a_service_sees_no_row(stack, project, tenant_tables, service):
    with stack.database(service) as database:
        names = [name for _, schema, name, _ in tenant_tables if schema == service]
        assert [name for name in names if database.execute(f"SELECT FROM {name} LIMIT 1").rowcount] == []


def test_a_function_that_runs_as_its_owner_has_a_fixed_search_path_and_is_not_public(stack):
    with stack.database() as database:
        functions = database.execute(
            """
            SELECT proname,
                proconfig::text LIKE '%search_path=%' AND NOT has_function_privilege('public', oid, 'EXECUTE')
            FROM pg_proc WHERE prosecdef
            """
        ).fetchall()
    assert functions
    assert [name for name, is_safe in functions if not is_safe] == []
