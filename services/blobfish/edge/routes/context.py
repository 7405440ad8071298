"""What every route is given."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from litestar.di import NamedDependency, Provide
from litestar.params import QueryParameter, SkipValidation

from blobfish.contracts import api
from blobfish.contracts.control import CONTROL
from blobfish.contracts.messages import Message, Result
from blobfish.contracts.world import Target, ToolCall
from blobfish.edge import credentials
from blobfish.edge.exchange import Incoming
from blobfish.edge.routing import Worlds
from blobfish.infra.bus import Bus
from blobfish.infra.settings import Settings

Limit = Annotated[int, QueryParameter(ge=1, le=1000)]
Cursor = Annotated[str | None, QueryParameter(pattern=r"^[A-Za-z0-9_]{1,64}$")]
DEFAULT_LIMIT = 100


@dataclass(frozen=True)
class Backend:
    settings: Settings
    bus: Bus
    worlds: Worlds


@dataclass(frozen=True)
class Context(Backend):
    incoming: Incoming

    @property
    def key_hash(self) -> str:
        return credentials.key_hash(self.incoming)

    async def control(self, message: Message[Result]) -> Result:
        return await self.bus.request(CONTROL, message)

    def target(self, world_id: str, session_id: str | None = None) -> Target:
        return credentials.target(self.incoming, self.key_hash, world_id, session_id)

    async def call_tool(
        self, target: Target, service: str | None, name: str, args: dict[str, Any], surface: api.Surface
    ) -> api.ToolResult:
        message = ToolCall(target, service, name, msgspec.json.encode(args), surface, self.incoming.attribution)
        reply = await self.worlds.request(message)
        body = msgspec.Raw(reply.body or b"null")
        result, error = (body, None) if reply.ok else (None, body)
        return api.ToolResult(reply.ok, reply.status, result, error, bool(reply.changes), reply.changes, reply.step)


Ctx = NamedDependency[SkipValidation[Context]]


def dependencies(backend: Backend) -> dict[str, Provide]:
    def context(scope: Any) -> Context:
        return Context(backend.settings, backend.bus, backend.worlds, scope["state"]["incoming"])

    return {"ctx": Provide(context, sync_to_thread=False)}
