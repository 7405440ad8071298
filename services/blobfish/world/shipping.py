"""Gets a shard's call records to the ledger. A record leaves the outbox only when the ledger has stored it."""

import asyncio

import msgspec

from blobfish.contracts.ledger import LEDGER, CallRecord, CallsCompleted
from blobfish.infra.background import attempt, detach, stop
from blobfish.infra.bus import Bus
from blobfish.state import outbox
from blobfish.state.errors import Fenced
from blobfish.state.shard import Shard

_GATHER_SECONDS = 0.05
_RETRY_SECONDS = 0.5
_BATCH_BYTES = 2 << 20

_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(list[CallRecord]).decode


class Shipper:
    def __init__(self, bus: Bus, shard: Shard) -> None:
        self._bus = bus
        self._shard = shard
        self._reads: list[CallRecord] = []
        self._saving: asyncio.Task[None] | None = None
        self._shipping = detach(self._ship())  # a former owner may have left records behind
        self.is_fenced = False
        self.has_written = True

    @property
    def is_idle(self) -> bool:
        return self._shipping.done() and not self._reads

    def add_write(self, record: CallRecord) -> None:
        """Call inside the write's transaction."""
        outbox.add(self._shard, _pack([record]))
        self._wake()

    def add_read(self, record: CallRecord) -> None:
        """Reads have no transaction of their own, so their records gather for a moment and share one."""
        self._reads.append(record)
        if self._saving is None or self._saving.done():
            self._saving = detach(self._save_soon())

    async def close(self, patience: float) -> bool:
        """Ship what can be shipped within `patience` seconds. True if nothing is left."""
        if self._saving:
            await stop(self._saving)
        if patience:
            await attempt(self._save_reads)
            await asyncio.wait([self._shipping], timeout=patience)
        is_empty = self.is_idle and not self.is_fenced
        await stop(self._shipping)
        return is_empty

    def _wake(self) -> None:
        if self._shipping.done():
            self._shipping = detach(self._ship())

    async def _save_soon(self) -> None:
        pause = _GATHER_SECONDS
        while self._reads:
            await asyncio.sleep(pause)
            pause = _GATHER_SECONDS if await attempt(self._save_reads) else _RETRY_SECONDS

    async def _save_reads(self) -> None:
        reads = list(self._reads)
        if not reads:
            return
        try:
            with self._shard.transaction():
                outbox.add(self._shard, _pack(reads))
            self._wake()
        except Fenced:
            self.is_fenced = True
            await self._bus.request(LEDGER, CallsCompleted(reads))
        del self._reads[: len(reads)]

    async def _ship(self) -> None:
        await asyncio.sleep(_GATHER_SECONDS)
        while not self.is_fenced and outbox.oldest(self._shard, 0)[1]:
            if not await attempt(self._ship_batch):
                await asyncio.sleep(_RETRY_SECONDS)

    async def _ship_batch(self) -> None:
        self.has_written = True
        last, entries = outbox.oldest(self._shard, _BATCH_BYTES)
        await self._bus.request(LEDGER, CallsCompleted([record for entry in entries for record in _unpack(entry)]))
        try:
            outbox.free(self._shard, last)
        except Fenced:
            self.is_fenced = True
        if sum(map(len, entries)) < _BATCH_BYTES:
            await asyncio.sleep(_GATHER_SECONDS)
