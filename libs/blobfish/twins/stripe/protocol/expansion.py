"""`expand`: objects in place of their ids, and the fields that Stripe shows only when asked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import msgspec

from blobfish.twinkit import Call, Operation, Table, clipped
from blobfish.twins.stripe.charges import ListChargeRefunds, list_refunds
from blobfish.twins.stripe.entities.catalog import Price, Product, prices, products
from blobfish.twins.stripe.entities.customers import Customer, customers
from blobfish.twins.stripe.entities.payment_methods import PaymentMethod, payment_methods
from blobfish.twins.stripe.entities.payments import Charge, PaymentIntent, Refund, charges, payment_intents
from blobfish.twins.stripe.entities.resource import Resource
from blobfish.twins.stripe.errors import invalid_request
from blobfish.twins.stripe.lists import Listing

MAX_LEVELS = 4


@dataclass(frozen=True)
class Link:
    """`load` takes the object that has the field and the field's value. Its result is a `shape`."""

    shape: Any
    load: Callable[[Call, dict[str, Any], Any], Any]


def _to(table: Table[Any]) -> Link:
    return Link(table.row, lambda call, _, row_id: row_id and call[table].get(row_id))


_NULL = Link(None, lambda *_: None)
_REFUNDS = Link(Listing[Refund], lambda call, charge, _: list_refunds(call, ListChargeRefunds(id=charge["id"])))
_TIERS = Link(None, lambda call, price, _: getattr(call[prices].get(price["id"]), "tiers", None) or None)

_LINKS: dict[Any, dict[str, Link]] = {
    Customer: {
        "invoice_settings.default_payment_method": _to(payment_methods),
        **dict.fromkeys(("default_source", "test_clock"), _NULL),
    },
    Product: {"default_price": _to(prices)},
    Price: {"product": _to(products), "tiers": _TIERS},
    PaymentMethod: {"customer": _to(customers)},
    PaymentIntent: {
        "customer": _to(customers),
        "latest_charge": _to(charges),
        "payment_method": _to(payment_methods),
        **dict.fromkeys(("application", "on_behalf_of", "review", "source"), _NULL),
    },
    Charge: {
        "customer": _to(customers),
        "payment_intent": _to(payment_intents),
        "refunds": _REFUNDS,
        **dict.fromkeys(("application", "application_fee", "on_behalf_of", "review", "source_transfer"), _NULL),
    },
    Refund: {
        "charge": _to(charges),
        "customer": _to(customers),
        "payment_intent": _to(payment_intents),
        "payment_method": _to(payment_methods),
        **dict.fromkeys(("source_transfer_reversal", "transfer_reversal"), _NULL),
    },
}
_UNMODELLED = {
    "balance_transaction", "cash_balance", "currency_options", "failure_balance_transaction", "invoice_credit_balance",
    "payment_record", "sources", "subscriptions", "tax", "tax_code", "tax_ids",
}  # fmt: skip


def check(operation: Operation, paths: Iterable[str]) -> None:
    """Refuse a path before the handler runs, and whatever the data: an empty list refuses what a full one does."""
    for path in paths:
        if path.count(".") >= MAX_LEVELS:
            message = f"You cannot expand more than {MAX_LEVELS} levels of a property. Property: {clipped(path)}"
            raise invalid_request(message, "expand")
        shape, rest = _result_shape(operation), path
        while rest:
            shape, rest = _follow(shape, rest)


def shown(result: Any) -> Any:
    if isinstance(result, Listing):
        return Listing(data=[row.shown() for row in result.data], has_more=result.has_more, url=result.url)
    return result.shown() if isinstance(result, Resource) else result


def expanded(call: Call, result: Any, paths: Sequence[str]) -> Any:
    """The result as it is shown, with `paths` expanded. They have passed `check`."""
    body = msgspec.to_builtins(shown(result))
    if isinstance(result, Listing):
        inner = _under("data", paths)
        return body | {"data": [expanded(call, row, inner) for row in result.data]} if inner else body
    if not isinstance(result, Resource) or result.is_deleted():
        return body
    for name, link in _LINKS[type(result)].items():
        inner = _under(name, paths)
        if inner or name in paths:
            outer, _, field = name.rpartition(".")
            holder = body[outer] if outer else body
            holder[field] = expanded(call, link.load(call, body, holder.get(field)), inner)
    return body


def _under(name: str, paths: Iterable[str]) -> list[str]:
    return [path.removeprefix(f"{name}.") for path in paths if path.startswith(f"{name}.")]


def _follow(shape: Any, path: str) -> tuple[Any, str]:
    """The shape that the start of `path` leads to, and the rest of the path."""
    is_list = get_origin(shape) is Listing
    steps = {"data": get_args(shape)[0]} if is_list else {name: to.shape for name, to in _LINKS.get(shape, {}).items()}
    for name, target in steps.items():
        if path == name or (path.startswith(f"{name}.") and path != f"{name}."):
            return target, path[len(name) + 1 :]
    head = path.partition(".")[0]
    message = f"This property cannot be expanded ({clipped(head)})."
    if is_list:
        message += f" You may want to try expanding 'data.{clipped(path)}' instead."
    elif head in _UNMODELLED:
        message += " This twin does not model it."
    raise invalid_request(message, "expand")


@cache
def _result_shape(operation: Operation) -> Any:
    """What the handler says that it returns. In a union with `Refusal`, the object comes first."""
    declared = get_type_hints(operation.handler)["return"]
    return declared if get_origin(declared) in (None, Listing) else get_args(declared)[0]
