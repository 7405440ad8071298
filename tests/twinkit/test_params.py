from decimal import Decimal
from typing import Annotated, Any, Literal

import jsonschema_rs
import pytest
from msgspec import Meta, Struct, field

from blobfish.twinkit import Invalid, bind, doc, unmodelled
from blobfish.twinkit.params import json_schema


class Line(Struct):
    refused = unmodelled("tax")

    weight: float = 0
    count: int | None = None
    unit: Literal["kg", "lb"] = "kg"


class Order(Struct, forbid_unknown_fields=True):
    """Not for the schema."""

    refused = unmodelled("coupon")

    size: Annotated[int, Meta(ge=1), doc("How many.")]
    is_gift: bool | None = field(default=None, name="isGift")
    note: str | None = None
    price: Decimal | None = None
    lines: list[Line] = []
    rates: dict[str, float] = {}
    extra: dict[str, Any] = {}
    speed: Literal[1, 2] = 1


def test_form_text_is_read_as_the_declared_type():
    sent = {"size": "5", "isGift": "true", "lines": [{"weight": "1.5", "count": "2"}]}
    assert bind(sent, Order) == Order(5, True, lines=[Line(1.5, 2)])


def test_a_real_null_is_none_and_text_stays_text():
    sent = {"size": 1, "isGift": None, "note": "null", "extra": {"a": "nan", "b": None}}
    assert bind(sent, Order) == Order(1, None, "null", extra={"a": "nan", "b": None})


@pytest.mark.parametrize(
    ("sent", "kind", "path"),
    [
        ({"size": "many"}, "type", ("size",)),
        ({"size": 0}, "value", ("size",)),
        ({"colour": 1}, "unknown", ("colour",)),
        ({"coupon": "SALE"}, "refused", ("coupon",)),
        ({"lines": [{}, {"tax": 1}]}, "refused", ("lines", 1, "tax")),
        ({"lines": [{"unit": "g"}]}, "value", ("lines", 0, "unit")),
        ({"rates": {"a": []}}, "type", ("rates",)),
        ({"isGift": "null"}, "type", ("isGift",)),
        ({"lines": [{"count": "NULL"}]}, "type", ("lines", 0, "count")),
        ({"rates": {"a": "inf"}}, "value", ("rates",)),
        ({"price": "NaN"}, "value", ("price",)),
        *[
            ({"lines": [{"weight": odd}]}, "value", ("lines", 0, "weight"))
            for odd in ("nan", "inf", "-Infinity", float("nan"))
        ],
    ],
)
def test_a_misfit_is_named_and_located(sent, kind, path):
    with pytest.raises(Invalid) as caught:
        bind({"size": 1} | sent, Order)
    assert (caught.value.kind, caught.value.path) == (kind, path)


def test_a_missing_argument_is_named():
    with pytest.raises(Invalid) as caught:
        bind({}, Order)
    assert (caught.value.kind, caught.value.path) == ("missing", ("size",))


def test_a_schema_is_inlined_described_and_has_typed_enums():
    schema = json_schema(Order)
    fields = schema["properties"]
    assert schema.keys() == {"type", "properties", "required", "additionalProperties"}
    assert fields["size"] == {"type": "integer", "minimum": 1, "description": "How many."}
    assert fields["speed"] == {"type": "integer", "enum": [1, 2], "default": 1}
    assert fields["lines"]["items"]["properties"]["unit"] == {"type": "string", "enum": ["kg", "lb"], "default": "kg"}


class Tree(Struct):
    enum: Literal["oak", None] = None
    children: "list[Tree]" = []


def test_a_recursive_schema_keeps_its_references():
    schema = json_schema(Tree)
    assert schema["$defs"]["Tree"]["properties"]["enum"]["type"] == ["null", "string"]
    assert jsonschema_rs.is_valid(schema, {"children": [{"children": [{"enum": None}]}]})
    assert not jsonschema_rs.is_valid(schema, {"children": [{"children": [{"enum": "elm"}]}]})
