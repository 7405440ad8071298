"""From selected columns to records, with the fields of each parent nested under its relationship."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from blobfish.twinkit import Expression, RowId
from blobfish.twins.salesforce.schema.sobject import Record
from blobfish.twins.salesforce.sobjects import BY_KEY_PREFIX
from blobfish.twins.salesforce.soql.columns import Column
from blobfish.twins.salesforce.versions import record_url


@dataclass
class _Shape:
    """Where one record's id and fields stand among a result's values."""

    id_at: int
    polymorphic: bool = False
    fields: dict[str, tuple[Column, slice]] = field(default_factory=dict)
    parents: dict[str, _Shape] = field(default_factory=dict)

    def record(self, values: Sequence[Any], api_root: str) -> Record:
        record_id = values[self.id_at]
        sobject = BY_KEY_PREFIX[record_id[:3]].name
        kind = "Name" if self.polymorphic else sobject
        record: Record = {"attributes": {"type": kind, "url": record_url(api_root, sobject, record_id)}}
        for name, (column, place) in self.fields.items():
            record[name] = column.read(values[place])
        for name, parent in self.parents.items():
            record[name] = values[parent.id_at] and parent.record(values, api_root)
        return record


class Projection:
    """Select `expressions`, and give each result's values to `record`."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.expressions: list[Expression] = [RowId()]
        self._root = _Shape(id_at=0)
        for column in columns:
            self._shape(column.parent).fields[column.field.name] = column, self._select(column)

    def record(self, values: Sequence[Any], api_root: str) -> Record:
        return self._root.record(values, api_root)

    def _shape(self, reference: Column | None) -> _Shape:
        if reference is None:
            return self._root
        parents = self._shape(reference.parent).parents
        if reference.relationship not in parents:
            parents[reference.relationship] = _Shape(self._select(reference).start, reference.polymorphic)
        return parents[reference.relationship]

    def _select(self, column: Column) -> slice:
        start = len(self.expressions)
        self.expressions += column.sources
        return slice(start, len(self.expressions))
