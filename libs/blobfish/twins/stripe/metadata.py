"""Metadata: the key-value pairs that callers keep on an object."""

from typing import Annotated

from msgspec import UNSET

from blobfish.twinkit import clipped, doc
from blobfish.twins.stripe.errors import invalid_request
from blobfish.twins.stripe.params import Clearable

MAX_KEYS = 50
MAX_KEY_LENGTH = 40
MAX_VALUE_LENGTH = 500

Metadata = Annotated[
    Clearable[dict[str, str | None]],
    doc("Your own key-value pairs, merged into those already there. An empty value removes its key."),
]


def merged(current: dict[str, str], changes: Metadata, param: str = "metadata") -> dict[str, str]:
    if changes is UNSET:
        return current
    if changes is None:
        return {}
    for key, value in changes.items():
        if not 0 < len(key) <= MAX_KEY_LENGTH or "[" in key or "]" in key:
            rule = f"Metadata keys can have 1 to {MAX_KEY_LENGTH} characters, and no square brackets"
            raise invalid_request(f"{rule}, but you passed '{clipped(key)}'.", param)
        if value and len(value) > MAX_VALUE_LENGTH:
            rule = f"Metadata values can have up to {MAX_VALUE_LENGTH} characters"
            raise invalid_request(f"{rule}, but the value of '{key}' has {len(value)}.", f"{param}[{key}]")
    result = {key: value for key, value in {**current, **changes}.items() if value is not None}
    if len(result) > MAX_KEYS:
        raise invalid_request(f"Metadata can have up to {MAX_KEYS} keys, but this would have {len(result)}.", param)
    return result
