"""Compiling a query to one of three plans: a listing of records, a count, or a summary."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from blobfish.twinkit import Call, Expression, Order, Position, clipped
from blobfish.twins.salesforce.errors import malformed_query, refusal
from blobfish.twins.salesforce.soql import syntax
from blobfish.twins.salesforce.soql.aggregates import Summary, summarises, summary
from blobfish.twins.salesforce.soql.columns import Column, Scope
from blobfish.twins.salesforce.soql.parser import parse
from blobfish.twins.salesforce.soql.projection import Projection
from blobfish.twins.salesforce.soql.source import Source, orders, plain_column, source

MAX_OFFSET = 2000
MAX_WITH_ALL_FIELDS = 200

_BARE_COUNT = syntax.Item(syntax.Term("", "COUNT"), None)
_FIELD_SETS = {"ALL": (True, False), "STANDARD": (False,), "CUSTOM": (True,)}


@dataclass(frozen=True)
class Count:
    source: Source
    limit: int | None
    offset: int

    def total(self, call: Call) -> int:
        matching = max(0, call[self.source.scope.sobject.table].count(self.source.where) - self.offset)
        return matching if self.limit is None else min(matching, self.limit)


@dataclass(frozen=True)
class Listing(Count):
    """`order` ends with the order of creation, so no two records tie."""

    projection: Projection
    order: list[Order]

    @property
    def selection(self) -> list[Expression]:
        """What the projection reads, then the sort keys."""
        return [*self.projection.expressions, *(key.by for key in self.order)]


def plan(text: str, today: date, *, with_deleted: bool) -> Listing | Count | Summary:
    select = parse(text)
    offset = select.offset or 0
    if offset > MAX_OFFSET:
        raise refusal("NUMBER_OUTSIDE_VALID_RANGE", f"Maximum SOQL offset allowed is {MAX_OFFSET}")
    found = source(select, today, with_deleted=with_deleted)
    if select.items == (_BARE_COUNT,):
        if select.group_by or select.having or select.order_by:
            raise malformed_query("COUNT() may not be used with GROUP BY, HAVING or ORDER BY. Use COUNT(Id).")
        return Count(found, select.limit, offset)
    if summarises(select):
        return summary(select, found, today)
    columns: dict[Column, None] = {}
    for column in _selected(select, found.scope):
        if column in columns:
            raise refusal("INVALID_FIELD", f"duplicate field selected: {column.field.name}")
        columns[column] = None
    order = orders(select.order_by or (), lambda term: plain_column(found.scope, term))
    return Listing(found, select.limit, offset, Projection(columns), [*order, Position().asc()])


def _selected(select: syntax.Select, scope: Scope) -> Iterator[Column]:
    for item in select.items:
        if item.term.function == "FIELDS":
            yield from _field_set(select, scope, item.term.path.upper())
        else:
            yield plain_column(scope, item.term)
        if item.alias:
            raise malformed_query("only aggregate expressions use field aliasing")


def _field_set(select: syntax.Select, scope: Scope, name: str) -> list[Column]:
    if name not in _FIELD_SETS:
        raise malformed_query(f"FIELDS() takes ALL, STANDARD or CUSTOM, not '{clipped(name)}'")
    if name != "STANDARD" and not _bounded(select):
        raise malformed_query(f"The SOQL FIELDS function must have a LIMIT of at most {MAX_WITH_ALL_FIELDS}")
    return [scope.column(field.name) for field in scope.sobject.fields.values() if field.custom in _FIELD_SETS[name]]


def _bounded(select: syntax.Select) -> bool:
    """By a LIMIT, or by naming ids."""
    limited = select.limit is not None and select.limit <= MAX_WITH_ALL_FIELDS
    return limited or (select.where is not None and _most_ids(select.where) <= MAX_WITH_ALL_FIELDS)


def _most_ids(condition: syntax.Condition) -> float:
    match condition:
        case syntax.Comparison(term, "=") if term.path.lower() == "id":
            return 1
        case syntax.Membership(term, tuple(ids), False) if term.path.lower() == "id":
            return len(ids)
        case syntax.Junction(operator, parts):
            return min(map(_most_ids, parts)) if operator == "AND" else sum(map(_most_ids, parts))
    return float("inf")
