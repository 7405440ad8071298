"""`world`'s side of each message. One that targets a session is admitted, then run where its shard is owned."""

import asyncio
import shutil
from collections.abc import Callable
from functools import partial
from typing import Any

from blobfish.contracts import api, world
from blobfish.contracts.ids import SHARED, checked, shard_of
from blobfish.contracts.leases import LEASE_SECONDS
from blobfish.contracts.problems import Problem, bad_credential, not_found, unavailable
from blobfish.engine.catalog import installed_twins
from blobfish.infra.bus import Bus, Handlers, handling, message_type
from blobfish.state import base
from blobfish.state.errors import STORAGE_ERRORS, Fenced, Locked, UnknownSession
from blobfish.twinkit.query import QueryTooCostly
from blobfish.world import calls, sessions
from blobfish.world.access import Access, require_ready
from blobfish.world.leases import Leases
from blobfish.world.shards import Elsewhere, Shards
from blobfish.world.visit import Visit

OnShard = Callable[[Visit, Any], object]

_ON_SHARD: list[OnShard] = [
    calls.rest,
    calls.tool,
    calls.list_tools,
    calls.instructions,
    sessions.create,
    sessions.get,
    sessions.list_all,
    sessions.diff,
    sessions.reset,
    sessions.delete,
    sessions.state,
    sessions.manifest,
]


class World:
    def __init__(self, bus: Bus, leases: Leases, shards: Shards, server_key: bytes) -> None:
        self._bus = bus
        self._leases = leases
        self._shards = shards
        self._server_key = server_key
        self._access = Access(bus, leases, server_key)
        self._twins = installed_twins()

    @property
    def handlers(self) -> Handlers:
        anywhere = handling(self.locate, self.describe, self.build, self.purge, self.forget_grants, self.discard)
        return anywhere | {message_type(handler): partial(self._on_shard, handler) for handler in _ON_SHARD}

    async def locate(self, message: world.Locate) -> str | None:
        return await self._leases.owner((message.world_id, message.shard))

    async def describe(self, message: world.GetWorld) -> api.World:
        grant = await self._access.admit(message)
        if grant.status in ("expired", "terminated"):
            require_ready(grant)
        return api.World(message.target.world_id, grant.env_id, grant.status, grant.services)

    async def build(self, message: world.BuildWorld) -> None:
        folder = self._shards.root / checked("world", message.world_id)
        if (folder / base.FILE_NAME).exists():
            return
        try:
            await asyncio.to_thread(
                base.build, folder, {key: self._twins[key] for key in message.services}, message.seed
            )
        except (OSError, *STORAGE_ERRORS) as error:
            raise Problem(507, "world_unwritable", f"The world's files could not be written: {error}.") from None

    async def purge(self, message: world.PurgeWorld) -> None:
        await self._tell_all(world.Discard(message.world_id))
        folder = self._shards.root / checked("world", message.world_id)
        if folder.exists():
            await asyncio.to_thread(shutil.rmtree, folder)
        await self._leases.forget(message.world_id)

    async def forget_grants(self, message: world.ForgetGrants) -> None:
        await self._tell_all(world.Discard(None))

    async def discard(self, message: world.Discard) -> None:
        self._access.forget()
        if message.world_id:
            await self._shards.close_world(message.world_id)

    async def _tell_all(self, message: world.Discard) -> None:
        peers = set(await self._leases.processes()) - {self._leases.address}
        await asyncio.gather(
            self.discard(message), *[self._bus.request(each, message, LEASE_SECONDS) for each in peers]
        )

    async def _on_shard(self, handler: OnShard, message: world.Targeted[Any]) -> object:
        grant, target = await self._access.admit(message), message.target
        require_ready(grant)
        may_create = target.session_id == SHARED or (isinstance(message, world.CreateSession) and not message.parent_id)
        try:
            held = await self._shards.get((target.world_id, shard_of(target.session_id)), create=may_create)
            try:
                return handler(Visit(target, grant, held.shard, held.shipper, self._server_key), message)
            except Fenced:
                held.shipper.is_fenced = True
                raise
        except Elsewhere as elsewhere:
            return await self._bus.request(elsewhere.owner, message)
        except UnknownSession:
            is_key = isinstance(target.credential, str)
            raise (not_found("session", target.session_id) if is_key else bad_credential()) from None
        except QueryTooCostly as error:
            raise Problem(422, "query_too_costly", str(error)) from None
        except (Fenced, Locked):
            raise unavailable("The session's shard is changing owners, and nothing was written.") from None
        except STORAGE_ERRORS as error:
            raise unavailable(f"The world's volume refused a write ({error}), and nothing was written.") from None
