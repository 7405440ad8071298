"""Queries that summarise: aggregate functions, GROUP BY and HAVING."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from typing import Any

from blobfish.twinkit import EVERYTHING, Aggregate, Call, Expression, Order, Predicate, clipped
from blobfish.twins.salesforce.errors import malformed_query, not_modelled, refusal
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.sobject import Record
from blobfish.twins.salesforce.soql import syntax
from blobfish.twins.salesforce.soql.columns import Column, Scope
from blobfish.twins.salesforce.soql.conditions import Conditions
from blobfish.twins.salesforce.soql.source import AGGREGATES, Source, orders, plain_column

MAX_GROUPS = 2000


@dataclass(frozen=True)
class Summary:
    source: Source
    outputs: dict[str, Column]
    group_by: list[Expression]
    having: Predicate
    order: list[Order]
    limit: int | None
    offset: int

    def records(self, call: Call) -> list[Record]:
        found = call[self.source.scope.sobject.table].select(
            *(_shown(column) for column in self.outputs.values()),
            where=self.source.where,
            group_by=self.group_by,
            having=self.having,
            order=self.order,
            limit=MAX_GROUPS + 1 if self.limit is None else min(self.limit, MAX_GROUPS + 1),
            offset=self.offset,
        )
        if len(found) > MAX_GROUPS:
            message = (
                "Aggregate query does not support queryMore(), use LIMIT to restrict the results to a single batch"
            )
            raise refusal("EXCEEDED_ID_LIMIT", message)
        return [self._record(values) for values in found]

    def _record(self, values: Sequence[Any]) -> Record:
        record: Record = {"attributes": {"type": "AggregateResult"}}
        for (name, column), value in zip(self.outputs.items(), values, strict=True):
            # Salesforce adds decimals, so a sum shows none of the error that binary fractions gather.
            record[name] = float(f"{value:.15g}") if isinstance(value, float) else column.read([value])
        return record


def summarises(select: syntax.Select) -> bool:
    return bool(select.group_by or select.having) or any(item.term.function in AGGREGATES for item in select.items)


def summary(select: syntax.Select, source: Source, today: date) -> Summary:
    keys = [_groupable(plain_column(source.scope, term)) for term in select.group_by or ()]
    if not keys and (select.limit is not None or select.having):
        raise malformed_query("Non-grouped query that uses overall aggregate functions cannot also use LIMIT or HAVING")

    def resolve(term: syntax.Term) -> Column:
        if term.function in AGGREGATES:
            return _aggregate(source.scope, term)
        column = plain_column(source.scope, term)
        if column not in keys:
            raise malformed_query(f"Field must be grouped or aggregated: {column.field.name}")
        return column

    outputs: dict[str, Column] = {}
    unnamed = count()
    for item in select.items:
        column = resolve(item.term)
        name = item.alias or (f"expr{next(unnamed)}" if item.term.function else column.field.name)
        if name.lower() in ("attributes", *map(str.lower, outputs)):
            raise malformed_query(f"duplicate alias: {clipped(name)}")
        outputs[name] = column
    having = Conditions(resolve, today).compile(select.having) if select.having else EVERYTHING
    order = orders(select.order_by or (), resolve)
    return Summary(source, outputs, [key.comparable for key in keys], having, order, select.limit, select.offset or 0)


def _groupable(column: Column) -> Column:
    if not column.field.groupable:
        raise refusal("INVALID_FIELD", f"field '{column.field.name}' can not be grouped in a query call")
    return column


def _aggregate(scope: Scope, term: syntax.Term) -> Column:
    """A column whose field has the type of the function's result."""
    if not term.path:
        raise malformed_query(f"{term.function}() needs a field here, as in COUNT(Id)")
    column, function = scope.column(term.path), term.function
    field = column.field
    if not field.aggregatable or (function in ("SUM", "AVG") and not field.is_number):
        raise refusal("INVALID_FIELD", f"field {field.name} does not support aggregate operator {function}")
    if function in ("MIN", "MAX") and field.type == "picklist":
        raise not_modelled(f"{function}() of a picklist")
    results: dict[str | None, tuple[Aggregate, SField]] = {
        "COUNT": (Aggregate("count", column.source), SField(field.name, field.label, "int")),
        "COUNT_DISTINCT": (Aggregate("count_distinct", column.comparable), SField(field.name, field.label, "int")),
        "AVG": (Aggregate("avg", column.source), SField(field.name, field.label, "double")),
        "SUM": (Aggregate("sum", column.source), field),
        "MIN": (Aggregate("min", column.source), field),
        "MAX": (Aggregate("max", column.source), field),
    }
    aggregate, typed = results[function]
    return replace(column, field=typed, sources=(aggregate,))


def _shown(column: Column) -> Expression:
    """Text is grouped in any case, so a group shows one of its spellings."""
    grouped_text = column.field.is_text and not isinstance(column.source, Aggregate)
    return Aggregate("min", column.source) if grouped_text else column.source
