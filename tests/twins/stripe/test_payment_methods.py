import pytest

from blobfish.twins.stripe.cards import TEST_CARDS
from tests.twins.stripe.client import CARD


def test_every_test_card_can_be_made_from_its_number_and_its_tokens(api):
    fingerprints = set()
    for test_card in TEST_CARDS:
        card = api.post("payment_methods", type="card", card=CARD | {"number": test_card.number})["card"]
        assert (card["brand"], card["last4"]) == (test_card.brand, test_card.number[-4:])
        fingerprints.add(card["fingerprint"])
        for name in test_card.names:
            by_token = api.post("payment_methods", type="card", card={"token": f"tok_{name}"})
            by_id = api.get(f"payment_methods/pm_card_{name}")
            assert by_token["card"]["fingerprint"] == by_id["card"]["fingerprint"] == card["fingerprint"]
    assert len(fingerprints) == len(TEST_CARDS)


def test_a_number_may_be_spaced_and_a_year_short(api):
    card = api.get(f"payment_methods/{api.card(number='4242 4242 4242 4242', exp_year=31, exp_month='08')}")["card"]
    assert (card["last4"], card["exp_month"], card["exp_year"]) == ("4242", 8, 2031)


def test_no_number_is_stored(api):
    made = api.send("POST payment_methods", key="once", type="card", card=CARD).json
    api.pay(payment_method=made["id"])
    stored = b"".join(changes for (changes,) in api.caller.shard.db.execute("SELECT changes FROM log"))
    assert made["id"].encode() in stored
    assert CARD["number"].encode() not in stored


@pytest.mark.parametrize(
    ("card", "code"),
    [
        ({"number": "4242424242424241"}, "incorrect_number"),
        ({"number": "4242"}, "invalid_number"),
        ({"number": "²" * 16}, "invalid_number"),
        ({"number": "4000000000000986"}, "card_declined"),
        ({"exp_month": 13}, "invalid_expiry_month"),
        ({"exp_year": 2025}, "invalid_expiry_year"),
        ({"cvc": "99"}, "invalid_cvc"),
    ],
)
def test_bad_card_details_are_card_errors(api, card, code):
    error = api.refused("POST payment_methods", 402, type="card", card=CARD | card)
    assert (error["type"], error["code"]) == ("card_error", code)


@pytest.mark.parametrize(
    ("params", "param"),
    [
        ({"type": "card"}, "card"),
        ({"type": "sepa_debit"}, "type"),
        ({"type": "card", "card": {"number": CARD["number"]}}, "card[exp_month]"),
        ({"type": "card", "card": {"token": "tok_nope"}}, "card[token]"),
        ({"type": "card", "card": CARD | {"token": "tok_visa"}}, "card[number]"),
        ({"type": "card", "card": CARD, "billing_details": {"email": "x"}}, "billing_details[email]"),
    ],
)
def test_create_refuses(api, params, param):
    assert api.refused("POST payment_methods", **params)["param"] == param


def test_a_card_attaches_to_one_customer(api):
    customer, method = api.customer(), api.card()
    route = f"POST payment_methods/{method}/attach"
    attached = api.send(route, customer=customer).json
    assert (attached["customer"], attached["card"]["checks"]["cvc_check"]) == (customer, "pass")
    assert api.send(route, customer=customer).json == attached
    assert api.ids("payment_methods", customer=customer, type="card") == [method]
    assert api.ids("payment_methods", customer=customer, type="link") == []
    assert api.get(f"customers/{customer}")["invoice_settings"]["default_payment_method"] is None
    assert "already been attached" in api.refused(route, customer=api.customer())["message"]
    assert api.refused(route, customer="cus_nope")["param"] == "customer"
    assert api.refused("GET payment_methods", customer="cus_nope")["param"] == "customer"


def test_each_use_of_a_test_id_makes_a_new_card(api):
    customer = api.customer()
    made = [api.post("payment_methods/pm_card_visa/attach", customer=customer)["id"] for _ in range(2)]
    assert api.ids("payment_methods", customer=customer) == made[::-1]


def test_a_declining_card_does_not_attach_except_the_one_made_to(api):
    customer = api.customer()
    error = api.refused("POST payment_methods/pm_card_chargeDeclinedLostCard/attach", 402, customer=customer)
    assert error["decline_code"] == "lost_card"
    method = api.post("payment_methods/pm_card_chargeCustomerFail/attach", customer=customer)["id"]
    terms = {"amount": 500, "currency": "usd", "customer": customer, "payment_method": method, "confirm": True}
    assert api.send("POST payment_intents", **terms).status == 402


def test_detaching_clears_the_default_and_ends_the_card(api):
    method = api.card()
    customer = api.customer(payment_method=method, invoice_settings={"default_payment_method": method})
    detached = api.post(f"payment_methods/{method}/detach")
    assert detached["customer"] is None
    assert "reusable" not in detached
    assert api.get(f"customers/{customer}")["invoice_settings"]["default_payment_method"] is None
    assert "not attached" in api.refused(f"POST payment_methods/{method}/detach")["message"]
    assert "used again" in api.refused(f"POST payment_methods/{method}/attach", customer=customer)["message"]
    assert (
        "used again"
        in api.refused("POST payment_intents", amount=500, currency="usd", payment_method=method)["message"]
    )


def test_update_needs_a_customer_and_merges(api):
    billing = {"name": "Ada", "address": {"city": "Reno", "postal_code": "89501"}}
    method = api.post("payment_methods", type="card", card=CARD, billing_details=billing)["id"]
    route = f"POST payment_methods/{method}"
    assert "save this PaymentMethod" in api.refused(route, metadata={"a": "1"})["message"]
    api.customer(payment_method=method)

    changed = api.send(route, card={"exp_year": 33}, billing_details={"address": {"postal_code": "89502"}}).json

    details = changed["billing_details"]
    assert (details["name"], details["address"]["city"], details["address"]["postal_code"]) == ("Ada", "Reno", "89502")
    assert (changed["card"]["exp_month"], changed["card"]["exp_year"]) == (8, 2033)
    assert api.refused(route, 402, card={"exp_year": 2020}, metadata={"a": "1"})["code"] == "invalid_expiry_year"
    assert api.refused(route, card={"number": CARD["number"]})["code"] == "parameter_unknown"
