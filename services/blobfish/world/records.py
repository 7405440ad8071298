"""What the ledger is told about a call. Secrets are redacted and long bodies cut before anything is stored."""

import hashlib
import itertools
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from blobfish.contracts import api
from blobfish.contracts.ledger import CallRecord
from blobfish.contracts.world import Attribution
from blobfish.engine.execution import Outcome
from blobfish.engine.redaction import redact, redact_json
from blobfish.engine.specs import row_changes
from blobfish.infra import clock
from blobfish.state.session import Session
from blobfish.twinkit import Request
from blobfish.world.visit import Visit

READ_RESPONSE_BYTES = 2048
BODY_BYTES = 64 * 1024
_LABEL_CHARACTERS = 200

_PROCESS = secrets.token_hex(3)
_numbers = itertools.count()


@dataclass(slots=True)
class Recording:
    """Begun when a call arrives, and filled in as more is known."""

    visit: Visit
    surface: api.Surface
    attribution: Attribution
    request: api.Payload
    service: str
    operation: str
    ignored: Sequence[str] = ()
    started: float = field(default_factory=time.perf_counter)

    def finish(self, session: Session, outcome: Outcome, *, writes: bool) -> CallRecord:
        at, trace, grant = clock.now(), self.attribution, self.visit.grant
        call = api.Call(
            call_id=f"call_{clock.to_micros(at):014x}{next(_numbers) & 0xFFFF:04x}{_PROCESS}",
            at=at,
            session_id=session.id,
            generation=session.generation,
            step=session.step,
            service=self.service,
            surface=self.surface,
            operation=self.operation,
            status=outcome.status,
            ok=outcome.ok,
            latency_ms=round((time.perf_counter() - self.started) * 1000, 3),
            request_id=label(trace.request_id),
            credential=grant.key_id or "agent",
            task=trace.task and label(trace.task),
            run=trace.run and label(trace.run),
            run_mode=trace.run_mode and label(trace.run_mode),
        )
        detail = {
            "request": self.request,
            "response": payload(outcome.body, BODY_BYTES if writes else READ_RESPONSE_BYTES),
            "changes": row_changes(outcome.changes),
            "ignored_parameters": self.ignored,
        }
        return CallRecord(grant.env_id, call, redact_json(msgspec.json.encode(detail).decode()))


def payload(body: bytes, limit: int = BODY_BYTES) -> api.Payload:
    is_cut = len(body) > limit
    digest = hashlib.sha256(body).hexdigest() if is_cut else None
    return api.Payload(body[:limit].decode(errors="replace"), len(body), is_cut, digest)


def rest_payload(request: Request) -> api.Payload:
    sent = payload(request.body)
    sent.method, sent.path, sent.query, sent.headers = request.method, request.path, request.query, request.headers
    return sent


def label(text: str) -> str:
    """A caller's text, fit for a column."""
    return redact(text[:_LABEL_CHARACTERS].replace("\0", "\ufffd"))
