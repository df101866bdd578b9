"""SQL for many rows at once, in forms that stay linear whatever the planner believes.

After an import, and for a new tenant or file, PostgreSQL has no statistics and expects one row. It then joins two
large sets by scanning one of them again for each row of the other. So large sets are never simply joined: rows are
picked with `= ANY (id_array)`, looked up with `looked_up`, and changed with `update_rows` or an upsert.
"""

from collections.abc import Iterable, Mapping

from psycopg.types.json import Jsonb

from l10n_runtime.database import Session

# A JSON object as rows of `key`, an id, and `value`. Under row-level security a cast inside a condition is kept off
# the index, so it is made here.
BY_ID = "(SELECT key::uuid, value FROM json_each_text(%s) OFFSET 0)"


def id_array(ids: Iterable[str]) -> str:
    """The parameter for `= ANY (%s::uuid[])`. Many times faster than adapting a list."""
    return f"{{{','.join(ids)}}}"


def looked_up(table: str, where: str) -> str:
    """The right side of a join, as an index lookup for each row on the left. OFFSET stops the two from merging."""
    return f"LATERAL (SELECT * FROM {table} WHERE {where} OFFSET 0)"


def declared(columns: Mapping[str, str]) -> str:
    """The column list of a record, from names and SQL types."""
    return ", ".join(f"{name} {kind}" for name, kind in columns.items())


def update_rows(
    session: Session,
    table: str,
    id_column: str,
    columns: Mapping[str, str],
    rows: Mapping[str, Mapping[str, object]],
    **equal: object,
) -> None:
    """Gives each row, found by its id and by `equal`, its own values for `columns`."""
    session.execute(
        f"""
        UPDATE {table} SET ({", ".join(columns)}) = (
            SELECT * FROM jsonb_to_record(%s -> {id_column}::text) AS r ({declared(columns)}))
        WHERE {id_column} = ANY (%s::uuid[]) {"".join(f"AND {name} = %s " for name in equal)}
        """,
        [Jsonb(rows), id_array(rows), *equal.values()],
    )
