"""WHERE and HAVING, compiled to predicates.

SOQL's logic has two values, like the query tree's: `!=` and NOT IN are true of a null, and `<` and LIKE false.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import cast

from blobfish.twinkit import All, AnyOf, Compare, Expression, Folded, Like, Operator, Predicate, Scalar
from blobfish.twins.salesforce.errors import malformed_query, not_modelled, refusal
from blobfish.twins.salesforce.soql import syntax
from blobfish.twins.salesforce.soql.columns import Column
from blobfish.twins.salesforce.soql.constants import Span, bad_operator, pattern_for, value_for


@dataclass(frozen=True)
class Conditions:
    """`resolve` says what a term means in this clause."""

    resolve: Callable[[syntax.Term], Column]
    today: date

    def compile(self, condition: syntax.Condition) -> Predicate:
        match condition:
            case syntax.Junction(operator, parts):
                return (All if operator == "AND" else AnyOf)(tuple(map(self.compile, parts)))
            case syntax.Negation(part):
                return ~self.compile(part)
            case syntax.Comparison(term, operator, constant):
                return self._comparison(self._filterable(term), operator, constant)
            case syntax.Membership(term, choices, negated):
                if isinstance(choices, syntax.Select):
                    raise malformed_query(
                        "Semi join sub-selects are only allowed at the top level of a WHERE, joined by AND: "
                        "not with OR or NOT, and not inside another sub-select."
                    )
                # Each period is a test of its own, so it counts against the query's joins as one.
                groups = [[choice] for choice in choices if choice.kind == "period"]
                groups.append([choice for choice in choices if choice.kind != "period"])
                among = AnyOf(tuple(self._among(self._filterable(term), group) for group in groups if group))
                return ~among if negated else among

    def _filterable(self, term: syntax.Term) -> Column:
        column = self.resolve(term)
        if column.field.type == "address":
            raise not_modelled(f"filters on a whole address. Filter on the parts of {column.field.name}")
        if not column.field.filterable:
            raise refusal("INVALID_FIELD", f"field '{column.field.name}' can not be filtered in a query call")
        return column

    def _comparison(self, column: Column, operator: str, constant: syntax.Constant) -> Predicate:
        if operator == "LIKE":
            pattern = pattern_for(column.field, constant)
            return AnyOf(tuple(Like(source, pattern) for source in column.sources))
        if operator in ("=", "!="):
            equal = self._among(column, [constant])
            return equal if operator == "=" else ~equal
        value = value_for(column.field, constant, self.today)
        if value is None or isinstance(value, bool):
            raise bad_operator(f"invalid operator for {constant.kind} value: {column.field.name} {operator}")
        if isinstance(value, Span):
            # To be before a period is to be before all of it, and so for after.
            value = value.start if operator in ("<", ">=") else value.end
            operator = "<" if operator in ("<", "<=") else ">="
        return AnyOf(tuple(Compare(side, cast(Operator, operator), value) for side in _sides(column)))

    def _among(self, column: Column, constants: Sequence[syntax.Constant]) -> Predicate:
        sides = _sides(column)
        tests: list[Predicate] = []
        plain: list[Scalar] = []
        for value in dict.fromkeys(value_for(column.field, constant, self.today) for constant in constants):
            if isinstance(value, Span):
                tests.append(column.source.ge(value.start) & column.source.lt(value.end))
            elif value is None:
                tests.append(All(tuple(source.eq(None) for source in column.sources)))
            elif value is False:
                tests.append(column.source.ne(True))  # true also of a parent that is not there
            else:
                plain.append(value)
        if plain:
            tests += [side.eq(plain[0]) if len(plain) == 1 else side.among(plain) for side in sides]
        return AnyOf(tuple(tests))


def _sides(column: Column) -> list[Expression]:
    """Text compares in any case; an id does not."""
    return [Folded(source) if column.field.is_text else source for source in column.sources]
