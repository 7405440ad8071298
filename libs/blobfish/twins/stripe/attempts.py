"""One attempt to collect a payment: ask the card's issuer, record the charge, and move the intent on."""

import msgspec

from blobfish.company.cast import NAME
from blobfish.twinkit import Call, Refusal
from blobfish.twins.stripe import cards, wallet
from blobfish.twins.stripe.entities.payment_methods import Card, PaymentMethod, payment_methods
from blobfish.twins.stripe.entities.payments import (
    Charge,
    ChargedCard,
    MethodDetails,
    Outcome,
    Overcapture,
    PaymentIntent,
    charges,
    payment_intents,
)
from blobfish.twins.stripe.errors import card_error, error_body

HOLD_SECONDS = 7 * 24 * 60 * 60
_STATEMENT_LENGTH = 22


def attempt(
    call: Call, intent: PaymentIntent, method: PaymentMethod, *, can_authenticate: bool, return_url: str | None
) -> PaymentIntent | Refusal:
    """A decline is returned, not raised: Stripe answers 402 and still keeps the intent and its failed charge."""
    decline = cards.decline_of(method.card, call.now)
    asks = intent.payment_method_options.card.request_three_d_secure != "automatic"
    if not decline and (asks or cards.behind(method.card).authenticates):
        if can_authenticate:
            return _await_authentication(call, intent, return_url)
        decline = cards.UNAUTHENTICATED
    wallet.record_checks(method, decline)
    charge = _charge(call, intent, method, decline)
    intent.latest_charge = charge.id
    answer = _fail(intent, method, decline) if decline else _authorize(intent, charge, method)
    call[payment_methods].put(method)
    call[charges].put(charge)
    call[payment_intents].put(intent)
    return answer


def settle(intent: PaymentIntent, charge: Charge, amount: int) -> None:
    """Take `amount` of what the charge holds, and let the rest go."""
    charge.captured, charge.amount_captured = True, amount
    intent.status, intent.amount_received, intent.amount_capturable = "succeeded", amount, 0


def statement_line(suffix: str | None) -> str:
    return (f"{NAME}* {suffix}" if suffix else NAME).upper()[:_STATEMENT_LENGTH]


def _await_authentication(call: Call, intent: PaymentIntent, return_url: str | None) -> PaymentIntent:
    url = f"https://hooks.stripe.example/3d_secure/{intent.id}"  # a host that cannot exist: nobody can authenticate
    if return_url:
        intent.next_action = {"type": "redirect_to_url", "redirect_to_url": {"return_url": return_url, "url": url}}
    else:
        sdk = {"type": "three_d_secure_redirect", "stripe_js": url}
        intent.next_action = {"type": "use_stripe_sdk", "use_stripe_sdk": sdk}
    intent.status = "requires_action"
    return call[payment_intents].put(intent)


def _authorize(intent: PaymentIntent, charge: Charge, method: PaymentMethod) -> PaymentIntent:
    if intent.capture_method == "manual":
        intent.status, intent.amount_capturable = "requires_capture", intent.amount
        charge.payment_method_details.card.capture_before = charge.created + HOLD_SECONDS
    else:
        settle(intent, charge, intent.amount)
    if intent.setup_future_usage and intent.customer:
        method.customer = intent.customer
    elif not method.customer:
        method.reusable = "once_attached" if intent.setup_future_usage else "never"
    return intent


def _fail(intent: PaymentIntent, method: PaymentMethod, decline: cards.Decline) -> Refusal:
    details = decline.details() | {"charge": intent.latest_charge, "payment_method": msgspec.to_builtins(method)}
    intent.status, intent.payment_method = "requires_payment_method", None
    intent.last_payment_error = error_body("card_error", decline.message, decline.code, **details)
    return card_error(decline.message, decline.code, **details, payment_intent=intent)


def _charge(call: Call, intent: PaymentIntent, method: PaymentMethod, decline: cards.Decline | None) -> Charge:
    return Charge(
        id=call[charges].new_id(),
        created=call.timestamp,
        metadata=intent.metadata,
        amount=intent.amount,
        billing_details=method.billing_details,
        calculated_statement_descriptor=statement_line(intent.statement_descriptor_suffix),
        currency=intent.currency,
        customer=intent.customer,
        description=intent.description,
        failure_code=decline.code if decline else None,
        failure_message=decline.message if decline else None,
        fraud_details={"stripe_report": "fraudulent"} if decline is cards.FRAUD else {},
        outcome=_outcome(decline),
        paid=not decline,
        payment_intent=intent.id,
        payment_method=method.id,
        payment_method_details=MethodDetails(_charged_card(method.card, intent.amount, paid=not decline)),
        receipt_email=intent.receipt_email,
        shipping=intent.shipping,
        statement_descriptor_suffix=intent.statement_descriptor_suffix,
        status="failed" if decline else "succeeded",
        transfer_group=intent.transfer_group,
    )


def _charged_card(card: Card, amount: int, *, paid: bool) -> ChargedCard:
    return ChargedCard(
        amount_authorized=amount if paid else None,
        brand=card.brand,
        checks=card.checks,
        country=card.country,
        exp_month=card.exp_month,
        exp_year=card.exp_year,
        fingerprint=card.fingerprint,
        funding=card.funding,
        last4=card.last4,
        network=card.brand,
        overcapture=Overcapture(amount),
        regulated_status=card.regulated_status,
    )


def _outcome(decline: cards.Decline | None) -> Outcome:
    if decline is None:
        return Outcome(type="authorized", network_status="approved_by_network", seller_message="Payment complete.")
    if decline is cards.FRAUD:
        return Outcome(
            type="blocked",
            network_status="not_sent_to_network",
            reason="highest_risk_level",
            risk_level="highest",
            seller_message="Stripe blocked this payment as too risky.",
        )
    return Outcome(
        type="issuer_declined",
        network_status="declined_by_network",
        reason=decline.decline_code,
        advice_code=decline.advice_code,
        seller_message=f"The bank returned the decline code `{decline.decline_code}`.",
    )
