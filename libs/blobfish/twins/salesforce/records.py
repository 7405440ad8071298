"""Operations on one record, of any sObject."""

from typing import Annotated, Any

from msgspec import Struct, field

from blobfish.twinkit import Call, Reply, Routes, RowId, doc
from blobfish.twins.salesforce import finding, saving
from blobfish.twins.salesforce.deleting import recycle
from blobfish.twins.salesforce.errors import not_found
from blobfish.twins.salesforce.schema.sobject import Record, SObject
from blobfish.twins.salesforce.sobjects import NAMES, resource
from blobfish.twins.salesforce.soql.columns import Scope
from blobfish.twins.salesforce.soql.projection import Projection
from blobfish.twins.salesforce.versions import ROOT, record_url, root_of, version_of

api = Routes(f"{ROOT}/sobjects/{{sobject}}")

_NO_CONTENT = Reply(None, 204)
_UPSERT_SAYS_CREATED_SINCE = 46

Values = Annotated[
    dict[str, Any],
    doc('Values by field name, such as {"StageName": "Closed Won", "CloseDate": "2026-01-31"}. A null clears a field.'),
]
Wanted = Annotated[str | None, doc("The names of the fields to return, separated by commas. By default, all.")]


class OfSObject(Struct, forbid_unknown_fields=True):
    sobject: Annotated[str, doc(f"The type of record: one of {NAMES}.")]


class ById(OfSObject):
    id: Annotated[str, doc("The record's id, of 15 or 18 characters.")]


class ByExternalId(OfSObject):
    id_field: Annotated[
        str, doc("A field that identifies records: Customer_Number__c on Account, or Email on Contact or Lead.")
    ]
    id: Annotated[str, doc("The value of that field to look for, in any case.")]


class Create(OfSObject):
    fields: Values


class Retrieve(ById):
    fields: Wanted = None


class Update(ById):
    fields: Values


class RetrieveByExternalId(ByExternalId):
    fields: Wanted = None


class Upsert(ByExternalId):
    fields: Values
    update_only: Annotated[bool, doc("Fail if no record matches, instead of creating one.")] = field(
        default=False, name="updateOnly"
    )


@api.write("POST")
def create(call: Call, params: Create) -> Reply:
    """Create a record and return its id. `describe` tells which fields there are and which are required."""
    sobject = resource(params.sobject)
    return _created(call, sobject, saving.insert(call, sobject, params.fields))


@api.read("GET /{id}")
def retrieve(call: Call, params: Retrieve) -> Record:
    """Get one record by its id."""
    sobject = resource(params.sobject)
    return _shown(call, sobject, finding.by_id(call, sobject, params.id), params.fields)


# Neither update nor upsert is idempotent: a save that changes no value still moves the audit stamps.
@api.write("PATCH /{id}", destructive=True)
def update(call: Call, params: Update) -> Reply:
    """Change the given fields of a record and leave the rest. Success has no body."""
    sobject = resource(params.sobject)
    saving.update(call, sobject, finding.live_by_id(call, sobject, params.id), params.fields)
    return _NO_CONTENT


@api.write("DELETE /{id}", destructive=True, idempotent=True)
def delete(call: Call, params: ById) -> Reply:
    """Move a record to the recycle bin with its tasks and, for an account, its contacts and opportunities.

    An account with cases or won opportunities, a contact with cases, and a user cannot be deleted. Success has no body.
    """
    sobject = resource(params.sobject)
    recycle(call, sobject, finding.live_by_id(call, sobject, params.id))
    return _NO_CONTENT


@api.read("GET /{id_field}/{id}")
def retrieve_by_external_id(call: Call, params: RetrieveByExternalId) -> Record:
    """Get one record by an external id. If several records have it, the call fails and lists their URLs."""
    sobject = resource(params.sobject)
    return _shown(call, sobject, _existing(call, sobject, params), params.fields)


@api.write("PATCH /{id_field}/{id}", destructive=True)
def upsert(call: Call, params: Upsert) -> Reply:
    """Update the record that has an external id, or create it if none has. Leave `id_field` out of `fields`.

    If several records match, nothing is written: the call fails and lists their URLs.
    """
    sobject = resource(params.sobject)
    key = finding.id_field(sobject, params.id_field)
    if any(sobject.field(name) is key for name in params.fields):
        raise saving.named_twice(key)
    says_created = version_of(call) >= _UPSERT_SAYS_CREATED_SINCE
    if record := finding.only_match(call, sobject, key, params.id):
        saving.update(call, sobject, record, params.fields)
        return Reply(_result(record) | {"created": False}) if says_created else _NO_CONTENT
    if params.update_only or key.access == "read":
        raise not_found()
    record = saving.insert(call, sobject, params.fields | {key.name: params.id})
    return _created(call, sobject, record, **({"created": True} if says_created else {}))


@api.write("DELETE /{id_field}/{id}", destructive=True, idempotent=True, tool=False)
def delete_by_external_id(call: Call, params: ByExternalId) -> Reply:
    """Move the one record that has an external id to the recycle bin."""
    sobject = resource(params.sobject)
    recycle(call, sobject, _existing(call, sobject, params))
    return _NO_CONTENT


def _existing(call: Call, sobject: SObject, params: ByExternalId) -> Record:
    if record := finding.only_match(call, sobject, finding.id_field(sobject, params.id_field), params.id):
        return record
    raise not_found()


def _result(record: Record) -> dict[str, Any]:
    return {"id": record["Id"], "success": True, "errors": []}


def _created(call: Call, sobject: SObject, record: Record, **more: bool) -> Reply:
    return Reply(_result(record) | more, 201, {"Location": record_url(root_of(call), sobject.name, record["Id"])})


def _shown(call: Call, sobject: SObject, record: Record, wanted: str | None) -> Record:
    """A record as a query would return it, always with its id."""
    if record.get("IsDeleted"):
        raise not_found()
    names = [name.strip() for name in wanted.split(",")] if wanted else list(sobject.fields)
    scope = Scope(sobject)
    projection = Projection(scope.column(name) for name in dict.fromkeys([*names, "Id"]))
    (values,) = call[sobject.table].select(*projection.expressions, where=RowId().eq(record["Id"]))
    return projection.record(values, root_of(call))
