"""Saving a record: read the fields that were sent, check them, run the sObject's rules, stamp and store."""

from collections.abc import Mapping

from blobfish.twinkit import Call, Refusal, clipped
from blobfish.twins.salesforce.errors import refusal
from blobfish.twins.salesforce.references import check_reference, foreign_key
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.sobject import Record, Save, SObject
from blobfish.twins.salesforce.schema.values import field_error, stamp, stored_value
from blobfish.twins.salesforce.sobjects.task import move_tasks
from blobfish.twins.salesforce.sobjects.user import running_user


def insert(call: Call, sobject: SObject, sent: Mapping[str, object], record_id: str | None = None) -> Record:
    given = _read(call, sobject, sent, creating=True)
    user = running_user(call)
    # On create, a null leaves a field at its default.
    record = sobject.blank | {name: value for name, value in given.items() if value is not None}
    record.update(Id=record_id or call[sobject.table].new_id(), CreatedDate=stamp(call.now), CreatedById=user)
    if "OwnerId" in record:
        record["OwnerId"] = given.get("OwnerId", user)
    return _save(sobject, Save(call, record, {}, given))


def update(call: Call, sobject: SObject, before: Record, sent: Mapping[str, object]) -> Record:
    given = _read(call, sobject, sent, creating=False)
    record = _save(sobject, Save(call, sobject.blank | before | given, before, given))
    if record.get("AccountId") != before.get("AccountId"):
        move_tasks(call, record["Id"])
    return record


def touched(call: Call) -> Record:
    """The audit fields that every change sets."""
    now = stamp(call.now)
    return {"LastModifiedDate": now, "LastModifiedById": running_user(call), "SystemModstamp": now}


def named_twice(field: SField) -> Refusal:
    """For a field that the URL already gives."""
    return refusal("INVALID_FIELD", f"The {field.name} field should not be specified in the sobject data.")


def _read(call: Call, sobject: SObject, sent: Mapping[str, object], *, creating: bool) -> Record:
    """The values to store, under their fields' true names."""
    given: Record = {}
    locked = []
    for name, value in sent.items():
        if name == "attributes":
            continue
        field, value = _field(call, sobject, name, value)
        if field.name in given:
            raise refusal("JSON_PARSER_ERROR", f"Duplicate field: {field.name}")
        if field.type == "id":
            if creating and value is None:
                continue
            raise named_twice(field)
        if field.access == "write" or (creating and field.access == "create"):
            given[field.name] = stored_value(field, value)
        else:
            locked.append(field.name)
    if locked:
        message = (
            f"Unable to create/update fields: {', '.join(locked)}. Please check the security settings of this field "
            "and verify that it is read/write for your profile or permission set."
        )
        raise refusal("INVALID_FIELD_FOR_INSERT_UPDATE", message, fields=locked)
    return given


def _field(call: Call, sobject: SObject, name: str, value: object) -> tuple[SField, object]:
    if field := sobject.field(name):
        return field, value
    if (field := sobject.relationship(name)) and field.lookup:
        return field, foreign_key(call, field, field.lookup, value)
    raise refusal("INVALID_FIELD", f"No such column '{clipped(name)}' on sobject of type {sobject.name}")


def _save(sobject: SObject, save: Save) -> Record:
    call, record = save.call, save.record
    if record.get("OwnerId", "") is None:
        raise field_error("INVALID_CROSS_REFERENCE_KEY", sobject.fields["OwnerId"], "owner cannot be blank")
    writable = [field for field in sobject.fields.values() if field.access != "read"]
    if missing := [field.name for field in writable if field.required and record[field.name] is None]:
        message = f"Required fields are missing: [{', '.join(missing)}]"
        raise refusal("REQUIRED_FIELD_MISSING", message, fields=missing)
    for field in writable:
        if field.lookup and record[field.name] and save.changes(field.name):
            check_reference(call, sobject, record, field, field.lookup)
    for rule in sobject.rules:
        rule(save)
    return call[sobject.table].put(record | touched(call))
