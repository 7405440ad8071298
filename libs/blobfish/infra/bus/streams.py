"""Redis streams as mailboxes. Each has one consumer group, and exists only while someone reads it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import structlog
from redis import RedisError, ResponseError
from redis.asyncio import Redis

from blobfish.infra.background import detach, stop

FIELD = b"batch"
_GROUP = "readers"
_LIFE_SECONDS = 30

log = structlog.get_logger()


def key_of(address: str) -> str:
    return f"blobfish:bus:{address}"


@asynccontextmanager
async def reading(redis: Redis, address: str, receive: Callable[[bytes], None]) -> AsyncIterator[None]:
    """Pass each entry to `receive`. The stream of a single process goes with it; a service's own expires unread."""
    key = key_of(address)
    await _create(redis, key)
    task = detach(_read(redis, key, receive))
    try:
        yield
    finally:
        await stop(task)
        if "." in address:
            with suppress(RedisError):
                await redis.delete(key)


async def _create(redis: Redis, key: str) -> None:
    try:
        await redis.xgroup_create(key, _GROUP, id="0", mkstream=True)
    except ResponseError as error:
        if "BUSYGROUP" not in str(error):
            raise
    await redis.expire(key, _LIFE_SECONDS)


async def _read(redis: Redis, key: str, receive: Callable[[bytes], None]) -> None:
    last, tidied, broken = (0, 0), time.monotonic(), False
    while True:
        try:
            if broken:
                await _create(redis, key)
                broken = False
            # Nothing is left pending: an entry that a dead process took must not run again in another.
            for _, entries in await redis.xreadgroup(_GROUP, "any", {key: ">"}, count=16, block=1000, noack=True):
                for entry_id, fields in entries:
                    milliseconds, _, sequence = entry_id.partition(b"-")
                    # Redis can come back from a crash having kept an entry and forgotten that it was read.
                    if (place := (int(milliseconds), int(sequence))) > last:
                        last = place
                        receive(fields[FIELD])
            if time.monotonic() - tidied > 1:
                tidied = time.monotonic()
                await redis.xtrim(key, minid=f"{last[0]}-{last[1] + 1}", approximate=False)
                await redis.expire(key, _LIFE_SECONDS)
        except (RedisError, OSError) as error:
            if not broken:
                log.warning("stream interrupted", stream=key, cause=str(error))
            broken = True
            await asyncio.sleep(0.2)
