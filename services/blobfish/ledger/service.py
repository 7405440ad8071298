"""Stores the batches that `world` ships, and answers queries."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from blobfish.contracts.ledger import LEDGER
from blobfish.infra.bus import handling
from blobfish.infra.database import migrate
from blobfish.infra.ports import Ports
from blobfish.ledger.calls import Calls
from blobfish.ledger.schema import MIGRATIONS


@asynccontextmanager
async def running(ports: Ports) -> AsyncIterator[None]:
    async with ports.database() as db:
        await migrate(db, LEDGER, MIGRATIONS)
        calls = Calls(db)
        async with ports.bus.serve(LEDGER, handling(calls.store, calls.erase, calls.find, calls.get)):
            yield
