"""The twin against the vendor's own descriptions: the 2026 fixtures, the SDK's types and the 2023 OpenAPI file."""

import importlib
import re

import jsonschema_rs
import pytest
import stripe

from blobfish.twins.stripe import TWIN
from tests.support.vendors import description

SHIPPING = {"name": "Ada", "address": {"city": "Reno"}}
KINDS = ["customer", "product", "price", "payment_method", "payment_intent", "charge", "refund"]


@pytest.fixture
def samples(api):
    """The seed's objects, and ones in the states that it lacks."""
    api.customer(shipping=SHIPPING, invoice_settings={"custom_fields": [{"name": "PO", "value": "7"}]})
    size = dict.fromkeys(["height", "length", "weight", "width"], 1.5)
    product = api.post("products", name="Tracker", package_dimensions=size, marketing_features=[{"name": "GPS"}])
    api.post("prices", product=product["id"], currency="usd", custom_unit_amount={"enabled": True})
    api.pay(capture_method="manual", shipping=SHIPPING)
    api.pay(payment_method="pm_card_authenticationRequired", return_url="https://shop.example/")
    api.post(f"payment_intents/{api.intent()['id']}/cancel")
    return lambda kind: api.get(f"{kind}s", limit=100)["data"]


def sdk_class(kind):
    return getattr(stripe, kind.title().replace("_", ""))


def undeclared(body, cls):
    """The fields that an SDK class lacks, at any depth."""
    for name, value in body.items():
        if name not in cls.__annotations__:
            yield f"{cls.__qualname__}.{name}"
        elif name in cls._inner_class_types and value:
            for item in value if isinstance(value, list) else [value]:
                yield from undeclared(item, cls._inner_class_types[name])


def as_json_schema(node):
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [{"type": "null"}, schema]} if node.get("nullable") is True else schema


@pytest.mark.parametrize("kind", KINDS)
def test_objects_have_the_fixtures_fields_and_only_the_sdks(samples, kind):
    expected = description("stripe-fixtures")["resources"][kind].keys() - {"refunds"}  # shown only when expanded
    for body in samples(kind):
        assert expected - body.keys() == set()
        assert list(undeclared(body, sdk_class(kind))) == []


def test_objects_fit_the_openapi_schemas(samples):
    schemas = as_json_schema(description("stripe")["components"]["schemas"])
    schemas["product"]["required"].remove("features")  # since renamed marketing_features
    for kind in KINDS:
        root = {"$ref": f"#/components/schemas/{kind}", "components": {"schemas": schemas}}
        validator = jsonschema_rs.Draft7Validator(root)
        assert [error.message for body in samples(kind) for error in validator.iter_errors(body)] == []


def test_every_route_is_one_of_stripes():
    def shape(path):
        return re.sub(r"\{\w+\}", "{}", path)

    known = {(verb.upper(), shape(path)) for path, verbs in description("stripe")["paths"].items() for verb in verbs}
    assert {(operation.methods[0], shape(operation.path)) for operation in TWIN.operations.values()} <= known


@pytest.mark.parametrize("operation", [op for op in TWIN.operations.values() if op.tool], ids=lambda op: op.id)
def test_every_sdk_parameter_is_taken_or_knowingly_refused(operation):
    group, action = operation.id.split(".")
    name = f"{group.removesuffix('s')}_{action}_params"
    module = importlib.import_module(f"stripe.params._{name}")
    theirs = (
        getattr(module, name.title().replace("_", "")).__annotations__.keys() - stripe.RequestOptions.__annotations__
    )
    ours = {*operation.params.__struct_fields__, *operation.params.refused, *operation.ignores}
    assert theirs - ours == set()


@pytest.mark.parametrize("operation", TWIN.operations.values(), ids=lambda op: op.id)
def test_every_parameter_is_described(operation):
    def undescribed(node):
        if isinstance(node, dict):
            yield from (name for name, field in node.get("properties", {}).items() if "description" not in field)
            node = [*node.get("properties", {}).values(), *node.get("anyOf", []), node.get("items")]
        for child in node or ():
            yield from undescribed(child)

    assert list(undescribed(operation.input_schema)) == []
