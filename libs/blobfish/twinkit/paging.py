"""Keyset paging: a page costs the same wherever it starts, and writes between pages repeat or skip no row."""

import base64
from collections.abc import Sequence
from typing import Generic, TypeVar

import msgspec

from blobfish.twinkit.query import EVERYTHING, AnyOf, Compare, Order, Position, Predicate, RowId, Scalar
from blobfish.twinkit.table import Row, Rows

Mark = tuple[Scalar, ...]
Content = TypeVar("Content")


class Page(msgspec.Struct, Generic[Row]):
    rows: list[Row]
    has_more: bool


def mark(rows: Rows[Row], row_id: str, order: Sequence[Order] = ()) -> Mark | None:
    """Where a row stands in `order`, or None if there is no such row. A mark stays good after its row is deleted."""
    found = rows.select(*(key.by for key in _total(order)), where=RowId().eq(row_id))
    return found[0] if found else None


def page(
    rows: Rows[Row],
    where: Predicate = EVERYTHING,
    *,
    order: Sequence[Order] = (),
    size: int,
    after: Mark | None = None,
    before: Mark | None = None,
) -> Page[Row]:
    """The `size` rows that follow `after`, or else those that lead up to `before`."""
    backwards = after is None and before is not None
    keys = [key.reversed() for key in _total(order)] if backwards else _total(order)
    start = before if backwards else after
    found: list[Row] = []
    for stretch in [EVERYTHING] if start is None else _stretches(keys, start):
        if len(found) <= size:
            found += rows.find(where & stretch, order=keys, limit=size + 1 - len(found))
    return Page(found[:size][::-1] if backwards else found[:size], has_more=len(found) > size)


def past(keys: Sequence[Order], start: Mark) -> Predicate:
    """The rows that follow `start`, for a query that `page` cannot make. The last of `keys` must break every tie."""
    return AnyOf(tuple(_stretches(keys, start)) if keys else ())


def encode_cursor(content: object) -> str:
    """An opaque, URL-safe cursor that holds `content`."""
    return base64.urlsafe_b64encode(msgspec.json.encode(content)).decode().rstrip("=")


def decode_cursor(cursor: str, shape: type[Content]) -> Content | None:
    """What `encode_cursor` was given, or None if the text is not a cursor of that shape."""
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
    except (ValueError, RecursionError):
        return None


def _total(order: Sequence[Order]) -> list[Order]:
    """`order` with its tie-break spelled out."""
    return [*order, Position().desc() if order and order[-1].descending else Position().asc()]


def _stretches(keys: Sequence[Order], start: Mark) -> list[Predicate]:
    """What follows `start`, in order. Nulls are a stretch of their own: an index cannot seek to "less, or null"."""
    key, value = keys[0], start[0]
    is_null, later_tie = key.by.eq(None), past(keys[1:], start[1:])
    if value is None:
        return [is_null & later_tie, key.by.ne(None)] if key.nulls_first else [is_null & later_tie]
    beyond: Predicate = Compare(key.by, "<" if key.descending else ">", value)
    if len(keys) > 1:
        beyond = Compare(key.by, "<=" if key.descending else ">=", value) & (beyond | later_tie)
    return [beyond] if key.nulls_first or isinstance(key.by, Position | RowId) else [beyond, is_null]
