"""SOQL sorts a picklist in the order of its values, not by alphabet. A query joins to this table to learn it."""

from typing import Any

from blobfish.twinkit import Call, Field, Table
from blobfish.twinkit.query import Expression, Joined
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.sobject import SObject
from blobfish.twins.salesforce.sobjects import SOBJECTS

picklist_order: Table[dict[str, Any]] = Table(
    "PicklistOrder",
    dict[str, Any],
    about="A picklist value's place in each field that lists it.",
    key="Value",
    bookkeeping=True,
)


def place(sobject: SObject, field: SField, value: Expression) -> Expression:
    """Null for a value that the picklist does not list."""
    return Joined(picklist_order.name, value, Field(_key(sobject, field)))


def record_places(call: Call) -> None:
    rows: dict[str, dict[str, Any]] = {}
    for sobject in SOBJECTS.values():
        for field in sobject.fields.values():
            for position, choice in enumerate(field.choices if field.type == "picklist" else ()):
                rows.setdefault(choice, {"Value": choice})[_key(sobject, field)] = position
    for row in rows.values():
        call[picklist_order].put(row)


def _key(sobject: SObject, field: SField) -> str:
    return f"{sobject.name}_{field.name}"
