"""Lists: newest first, paged by the id of a row."""

from typing import Annotated, Generic, Literal

from msgspec import UNSET, Meta, Struct

from blobfish.twinkit import EVERYTHING, All, Call, Field, Predicate, Rows, Table, doc, matching, paging
from blobfish.twins.stripe.entities.resource import Row, noun
from blobfish.twins.stripe.errors import exclusive, no_such
from blobfish.twins.stripe.params import Fields, Maybe, Params, given

NOT_DELETED = Field("deleted").eq(None)

_CREATED = Field("created")
_NEWEST_FIRST = (_CREATED.desc(),)
_BOUNDS = {"gt": _CREATED.gt, "gte": _CREATED.ge, "lt": _CREATED.lt, "lte": _CREATED.le}


class Listing(Struct, Generic[Row], kw_only=True):
    object: Literal["list"] = "list"
    data: list[Row]
    has_more: bool
    url: str


class Paged(Params, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=100), doc("How many to return.")] = 10
    starting_after: Annotated[Maybe[str], doc("For the next page: the id of the last object on this one.")] = UNSET
    ending_before: Annotated[Maybe[str], doc("For the page before: the id of the first object on this one.")] = UNSET


class Period(Fields):
    gt: Annotated[Maybe[int], doc("After this Unix time.")] = UNSET
    gte: Annotated[Maybe[int], doc("At or after this Unix time.")] = UNSET
    lt: Annotated[Maybe[int], doc("Before this Unix time.")] = UNSET
    lte: Annotated[Maybe[int], doc("At or before this Unix time.")] = UNSET


class Dated(Paged, kw_only=True):
    created: Annotated[Maybe[int | Period], doc("Only those created at this Unix time, or in this period.")] = UNSET


def filters(params: Struct, *names: str) -> Predicate:
    """Equality on each of the named parameters that was given."""
    return matching(**given(params, *names))


def listing(call: Call, table: Table[Row], params: Paged, url: str, where: Predicate = EVERYTHING) -> Listing[Row]:
    if params.starting_after and params.ending_before:
        raise exclusive("ending_before", "starting_after")
    if isinstance(params, Dated) and params.created is not UNSET:
        where &= _created(params.created)
    rows = call[table]
    after = _mark(rows, params.starting_after, "starting_after")
    before = _mark(rows, params.ending_before, "ending_before")
    page = paging.page(rows, where, order=_NEWEST_FIRST, size=params.limit, after=after, before=before)
    return Listing(data=page.rows, has_more=page.has_more, url=url)


def _created(when: int | Period) -> Predicate:
    if isinstance(when, int):
        return _CREATED.eq(when)
    return All(tuple(_BOUNDS[name](bound) for name, bound in given(when, *_BOUNDS).items()))


def _mark(rows: Rows[Row], row_id: Maybe[str], param: str) -> paging.Mark | None:
    if row_id is UNSET:
        return None
    if found := paging.mark(rows, row_id, _NEWEST_FIRST):
        return found
    raise no_such(noun(rows.table), row_id, param)
