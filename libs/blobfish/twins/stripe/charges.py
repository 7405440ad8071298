from typing import Annotated

from msgspec import UNSET

from blobfish.twinkit import Call, Routes, doc, matching
from blobfish.twins.stripe.entities.customers import customers
from blobfish.twins.stripe.entities.payments import Charge, Refund, charges, payment_intents, refunds
from blobfish.twins.stripe.entities.resource import fetch
from blobfish.twins.stripe.lists import Dated, Listing, Paged, filters, listing
from blobfish.twins.stripe.params import Maybe, Params

api = Routes("/v1/charges", group="charges")

ChargeId = Annotated[str, doc("The charge's id (`ch_...`).")]


class OneCharge(Params, kw_only=True):
    id: ChargeId


class ListCharges(Dated, kw_only=True):
    customer: Annotated[Maybe[str], doc("Only this customer's.")] = UNSET
    payment_intent: Annotated[Maybe[str], doc("Only those made by this payment intent.")] = UNSET
    transfer_group: Annotated[Maybe[str], doc("Only those in this transfer group.")] = UNSET


class ListChargeRefunds(Paged, kw_only=True):
    id: ChargeId


@api.read("GET /{id}")
def retrieve(call: Call, params: OneCharge) -> Charge:
    """Get a charge: one attempt to take a payment. Expand `refunds` to see what was returned."""
    return fetch(call, charges, params.id)


@api.read("GET")
def list_(call: Call, params: ListCharges) -> Listing[Charge]:
    """List charges, newest first. Failed and refunded ones are included: see `status` and `amount_refunded`."""
    if params.customer:
        fetch(call, customers, params.customer, "customer", even_deleted=True)
    if params.payment_intent:
        fetch(call, payment_intents, params.payment_intent, "payment_intent")
    where = filters(params, "customer", "payment_intent", "transfer_group")
    return listing(call, charges, params, "/v1/charges", where)


@api.read("GET /{id}/refunds", tool=False)
def list_refunds(call: Call, params: ListChargeRefunds) -> Listing[Refund]:
    """List a charge's refunds, newest first. An SDK pages through a charge's expanded `refunds` here."""
    charge = fetch(call, charges, params.id)
    return listing(call, refunds, params, f"/v1/charges/{charge.id}/refunds", matching(charge=charge.id))
