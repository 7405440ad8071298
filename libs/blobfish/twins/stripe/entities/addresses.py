"""Addresses. Each is both a parameter and the stored value, which an update replaces whole."""

from typing import Annotated

from blobfish.twinkit import doc
from blobfish.twins.stripe.params import Fields


class Address(Fields):
    city: Annotated[str | None, doc("City or town.")] = None
    country: Annotated[str | None, doc("Two-letter country code.")] = None
    line1: Annotated[str | None, doc("Street address.")] = None
    line2: Annotated[str | None, doc("Apartment, suite or building.")] = None
    postal_code: Annotated[str | None, doc("ZIP or postal code.")] = None
    state: Annotated[str | None, doc("State, county or region.")] = None


class Shipping(Fields):
    address: Annotated[Address, doc("Where to deliver.")]
    name: Annotated[str, doc("The recipient's name.")]
    phone: Annotated[str | None, doc("The recipient's phone number.")] = None


class Shipment(Shipping):
    carrier: Annotated[str | None, doc("The delivery service.")] = None
    tracking_number: Annotated[str | None, doc("The carrier's tracking number.")] = None
