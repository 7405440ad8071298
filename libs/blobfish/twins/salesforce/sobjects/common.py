"""Picklists and rules that several sObjects share."""

from blobfish.twins.salesforce.schema.fields import picklist
from blobfish.twins.salesforce.schema.sobject import Save

INDUSTRIES = (
    "Agriculture", "Apparel", "Banking", "Biotechnology", "Chemicals", "Communications", "Construction", "Consulting",
    "Education", "Electronics", "Energy", "Engineering", "Entertainment", "Environmental", "Finance",
    "Food & Beverage", "Government", "Healthcare", "Hospitality", "Insurance", "Machinery", "Manufacturing", "Media",
    "Not For Profit", "Recreation", "Retail", "Shipping", "Technology", "Telecommunications", "Transportation",
    "Utilities", "Other",
)  # fmt: skip
RATINGS = ("Hot", "Warm", "Cold")
SOURCES = ("Web", "Phone Inquiry", "Partner Referral", "Purchased List", "Other")

LEAD_SOURCE = picklist("LeadSource", "Lead Source", SOURCES)
SALUTATION = picklist(
    "Salutation", "Salutation", ("Mr.", "Ms.", "Mrs.", "Dr.", "Prof.", "Mx."), size=40, part_of="Name"
)


def full_name(save: Save) -> None:
    save.record["Name"] = " ".join(filter(None, (save.record["FirstName"], save.record["LastName"])))
