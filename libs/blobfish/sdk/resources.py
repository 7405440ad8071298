"""The client's resources. A method that lists yields every item, fetching pages as it goes."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from blobfish.contracts import api, urls
from blobfish.contracts.ids import SHARED
from blobfish.sdk.errors import NotReady
from blobfish.sdk.transport import Transport, segment


class _Resource:
    def __init__(self, transport: Transport) -> None:
        self._send = transport.send

    def _pages(self, shape: type[Any], path: str, session_id: str | None = None, /, **query: object) -> Iterator[Any]:
        cursor, headers = None, {urls.SESSION_HEADER: session_id}
        while True:
            page = self._send(shape, "GET", path, query=query | {"cursor": cursor}, headers=headers)
            yield page
            if (cursor := page.next_cursor) is None:
                return


class Keys(_Resource):
    def create(self, name: str = "default", email: str | None = None) -> api.MintedKey:
        """A key in the client's account, or in a new account if the client has no key."""
        return self._send(api.MintedKey, "POST", "/api/v1/auth/keys", api.NewKey(name, email), needs_key=False)

    def current(self) -> api.Key:
        return self._send(api.Key, "GET", "/api/v1/auth/whoami")

    def list(self) -> Iterator[api.Key]:
        for page in self._pages(api.Keys, "/api/v1/auth/keys"):
            yield from page.keys

    def revoke(self, key_id: str) -> api.Key:
        return self._send(api.Key, "DELETE", f"/api/v1/auth/keys/{segment(key_id)}")


class Environments(_Resource):
    def create(
        self,
        services: Sequence[str],
        *,
        ttl_minutes: float = 60,
        name: str | None = None,
        seed: int = 0,
        plane: Literal["website", "cluster"] | None = None,
        idempotency_key: str | None = None,
    ) -> api.Environment:
        """The environment may still be provisioning: `wait` for it."""
        body = api.NewEnvironment(list(services), ttl_minutes, name, seed, plane)
        headers = {"Idempotency-Key": idempotency_key or secrets.token_hex(16)}
        return self._send(api.Environment, "POST", urls.ENVIRONMENTS, body, headers=headers)

    def wait(self, env_id: str, timeout: float = 600) -> api.Environment:
        deadline, pause = time.monotonic() + timeout, 0.1
        while (environment := self.get(env_id)).status == "provisioning" and time.monotonic() < deadline:
            time.sleep(pause := min(pause * 2, 2))
        if environment.status != "ready":
            raise NotReady(f"{env_id} is {environment.status}, not ready. {environment.error or ''}".strip())
        return environment

    def list(self) -> Iterator[api.Environment]:
        for page in self._pages(api.Environments, urls.ENVIRONMENTS):
            yield from page.environments

    def get(self, env_id: str) -> api.Environment:
        return self._send(api.Environment, "GET", _environment(env_id))

    def gateway(self, env_id: str) -> api.Gateway:
        return self._send(api.Gateway, "GET", f"{_environment(env_id)}/gateway")

    def reset(self, env_id: str) -> api.Environment:
        return self._send(api.Environment, "POST", f"{_environment(env_id)}/reset")

    def extend(self, env_id: str, ttl_minutes: float = 60) -> api.Environment:
        return self._send(api.Environment, "POST", f"{_environment(env_id)}/extend", api.Extension(ttl_minutes))

    def terminate(self, env_id: str) -> api.Environment:
        return self._send(api.Environment, "DELETE", _environment(env_id))

    def purge(self, env_id: str) -> api.Environment:
        return self._send(api.Environment, "POST", f"{_environment(env_id)}/purge")


class Sessions(_Resource):
    def create(self, world_id: str, *, from_session: str | None = None, at_step: int | None = None) -> api.Session:
        return self._send(api.Session, "POST", f"{_world(world_id)}/sessions", api.NewSession(from_session, at_step))

    def list(self, world_id: str) -> Iterator[api.SessionName]:
        for page in self._pages(api.Sessions, f"{_world(world_id)}/sessions"):
            yield from page.sessions

    def get(self, world_id: str, session_id: str) -> api.Session:
        return self._send(api.Session, "GET", _session(world_id, session_id))

    def diff(self, world_id: str, session_id: str) -> api.Diff:
        return self._send(api.Diff, "GET", f"{_session(world_id, session_id)}/diff")

    def reset(self, world_id: str, session_id: str) -> api.Session:
        return self._send(api.Session, "POST", f"{_session(world_id, session_id)}/reset")

    def delete(self, world_id: str, session_id: str) -> None:
        self._send(api.DeletedSession, "DELETE", _session(world_id, session_id))

    def call_tool(
        self, world_id: str, session_id: str, tool: str, args: Mapping[str, Any] | None = None
    ) -> api.ToolResult:
        body = api.NewToolCall(tool, dict(args or {}))
        return self._send(api.ToolResult, "POST", f"{_session(world_id, session_id)}/tool-calls", body)


class Twins(_Resource):
    def catalog(self) -> list[api.CatalogEntry]:
        return self._send(api.Catalog, "GET", "/api/v1/twin/catalog", needs_key=False).twins

    def manifest(self, world_id: str, twin: str) -> api.Manifest:
        return self._send(api.Manifest, "GET", f"{_twin(world_id, twin)}/manifest")

    def rows(self, world_id: str, twin: str, table: str, *, session_id: str = SHARED) -> Iterator[dict[str, Any]]:
        for page in self._pages(api.TwinState, f"{_twin(world_id, twin)}/state", session_id, table=table):
            yield from page.tables[table].rows

    def reset(self, world_id: str, twin: str, *, session_id: str = SHARED) -> api.Session:
        headers = {urls.SESSION_HEADER: session_id}
        return self._send(api.Session, "POST", f"{_twin(world_id, twin)}/reset", headers=headers)


class Ledger(_Resource):
    def calls(self, env_id: str, **filters: str | int | bool | None) -> Iterator[api.Call]:
        """Newest first. A filter is named after a field of `Call`."""
        for page in self._pages(api.Activity, f"{_environment(env_id)}/activity", **filters):
            yield from page.calls

    def call(self, env_id: str, call_id: str) -> api.CallDetail:
        return self._send(api.CallDetail, "GET", f"{_environment(env_id)}/activity/{segment(call_id)}")


def _environment(env_id: str) -> str:
    return urls.environment("", segment(env_id))


def _world(world_id: str) -> str:
    return urls.world("", segment(world_id))


def _session(world_id: str, session_id: str) -> str:
    return f"{_world(world_id)}/sessions/{segment(session_id)}"


def _twin(world_id: str, twin: str) -> str:
    return urls.service("", segment(world_id), segment(twin))
