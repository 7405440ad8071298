"""One operation, start to finish: route, decode, bind, handle, render, commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import msgspec

from blobfish.state.log import Change
from blobfish.state.session import Session
from blobfish.twinkit import EPOCH, Call, Fault, Invalid, Malformed, Operation, Refusal, Reply, Request, Twin
from blobfish.twinkit.params import bind
from blobfish.twinkit.query import QueryTooCostly
from blobfish.twinkit.table import Store

TICK_SECONDS = 60


@dataclass(slots=True)
class Invocation:
    """An operation with its arguments, however they arrived."""

    twin: Twin
    operation: Operation
    args: dict[str, Any]
    actor: str | None = None
    base_url: str = ""
    request: Request | None = None

    @property
    def ignored(self) -> list[str]:
        return sorted(self.operation.ignores.intersection(self.args))


@dataclass(slots=True)
class Outcome:
    """The vendor's answer, with its body encoded, and the rows that the call changed."""

    ok: bool
    status: int
    headers: dict[str, str]
    body: bytes
    changes: Sequence[Change] = ()

    @classmethod
    def of(cls, reply: Reply) -> "Outcome":
        return cls(
            reply.ok, reply.status, reply.headers, b"" if reply.body is None else msgspec.json.encode(reply.body)
        )


def twin_time(session: Session, later_seconds: int = 0) -> datetime:
    return EPOCH + timedelta(seconds=session.head.elapsed_seconds + later_seconds)


def route(twin: Twin, request: Request) -> tuple[Operation, dict[str, str]]:
    """The operation at a request's path, and the path's arguments. Raises the vendor's refusal if there is none."""
    path = twin.dialect.normalize(request.path)
    if not (twin.dialect.unserved and twin.dialect.unserved.fullmatch(path.removesuffix("/"))):
        if found := twin.router.match(request.method, path):
            return found
        if allowed := twin.router.methods(path):
            message = f"HTTP method {request.method} is not allowed at {request.path}. Allowed: {', '.join(allowed)}."
            raise twin.dialect.fault(Fault.WRONG_METHOD, message)
    raise twin.dialect.fault(Fault.UNKNOWN_ROUTE, f"Unrecognized request URL ({request.method}: {request.path}).")


def decode(twin: Twin, request: Request, operation: Operation) -> dict[str, Any]:
    try:
        return twin.dialect.decode(request, operation)
    except Malformed as error:
        raise twin.dialect.fault(Fault.MALFORMED, str(error)) from None


def execute(session: Session, invocation: Invocation) -> Outcome:
    """Run a call. A write commits whole or not at all; any exception but a refusal is a bug, and is passed on."""
    dialect, service = invocation.twin.dialect, invocation.twin.key
    try:
        if not invocation.operation.writes:
            return _answer(invocation, session.overlay(service, writable=False), twin_time(session))
        with session.shard.transaction():
            overlay = session.overlay(service, writable=True)
            outcome = _answer(invocation, overlay, twin_time(session, TICK_SECONDS))
            outcome.changes = session.commit(overlay, TICK_SECONDS)
            return outcome
    except Refusal as refusal:
        return Outcome.of(refusal.reply)
    except Invalid as problem:
        return Outcome.of(dialect.invalid(problem).reply)
    except Malformed as error:
        return Outcome.of(dialect.fault(Fault.MALFORMED, str(error)).reply)
    except QueryTooCostly as error:
        return Outcome.of(dialect.fault(Fault.QUERY_TOO_COSTLY, str(error)).reply)


def _answer(invocation: Invocation, store: Store, now: datetime) -> Outcome:
    twin, operation, args = invocation.twin, invocation.operation, invocation.args
    call = Call(store, now, invocation.actor or twin.actors[0].name, invocation.base_url, invocation.request)

    def run() -> Reply:
        effective = {name: value for name, value in args.items() if name not in operation.ignores}
        params = bind(twin.dialect.prepare(operation, effective), operation.params)
        result = operation.handler(call, params)
        if isinstance(result, Refusal):
            return result.reply
        return result if isinstance(result, Reply) else Reply(twin.dialect.render(call, params, result))

    return Outcome.of(twin.dialect.around(call, operation, args, run))
