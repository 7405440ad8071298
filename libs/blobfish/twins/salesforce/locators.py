"""Query locators. Salesforce keeps a cursor on its server; a read here cannot write, so the locator is the cursor."""

import base64
import re
import zlib
from datetime import date
from typing import Annotated

import msgspec

from blobfish.twinkit import Refusal, Scalar
from blobfish.twins.salesforce.errors import refusal

MAX_LENGTH = 8000

_KEY_PREFIX = "01g"
_MAX_INFLATED = 500_000
_LOCATOR = re.compile(rf"{_KEY_PREFIX}([0-9A-Za-z_.]{{1,{MAX_LENGTH}}})-([0-9]{{1,9}})")
_ALTCHARS = b"_."  # clients split a locator at its only hyphen

Amount = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]


class Cursor(msgspec.Struct, frozen=True, array_like=True):
    """A query in progress. `today`, `total` and `newest` (a position) stay as they were for its first batch.

    `mark` holds the sort keys of the last of the `served` records.
    """

    text: str
    with_deleted: bool
    today: date
    batch_size: Annotated[int, msgspec.Meta(ge=1, le=2000)]
    total: Amount = 0
    newest: Amount = 0
    served: Amount = 0
    mark: tuple[Scalar, ...] = ()


def encode(cursor: Cursor) -> str:
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(cursor)), _ALTCHARS).decode().rstrip("=")
    if len(packed) > MAX_LENGTH:
        message = "The query is too long to return in several batches. Shorten it, or narrow it to one batch."
        raise refusal("QUERY_TOO_COMPLICATED", message)
    return f"{_KEY_PREFIX}{packed}-{cursor.served}"


def decode(locator: str) -> tuple[Cursor, int]:
    """The cursor, and the number of the record to start from: clients change that suffix to jump between batches."""
    found = _LOCATOR.fullmatch(locator)
    if found is None:
        raise invalid()
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.b64decode(found[1] + "==", _ALTCHARS), _MAX_INFLATED)
        cursor = msgspec.json.decode(content, type=Cursor)
    except (ValueError, RecursionError, zlib.error):
        raise invalid() from None
    if not inflater.eof or int(found[2]) >= cursor.total:
        raise invalid()
    return cursor, int(found[2])


def invalid() -> Refusal:
    return refusal("INVALID_QUERY_LOCATOR", "invalid query locator")
