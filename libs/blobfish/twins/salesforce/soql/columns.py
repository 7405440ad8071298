"""Names in a query, resolved to fields and to the expressions that read them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blobfish.twinkit import Expression, Field, Folded, Joined, Ranked, Refusal, RowId, clipped
from blobfish.twins.salesforce.errors import malformed_query, not_modelled, refusal
from blobfish.twins.salesforce.schema.fields import ADDRESS_PARTS, SField
from blobfish.twins.salesforce.schema.sobject import SObject
from blobfish.twins.salesforce.sobjects import SOBJECTS

MAX_LEVELS = 5
MAX_JOINS = 500

_ADDRESS_KEYS = [part[0].lower() + part[1:] for part in ADDRESS_PARTS]


@dataclass(frozen=True)
class Column:
    """A field of `sobject`, reached through the reference `parent` unless it is the queried record's own.

    It has one source, with two exceptions: an address has one for each part, and a field of a polymorphic parent one
    for each type, of which at most one is not null.
    """

    sobject: SObject
    field: SField
    sources: tuple[Expression, ...]
    parent: Column | None = None

    @property
    def relationship(self) -> str:
        """For a reference, the name under which its parent is reached."""
        return (self.field.lookup and self.field.lookup.name) or ""

    @property
    def polymorphic(self) -> bool:
        return self.field.lookup is not None and len(self.field.lookup.targets) > 1

    @property
    def source(self) -> Expression:
        if len(self.sources) > 1:
            raise not_modelled(f"sorting, grouping or aggregating by {self.field.name} of a polymorphic parent")
        return self.sources[0]

    @property
    def comparable(self) -> Expression:
        return Folded(self.source) if self.field.is_text else self.source

    @property
    def sort_keys(self) -> tuple[Expression, ...]:
        """A picklist sorts in the order of its values, not by alphabet."""
        if self.field.type == "picklist":
            return Ranked(self.source, tuple(self.field.choices)), self.comparable
        return (self.comparable,)

    def read(self, values: Sequence[Any]) -> Any:
        """The field's value in an answer, from the values of its sources."""
        found = next((value for value in values if value is not None), None)
        if found is not None and self.field.type == "address":
            return dict(zip(_ADDRESS_KEYS, values, strict=True))
        return bool(found) if self.field.type == "boolean" else found

    def above(self, value: Expression, target: SObject) -> Expression:
        """`value`, read from the `target` record that this reference leads to."""
        joined = Joined(target.name, Field(self.field.name), value)
        return self.parent.above(joined, self.sobject) if self.parent else joined


class Scope:
    """The names that one SELECT can use. A path may start with the sObject's name or alias."""

    def __init__(self, sobject: SObject, alias: str | None = None) -> None:
        self.sobject = sobject
        self._own_names = {sobject.name.lower(), (alias or sobject.name).lower()}
        self._joins = 0

    def column(self, path: str) -> Column:
        *steps, name = path.split(".")
        if steps and steps[0].lower() in self._own_names:
            del steps[0]
        self._count_joins(len(steps))
        sobject, parent = self.sobject, None
        for number, step in enumerate(steps, 1):
            reference = sobject.relationship(step)
            if reference is None or reference.lookup is None:
                raise _no_such(f"Didn't understand relationship '{clipped(step)}' in field path", sobject)
            parent = _column(sobject, reference, parent)
            if parent.polymorphic:
                return _shared_column(parent, reference.lookup.targets, ".".join([*steps[number:], name]))
            sobject = SOBJECTS[reference.lookup.targets[0]]
        field = sobject.field(name)
        if field is None:
            raise _no_such(f"No such column '{clipped(name)}'", sobject)
        return _column(sobject, field, parent)

    def _count_joins(self, levels: int) -> None:
        if levels > MAX_LEVELS:
            raise malformed_query(f"cannot query foreign key relationships more than {MAX_LEVELS} levels away")
        # Each level doubles the work of compiling a path, since a parent may be seeded or the session's own.
        self._joins += 2**levels // 2
        if self._joins > MAX_JOINS:
            raise refusal("QUERY_TOO_COMPLICATED", "The query names too many fields of parent records.")


def _column(sobject: SObject, field: SField, parent: Column | None) -> Column:
    sources = _own_sources(sobject, field)
    return Column(sobject, field, tuple(parent.above(own, sobject) if parent else own for own in sources), parent)


def _own_sources(sobject: SObject, field: SField) -> list[Expression]:
    if field.type == "address":
        return [Field(field.name.removesuffix("Address") + part) for part in ADDRESS_PARTS]
    if field.mirrors:
        reference, name = field.mirrors
        lookup = sobject.fields[reference].lookup
        return [Joined(target, Field(reference), Field(name)) for target in (lookup.targets if lookup else ())]
    return [RowId() if field.type == "id" else Field(field.name)]


def _shared_column(parent: Column, targets: Sequence[str], name: str) -> Column:
    """A field that a parent has whatever its type."""
    first = SOBJECTS[targets[0]]
    if name.lower() == "id":
        return Column(first, first.fields["Id"], parent.sources, parent)
    if name.lower() != "name":
        raise not_modelled(f"{parent.relationship}.{clipped(name)}: a polymorphic parent has only Id and Name here")
    sources = tuple(parent.above(Field(target.name_field), target) for target in map(SOBJECTS.__getitem__, targets))
    return Column(first, first.fields["Name"], sources, parent)


def _no_such(problem: str, sobject: SObject) -> Refusal:
    advice = "Please reference the describe call for the appropriate names."
    return refusal("INVALID_FIELD", f"{problem} on entity '{sobject.name}'. {advice}")
