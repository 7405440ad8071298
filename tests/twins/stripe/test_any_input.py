"""Whatever is sent, the answer is a success or Stripe's error, and a refusal other than a decline changes nothing."""

import re
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blobfish.twins.stripe import TWIN
from tests.support.world import Caller
from tests.twins.stripe.client import CARD, Client

ODD = [
    None, True, False, "", " ", "\0", "null", "nan", "inf", "../..", "%", "a[b]", "²", "é" * 6000, "http://[",
    0, -1, 1.5, 2**63, -(2**63), 10**400, 1e300, float("nan"), float("inf"),
    [], {}, [None], [[]], {"": ""}, {"0": {"1": None}},
]  # fmt: skip
PLAUSIBLE = ["usd", "Ada", "12.5", "ap@otaki.example", "https://shop.example/", "tok_visa", "pm_card_chargeDeclined"]
EXPANSIONS = ["data", "data.customer", "customer", "latest_charge.refunds.data.charge", "tiers", "product", "."]


@pytest.fixture(scope="module")
def working(stripe_world):
    """A session, and for each operation arguments that work in it, so that odd ones reach the handler's depths."""
    api = Client(stripe_world.caller("stripe"))
    method, product = api.card(), api.post("products", name="Tracker")["id"]
    ids = {group: api.ids(group)[0] for group in ("prices", "charges", "refunds")}
    ids |= {"customers": api.customer(payment_method=method), "payment_methods": method, "products": product}
    ids["payment_intents"] = api.intent(payment_method="pm_card_visa")["id"]
    args = {op.id: {"id": ids[op.id.split(".")[0]]} if "{id}" in op.path else {} for op in TWIN.operations.values()}
    for operation_id, more in {
        "customers.retrieve_payment_method": {"payment_method": method},
        "payment_methods.create": {"type": "card", "card": CARD},
        "payment_methods.attach": {"id": api.card(), "customer": ids["customers"]},
        "products.create": {"name": "Tracker"},
        "prices.create": {"product": product, "currency": "usd", "unit_amount": 100},
        "payment_intents.create": {"amount": 500, "currency": "usd", "payment_method": "pm_card_visa", "confirm": True},
        "payment_intents.capture": {"id": api.pay(capture_method="manual")["id"]},
        "refunds.create": {"charge": api.pay()["latest_charge"]},
    }.items():
        args[operation_id] |= more
    start = api.caller.session.fork("any-input")
    return Client(Caller(api.caller.shard, start.id, TWIN)), args, list(ids.values())


def values(schema, ids):
    """Values that mostly fit the schema, with odd ones at any depth."""
    if "anyOf" in schema:
        return st.one_of([values(option, ids) for option in schema["anyOf"]])
    if "properties" in schema:
        fitting = fields(schema, ids, schema["required"])
    elif "additionalProperties" in schema:
        fitting = st.dictionaries(st.text(max_size=45), values(schema["additionalProperties"], ids), max_size=2)
    elif "items" in schema:
        fitting = st.lists(values(schema["items"], ids), max_size=2)
    elif "enum" in schema:
        fitting = st.sampled_from(schema["enum"])
    else:
        text = st.sampled_from(PLAUSIBLE + EXPANSIONS + ids) | st.text(max_size=8)
        fitting = {"string": text, "boolean": st.booleans()}.get(schema["type"], st.integers(-2, 3000))
    return st.integers(0, 3).flatmap(lambda roll: st.sampled_from(ODD) if roll == 3 else fitting)


def fields(schema, ids, required=()):
    choices = {name: values(field, ids) for name, field in schema["properties"].items()}
    names = st.lists(st.sampled_from(list(choices)), max_size=3)
    return names.flatmap(lambda picked: st.fixed_dictionaries({name: choices[name] for name in [*required, *picked]}))


def check(answer):
    assert answer.status in (200, 400, 402, 404)
    if answer.status != 200:
        assert answer.json["error"]["message"]
        assert answer.status == 402 or not answer.changes


@pytest.mark.parametrize("operation", TWIN.operations.values(), ids=lambda op: op.id)
def test_tool_arguments(working, operation):
    api, args, ids = working

    def call(changes):
        answer = api.caller.tool(operation.id, **args[operation.id] | changes)
        if answer.changes:
            api.caller.session.reset()
        check(answer)
        return answer

    @settings(max_examples=30, deadline=None, database=None, derandomize=True)
    @given(fields(operation.input_schema, ids))
    def any_arguments(changes):
        call(changes)

    assert call({}).ok
    for name in operation.input_schema["properties"]:
        for value in ODD:
            call({name: value})
    any_arguments()


@settings(max_examples=300, deadline=None, database=None, derandomize=True)
@given(
    operation=st.sampled_from(list(TWIN.operations.values())),
    row_id=st.none() | st.text(min_size=1, max_size=5) | st.just("../customers"),
    pieces=st.lists(
        st.sampled_from(["metadata", "expand", "name", "[", "]", "[]", "[0]", "[a]", "=", "=1", "&", "%", "%00"])
    ),
)
def test_forms_and_paths(working, operation, row_id, pieces):
    api, args, _ = working
    path = re.sub(r"\{(\w+)\}", lambda name: quote(row_id or args[operation.id][name[1]], safe=""), operation.path)
    check(api.caller.rest(operation.methods[0], path, body="".join(pieces).encode()))
