"""Finding the record that a caller means, by its id or by another field that identifies it."""

from blobfish.twinkit import Call, Field, Folded, Refusal, RowId, clipped
from blobfish.twins.salesforce.errors import not_found, refusal
from blobfish.twins.salesforce.ids import looks_like_id
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.sobject import Record, SObject
from blobfish.twins.salesforce.schema.values import stored_value
from blobfish.twins.salesforce.versions import record_url, root_of

_MOST_MATCHES = 200


def by_id(call: Call, sobject: SObject, record_id: str) -> Record:
    """The record, though it may be deleted."""
    if not looks_like_id(record_id):
        # Salesforce reads a path segment that is no id as the name of an external id field.
        raise _no_such_id_field(record_id)
    record = call[sobject.table].get(str(stored_value(sobject.fields["Id"], record_id)))
    if record is None:
        raise not_found()
    return record


def live_by_id(call: Call, sobject: SObject, record_id: str) -> Record:
    record = by_id(call, sobject, record_id)
    if record.get("IsDeleted"):
        raise refusal("ENTITY_IS_DELETED", "entity is deleted", status=404, fields=[])
    return record


def id_field(sobject: SObject, name: str) -> SField:
    field = sobject.field(name)
    if field is None or not field.id_lookup:
        raise _no_such_id_field(name)
    return field


def matches(call: Call, sobject: SObject, field: SField, value: object) -> list[Record]:
    """The live records whose `field` is `value`, in any case."""
    wanted = stored_value(field, value)
    if not isinstance(wanted, str):
        raise refusal("MISSING_ARGUMENT", f"{field.name} not specified", fields=[])
    test = RowId().eq(wanted) if field.is_id else Folded(Field(field.name)).eq(wanted.casefold())
    return call[sobject.table].find(sobject.live & test, limit=_MOST_MATCHES)


def only_match(call: Call, sobject: SObject, field: SField, value: str) -> Record | None:
    """Several matches are a 300, whose body lists their URLs and is no error array."""
    found = matches(call, sobject, field, value)
    if len(found) > 1:
        raise Refusal(300, [record_url(root_of(call), sobject.name, record["Id"]) for record in found])
    return found[0] if found else None


def _no_such_id_field(name: str) -> Refusal:
    return not_found(f"Provided external ID field does not exist or is not accessible: {clipped(name)}")
