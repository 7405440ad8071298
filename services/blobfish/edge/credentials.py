"""Finding a request's credential in any of the places where a vendor's client may put it."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress

from blobfish.contracts.credentials import AGENT_MARK, KEY_PREFIX, AgentClaim, hash_key, read_agent_token
from blobfish.contracts.ids import SHARED, checked
from blobfish.contracts.problems import Problem, bad_credential, no_credential
from blobfish.contracts.world import Target
from blobfish.edge.exchange import Incoming
from blobfish.twinkit import Malformed, Request
from blobfish.twinkit.wire import parse_form, parse_json_object, parse_pairs

_OUR_SECRET = re.compile(f"(?:{KEY_PREFIX}|{AGENT_MARK})[0-9a-f]{{48,}}\\w*", re.ASCII)
_SECRET_HEADERS = frozenset(
    {"x-api-key", "authorization", "proxy-authorization", "cookie", "dd-api-key", "dd-application-key"}
)


def presented(request: Request, *, in_fields: bool = False) -> list[str]:
    """Everything that was sent as a credential. `in_fields` also looks for a `token` in the query and body."""
    found = [token for token in _in_headers(request.headers) if token]
    if in_fields and not any(token.startswith(KEY_PREFIX) or read_agent_token(token) for token in found):
        with suppress(Malformed):
            found += [token for token in _in_fields(request) if isinstance(token, str) and token]
    return found


def without_credentials(request: Request, path: str, tokens: list[str]) -> Request:
    """The request as a twin gets it, at its own `path`. It goes through Redis, which writes it to disk."""
    headers = {name: value for name, value in request.headers.items() if name not in _SECRET_HEADERS}
    query, body = request.query, request.body
    if "token" in query or b"token" in body:
        for token in tokens:
            if secret := _OUR_SECRET.search(token):
                query, body = query.replace(secret[0], "redacted"), body.replace(secret[0].encode(), b"redacted")
    return Request(request.method, path, query, headers, body)


def identify(tokens: list[str]) -> str | AgentClaim:
    """An agent token's claim, or else an API key's hash. The narrower one wins when both are sent."""
    for token in tokens:
        if claim := read_agent_token(token):
            return claim
    for token in tokens:
        if token.startswith(KEY_PREFIX):
            return hash_key(token)
    raise bad_credential() if tokens else no_credential()


def key_hash(incoming: Incoming) -> str:
    credential = identify(presented(incoming.request))
    if isinstance(credential, AgentClaim):
        raise Problem(403, "agent_route_not_allowed", "This route needs an API key, not an agent token.")
    return credential


def target(incoming: Incoming, credential: str | AgentClaim, world_id: str, session_id: str | None = None) -> Target:
    """The session is the one that the path or a header names; failing that an agent's own, or `shared`."""
    headers = incoming.request.headers
    named = headers.get("x-blobfish-session", headers.get("mcp-session-id"))
    if session_id is None:
        session_id = named
    elif named not in (None, session_id):
        raise Problem(400, "session_conflict", "The URL and the session header name different sessions. Drop one.")
    if session_id is None:
        session_id = credential.session_id if isinstance(credential, AgentClaim) else SHARED
    return Target(checked("world", world_id), checked("session", session_id), credential, incoming.origin)


def _in_headers(headers: dict[str, str]) -> Iterator[str]:
    yield headers.get("x-api-key", "")
    yield headers.get("dd-api-key", "")
    scheme, _, value = headers.get("authorization", "").partition(" ")
    match scheme.lower():
        case "basic":
            with suppress(ValueError):
                yield from base64.b64decode(value).decode().split(":", 1)
        case "prsign":
            yield value.strip().partition(":")[0]
        case _:
            yield value.strip() or scheme


def _in_fields(request: Request) -> Iterator[object]:
    yield dict(parse_pairs(request.query)).get("token")
    if b"token" in request.body:
        is_json = request.media_type == "application/json"
        yield (parse_json_object(request.body) if is_json else dict(parse_form(request))).get("token")
