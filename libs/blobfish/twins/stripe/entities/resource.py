"""What all of Stripe's objects have in common."""

from typing import Literal, TypeVar

from msgspec import Struct

from blobfish.twinkit import Call, Table
from blobfish.twins.stripe.errors import no_such


class Resource(Struct, kw_only=True):
    id: str
    object: str
    created: int
    metadata: dict[str, str] = {}

    def shown(self) -> Struct:
        """The row as the API returns it."""
        return self

    def is_deleted(self) -> bool:
        return False


class Deleted(Struct):
    id: str
    object: str
    deleted: Literal[True] = True


Row = TypeVar("Row", bound=Resource)


def fetch(call: Call, table: Table[Row], row_id: str, param: str = "id", *, even_deleted: bool = False) -> Row:
    """The row that `param` names, or Stripe's refusal."""
    row = call[table].get(row_id)
    if row is None or (row.is_deleted() and not even_deleted):
        raise no_such(noun(table), row_id, param)
    return row


def noun(table: Table[Row]) -> str:
    return "PaymentMethod" if table.name == "payment_methods" else table.name.removesuffix("s")
