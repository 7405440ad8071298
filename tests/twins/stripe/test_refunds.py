def refunded(api, paid):
    charge = api.get(f"charges/{paid['latest_charge']}")
    return charge["amount_refunded"], charge["refunded"]


def test_partial_refunds_add_up_and_never_pass_the_charge(api):
    paid = api.pay(customer=api.customer())
    charge = paid["latest_charge"]
    error = api.refused("POST refunds", charge=charge, amount=2001)
    assert error["message"] == "Refund amount ($20.01) is greater than charge amount ($20.00)"

    part = api.post("refunds", charge=charge, amount=500, reason="duplicate")
    assert (part["status"], part["payment_intent"], part["customer"]) == ("succeeded", paid["id"], paid["customer"])
    assert refunded(api, paid) == (500, False)
    error = api.refused("POST refunds", charge=charge, amount=1501)
    assert error["message"] == "Refund amount ($15.01) is greater than unrefunded amount on charge ($15.00)"

    rest = api.post("refunds", payment_intent=paid["id"])
    assert (rest["amount"], refunded(api, paid)) == (1500, (2000, True))
    assert api.refused("POST refunds", charge=charge)["code"] == "charge_already_refunded"
    assert api.get(f"payment_intents/{paid['id']}") == paid

    both = [rest["id"], part["id"]]
    assert api.ids("refunds", charge=charge) == api.ids("refunds", payment_intent=paid["id"]) == both
    expanded = api.get(f"charges/{charge}", expand=["refunds"])["refunds"]
    assert expanded["data"] == [rest, part]
    assert api.get(expanded["url"].removeprefix("/v1/")) == expanded


def test_only_what_was_captured_can_be_refunded(api):
    held = api.pay(capture_method="manual")
    assert "cancel the PaymentIntent" in api.refused("POST refunds", payment_intent=held["id"])["message"]
    api.post(f"payment_intents/{held['id']}/capture", amount_to_capture=700)
    assert api.refused("POST refunds", payment_intent=held["id"], amount=701)["param"] == "amount"
    assert api.post("refunds", payment_intent=held["id"])["amount"] == 700
    assert refunded(api, held) == (700, True)


def test_there_must_be_one_successful_charge(api):
    intent = api.intent()["id"]
    assert "successful charge" in api.refused("POST refunds", payment_intent=intent)["message"]
    failed = api.send(f"POST payment_intents/{intent}/confirm", payment_method="pm_card_chargeDeclined").json["error"]
    assert "successful charge" in api.refused("POST refunds", payment_intent=intent)["message"]
    assert "failed" in api.refused("POST refunds", charge=failed["charge"])["message"]
    assert api.refused("POST refunds", charge=failed["charge"], payment_intent=intent)["code"] == "parameters_exclusive"
    assert api.refused("POST refunds")["code"] == "parameter_missing"
    assert api.refused("POST refunds", charge=intent)["code"] == "resource_missing"


def test_zero_is_not_a_full_refund(api):
    paid = api.pay()
    for amount in (0, -5, ""):
        assert api.refused("POST refunds", payment_intent=paid["id"], amount=amount)["param"] == "amount"


def test_yen_have_no_decimals(api):
    error = api.refused("POST refunds", payment_intent=api.pay(currency="jpy")["id"], amount=3000)
    assert error["message"] == "Refund amount (¥3,000) is greater than charge amount (¥2,000)"


def test_a_refund_for_fraud_reports_the_charge(api):
    refund = api.post("refunds", payment_intent=api.pay()["id"], reason="fraudulent", expand=["charge"])
    assert refund["charge"]["fraud_details"] == {"user_report": "fraudulent"}


def test_only_metadata_can_change(api):
    refund = api.post("refunds", payment_intent=api.pay()["id"], metadata={"case": "7"})
    path = f"refunds/{refund['id']}"
    api.post(path, metadata={"by": "Jonas"})
    assert api.get(path) == refund | {"metadata": {"case": "7", "by": "Jonas"}}
    assert api.refused(f"POST {path}", amount=1)["code"] == "parameter_unknown"
