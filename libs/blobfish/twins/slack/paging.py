"""Cursor paging, as every list method does it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from blobfish.twinkit import EVERYTHING, Order, Predicate, Refusal, Row, Rows, doc, paging
from blobfish.twins.slack.errors import Json, error, quoted

MAX_LIMIT = 999


class Paged(Struct, kw_only=True):
    cursor: Annotated[str, doc("The `response_metadata.next_cursor` of the page before.")] = ""
    limit: Annotated[int, Meta(ge=0), doc("The most items on a page, up to 999. 0 means the default.")] = 0

    def size(self, default: int = 100) -> int:
        return min(self.limit or default, MAX_LIMIT)


def page_of(
    rows: Rows[Row], params: Paged, where: Predicate = EVERYTHING, *, order: Sequence[Order] = (), default: int = 100
) -> tuple[list[Row], str]:
    """A page, and the cursor of the next. That is empty after the last."""
    after = None
    if params.cursor:
        table, after = paging.decode_cursor(params.cursor, tuple[str, tuple[str | int, ...]]) or ("", ())
        if table != rows.table.name or len(after) != len(order) + 1:
            raise invalid_cursor(params.cursor)
    found = paging.page(rows, where, order=order, size=params.size(default), after=after)
    if not found.has_more:
        return found.rows, ""
    return found.rows, paging.encode_cursor(
        (rows.table.name, paging.mark(rows, rows.table.id_of(found.rows[-1]), order))
    )


def continued(body: Json, cursor: str) -> Json:
    return body | {"response_metadata": {"next_cursor": cursor}}


def invalid_cursor(cursor: str) -> Refusal:
    return error("invalid_cursor", f"{quoted(cursor)} is not a cursor that this method gave")
