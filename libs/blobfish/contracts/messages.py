"""What every message on the bus has in common."""

from functools import cache
from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct

Result = TypeVar("Result")

BEHIND_EDGE = ("ledger", "policy", "webhooks", "control", "world")
SERVICES = (*BEHIND_EDGE, "edge")
"""Every service, each after those that it needs. A service's name is also its address on the bus."""


class Message(Struct, Generic[Result], tag=True):
    """A request whose reply is a `Result`. The class's name identifies it on the wire."""


class Ping(Message[None]):
    pass


@cache
def result_type(kind: type[Message[Any]]) -> Any:
    (declared,) = get_args(kind.__orig_bases__[0])  # type: ignore[attr-defined]
    return declared
