"""Task, and the account that it belongs to through its parents."""

from blobfish.twinkit import Call, Field
from blobfish.twins.salesforce.schema.fields import (
    IS_DELETED,
    Lookup,
    SField,
    description,
    flag,
    owner,
    picklist,
    record_id,
    reference,
)
from blobfish.twins.salesforce.schema.sobject import Record, Save, SObject
from blobfish.twins.salesforce.schema.values import field_error, stamp
from blobfish.twins.salesforce.sobjects.account import ACCOUNT
from blobfish.twins.salesforce.sobjects.case import CASE
from blobfish.twins.salesforce.sobjects.contact import CONTACT
from blobfish.twins.salesforce.sobjects.lead import LEAD
from blobfish.twins.salesforce.sobjects.opportunity import OPPORTUNITY

_STATUSES = ("Not Started", "In Progress", "Completed", "Waiting on someone else", "Deferred")
_SUBTYPES = ("Task", "Email", "ListEmail", "Cadence", "Call", "LinkedIn")
_AT_AN_ACCOUNT = {sobject.key_prefix: sobject for sobject in (CASE, CONTACT, OPPORTUNITY)}


def _follow_status(save: Save) -> None:
    record = save.record
    record.update(IsClosed=record["Status"] == "Completed", IsHighPriority=record["Priority"] == "High")
    record["CompletedDateTime"] = (record["CompletedDateTime"] or stamp(save.call.now)) if record["IsClosed"] else None


def _relate(save: Save) -> None:
    record = save.record
    if record["WhatId"] and (record["WhoId"] or "").startswith(LEAD.key_prefix):
        raise field_error("FIELD_INTEGRITY_EXCEPTION", TASK.fields["WhatId"], "cannot specify whatID with lead whoID")
    record["AccountId"] = _account_of(save.call, record)


def _account_of(call: Call, task: Record) -> str | None:
    for parent_id in filter(None, (task["WhatId"], task["WhoId"])):
        if parent_id.startswith(ACCOUNT.key_prefix):
            return str(parent_id)
        sobject = _AT_AN_ACCOUNT.get(parent_id[:3])
        if sobject and (parent := call[sobject.table].get(parent_id)) and parent["AccountId"]:
            return str(parent["AccountId"])
    return None


def move_tasks(call: Call, parent_id: str) -> None:
    """Take a record's tasks with it to its new account."""
    tasks = call[TASK.table]
    for task in tasks.find(TASK.live & (Field("WhatId").eq(parent_id) | Field("WhoId").eq(parent_id))):
        tasks.put(task | {"AccountId": _account_of(call, task)})


TASK: SObject = SObject(
    "Task",
    "00T",
    plural="Tasks",
    about="Something to do, or a logged call, about a person (WhoId) and a record (WhatId).",
    name_field="Subject",
    fields=[
        record_id("Activity ID"),
        IS_DELETED,
        reference("WhoId", "Name ID", Lookup(("Contact", "Lead"), "Who", "Tasks", cascades=True)),
        reference(
            "WhatId", "Related To ID", Lookup(("Account", "Case", "Opportunity"), "What", "Tasks", cascades=True)
        ),
        SField("Subject", "Subject", "combobox", 255, choices=("Call", "Email", "Send Letter", "Send Quote", "Other")),
        SField("ActivityDate", "Due Date Only", "date"),
        picklist("Status", "Status", _STATUSES, required=True, default="Not Started"),
        picklist("Priority", "Priority", ("High", "Normal", "Low"), required=True, default="Normal"),
        flag("IsHighPriority", "High Priority", access="read"),
        owner("Assigned To ID"),
        description(),
        picklist("Type", "Type", ("Call", "Meeting", "Other", "Email")),
        reference("AccountId", "Account ID", Lookup(("Account",), "Account"), access="read"),
        flag("IsClosed", "Closed", access="read"),
        SField("CallDurationInSeconds", "Call Duration", "int", 8),
        picklist("CallType", "Call Type", ("Internal", "Inbound", "Outbound"), size=40, restricted=True),
        SField("CallDisposition", "Call Result", "string", 255),
        SField("ReminderDateTime", "Reminder Date/Time", "datetime"),
        flag("IsReminderSet", "Reminder Set"),
        picklist("TaskSubtype", "Task Subtype", _SUBTYPES, size=40, restricted=True, access="create", default="Task"),
        SField("CompletedDateTime", "Completed Date/Time", "datetime", access="read"),
    ],
    rules=[_follow_status, _relate],
)
