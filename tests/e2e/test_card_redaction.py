"""No card's number or security code reaches the ledger, however it was sent and whatever the answer."""

import json

import pytest

from blobfish.world.records import BODY_BYTES
from tests.support.platform import answer

NUMBER, CVC = "4000056655665556", "987"
CARD = {"number": NUMBER, "cvc": CVC, "exp_month": "12", "exp_year": "2030"}
ARGS = {"type": "card", "card": CARD}
FORM = {"type": "card"} | {f"card[{name}]": value for name, value in CARD.items()}


def rest(session, path="/v1/payment_methods", **options):
    return session.rest("POST", "stripe", path, **options)


def operation(session):
    url = f"{session.env.world}/services/stripe/operations/payment_methods.create"
    return session.http.post(url, json=ARGS, headers=session.headers)


def tool_call(session):
    return session.http.post(f"{session.url}/tool-calls", json={"tool": "stripe_payment_methods_create", "args": ARGS})


def mcp(session, name="stripe_payment_methods_create"):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": ARGS}}
    return session.http.post(f"{session.url}/mcp", json=call)


WAYS = {
    "form": (lambda session: rest(session, data=FORM, headers={"Idempotency-Key": "k"}), True),
    "query": (lambda session: rest(session, params=FORM), True),
    "multipart": (lambda session: rest(session, files={name: (None, value) for name, value in FORM.items()}), True),
    "operation": (operation, True),
    "tool call": (tool_call, True),
    "mcp": (mcp, True),
    "misspelt tool": (lambda session: mcp(session, "stripe_payment_method_create"), False),
    "unknown route": (lambda session: rest(session, "/v1/tokens", data=FORM), False),
    "wrong content type": (lambda session: rest(session, json=ARGS), False),
}


def recorded(session):
    (call,) = session.env.calls(1, session_id=session.id)
    detail = session.env.detail(call)
    assert NUMBER[:8] not in json.dumps(detail)
    return detail


@pytest.mark.parametrize(("send", "succeeds"), WAYS.values(), ids=WAYS)
def test_a_card_is_masked_and_the_rest_is_kept(session, send, succeeds):
    send(session)
    detail = recorded(session)
    sent = detail["request"]["body"] + detail["request"].get("query", "")
    assert (detail["ok"], sent.count("[redacted]"), "2030" in sent) == (succeeds, 2, True)
    assert [change["after"]["card"]["last4"] for change in detail["changes"]] == ["5556"] * succeeds


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/v1/payment_methods", {"type": "card", "card[token]": NUMBER}),
        (f"/v1/payment_methods/{NUMBER}/detach", {}),
        (f"/v1/cards/{NUMBER}", {}),
        ("/v1/customers", {"description": f"Pays with {NUMBER}"}),
    ],
)
def test_a_misplaced_number_is_echoed_to_its_sender_only(session, path, form):
    assert NUMBER in rest(session, path, data=form).text
    assert "[redacted]" in recorded(session)["response"]["body"]


def test_a_number_that_spans_the_cut_is_masked(session):
    rest(session, content=f"name={NUMBER}".rjust(BODY_BYTES + 4, "a"))
    assert recorded(session)["request"]["truncated"]


def test_another_twins_calls_are_left_alone(env, session):
    answer(session.rest("POST", "slack", "/chat.postMessage", json={"channel": "C01", "text": NUMBER}))
    assert NUMBER in env.detail(env.calls(1, session_id=session.id)[0])["request"]["body"]
