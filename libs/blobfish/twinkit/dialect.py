"""A dialect is a vendor's wire protocol, handled once so that handlers never see HTTP."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from blobfish.twinkit.call import Call
from blobfish.twinkit.params import Invalid
from blobfish.twinkit.routes import Operation
from blobfish.twinkit.wire import Refusal, Reply, Request


class Fault(Enum):
    """What can go wrong outside a handler."""

    NO_CREDENTIAL = auto()
    """Must be a 401."""
    BAD_CREDENTIAL = auto()
    """Must be a 401."""
    TOO_LARGE = auto()
    """Must be a 413."""
    UNAVAILABLE = auto()
    """Must be a 503."""
    INTERNAL = auto()
    """Must be a 500."""
    UNKNOWN_ROUTE = auto()
    WRONG_METHOD = auto()
    MALFORMED = auto()
    QUERY_TOO_COSTLY = auto()


class Dialect(ABC):
    """The methods stand in the order in which a call meets them. Only the first two are particular to REST."""

    def normalize(self, path: str) -> str:
        """The path as the routes declare it, for a vendor that serves one route under several."""
        return path

    @abstractmethod
    def decode(self, request: Request, operation: Operation) -> dict[str, Any]:
        """The arguments in a request's query and body. May raise `Malformed` or a `Refusal`."""

    def around(self, call: Call, operation: Operation, args: dict[str, Any], run: Callable[[], Reply]) -> Reply:
        """Wraps the rest of the call, inside its transaction: the place for idempotency keys and common headers."""
        return run()

    def prepare(self, operation: Operation, args: dict[str, Any]) -> dict[str, Any]:
        """The arguments to bind, after the vendor's own leniencies. Leaves `args` as it is."""
        return args

    def render(self, call: Call, params: Any, result: Any) -> Any:
        """The body for a handler's result. A handler that returns a `Reply` or a `Refusal` skips this."""
        return result

    @abstractmethod
    def invalid(self, problem: Invalid) -> Refusal:
        """How the vendor refuses an argument that does not fit."""

    @abstractmethod
    def fault(self, fault: Fault, message: str) -> Refusal:
        """How the vendor reports `fault`. The body should carry `message`, which names the cause."""
