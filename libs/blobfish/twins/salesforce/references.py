"""What a reference must satisfy to be saved, and references given by a parent's external id."""

from blobfish.twinkit import Call, clipped
from blobfish.twins.salesforce.errors import refusal
from blobfish.twins.salesforce.finding import matches
from blobfish.twins.salesforce.schema.fields import Lookup, SField
from blobfish.twins.salesforce.schema.sobject import Record, SObject
from blobfish.twins.salesforce.schema.values import field_error, unreadable
from blobfish.twins.salesforce.sobjects import BY_KEY_PREFIX, named


def check_reference(call: Call, sobject: SObject, record: Record, field: SField, lookup: Lookup) -> None:
    parent_id = record[field.name]
    target = BY_KEY_PREFIX.get(parent_id[:3])
    if target is None or target.name not in lookup.targets:
        raise field_error("FIELD_INTEGRITY_EXCEPTION", field, f"id value of incorrect type: {parent_id}")
    parent = call[target.table].get(parent_id)
    if parent is None:
        raise refusal("INVALID_CROSS_REFERENCE_KEY", "invalid cross reference id", fields=[field.name])
    if parent.get("IsDeleted"):
        raise refusal("ENTITY_IS_DELETED", "entity is deleted", fields=[field.name])
    if field.name == "OwnerId" and not parent["IsActive"]:
        message = f"operation performed with inactive user [{parent_id[:15]}] as owner of {sobject.name.lower()}"
        raise refusal("INACTIVE_OWNER_OR_USER", message, fields=[])
    while target is sobject and parent is not None:
        if parent["Id"] == record["Id"]:
            raise field_error("CIRCULAR_DEPENDENCY", field, "a record cannot be above itself in a hierarchy")
        parent = call[sobject.table].get(parent[field.name]) if parent[field.name] else None


def foreign_key(call: Call, field: SField, lookup: Lookup, sent: object) -> str | None:
    """The id that `"Account": {"Customer_Number__c": "FW-1001"}` stands for."""
    if sent is None:
        return None
    if not isinstance(sent, dict):
        raise unreadable(field, sent)
    target = _target(lookup, sent.get("attributes"))
    keys = [name for name in sent if name != "attributes"]
    key = target.field(keys[0]) if len(keys) == 1 else None
    if key is None or not key.id_lookup:
        message = f"{lookup.name} must hold exactly one field, an External ID or indexed field for {target.name}"
        raise refusal("INVALID_FIELD", message, fields=[])
    value = sent[keys[0]]
    found = matches(call, target, key, value)
    if len(found) != 1:
        code, problem = (
            ("DUPLICATE_EXTERNAL_ID", "matches more than one record") if found else ("INVALID_FIELD", "not found")
        )
        message = f"Foreign key external ID: {clipped(value)} {problem} for field {key.name} in entity {target.name}"
        raise refusal(code, message, fields=[])
    return str(found[0]["Id"])


def _target(lookup: Lookup, attributes: object) -> SObject:
    implied = lookup.targets[0] if len(lookup.targets) == 1 else ""
    target = named(str(attributes.get("type", implied)) if isinstance(attributes, dict) else implied)
    if target is None or target.name not in lookup.targets:
        message = f"{lookup.name} needs attributes.type to be one of {', '.join(lookup.targets)}"
        raise refusal("INVALID_FIELD", message, fields=[])
    return target
