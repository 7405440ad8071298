"""ORDER BY, and how to resume after a given record in that order."""

from collections.abc import Callable, Sequence

from blobfish.twinkit.query import All, AnyOf, Compare, Order, Predicate, Scalar
from blobfish.twins.salesforce.errors import malformed_query, refusal
from blobfish.twins.salesforce.soql import syntax
from blobfish.twins.salesforce.soql.columns import Column

MAX_SORTS = 32


def orders(sorts: Sequence[syntax.Sort], resolve: Callable[[syntax.Term], Column]) -> list[Order]:
    if len(sorts) > MAX_SORTS:
        raise malformed_query(f"ORDER BY takes at most {MAX_SORTS} fields")
    found = []
    for sort in sorts:
        column = resolve(sort.term)
        if not column.field.sortable:
            raise refusal("INVALID_FIELD", f"field '{column.field.name}' can not be sorted in a query call")
        found += [Order(key, sort.descending, sort.nulls_first) for key in column.sort_keys]
    return found


def past(order: Sequence[Order], mark: Sequence[Scalar]) -> Predicate:
    """The records that follow the one whose sort keys are `mark`. Unlike twinkit's paging, this allows null keys."""
    key, value = order[0], mark[0]
    if value is None:
        beyond = key.by.ne(None) if key.nulls_first else AnyOf(())
    else:
        beyond = Compare(key.by, "<" if key.descending else ">", value)
        if not key.nulls_first:
            beyond |= key.by.eq(None)
    return beyond | All((key.by.eq(value), past(order[1:], mark[1:]))) if len(order) > 1 else beyond
