"""Stripe's objects, as they are stored and shown, and the tables that hold them."""

from typing import Any

from blobfish.twinkit import Table
from blobfish.twins.stripe.entities import catalog, customers, payment_methods, payments

TABLES: tuple[Table[Any], ...] = (
    customers.customers,
    payment_methods.payment_methods,
    catalog.products,
    catalog.prices,
    payments.payment_intents,
    payments.charges,
    payments.refunds,
)
