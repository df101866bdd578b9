"""Keyset paging by id. A query asks for one row more than the limit, to learn whether another page follows."""

from collections.abc import Callable
from typing import TypeVar

from l10n_proto.api.v1.common_pb2 import Page
from l10n_runtime.ids import NIL_ID

Row = TypeVar("Row")


def page_parameters(page: Page) -> dict[str, object]:
    """For `WHERE id > %(after)s ORDER BY id LIMIT %(limit)s`."""
    return {"after": page.after or NIL_ID, "limit": page.limit + 1}


def cut_page(rows: list[Row], page: Page, id_of: Callable[[Row], str]) -> tuple[list[Row], str | None]:
    """The page's rows, and the cursor of the next page if there is one."""
    return rows[: page.limit], id_of(rows[page.limit - 1]) if len(rows) > page.limit else None
