"""The org's sObjects. To add one, declare it in a file of its own and list it here."""

from collections.abc import Iterator

from blobfish.twinkit import clipped
from blobfish.twins.salesforce.errors import not_found
from blobfish.twins.salesforce.schema.fields import Lookup, SField
from blobfish.twins.salesforce.schema.sobject import SObject
from blobfish.twins.salesforce.sobjects.account import ACCOUNT
from blobfish.twins.salesforce.sobjects.case import CASE
from blobfish.twins.salesforce.sobjects.contact import CONTACT
from blobfish.twins.salesforce.sobjects.lead import LEAD
from blobfish.twins.salesforce.sobjects.opportunity import OPPORTUNITY
from blobfish.twins.salesforce.sobjects.task import TASK
from blobfish.twins.salesforce.sobjects.user import USER

SOBJECTS = {sobject.name: sobject for sobject in (ACCOUNT, CASE, CONTACT, LEAD, OPPORTUNITY, TASK, USER)}
BY_KEY_PREFIX = {sobject.key_prefix: sobject for sobject in SOBJECTS.values()}
NAMES = ", ".join(SOBJECTS)

_BY_LOWER_NAME = {name.lower(): sobject for name, sobject in SOBJECTS.items()}


def named(name: str) -> SObject | None:
    """The sObject of this name, in any case."""
    return _BY_LOWER_NAME.get(name.lower())


def resource(name: str) -> SObject:
    """The sObject that a URL names."""
    if sobject := named(name):
        return sobject
    raise not_found(f"The requested resource does not exist: '{clipped(name)}' is not one of {NAMES}")


def children(parent: SObject) -> Iterator[tuple[SObject, SField, Lookup]]:
    """Every reference that can lead to `parent`."""
    for child in SOBJECTS.values():
        for field in child.fields.values():
            if field.lookup and parent.name in field.lookup.targets:
                yield child, field, field.lookup
