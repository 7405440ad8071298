"""Deleting is soft: a record and the children that cascade from it stay, with `IsDeleted`, for `queryAll`."""

from blobfish.twinkit import Call, Field, Predicate
from blobfish.twins.salesforce.errors import refusal
from blobfish.twins.salesforce.saving import touched
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.sobject import Record, SObject
from blobfish.twins.salesforce.sobjects import children

_MOST_BLOCKERS_NAMED = 50


def recycle(call: Call, sobject: SObject, record: Record) -> None:
    if not sobject.deletable:
        raise refusal("INVALID_TYPE_FOR_OPERATION", f"entity type cannot be deleted: {sobject.name}", fields=[])
    _refuse_if_blocked(call, sobject, record)
    call[sobject.table].put(record | touched(call) | {"IsDeleted": True})
    # Cascades go first, so that a child which is deleted too keeps its references.
    for child, field, lookup in sorted(children(sobject), key=lambda link: not link[2].cascades):
        rows = call[child.table]
        for dependent in rows.find(_pointing_at(record, child, field)):
            if lookup.cascades:
                recycle(call, child, dependent)
            else:
                rows.put(dependent | {field.name: None})


def _refuse_if_blocked(call: Call, sobject: SObject, record: Record) -> None:
    attempt = f"Your attempt to delete {record[sobject.name_field]} could not be completed"
    message = ""
    for child, field, lookup in children(sobject):
        if lookup.block is None:
            continue
        where = _pointing_at(record, child, field) & lookup.block.where
        if found := call[child.table].select(Field(child.name_field), where=where, limit=_MOST_BLOCKERS_NAMED):
            message += f"{attempt} because {lookup.block.reason}: {', '.join(name for (name,) in found)}\n"
    if message:
        raise refusal("DELETE_FAILED", message, fields=[])


def _pointing_at(parent: Record, child: SObject, field: SField) -> Predicate:
    return Field(field.name).eq(parent["Id"]) & child.live
