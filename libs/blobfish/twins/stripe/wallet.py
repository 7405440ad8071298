"""Whose a card is, and whether it can be used again: the rules that customers, payment methods and payments share."""

from msgspec import UNSET

from blobfish.twinkit import Call, Refusal
from blobfish.twins.stripe import cards
from blobfish.twins.stripe.entities.payment_methods import PaymentMethod, payment_methods
from blobfish.twins.stripe.entities.resource import fetch
from blobfish.twins.stripe.errors import invalid_request


def find(call: Call, method_id: str, param: str = "id") -> PaymentMethod:
    """A stored payment method, or for a test id such as `pm_card_visa`, a fresh one that `keep` can store."""
    if test_card := cards.BY_METHOD_ID.get(method_id):
        return PaymentMethod(id=method_id, created=call.timestamp, card=cards.from_token(test_card, call.now))
    return fetch(call, payment_methods, method_id, param)


def keep(call: Call, method: PaymentMethod) -> PaymentMethod:
    """Store a payment method. One that came from a test id gets an id of its own."""
    if method.id in cards.BY_METHOD_ID:
        method.id = call[payment_methods].new_id()
    return call[payment_methods].put(method)


def save(call: Call, method: PaymentMethod, customer_id: str) -> PaymentMethod | Refusal:
    """Attach a card to a customer, if its issuer agrees. A decline writes nothing."""
    if method.customer == customer_id:
        return method
    if method.customer:
        raise invalid_request("The payment method you provided has already been attached to a customer.")
    if method.reusable == "never":
        raise _spent()
    if (decline := cards.decline_of(method.card, call.now)) and not cards.behind(method.card).attaches:
        return decline.refusal()
    method.customer, method.reusable = customer_id, UNSET
    record_checks(method)
    return keep(call, method)


def release(call: Call, method: PaymentMethod) -> PaymentMethod:
    method.customer, method.reusable = None, "never"
    return call[payment_methods].put(method)


def check_usable(method: PaymentMethod, customer_id: str | None) -> None:
    """Refuse a card that a payment by this customer, or by nobody, may not use."""
    if method.reusable:
        raise _spent("payment_method")
    if method.customer and not customer_id:
        message = (
            f"The payment_method parameter supplied {method.id} belongs to the Customer {method.customer}. "
            "Please include the Customer in the `customer` parameter on the PaymentIntent."
        )
        raise invalid_request(message, "payment_method", code="parameter_missing")
    if method.customer and method.customer != customer_id:
        message = f"The PaymentMethod {method.id} does not belong to the Customer you supplied {customer_id}."
        raise invalid_request(message, "payment_method")


def record_checks(method: PaymentMethod, decline: cards.Decline | None = None) -> None:
    """Note what the issuer made of the details that it was sent."""
    checks, address = method.card.checks, method.billing_details.address
    checks.address_line1_check = address.line1 and "pass"
    checks.address_postal_code_check = address.postal_code and "pass"
    checks.cvc_check = checks.cvc_check and ("fail" if decline is cards.WRONG_CVC else "pass")


def _spent(param: str | None = None) -> Refusal:
    message = (
        "This PaymentMethod was previously used without being attached to a Customer or was detached from a Customer, "
        "and may not be used again."
    )
    return invalid_request(message, param)
